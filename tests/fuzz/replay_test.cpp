// Runs the fuzz targets in an ordinary build, on their seeds and on damaged copies of them.
#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"
#include "tests/support/dice.h"

namespace wary::test {
namespace {

TEST(FuzzTargets, DamagedSeedsGiveASoundLevelOrAnImportError) {
  Dice dice(6);
  for (const FuzzTarget& target : fuzz_targets()) {
    SCOPED_TRACE(target.name);
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(run_fuzz_target(target, seed));
      for (int round = 0; round < 1000; ++round) {
        std::string damaged = seed;
        for (std::size_t changes = 1 + dice.below(3); changes > 0; --changes) {
          const char noise = static_cast<char>(dice.below(256));
          damaged[dice.below(seed.size())] = dice.one_in(4) ? noise : seed[dice.below(seed.size())];
        }
        EXPECT_NO_THROW(run_fuzz_target(target, damaged)) << "round " << round;
      }
    }
  }
}

}  // namespace
}  // namespace wary::test
