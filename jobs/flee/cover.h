// Places to hide that are one straight move away.
#pragma once

#include "jobs/flee/situation.h"

namespace wary {

// Flyers: the floor or the ceiling, whichever is nearer, within `distance` and hidden.
std::optional<Vec3> find_hide_plane(const Situation& situation, float distance);

// Looks outward, square to the line to the nearest threat: left and right, or for flyers along the
// spokes of a clock face. Returns the nearest spot that is hidden, reachable, unclaimed, and out of
// every threat's straight reach.
std::optional<Vec3> find_corner(const Situation& situation, const CornerSearch& search);

}  // namespace wary
