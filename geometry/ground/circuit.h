// The tightest way round one obstacle, taken to be the convex hull of its outline.
#pragma once

#include "geometry/ground/navmesh.h"

namespace wary {

struct Circuit {
  float round = 0;              // Metres.
  std::vector<Place> stations;  // Along those stretches of it that can be walked.
};

// `corners` are the outline's, in any order. It has no stations if it is shorter than `least`
// metres.
Circuit circuit_round(const Navmesh& navmesh, std::vector<Place> corners, float least);

}  // namespace wary
