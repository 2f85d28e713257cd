// Crowds that meet where there is no room to pass.
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "tests/jobs/passages/support.h"

namespace wary::test {
namespace {

const Profile kJumper{.name = "jumper", .body = {.jump_height = 1.2F, .jump_distance = 2}};
constexpr EntityId kCrowd = 24;

// Two yards with a chasm between, from x = 0 to `width`.
LevelBuilder yards(float width, float far_height = 0) {
  return LevelBuilder()
      .box({-20, -9, -10}, {0, 0, 10})
      .box({width, -9, -10}, {width + 20, far_height, 10});
}

// A jump up to a ledge, and a ladder from there.
LevelData ledge() {
  LevelData level = yards(5, 6).box({1, -9, -0.3F}, {5, 0.8F, 1.5F});
  level.links.push_back({"ladder", {4.5F, 0.8F, 0.6F}, {5.5F, 6, 0.6F}, false, 1.5F});
  return level;
}

LevelData stepping_stones() {
  LevelBuilder builder = yards(11.1F);
  for (const float x : {1.5F, 4.7F, 7.9F}) builder.box({x, -9, -0.3F}, {x + 1.7F, 0, 1.5F});
  return builder;
}

LevelData teleporters() {
  LevelData level = yards(15).box({5.5F, -9, -0.8F}, {9.5F, 0, 0.8F});
  level.links.push_back({"west", {-1, 0, 0}, {6.2F, 0, 0}, false, 0});
  level.links.push_back({"east", {8.8F, 0, 0}, {16, 0, 0}, false, 0});
  return level;
}

// Half go each way between the yards, to where another began.
Game crossing_over(const LevelData& level, Vec3 far_side, unsigned seed) {
  Game game(level, {kJumper}, seed);
  Dice dice(seed);
  for (EntityId id = 0; id < kCrowd; ++id) {
    const Vec3 place = Vec3(7 + 2 * (id / 8), 0, 2.0F * (id / 2 % 4) - 3) +
                       dice.in({{-0.4F, 0, -0.4F}, {0.4F, 0, 0.4F}});
    const Vec3 west = -place;
    const Vec3 east = far_side + place;
    game.spawn(id, "jumper", 1, id % 2 == 0 ? west : east);
    game.order(id, MoveTo{id % 2 == 0 ? east : west});
  }
  return game;
}

// Between the centres of any two that are level, at any tick.
float least_gap(Game& game, EntityId count) {
  float least = kInfinity;
  for (EntityId id = 0; id < count; ++id) {
    for (EntityId other = 0; other < id; ++other) {
      const std::vector<Move>& own = game.trail(id);
      const std::vector<Move>& its = game.trail(other);
      for (std::size_t tick = 0; tick < own.size(); ++tick) {
        const Vec3 apart = own[tick].position - its[tick].position;
        if (std::abs(apart.y) < 1.5F) least = std::min(least, glm::length(flat(apart)));
      }
    }
  }
  return least;
}

TEST(Landings, CrowdsFromBothSidesTakeTurnsAndNobodyLandsOnAnother) {
  for (const auto& [name, level, far_side] : {std::tuple("ledge", ledge(), Vec3(5, 6, 0)),
                                              {"stones", stepping_stones(), Vec3(11.1F, 0, 0)},
                                              {"teleporters", teleporters(), Vec3(15, 0, 0)}}) {
    for (unsigned seed = 1; seed <= 4; ++seed) {
      SCOPED_TRACE(testing::Message() << name << ", seed " << seed);
      Game game = crossing_over(level, far_side, seed);
      if (seed == 4) game.tick_seconds = 1.0 / 15;
      EXPECT_TRUE(have_all_arrived(game, kCrowd, 60));
      EXPECT_GT(least_gap(game, kCrowd), 0.7F);
    }
  }
}

TEST(Landings, TurnsAreAlikeOnAnyNumberOfThreads) {
  const tbb::global_control most(tbb::global_control::max_allowed_parallelism, 4);
  const auto places_on = [](int threads) {
    Game game = crossing_over(ledge(), {5, 6, 0}, 1);
    tbb::task_arena(threads).execute([&] { game.run(25); });
    std::vector<Vec3> places(kCrowd);
    for (EntityId id = 0; id < kCrowd; ++id) places[id] = game.position(id);
    return places;
  };
  EXPECT_TRUE(places_on(1) == places_on(4));
}

TEST(Landings, OneAgainstAStreamGetsItsTurn) {
  Game game(stepping_stones(), {kJumper});
  for (EntityId id = 0; id < 40; ++id) {
    const Vec3 start(-2 - 1.5F * (id % 5), 0, 1.5F * (id % 8) - 5);
    game.spawn(id, "jumper", 1, start);
    game.order(id, MoveTo{start + Vec3(30, 0, 0)});
  }
  game.spawn(99, "jumper", 1, {28, 0, 9});
  game.order(99, MoveTo{{-15, 0, 0}});
  for (game.tick(); game.position(99).x >= 0 && game.simulation.time() < 25;) game.tick();
  EXPECT_LT(game.position(99).x, 0);
  int yet_to_cross = 0;
  for (EntityId id = 0; id < 40; ++id) yet_to_cross += game.position(id).x < 0 ? 1 : 0;
  EXPECT_GT(yet_to_cross, 10) << "the stream must outlast the wait";
}

TEST(Landings, OneWhoRestsAtAnEndIsMovedAsideAndAPlayerIsLandedBeside) {
  for (const bool has_order : {true, false}) {
    LevelData level = yards(15);
    level.links.push_back({"pad", {-1, 0, 0}, {20, 0, 0}, true, 0});
    Game game(level);
    game.spawn(0, "", 1, {-5, 0, 0});
    game.order(0, MoveTo{{30, 0, 0}});
    game.spawn(1, "", 1, {20, 0, 0});
    if (has_order) game.order(1, MoveTo{{20, 0, 0}});
    EXPECT_LT(game.run_until(0, MoveState::kArrived, 10), has_order ? 5 : 7);
    for (std::size_t tick = 0; tick < game.trail(0).size(); ++tick) {
      const Vec3 other = has_order ? game.trail(1)[tick].position : game.position(1);
      ASSERT_GT(glm::distance(game.trail(0)[tick].position, other), 0.8F) << tick;
    }
  }
}

}  // namespace
}  // namespace wary::test
