#pragma once

#include "geometry/mesh.h"
#include "geometry/trace/hit.h"

namespace wary {

// A triangle as it is placed in a scene, copied out for sweeps and ground probes.
struct Face {
  Face(const Triangle& triangle, MeshId of_mesh, bool is_sky)
      : bounds(bounds_of(triangle)), corners(triangle), mesh(of_mesh), sky(is_sky) {}

  Box bounds;
  Triangle corners;
  MeshId mesh;
  PartId part = kNoPart;
  bool sky;
};

}  // namespace wary
