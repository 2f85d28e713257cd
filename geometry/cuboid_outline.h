#pragma once

#include "geometry/cuboid.h"

namespace wary {

// The corners of one side, in turn.
inline std::array<Vec3, 4> outline_of(const Cuboid& box, int side) {
  const std::array<Vec3, 8> corners = box.corners();
  const unsigned first = side < 3 ? 0 : 1U << (side - 3);
  const unsigned a = 1U << (side + 1) % 3;
  const unsigned b = 1U << (side + 2) % 3;
  return {corners[first], corners[first | a], corners[first | a | b], corners[first | b]};
}

}  // namespace wary
