// What happens between the nodes: cracks, the edges of steps, and ledges.
#pragma once

#include "geometry/ground/bake/lattice.h"

namespace wary::bake {

// After this, two free nodes side by side are either linked or on different floors.
Chore settle_edges(Site& site, Lattice& lattice);

// Where the surface ends, on the way from a free node to a neighbour that is not free.
struct Crossing {
  float share;    // Of a cell: more than 0 and less than 1.
  bool at_ledge;  // The ground ends or steps there. Otherwise the body meets something.
};
Crossing find_crossing(Site& site, const Lattice& lattice, const Node& node, int way);

}  // namespace wary::bake
