// Slow bodies far from the origin, where one float's worth is longer than a step.
#include <gtest/gtest.h>

#include "tests/jobs/game.h"

namespace wary::test {
namespace {

constexpr float kSpeed = 0.2F;
const Vec3 kWay = turned_left({1, 0, 0}, radians(23));

Game slow_npc(Vec3 start, const LevelData& level, bool flies) {
  Game game(level, {{"npc", {.speed = kSpeed, .flies = flies, .acceleration = kAtOnce}}});
  game.tick_seconds = 1.0 / 60;
  game.spawn(1, "npc", 0, start, kWay);
  return game;
}

TEST(FarFromTheOrigin, ASlowBodyKeepsItsSpeedAndItsLine) {
  for (const float far : {0.0F, 20'000.0F, 90'000.0F}) {
    for (const bool flies : {false, true}) {
      const Vec3 start(far, flies ? 2 : 0, -far);
      Game game = slow_npc(start, LevelBuilder().ground().shift(horizontal(start)), flies);
      game.order(1, MoveTo{start + kWay * 40.0F});
      game.run(10);
      EXPECT_CLOSE(game.position(1) - start, kWay * (10 * kSpeed), 0.01) << far;
      for (const Move& move : std::span(game.trail(1)).subspan(1)) {
        ASSERT_LT(glm::distance(move.velocity, kWay * kSpeed), 0.002) << far;
      }
    }
  }
}

TEST(FarFromTheOrigin, TheGamesOwnUnitsLoseNothingEither) {
  const Vec3 start(90'000, 0, 70'000);
  Game game = slow_npc(start, converted(LevelBuilder().ground().shift(start), kUnrealFrame), false);
  game.order(1, MoveTo{start + kWay * 40.0F});
  for (int tick = 0; tick <= 600; ++tick) {
    game.tick();
    Vec3& echo = game.next.poses.positions.at(0);
    echo = kUnrealFrame.point_in(kUnrealFrame.point_out(echo));
  }
  EXPECT_CLOSE(game.position(1) - start, kWay * (10 * kSpeed), 0.01);
}

TEST(FarFromTheOrigin, AKnockCarriesAsFar) {
  const auto drift = [](Vec3 start) {
    Game game = slow_npc(start, LevelBuilder().ground().shift(horizontal(start)), true);
    game.add(&TickInput::damages, {.victim = 1, .impulse = kWay * 0.5F});
    game.run(6);
    return game.position(1) - start;
  };
  EXPECT_CLOSE(drift({90'000, 2, 90'000}), drift({0, 2, 0}), 0.01);
}

TEST(FarFromTheOrigin, AWallStopsASlowBodyDead) {
  const Vec3 start(90'000, 0, 90'000);
  Game game = slow_npc(start, LevelBuilder().ground().wall({1, -9}, {1, 9}).shift(start), false);
  game.order(1, MoveTo{start + kWay * 40.0F, false}, Steering{.stop_if_blocked = true});
  game.run(5);
  for (const Move& move : std::span(game.trail(1)).last(60)) {
    ASSERT_EQ(move.state, MoveState::kBlocked);
    ASSERT_EQ(move.velocity, Vec3(0));
  }
  EXPECT_NEAR(game.position(1).x - start.x, 0.49, 0.03);
}

}  // namespace
}  // namespace wary::test
