// Crowds flee and hunt on real levels while doors and lifts move, and every step is judged by code
// that shares nothing with the walker's.
#include "tests/jobs/soak.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/real_level_cases.h"

namespace wary::test {
namespace {

// Over 100,000 steps on each level.
void soak_all(const std::vector<RealLevel>& levels, Planner planner = Planner::kSample,
              double most_stuck = 0.01) {
  for (const RealLevel& level : levels) SKIP_WITHOUT(level.file);
  std::size_t stuck = 0;
  for (const RealLevel& level : levels) {
    Soak soak(level.load(), 1, planner);
    soak.run(30);
    for (int more = 0; more < 60 && soak.steps_judged <= 100'000; ++more) soak.run(1);
    EXPECT_GT(soak.steps_judged, 100'000U) << level;
    EXPECT_THAT(soak.faults, testing::IsEmpty()) << level;
    stuck += soak.stuck.size();
    std::cout << level << ": " << soak.steps_judged << " steps, " << soak.stuck.size() << " of "
              << Soak::kFleers << " fleers stuck\n";
  }
  EXPECT_LT(stuck, most_stuck * Soak::kFleers * levels.size());
}

TEST(Soak, OnDoomMapsNobodyLeavesTheLevelAndUnderOnePercentStick) {
  soak_all({freedoom("MAP01"), freedoom("MAP05"), freedoom("MAP12"), freedoom("MAP20"),
            freedoom("E1M1"), freedoom("E2M3")});
}

TEST(Soak, OnMeshLevelsNobodyLeavesTheLevelAndUnderOnePercentStick) {
  soak_all({mesh_level("dungeon.obj"), mesh_level("nav_test.obj"), mesh_level("dive_level.glb"),
            mesh_level("DemoZone.FBX")});
}

// Escapers take long routes, and so queue where those meet.
TEST(Soak, NoEscaperLeavesTheLevelAndFewAreHeldUp) {
  soak_all(
      {freedoom("MAP01"), freedoom("MAP12"), mesh_level("dungeon.obj"), mesh_level("nav_test.obj")},
      Planner::kEscape, 0.05);
}

}  // namespace
}  // namespace wary::test
