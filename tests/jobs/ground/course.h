// An obstacle course for one walker, made at random: stairs, ledges, ramps, doors, posts, beams and
// lintels, each near that walker's limits, at any angle and offset.
#pragma once

#include <string>

#include "jobs/world/settings.h"
#include "tests/support/level_builder.h"

namespace wary::test {

struct Course {
  explicit Course(unsigned seed);

  Body body;
  LevelData level;
  std::vector<Vec3> way;  // From the start to the goal, through the middle of every opening.
  std::string in_words;
};

}  // namespace wary::test
