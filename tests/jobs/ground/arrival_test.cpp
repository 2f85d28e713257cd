// Arriving is being within arrive_distance with nothing solid between, with a route or without.
#include <gtest/gtest.h>

#include "tests/jobs/scenes.h"
#include "tests/jobs/trails.h"

namespace wary::test {
namespace {

using enum MoveState;

class Arrival : public testing::TestWithParam<bool> {
 protected:
  static bool find_path() { return GetParam(); }
};

TEST_P(Arrival, AChaserArrivesBesideTheCrateThatItsQuarryStandsOn) {
  Game game(LevelBuilder().ground(15).box({5, 0, -0.5F}, {6, 0.8F, 0.5F}), {{"npc"}});
  game.spawn(1, "npc", 1, Vec3(0));
  game.spawn(2, "", 2, {5.5F, 0.8F, 0});
  game.order(1, Chase{.entity = 2, .find_path = find_path()});
  EXPECT_LT(game.run_until(1, kArrived, 5), 2);
  game.run(1);
  EXPECT_EQ(game.move(1).state, kArrived);
}

TEST_P(Arrival, NobodyArrivesThroughAThinWall) {
  Game game(LevelBuilder().ground(15).box({5, 0, -15}, {5.05F, 3, 15}), {{"npc"}});
  game.spawn(1, "npc", 1, Vec3(0));
  game.order(1, MoveTo{{5.2F, 0, 0}, find_path()}, Steering{.arrive_distance = 1.5F});
  game.run(5);
  EXPECT_EQ(count_state(game.trail(1), kArrived), 0);
  EXPECT_GT(bounds_of(game.trail(1)).max.x, 4);
}

TEST_P(Arrival, AChaserComesRoundThePostThatItsQuarryIsBehind) {
  Game game(LevelBuilder().ground(15).box({0, 0, -0.3F}, {0.4F, 3, 0.3F}), {{"npc"}});
  game.spawn(1, "npc", 1, {-5, 0, 0});
  game.spawn(2, "", 2, {0.9F, 0, 0});
  game.order(1, Chase{.entity = 2, .find_path = find_path()});
  ASSERT_LT(game.run_until(1, kArrived, 10), 5);
  const Segment between{game.position(1) + kUp, game.position(2) + kUp};
  EXPECT_FALSE(Tracer(game.simulation.scene()).blocked(between, Channel::kSolid));
}

TEST_P(Arrival, RoughHeightsArePutOnTheGround) {
  for (const float start : {-0.4F, 0.0F, 0.6F}) {
    for (const float goal : {-1.2F, -0.2F, 0.7F, 1.8F}) {
      Game game(LevelBuilder().ground(15), {{"npc"}});
      EXPECT_EQ(path_in(game, kUp * start, {8, goal, 0}).status, RouteStatus::kWhole);
      game.spawn(1, "npc", 1, kUp * start);
      game.order(1, MoveTo{{8, goal, 0}, find_path()});
      EXPECT_LT(game.run_until(1, kArrived, 5), 3) << start << " to " << goal;
      EXPECT_EQ(game.position(1).y, 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutARoute, Arrival, testing::Bool());

}  // namespace
}  // namespace wary::test
