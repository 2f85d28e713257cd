// The bake of a tile of air:
//
//   carve   each face clears the points at which the body would touch it (mask.h)
//   ports   one point is picked in each opening of the tile's sides, as its neighbour picks it
//   boxes   the free points are covered with boxes, the roomiest first
//   links   a thin box is a nook if it holds no port, and its neighbours are joined without it
#pragma once

#include "geometry/air/mask.h"
#include "geometry/air/tile.h"
#include "geometry/ground/furnishing.h"

namespace wary {

// The level and `tile` outlive the work. `parts` are as solid_parts_in() gives them.
Chore bake_air(const Level& level, Furnishing parts, AirLattice lattice, Int3 at, AirTile& tile);

// ---- The stages
std::vector<Int3> find_ports(const AirMask& mask);
// Uses up the mask.
Chore cover_with_boxes(AirMask& mask, std::vector<AirBox>& boxes);
Chore link_boxes(std::vector<AirBox> boxes, std::vector<Int3> ports, AirTile& tile);

}  // namespace wary
