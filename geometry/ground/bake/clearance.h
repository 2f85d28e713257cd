// How much room the walker's own capsule has at each node, sideways. Between a node with room and
// one without, that says where the edge of the surface is, far more finely than the lattice does.
#pragma once

#include "geometry/ground/bake/lattice.h"

namespace wary::bake {

// Where a body stands. At a step's edge it is at both heights at once.
struct Stance {
  Vec2 point;
  float low;
  float high;
  float early_rise = 0;  // Just before a riser, its legs are up that step already.
};

Stance stance_at(const Site& site, const Lattice& lattice, const Node& node);

// Metres to spare beyond the margin; negative if there is too little. Exact within a cell of zero.
float gap_at(Site& site, const Stance& stance);

// Gives every node its gap.
Chore measure_gaps(Site& site, Lattice& lattice);

}  // namespace wary::bake
