#include "tests/fuzz/calls.h"

#include <gtest/gtest.h>

namespace wary::test {
namespace {

TEST(FuzzedCalls, KeepEveryPromiseAndGetDeep) {
  FuzzTally tally;
  for (unsigned seed = 1; seed <= 25; ++seed) {
    try {
      fuzz_calls(seed, tally);
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what() << "; see wary_fuzz_calls --seed " << seed;
    }
  }
  for (const char* reached :
       {"uploads refused", "worlds refused", "ticks refused", "rows rejected", "refreshes deferred",
        "blackboards answered", "/wary.v1.Queries/PlanFlee answered", "CHANGE_GAINED",
        "CHANGE_FORGOTTEN", "CHANGE_EVENT", "MOVE_STATE_MOVING", "MOVE_STATE_DETOURING",
        "MOVE_STATE_DRIFTING", "ROUTE_STATUS_WHOLE"}) {
    EXPECT_GT(tally[reached], 0) << reached;
  }
  EXPECT_GT(tally["ticks answered"], 2 * tally["ticks refused"]);
}

}  // namespace
}  // namespace wary::test
