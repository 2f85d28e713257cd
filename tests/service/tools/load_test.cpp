#include <map>

#include <gtest/gtest.h>

#include "service/tools/games/capacity_search.h"
#include "service/tools/games/tick_tally.h"
#include "tests/support/dice.h"
#include "wary/v1/tick.pb.h"

namespace wary {
namespace {

constexpr std::size_t kMost = 400'000;

// Against a server that holds `capacity`, whose verdict on probe number `noisy` is wrong.
// Returns how many probes it took.
int search_all(CapacitySearch& search, std::size_t capacity, int noisy = -1) {
  int probes = 0;
  for (auto npcs = search.next(); npcs && probes < 1000; npcs = search.next(), ++probes) {
    search.record(*npcs, (*npcs <= capacity) != (probes == noisy),
                  0.1 + 0.8 * *npcs / (capacity + 1));
  }
  return probes;
}

TEST(CapacitySearch, FindsTheCapacityDespiteAnyOneWrongProbe) {
  test::Dice dice(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t capacity = std::exp(dice.between(0, 12.5F));
    const std::size_t first = std::exp(dice.between(0, 12.5F));
    for (int noisy = -1; noisy < 30; ++noisy) {
      SCOPED_TRACE(testing::Message() << capacity << " from " << first << ", probe " << noisy);
      CapacitySearch search(1, first, kMost);
      ASSERT_LT(search_all(search, capacity, noisy), 50);
      ASSERT_LE(search.best(), capacity);
      ASSERT_GE(search.best() * 1.05, capacity);
      ASSERT_GT(search.too_many().value_or(0), capacity);
    }
  }
}

TEST(CapacitySearch, SettlesWithinTheDefaultProbesFromTheDefaultStart) {
  for (std::size_t capacity = 100; capacity < kMost; capacity += capacity / 50) {
    CapacitySearch search(1, 1000, kMost);
    ASSERT_LE(search_all(search, capacity), 24) << capacity;
  }
}

TEST(CapacitySearch, KeepsToItsBounds) {
  CapacitySearch roomy(40, 1000, 12'345);
  search_all(roomy, kMost);
  EXPECT_EQ(roomy.best(), 12'345);
  EXPECT_FALSE(roomy.too_many());

  CapacitySearch hopeless(40, 1000, 12'345);
  search_all(hopeless, 39);
  EXPECT_EQ(hopeless.best(), 0);
  EXPECT_EQ(hopeless.too_many(), 40);

  EXPECT_EQ(CapacitySearch(40, 1000, 90).next(), 90);
  EXPECT_EQ(CapacitySearch(40, 1, 90).next(), 40);
}

TEST(TickTally, HoldsTheRateExactlyWhenP99IsWithinThePeriod) {
  test::Dice dice(2);
  int held = 0;
  for (int round = 0; round < 400; ++round) {
    TickTally tally{.hz = 50, .unsent = 1 + dice.below(400)};
    bool could = true;
    while (tally.unsent > 0) {
      ASSERT_FALSE(tally.holds_rate());
      tally.add({1, 1, dice.one_in(100) ? 1.021 : 1.019}, {}, 0);
      could = could && tally.can_hold_rate();
    }
    ASSERT_EQ(tally.holds_rate(), percentile(tally.latencies_ms, 99) <= 20);
    ASSERT_EQ(tally.holds_rate(), could);  // So a probe that gives up early has lost nothing.
    held += could;
  }
  EXPECT_GT(held, 100);
  EXPECT_LT(held, 300);
}

TEST(TickTally, SplitsALatencyIntoItsPhasesAndCountsDeferredWork) {
  v1::TickResponse response;
  response.mutable_stats()->set_deferred(1);
  response.mutable_stats()->mutable_phase_seconds()->set_perceive(0.004);
  response.mutable_stats()->mutable_phase_seconds()->set_collect(0.001);
  TickTally tally{.hz = 30, .unsent = 1};
  tally.add({.due = 2, .sent = 2.003, .parsed = 2.010}, response, 0);
  const std::map<std::string, double> expected{
      {"waiting", 3}, {"perceive", 4}, {"collect", 1}, {"transport", 2}};
  for (std::size_t i = 0; i < TickTally::kPhases.size(); ++i) {
    const auto found = expected.find(TickTally::kPhases[i]);
    EXPECT_NEAR(tally.phase_ms[i], found == expected.end() ? 0 : found->second, 1e-9);
  }
  EXPECT_EQ(tally.late, 0);
  EXPECT_FALSE(tally.holds_rate());
}

}  // namespace
}  // namespace wary
