// Crowds flee and hunt on real levels while doors and lifts move, and every step is judged by code
// that shares nothing with the walker's.
#include "tests/jobs/soak.h"

#include <gtest/gtest.h>

#include "tests/support/real_level_cases.h"

namespace wary::test {
namespace {

class SoakTest : public testing::TestWithParam<RealLevel> {};

TEST_P(SoakTest, NobodyLeavesTheLevelAndFleersDoNotStick) {
  SKIP_WITHOUT(GetParam().file);
  Soak soak(GetParam().load(), 1);
  soak.run(30);
  for (int more = 0; more < 60 && soak.steps_judged <= 100'000; ++more) soak.run(1);
  EXPECT_GT(soak.steps_judged, 100'000U);
  for (const std::string& fault :
       std::span(soak.faults).first(std::min<std::size_t>(5, soak.faults.size()))) {
    ADD_FAILURE() << fault << " (of " << soak.faults.size() << ")";
  }
  EXPECT_LT(soak.stuck.size(), 0.01 * Soak::kFleers);
  std::cout << soak.steps_judged << " steps judged, " << soak.stuck.size() << " of "
            << Soak::kFleers << " stuck\n";
}

INSTANTIATE_TEST_SUITE_P(Levels, SoakTest,
                         testing::Values(freedoom("MAP01"), freedoom("MAP05"), freedoom("MAP12"),
                                         freedoom("MAP20"), freedoom("E1M1"), freedoom("E2M3"),
                                         mesh_level("dungeon.obj"), mesh_level("nav_test.obj"),
                                         mesh_level("dive_level.glb"), mesh_level("DemoZone.FBX")),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace wary::test
