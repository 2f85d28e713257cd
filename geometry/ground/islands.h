// The pieces of a navmesh within which a walker can go anywhere and come back, for pictures.
#pragma once

#include "geometry/ground/navmesh.h"

namespace wary {

struct Island {
  std::vector<const Polygon*> polygons;
  float area = 0;
};

// Of these tiles, which the navmesh has; the largest first. Drops join nothing, and what a shut
// gate is in the way of is left out.
std::vector<Island> islands_of(const Navmesh& navmesh, std::span<const TileKey> keys);

}  // namespace wary
