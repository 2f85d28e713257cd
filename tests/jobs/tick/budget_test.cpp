// When refreshes run: their spread over ticks, and the trace budget.
#include <gtest/gtest.h>

#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

// NPCs in a line, each of which spends three traces on the one enemy.
struct Watchers : Stage {
  Watchers(EntityId npcs, const Perceptions& perceptions, const WorldLimits& limits = {})
      : Stage(perceptions, LevelBuilder().ground(), limits), count(npcs) {
    for (EntityId id = 0; id < count; ++id) spawn(id, "npc", 1, {0, 0, 0.001F * id});
    spawn(count, "", 2, {10, 0, 0});
  }

  const TickOutput& tick_within(std::uint32_t budget) {
    next.trace_budget = budget;
    return tick();
  }

  double longest_wait() const {
    double oldest = kInfinity;
    for (EntityId id = 0; id < count; ++id) {
      oldest = std::min(oldest, entry(id, "sight").refreshed_at);
    }
    return *simulation.time() - std::max(oldest, 0.0);  // Some have waited since they spawned.
  }

  EntityId count;
};

TEST(Refreshes, RunOnSpawningAndThenSpreadEvenly) {
  for (const float period : {0.05F, 0.1F, 0.25F, 1.0F}) {
    Watchers stage(3000, {sense(Sight{}, {.refresh_seconds = period}), sense(DamageTaken{}),
                          sense(Hearing{}), sense(Tracking{}), sense(Surroundings{0, 1}, {"", 9})});
    stage.tick_seconds = 1.0 / 30;
    EXPECT_EQ(stage.tick().traces, 9000U);
    const double mean = 9000 * stage.tick_seconds / period;
    for (int tick = 0; tick < 40; ++tick) {
      ASSERT_NEAR(stage.tick().traces, mean, 0.1 * mean) << period << " s, tick " << tick;
    }
    EXPECT_LE(stage.longest_wait(), period + 1e-6);
  }
}

TEST(TraceBudget, IsKeptAndServesEveryoneInTurn) {
  Watchers stage(1000, {sense(Sight{})});
  for (int tick = 0; tick < 35; ++tick) {
    const TickOutput& output = stage.tick_within(301);
    ASSERT_EQ(output.traces, 300U);
    ASSERT_EQ(output.deferred, 900U);
    ASSERT_LE(stage.longest_wait(), 9 * Stage::kTick);
  }
  EXPECT_EQ(stage.tick().deferred, 0U);
}

TEST(TraceBudget, OfZeroRunsOnlyWhatNeedsNoTraces) {
  Watchers stage(5, {sense(Sight{}), sense(Surroundings{})});
  const TickOutput& output = stage.tick_within(0);
  EXPECT_EQ(output.traces, 0U);
  EXPECT_EQ(output.deferred, 5U);
  EXPECT_EQ(stage.current(0, "surroundings").size(), 4U);
}

TEST(TraceBudget, TooSmallForAnyJobStillRunsTheOldest) {
  Watchers stage(5, {sense(Sight{})});
  for (int tick = 0; tick < 20; ++tick) {
    ASSERT_EQ(stage.tick_within(1).traces, 3U);
    ASSERT_LE(stage.longest_wait(), 4 * Stage::kTick);
  }
}

TEST(TraceBudget, CannotPassTheWorldsLimit) {
  Watchers stage(5, {sense(Sight{})}, {.max_traces = 6});
  EXPECT_EQ(stage.tick().traces, 6U);
  EXPECT_EQ(stage.tick_within(1000).traces, 6U);
}

TEST(TraceBudget, HoldsInARandomCrowd) {
  constexpr EntityId kCrowd = 200;
  Stage stage({sense(Sight{.range = 8, .lose_range = 9, .field_of_view = 360, .body_points = 5})});
  Dice dice(1);
  const Box yard{{-30, 0, -30}, {30, 0, 30}};
  for (EntityId id = 0; id < kCrowd; ++id) stage.spawn(id, "npc", id % 3, dice.in(yard));
  for (int tick = 0; tick < 100; ++tick) {
    for (int i = 0; i < 20; ++i) stage.pose(dice.below(kCrowd), dice.in(yard));
    const std::uint32_t budget = 500 + dice.below(500);
    stage.next.trace_budget = budget;
    const std::uint64_t traces = stage.tick().traces;
    ASSERT_LE(traces, budget);
    ASSERT_GT(traces, budget - 150);
  }
  // Each needs about 35 traces, so a round takes about ten ticks.
  for (EntityId id = 0; id < kCrowd; ++id) {
    EXPECT_GE(stage.entry(id, "sight").refreshed_at, 85 * Stage::kTick);
  }
}

}  // namespace
}  // namespace wary::test
