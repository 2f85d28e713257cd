// Likely mistakes in a level that loaded without error.
#pragma once

#include <optional>
#include <string>

#include "geometry/inspection.h"
#include "service/observe/floor/floor.h"

namespace wary {

// An inspection, and what building the level and surveying its floor add to it.
struct LevelCheck : Inspection {
  double floor_area = 0;  // Square metres.
};

LevelCheck check_level(LevelData level);

// Says why there is no floor, or why its area is rough.
std::optional<std::string> floor_warning(const Floor& floor);

}  // namespace wary
