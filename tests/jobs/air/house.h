// Seeded houses of two storeys, for flyers.
#pragma once

#include "geometry/mesh.h"

namespace wary::test {

inline constexpr float kRoomWidth = 4.5F;
inline constexpr float kStoreyHeight = 3;

struct HousePlan {
  unsigned seed = 1;
  glm::ivec2 rooms{3, 2};
  float turn = 0;           // Radians, about its middle, which is at the origin.
  float scale = 1;          // Doors are about 1.2 m by 2.2 m, and windows 1 m square.
  bool has_windows = true;  // In its outer walls. Without, there is no way out.
};

// It stands on level ground. A wall has a door, a window or neither, so some rooms are sealed. One
// room in ten has stairs, as has the first, and each has a cupboard or a beam.
LevelData two_storeys(const HousePlan& plan);

}  // namespace wary::test
