// Likely mistakes in a level that loaded without error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/mesh.h"

namespace wary {

struct LevelCheck {
  std::uint64_t degenerate_triangles = 0;  // As placed.
  double floor_area = 0;                   // Square metres.
  std::vector<std::string> warnings;       // Each names the flag that may help.
};

LevelCheck check_level(LevelData level);

}  // namespace wary
