// Copies of a level laid side by side, to give a crowd room.
#pragma once

#include <vector>

#include "geometry/mesh.h"

namespace wary {

// Where each of `count` copies of something within `bounds` goes, in rows that make a rough square.
// The first stays where it is. In Wary's frame.
std::vector<Vec3> copy_offsets(const Box& bounds, std::size_t count);

// One level that holds `level` at each of `offsets`, which are in its frame. The copies share its
// prefabs; a part of the second copy is called "<name>#2".
LevelData copied(const LevelData& level, const std::vector<Vec3>& offsets);

}  // namespace wary
