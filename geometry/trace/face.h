#pragma once

#include "geometry/mesh.h"
#include "geometry/trace/hit.h"

namespace wary {

// A triangle as it is placed in a scene, copied out for sweeps and ground probes.
struct Face {
  Face(const Triangle& triangle, MeshId of_mesh, bool is_sky, AreaId of_area = kPlainArea)
      : bounds(bounds_of(triangle)), corners(triangle), mesh(of_mesh), sky(is_sky), area(of_area) {}

  // The top of some water. Nothing collides with it, and its bounds go down as far as the water
  // does.
  bool is_water() const { return area == kDeepWater; }
  float water_depth() const { return bounds_of(corners).min.y - bounds.min.y; }

  Box bounds;
  Triangle corners;
  MeshId mesh;
  PartId part = kNoPart;
  bool sky;  // Water is, as no foot rests on it.
  AreaId area;
};

}  // namespace wary
