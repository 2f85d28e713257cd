// From a flyer's shortest route to one that keeps out of sight.
//
// The cells of the air are far larger than shadows, so this searches a grid of its own round the
// route. The route's points are among the grid's, which takes it through openings that the grid
// would miss. A leg is swept only once it is the best way on.
#pragma once

#include "geometry/air/surfaces.h"

namespace wary {

// `points` run from the start to the end, and stay as they are if nothing is cheaper. The flyer has
// an exposure. All three outlive the work.
Chore sneak(Surfaces& surfaces, const Flyer& flyer, std::vector<Vec3>& points);

}  // namespace wary
