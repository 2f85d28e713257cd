// Large levels, made in code, for the benchmarks of the ground.
#pragma once

#include "geometry/mesh.h"

namespace wary::bench {

// 300 m square, with a block every 20 m: houses with a door, and solid ones. One is at the origin.
inline constexpr float kRoofHeight = 4;
LevelData town();

// Twenty floors of rooms, 32 m square, joined by ramps.
inline constexpr float kStorey = 3;
LevelData tower();

// A yard with four balls of 100,000 triangles each.
LevelData props();

// 2 km square at a point a metre: 8 million triangles. A few percent of it is too steep to walk.
inline constexpr int kHillsSize = 2000;
LevelData hills();
float hill_height(Vec2 point);

}  // namespace wary::bench
