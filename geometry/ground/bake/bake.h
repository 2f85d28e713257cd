// Baking a tile. Unless it is all open ground (open_ground.h):
//
//   lattice    finds the ground under points a quarter of a radius apart, on every floor
//   clearance  measures the room that the walker's own capsule has at each
//   edges      sees to the cracks, steps and ledges between them
//   outlines   draws lines round the free ground, between the points
//   simplify   takes out most of their corners
//   shapes     fills them with convex polygons
//   gates      cuts out and marks what each door would shut
//   drops      tries stepping off each ledge
//   jumps      tries jumping from each side, for a walker that can; and climbing in and out of
//   water
#pragma once

#include "geometry/ground/furnishing.h"
#include "geometry/ground/tile.h"

namespace wary {

// Goes up with any change to what a bake makes, so that stored tiles are baked again.
inline constexpr std::uint32_t kBakeVersion = 3;

// Fills in `tile`, which has its key, and seals it. Every face counts, whatever its winding. The
// arguments outlive the chore.
Chore bake_tile(const Level& level, const Furnishing& furnishing, const Walker& walker, Tile& tile);

}  // namespace wary
