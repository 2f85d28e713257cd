#include <gtest/gtest.h>

#include "geometry/walk/jump.h"
#include "tests/jobs/passages/support.h"

namespace wary::test {
namespace {

using enum MoveState;

bool has_a_way(const LevelData& level, const Body& body, Vec3 start, Vec3 goal) {
  return path_of(Game(level), body, start, goal).status == RouteStatus::kWhole;
}

TEST(Jump, GoesFromEndToEndUnderGravityAndCrossesOverItsLevel) {
  const Jump jump({1, 0, 0}, {4, 2, 0}, 2.5F);
  constexpr float kSlice = 0.01F;
  EXPECT_LT(glm::distance(jump.feet_after(1e-4F), {1, 0, 0}), 0.01F);
  EXPECT_LT(glm::distance(jump.feet_after(jump.seconds() - 1e-4F), {4, 2, 0}), 0.01F);
  for (int slice = 1; (slice + 1) * kSlice < jump.seconds(); ++slice) {
    const float time = slice * kSlice;
    const Vec3 feet = jump.feet_after(time);
    const float bend =
        jump.feet_after(time - kSlice).y - 2 * feet.y + jump.feet_after(time + kSlice).y;
    EXPECT_NEAR(bend / square(kSlice), -15, 0.1F);
    EXPECT_TRUE(feet.x == 1 || feet.x == 4 || feet.y >= 2.499F);
  }
}

TEST(Jumps, AreFoundUpToTheBodysLimitsAndNoFarther) {
  Dice dice(1);
  for (int round = 0; round < 40; ++round) {
    const Body body{.radius = dice.between(0.25F, 0.7F),
                    .jump_height = dice.between(1.3F, 3),
                    .jump_distance = dice.between(1, 5)};
    const Vec3 shift = dice.in({Vec3(-9), Vec3(9)});
    const Vec3 west = shift + Vec3(-6, 0, 0);
    for (const bool can : {true, false}) {
      SCOPED_TRACE(testing::Message() << round << (can ? " can" : " cannot"));
      const float height = body.jump_height + (can ? -0.02F : 0.05F);
      const float gap = body.jump_distance + (can ? -0.02F : body.radius * 0.6F);
      const LevelBuilder bank = LevelBuilder().floor({-10, -4}, {0, 4});
      const LevelData ledge = LevelBuilder(bank).box({0, 0, -4}, {12, height, 4}).shift(shift);
      const LevelData chasm = LevelBuilder(bank).floor({gap, -4}, {12, 4}).shift(shift);
      const LevelData fence =
          LevelBuilder(bank).floor({0, -4}, {12, 4}).wall({0, -4}, {0, 4}, height).shift(shift);
      const Vec3 east = shift + Vec3(9, 0, 1);
      EXPECT_EQ(has_a_way(ledge, body, west, east + kUp * height), can);
      EXPECT_EQ(has_a_way(ledge, body, east + kUp * height, west), can);
      EXPECT_EQ(has_a_way(chasm, body, west, east), can);
      EXPECT_EQ(has_a_way(fence, body, west, east), can);
      EXPECT_FALSE(has_a_way(chasm, {.radius = body.radius, .jump_height = 3}, west, east));
      EXPECT_FALSE(has_a_way(fence, {.radius = body.radius, .jump_distance = 5}, west, east));
    }
  }
}

TEST(Jumps, AndDropsAreFoundWhereverTheEdgeIsInItsTile) {
  for (int centimetres = -30; centimetres < 30; ++centimetres) {
    const float edge = 8 + 0.01F * centimetres;
    for (const float side : {-1.0F, 1.0F}) {
      const auto gets_down = [&](float height, const Body& body) {
        const Box top = box_around({edge, 0, -4}, {edge - 5 * side, height, 4});
        return has_a_way(LevelBuilder()
                             .ground(20)
                             .box(top.min, top.max)
                             .box({top.min.x, 0, -4.1F}, {top.max.x, 9, -4})
                             .box({top.min.x, 0, 4}, {top.max.x, 9, 4.1F})
                             .wall({edge - 5 * side, -4}, {edge - 5 * side, 4}, 9),
                         body, {edge - 2 * side, height, 0}, {edge + 5 * side, 0, 0});
      };
      EXPECT_TRUE(gets_down(0.9F, {})) << edge << " " << side;
      EXPECT_TRUE(gets_down(1.9F, {.jump_height = 2})) << edge << " " << side;
    }
  }
}

TEST(Jumps, AreNotMadeThroughACeilingAWallOrAShutDoor) {
  const Body body{.jump_height = 2, .jump_distance = 4};
  const LevelBuilder chasm = LevelBuilder().floor({-10, -4}, {0, 4}).floor({3.5F, -4}, {12, 4});
  const auto gets_over = [&](const LevelData& level) {
    return has_a_way(level, body, {-6, 0, 0}, {9, 0, 0});
  };
  EXPECT_TRUE(gets_over(chasm));
  EXPECT_FALSE(gets_over(LevelBuilder(chasm).floor({-10, -9}, {12, 9}, 2.1F)));
  EXPECT_FALSE(gets_over(LevelBuilder(chasm).wall({2, -9}, {2, 9}, 9)));
  EXPECT_FALSE(gets_over(LevelBuilder(chasm).part("door").box({2, -1, -9}, {2.1F, 9, 9})));
}

// Stepping stones, each too high or too far from the last to be walked to.
TEST(Jumps, AWalkerCrossesRandomStonesWithoutTouchingThem) {
  const Profile profile{.name = "npc", .body = {.jump_height = 1.6F, .jump_distance = 3}};
  for (unsigned seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    LevelBuilder level;
    Vec3 corner{0};
    Vec3 goal{0};
    for (int stone = 0; stone < 6; ++stone) {
      const Vec3 size(dice.between(2, 6), 0, dice.between(4, 6));
      level.box(corner - 9.0F * kUp, corner + size);
      goal = corner + size / 2.0F;
      corner += Vec3(size.x + (dice.one_in(3) ? 0 : dice.between(0.5F, 2.9F)),
                     dice.between(-1.5F, 1.5F), dice.between(-1, 1));
    }
    Game game(level, {profile});
    game.spawn(1, "npc", 1, {1, 0, 2});
    game.order(1, MoveTo{goal});
    EXPECT_LT(game.run_until(1, kArrived, 30), 20) << seed;
    EXPECT_LT(deepest_dent(Oracle(level), profile.body, game.trail(1)), 0.03) << seed;
    EXPECT_EQ(ticks_in(game.trail(1), kDrifting) + ticks_in(game.trail(1), kWaiting), 0) << seed;
  }
}

TEST(Jumps, AFleerGoesWhereItsHunterCannotFollow) {
  // A yard that is a dead end, but for a fence.
  const LevelData level =
      LevelBuilder().floor({-25, -2}, {0, 2}).floor({0, -25}, {40, 25}).wall({0, -2}, {0, 2}, 1.2F);
  const Profile hunter{.name = "hunter", .body = {.speed = 3.5F}};
  for (const float jump_height : {0.0F, 1.5F}) {
    Game game(level, {{.name = "deer", .body = {.jump_height = jump_height}}, hunter});
    game.spawn(1, "deer", 1, {-10, 0, 0});
    game.spawn(2, "hunter", 2, {-20, 0, 0});
    game.order(1, Flee{{2}});
    game.order(2, Chase{1});
    game.run(10);
    EXPECT_EQ(game.position(1).x > 5, jump_height > 0);
    EXPECT_LT(game.position(2).x, 0);
  }
}

}  // namespace
}  // namespace wary::test
