// Terrains made in code, and the plain triangles that they are held to.
#pragma once

#include "geometry/mesh.h"

namespace wary::test {

// Rolling ground named "hills", with its first sample at the origin. `relief` scales its heights:
// at 1 they span about 60 m over a kilometre, and no slope passes 30 degrees.
Terrain hills(std::uint32_t columns, std::uint32_t rows, float spacing = 1, float relief = 1);

// Makes holes of the samples from `first` to `last`, by column and row.
void dig(Terrain& terrain, glm::ivec2 first, glm::ivec2 last);

// With a mesh for each terrain, made from what level.proto says and with none of the product's
// code.
LevelData as_triangles(LevelData level);

}  // namespace wary::test
