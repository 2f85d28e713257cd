// Outlines with few corners, since every corner costs a search a polygon.
#pragma once

#include "geometry/ground/bake/outlines.h"

namespace wary::bake {

// Junctions stay where they are. A wall may move well into the free ground but hardly out of it,
// and never so far as to shut a way. With `exact_seams`, lines between sheets do not move at all.
Chore simplify(std::span<const Chain> chains, bool exact_seams, std::vector<Chain>& simple);

}  // namespace wary::bake
