#pragma once

#include "geometry/mesh.h"
#include "geometry/trace/hit.h"

namespace wary {

// A triangle as it is placed in a scene, copied out for sweeps and ground probes.
struct Face {
  Box bounds;
  Triangle corners;
  MeshId mesh = kNoMesh;
  PartId part = kNoPart;
  bool sky = false;
};

}  // namespace wary
