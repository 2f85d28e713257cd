#include "jobs/world/contact_pool.h"

#include <list>

#include <gtest/gtest.h>

#include "tests/support/dice.h"

namespace wary::test {
namespace {

using Pool = ContactPool<std::uint64_t>;

TEST(ContactPool, RunsKeepTheirRecordsAsOthersComeAndGoAndThePoolShrinks) {
  Dice dice(1);
  Pool pool;
  std::size_t granted = 0;
  const MemoryGrant grant = [&](std::size_t bytes) { return (granted += bytes) > 0; };
  std::list<std::pair<Pool::Run, std::uint64_t>> out;  // Each is full of its own number.
  int compactions = 0;
  for (std::uint64_t round = 0; round < 40; ++round) {
    for (std::uint64_t i = 0; i < 300; ++i) {
      const std::size_t count = 1 + dice.below(round % 8 == 0 ? 1500 : 2 + round);
      const Pool::Run run = pool.take(count, grant);
      ASSERT_GE(run.capacity, count);
      std::fill_n(run.records, run.capacity, out.emplace_back(run, 1000 * round + i).second);
    }
    out.remove_if([&](const auto& each) {
      if (dice.one_in(3) && round < 39) return false;
      pool.give_back(each.first);
      return true;
    });
    if (pool.is_sparse()) {
      std::vector<Pool::Run*> runs;
      for (auto& each : out) runs.push_back(&each.first);
      pool.compact(runs);
      ASSERT_FALSE(pool.is_sparse());
      ++compactions;
    }
    std::size_t used = 0;
    for (const auto& [run, number] : out) {
      ASSERT_EQ(std::count(run.records, run.records + run.capacity, number), run.capacity);
      used += run.capacity * sizeof(number);
    }
    ASSERT_GE(std::min(granted, pool.bytes()), used);
  }
  EXPECT_GT(compactions, 5);
  EXPECT_LT(pool.bytes(), granted / 50);
}

TEST(ContactPool, TakesNothingThatItIsRefused) {
  Pool pool;
  EXPECT_EQ(pool.take(5, [](std::size_t) { return false; }).capacity, 0);
  EXPECT_LT(pool.bytes(), 200);
}

}  // namespace
}  // namespace wary::test
