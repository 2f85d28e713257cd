#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "tests/jobs/passages/support.h"
#include "tests/support/terrains.h"

namespace wary::test {
namespace {

using enum MoveState;

constexpr Vec3 kOnTheRoof{10, 5, 3};

// A block 5 m high, with a ladder on its west face.
LevelData tower(std::optional<float> seconds, bool one_way = false) {
  LevelData level = LevelBuilder().ground(25).box({0, 0, -8}, {16, 5, 8});
  level.links.push_back({"ladder", {-0.1F, 0, 0}, {0.4F, 5, 0}, one_way, seconds});
  return level;
}

Game climbing(const LevelData& level) {
  Game game(level);
  game.spawn(1, "", 1, {-10, 0, 6});
  game.order(1, MoveTo{kOnTheRoof});
  return game;
}

TEST(Links, WaryCarriesAWalkerUpALadderInItsTimeAndBackDown) {
  const LevelData level = tower(3);
  Game game = climbing(level);
  ASSERT_LT(game.run_until(1, kCrossing, 10), 3.5);
  const Moves& moves = game.tick().moves;
  ASSERT_EQ(moves.crossings.size(), 1);
  EXPECT_EQ(moves.crossings[0].name, "ladder");
  EXPECT_NEAR(moves.crossings[0].end.y, 5, 0.01F);
  EXPECT_LT(game.run_until(1, kArrived, 10), 7);
  EXPECT_NEAR(ticks_in(game.trail(1), kCrossing) * game.tick_seconds, 3.2, 0.25);
  game.order(1, MoveTo{{-10, 0, 6}});
  EXPECT_LT(game.run_until(1, kArrived, 12), 10);
  EXPECT_LT(deepest_dent(Oracle(level), {}, game.trail(1)), 0.01);
  for (std::size_t i = 1; i < game.trail(1).size(); ++i) {
    ASSERT_LT(glm::distance(game.trail(1)[i - 1].position, game.trail(1)[i].position), 0.15F);
  }
}

TEST(Links, OneLeadsUpACliffOfATerrain) {
  Terrain cliff = hills(41, 41, 1, 0);
  for (std::size_t i = 0; i < cliff.heights.size(); ++i) cliff.heights[i] = i % 41 > 20 ? 6 : 0;
  Game game(LevelData{.terrains = {cliff}});
  game.add(&TickInput::links,
           {.name = "rope", .start = Vec3(19.5F, 0, 30), .end = Vec3(21.5F, 6, 30), .seconds = 2});
  game.spawn(1, "", 1, {10, 0, 20});
  game.order(1, MoveTo{{30, 6, 20}});
  EXPECT_LT(game.run_until(1, kArrived, 20), 11);
  EXPECT_GT(ticks_in(game.trail(1), kCrossing), 60);
}

TEST(Links, OneThatGoesOneWayIsNotTakenBack) {
  const Game game(tower(3, true));
  EXPECT_EQ(path_of(game, {}, {-10, 0, 6}, kOnTheRoof).passages.size(), 1);
  const auto back = path_of(game, {}, kOnTheRoof, {-10, 0, 6});
  EXPECT_EQ(back.status, RouteStatus::kPartial);
  EXPECT_TRUE(back.passages.empty());
}

TEST(Links, AWalkerWaitsForTheGameAndDoesNotFallMeanwhile) {
  Game game = climbing(tower(std::nullopt));
  ASSERT_LT(game.run_until(1, kWaiting, 10), 4);
  game.run(20);
  EXPECT_EQ(game.move(1).state, kWaiting);
  const Vec3 foot = game.position(1);
  for (int tick = 1; tick <= 200; ++tick) {
    const Vec3 feet = foot + kUp * (0.05F * std::min(tick, 100));
    game.next = {};
    game.pose(1, feet);
    game.tick();
    ASSERT_EQ(game.position(1), feet) << tick;
  }
  EXPECT_EQ(game.move(1).state, kCrossing);
  game.next = {};
  game.pose(1, {0.5F, 5, 0});
  EXPECT_LT(game.run_until(1, kArrived, 10), 3.5);
}

TEST(Links, AWalkerRidesALiftThatTheGameRuns) {
  LevelData level = LevelBuilder()
                        .ground(25)
                        .box({0, 0, -8}, {16, 5, 8})
                        .part("lift")
                        .box({-3, -0.2F, -1.5F}, {0, 0.1F, 1.5F});
  level.links.push_back({"lift", {-1.5F, 0.1F, 0}, {2, 5, 0}});
  Game game = climbing(level);
  ASSERT_LT(game.run_until(1, kWaiting, 10), 4);
  for (int tick = 1; tick <= 98; ++tick) {
    game.add(&TickInput::parts,
             {.name = "lift", .transform = Transform{.offset = kUp * (0.05F * tick)}});
    game.tick();
    ASSERT_NEAR(game.position(1).y, 0.1F + 0.05F * tick, 0.02F);
  }
  EXPECT_LT(game.run_until(1, kArrived, 10), 5);
}

TEST(Links, ATeleporterIsTakenWhenItIsTheShorterWay) {
  LevelData level = LevelBuilder().ground(60);
  level.links.push_back({"pad", {-55, 0, 5}, {50, 0, -4}, true, 0});
  Game game(level);
  game.spawn(1, "", 1, {-50, 0, 0});
  game.order(1, MoveTo{{55, 0, 0}});
  EXPECT_LT(game.run_until(1, kArrived, 30), 5);
  EXPECT_TRUE(path_of(game, {}, {0, 0, 0}, {55, 0, 0}).passages.empty());
}

TEST(Links, AreAddedSwitchedAndRemovedInPlay) {
  LevelData level = tower(1);
  const Link ladder = std::exchange(level.links, {})[0];
  Game game = climbing(level);
  ASSERT_LT(game.run_until(1, kBlocked, 10), 8);
  game.add(&TickInput::links, {"ladder", ladder.start, ladder.end, {}, 1});
  game.run(0.5);
  EXPECT_EQ(game.move(1).route, RouteStatus::kWhole);
  game.add(&TickInput::links, {.name = "ladder", .enabled = false});
  game.run(0.5);
  EXPECT_EQ(game.move(1).route, RouteStatus::kPartial);
  game.add(&TickInput::links, {.name = "ladder", .enabled = true});
  ASSERT_LT(game.run_until(1, kCrossing, 10), 8);
  game.run(0.6);
  game.add(&TickInput::links, {.name = "ladder", .remove = true});
  EXPECT_LT(game.run_until(1, kArrived, 10), 5) << "one who is on it gets across";
}

TEST(Links, ANewOrderOrAStopDoesNotDropAClimber) {
  for (const OrderKind& order : {OrderKind(Stop()), OrderKind(MoveTo{{14, 5, -6}})}) {
    Game game = climbing(tower(3));
    game.run_until(1, kCrossing, 10);
    game.run(1.5);
    game.order(1, order);
    game.run(8);
    EXPECT_NEAR(game.position(1).y, 5, 0.01F);
    EXPECT_EQ(game.position(1).x > 10, std::holds_alternative<MoveTo>(order));
  }
}

TEST(Links, BadRowsAreRejectedByTheirCause) {
  Game game(tower(1));
  game.add(&TickInput::links, {"rope", Vec3(-5, 0, 0), Vec3(-5, 9, 0)});
  game.add(&TickInput::links, {"rope", Vec3(-5, 0, 0)});
  game.add(&TickInput::links, {.name = "ladder", .start = Vec3(90, 0, 0)});
  game.add(&TickInput::links, {.name = "rope", .remove = true});
  std::vector<std::string> reasons;
  for (const Rejection& each : game.tick().rejected) reasons.push_back(each.reason);
  EXPECT_EQ(reasons, (std::vector<std::string>{
                         "link \"rope\" has no ground within a metre of its end",
                         "no link is named \"rope\", and a new one needs a start and an end",
                         "link \"ladder\" has no ground within a metre of its start",
                         "no link is named \"rope\""}));
  EXPECT_EQ(path_of(game, {}, {-10, 0, 6}, kOnTheRoof).status, RouteStatus::kWhole);
}

// Half go up and half come down. Returns their trails.
std::vector<std::vector<Vec3>> queue_at_a_ladder(EntityId count) {
  Game game(tower(2));
  for (EntityId id = 0; id < count; ++id) {
    const Vec3 below(-5 - 1.5F * (id % 7), 0, 1.5F * (id % 6) - 4);
    const Vec3 above(-below.x, 5, below.z);
    game.spawn(id, "", 1, id % 2 == 0 ? below : above);
    game.order(id, MoveTo{id % 2 == 0 ? above : below});
  }
  EXPECT_TRUE(have_all_arrived(game, count, 4.0 * count));
  std::vector<std::vector<Vec3>> trails(count);
  float least = kInfinity;
  for (EntityId id = 0; id < count; ++id) {
    for (std::size_t tick = 0; tick < game.trail(id).size(); ++tick) {
      const Vec3 feet = trails[id].emplace_back(game.trail(id)[tick].position);
      for (EntityId other = 0; other < id && feet.y > 0.1F && feet.y < 4.9F; ++other) {
        const Vec3 apart = trails[other][tick] - feet;
        if (std::abs(apart.y) < 1.6F) least = std::min(least, glm::length(flat(apart)));
      }
    }
  }
  EXPECT_GT(least, 0.7F) << "between a climber and anyone else";
  return trails;
}

TEST(Links, ACrowdQueuesBothWaysAlikeOnAnyNumberOfThreads) {
  const auto trails_on = [](int threads) {
    return tbb::task_arena(threads).execute([] { return queue_at_a_ladder(40); });
  };
  EXPECT_TRUE(trails_on(1) == trails_on(4));
}

}  // namespace
}  // namespace wary::test
