// One tile of a navmesh's polygons. bake.cpp is the only file that knows Recast.
#pragma once

#include <vector>

#include "geometry/walk/navmesh.h"

namespace wary {

struct BakedTile {
  std::vector<Polygon> polygons;
  std::size_t triangles = 0;  // That it was made from.
  int storeys = 0;            // How many times Recast ran.
};

// Every face of `scene` counts, whatever its winding. Works on the calling thread alone.
BakedTile bake_tile(const Scene& scene, const Navmesh& mesh, int tile);

}  // namespace wary
