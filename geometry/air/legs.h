// From a chain of boxes to a few straight legs, which keep clear of walls where there is room.
#pragma once

#include "geometry/air/lattice.h"
#include "geometry/air/surfaces.h"

namespace wary {

// A way through boxes that each touch the next, from `start` in the first to `end` in the last,
// with both of those. It is sure to be clear, and has many points.
std::vector<Vec3> thread_boxes(const AirLattice& lattice, std::span<const AirSpan> boxes,
                               Vec3 start, Vec3 end);

// Drops and moves all but the first and last of `points`, wherever sweeps show that it may. Both
// references outlive the work.
Chore straighten(Surfaces& surfaces, Flyer flyer, std::vector<Vec3>& points);

}  // namespace wary
