// Doom's chase and knockback, with the cases that its players know.
#include <gtest/gtest.h>

#include "tests/jobs/game.h"
#include "tests/jobs/trails.h"

namespace wary::test {
namespace {

constexpr float kUnit = 1.0F / 32;
const Profile kDemon{"demon", {.radius = 30 * kUnit}};

// 64 units wide, from x = -20 to its dead end at 10.
LevelBuilder corridor() {
  return LevelBuilder()
      .ground()
      .wall({-20, -1}, {10, -1})
      .wall({-20, 1}, {10, 1})
      .wall({10, -1}, {10, 1});
}

Game demon_chases(const LevelData& level, Vec3 facing, Vec3 player, bool allow_reverse,
                  std::uint64_t seed) {
  Game game(level, {kDemon}, seed);
  game.spawn(1, "demon", 0, Vec3(0), facing);
  game.spawn(2, "", 1, player);
  game.order(1, Chase{.entity = 2, .eight_way = true, .allow_reverse = allow_reverse});
  return game;
}

TEST(EightWay, MovesOnlyAlongCompassHeadingsWhateverTheAngleLimit) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Game game = demon_chases(LevelBuilder().ground(), {0, 0, -1}, {17, 0, 9}, false, seed);
    ASSERT_LT(game.run_until(1, MoveState::kArrived, 9), 9);
    EXPECT_CLOSE(game.trail(1)[1].facing, glm::normalize(Vec3(1, 0, 1)), 1e-5);
    for (const Move& move : std::span(game.trail(1)).subspan(1)) {
      EXPECT_NEAR(std::remainder(degrees_between(move.velocity, {1, 0, 0}), 45), 0, 0.1);
      EXPECT_TRUE(move.state == MoveState::kArrived || glm::length(move.velocity) > 3.999F);
    }
  }
}

TEST(EightWay, InACorridorItRunsToTheFarWallBeforeItTurns) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Game game = demon_chases(corridor(), {1, 0, 0}, {-6, 0, 0}, false, seed);
    ASSERT_LT(game.run_until(1, MoveState::kArrived, 9), 9);
    EXPECT_GT(bounds_of(game.trail(1)).max.x, 8.7F);
  }
}

TEST(EightWay, AllowReverseCuresThat) {
  Game game = demon_chases(corridor(), {1, 0, 0}, {-6, 0, 0}, true, 1);
  EXPECT_LT(game.run_until(1, MoveState::kArrived, 9), 1.3);
  EXPECT_EQ(bounds_of(game.trail(1)).max.x, 0);
}

TEST(EightWay, BeingPushedIntoTheWallTurnsItBack) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Game game = demon_chases(corridor(), {-1, 0, 0}, {-15, 0, 0}, false, seed);
    game.run(1);
    ASSERT_LT(game.position(1).x, -3.9F);
    game.add(&TickInput::damages, {.victim = 1, .impulse = {1, 0, 3}});
    game.run(4.5);
    EXPECT_GT(bounds_of(game.trail(1)).max.x, 8.7F);
  }
}

TEST(EightWay, AfterCrashingIntoAWallItSometimesCrossesTheRoom) {
  // The player is behind a partition in a narrow room; the monster paces between the side walls.
  const LevelBuilder room = LevelBuilder()
                                .ground()
                                .wall({1, -9}, {1, 9})
                                .wall({-1, -9}, {-1, 9})
                                .wall({-1, 9}, {1, 9})
                                .wall({-1, -9}, {1, -9});
  Game game = demon_chases(room, {1, 0, 0}, {6, 0, 0}, false, 1);
  game.run(12);
  EXPECT_GT(bounds_of(game.trail(1)).max.z, 7.7F);
  EXPECT_LT(bounds_of(game.trail(1)).min.z, -7.7F);
}

float drift_of(const Body& body, double tick_seconds) {
  Game game(LevelBuilder().ground(), {{"npc", body}});
  game.tick_seconds = tick_seconds;
  game.spawn(1, "npc", 0, body.flies ? Vec3(0, 2, 0) : Vec3(0));
  game.tick();
  game.add(&TickInput::damages, {.victim = 1, .impulse = {8, 0, 0}});
  game.run(12);
  EXPECT_EQ(count_state(game.trail(1), MoveState::kDrifting), game.trail(1).size());
  EXPECT_TRUE(game.tick().moves.empty());
  return game.position(1).x;
}

TEST(Knockback, AWalkerLosesItsShareEachStepAndAFlyerDriftsSeveralTimesAsFar) {
  const float series = 8.0F / 35 / 0.09375F;
  for (const double rate : {10, 35, 60}) {
    EXPECT_NEAR(drift_of({}, 1 / rate), series, 0.02);
    EXPECT_NEAR(drift_of({.flies = true}, 1 / rate) / series, 4.7, 0.1);
  }
}

TEST(Knockback, ACacodemonBackpedalsAcrossTheRoomThenComesOnAgain) {
  Game game(LevelBuilder().ground(),
            {{"cacodemon", {.radius = 31 * kUnit, .height = 2, .flies = true}}});
  game.spawn(1, "cacodemon", 0, {0, 1, 0});
  game.spawn(2, "", 1, {6, 0, 0});
  game.order(1, Chase{.entity = 2, .eight_way = true});
  game.tick();
  game.add(&TickInput::damages, {.victim = 1, .impulse = {-8, 0, 0}});
  game.run(2);
  EXPECT_EQ(game.move(1).state, MoveState::kDrifting);
  EXPECT_LT(game.position(1).x, -8);
  EXPECT_LT(game.run_until(1, MoveState::kArrived, 9), 9);
}

TEST(Knockback, NeverCarriesABodyThroughAWallOrOffACliff) {
  for (const Vec3 impulse : {Vec3(200, 0, 0), Vec3(-200, 0, 0)}) {
    Game game(LevelBuilder().floor({-3, -9}, {9, 9}).wall({3, -9}, {3, 9}));
    game.tick_seconds = 0.5;
    game.spawn(1, "", 0, Vec3(0));
    game.add(&TickInput::damages, {.victim = 1, .impulse = impulse});
    game.run(2);
    EXPECT_NEAR(game.position(1).x, impulse.x > 0 ? 2.49 : -2.87, 0.131);
  }
}

}  // namespace
}  // namespace wary::test
