#include "geometry/walk/walk.h"

#include <gtest/gtest.h>

#include "geometry/walk/fly.h"
#include "tests/support/dice.h"
#include "tests/support/level_builder.h"

namespace wary {
namespace {

using test::LevelBuilder;

// Walks 8 m east from the origin, in one go and in small steps, which must agree.
Progress walk_east(const LevelData& level, const Walker& walker = {}, Vec3 start = Vec3(0)) {
  const Scene scene(std::make_shared<Level>(level));
  Tracer tracer(scene);
  const Progress whole = walk(tracer, walker, start, {8, 0, 0});
  Progress steps{start, true};
  for (int i = 0; i < 128 && steps.complete; ++i) {
    steps = walk(tracer, walker, steps.feet, {0.0625F, 0, 0});
  }
  EXPECT_EQ(steps.complete, whole.complete);
  EXPECT_CLOSE(steps.feet, whole.feet, whole.complete ? 1e-3 : 0.5);
  return whole;
}

LevelBuilder ledge(float height) {
  const float low = std::min(height, 0.0F);
  return LevelBuilder()
      .floor({-2, -2}, {3, 2})
      .floor({3, -2}, {12, 2}, height)
      .wall({3, -2}, {3, 2}, std::abs(height), low);
}

LevelBuilder ramp(float degrees) {
  const float top = 2 * std::tan(radians(degrees));
  return LevelBuilder()
      .floor({-2, -2}, {3, 2})
      .quad({3, 0, -2}, {5, top, -2}, {5, top, 2}, {3, 0, 2})
      .floor({5, -2}, {12, 2}, top);
}

TEST(Walk, StopsASkinShortOfAWall) {
  const Progress progress = walk_east(LevelBuilder().ground().wall({4, -2}, {4, 2}));
  EXPECT_FALSE(progress.complete);
  EXPECT_CLOSE(progress.feet, Vec3(3.49F, 0, 0), 0.011);
}

TEST(Walk, ClimbsAndDropsUpToItsLimitsAndNoMore) {
  for (const Walker& walker :
       {Walker{}, Walker{{0.3F, 1.8F}, 0.2F, 3}, Walker{{0.5F, 0.9F}, 0.3F, 0.3F}}) {
    EXPECT_CLOSE(walk_east(ledge(walker.step_height), walker).feet, Vec3(8, walker.step_height, 0),
                 1e-4);
    EXPECT_CLOSE(walk_east(ledge(-walker.drop_height), walker).feet,
                 Vec3(8, -walker.drop_height, 0), 1e-4);
    for (const float height : {walker.step_height + 0.02F, -walker.drop_height - 0.02F}) {
      const Progress progress = walk_east(ledge(height), walker);
      EXPECT_FALSE(progress.complete) << height;
      EXPECT_EQ(progress.feet.y, 0);
      EXPECT_LE(progress.feet.x, 3);
    }
  }
}

TEST(Walk, TakesSlopesUpToItsLimitWhateverItsStep) {
  for (const float limit : {20.0F, 45.0F, 60.0F}) {
    for (const float step : {0.0F, 0.5F}) {
      const Walker walker{.step_height = step, .max_slope = limit};
      for (const float way : {1.0F, -1.0F}) {
        EXPECT_TRUE(walk_east(ramp(way * (limit - 1)), walker).complete) << limit << ' ' << step;
        EXPECT_FALSE(walk_east(ramp(way * (limit + 2)), walker).complete) << limit << ' ' << step;
      }
    }
  }
}

TEST(Walk, NoBodyPassesALowWallThatStandsOnTheFloor) {
  test::Dice dice(4);
  for (int round = 0; round < 200; ++round) {
    const Walker walker{{dice.between(0.05F, 2), dice.between(1, 4)},
                        dice.between(0, 0.6F),
                        1,
                        dice.between(10, 80)};
    const float height = std::max(walker.step_height, 0.12F) + dice.between(0.02F, 0.5F);
    const Scene scene(
        std::make_shared<Level>(LevelBuilder().ground().box({4, 0, -9}, {5, height, 9})));
    Tracer tracer(scene);
    EXPECT_LT(walk(tracer, walker, Vec3(0), {8, 0, 0}).feet.x, 4) << round;
  }
}

TEST(Walk, StartingSunkInATableOrAPostLetsNoBodyPassWhatComesLater) {
  const auto fence = [] { return LevelBuilder().ground().wall({3, -2}, {3, 2}, 1); };
  const LevelData table = fence().floor({-0.4F, -0.4F}, {0.4F, 0.4F}, 1.1F);
  const LevelData posts =
      LevelBuilder().ground().wall({-0.2F, 0.1F}, {0.2F, 0.1F}).wall({3, 0.1F}, {3, 2});
  for (const LevelData& level : {table, posts}) {
    const Progress progress = walk_east(level);
    EXPECT_FALSE(progress.complete);
    EXPECT_NEAR(progress.feet.x, 2.5, 0.03);
  }
}

TEST(Walk, AWideBodyTakesTheSteepestSlopeThatItMay) {
  for (const Capsule capsule : {Capsule{1.5F, 2}, Capsule{1, 1}, Capsule{2, 3.4F}}) {
    EXPECT_TRUE(walk_east(ramp(40), {capsule}).complete) << capsule.radius;
    EXPECT_TRUE(walk_east(ramp(-40), {capsule}).complete) << capsule.radius;
  }
}

TEST(Walk, ClimbsStairs) {
  LevelBuilder level = LevelBuilder().ground();
  for (int i = 0; i < 10; ++i) level.box({2 + 0.3F * i, 0, -2}, {12, 0.2F * (i + 1), 2});
  EXPECT_CLOSE(walk_east(level).feet, Vec3(8, 2, 0), 1e-4);
}

TEST(Walk, NeedsHeadroom) {
  const auto under = [](float y) { return LevelBuilder().ground().box({3, y, -2}, {5, 4, 2}); };
  EXPECT_TRUE(walk_east(under(1.75F)).complete);
  EXPECT_FALSE(walk_east(under(1.7F)).complete);
  EXPECT_TRUE(walk_east(under(0.9F), {.capsule = {0.5F, 0.9F}}).complete);
}

TEST(Walk, StepsOverCracksAndBevelsButNotPits) {
  const auto gap = [](float width) {
    return LevelBuilder().floor({-2, -2}, {2.99F, 2}).floor({2.99F + width, -2}, {12, 2});
  };
  EXPECT_TRUE(walk_east(gap(0.1F)).complete);
  EXPECT_FALSE(walk_east(gap(0.6F)).complete);
  EXPECT_TRUE(
      walk_east(gap(0.1F).quad({2.99F, 0, -2}, {3.05F, 0.2F, -2}, {3.05F, 0.2F, 2}, {2.99F, 0, 2}))
          .complete);
}

TEST(Walk, AnswersAlikeFiveKilometresAway) {
  const Vec3 far{5000, 300, -5000};
  for (LevelBuilder level : {ledge(0.5F), ledge(-1), ledge(0.6F), ramp(44), ramp(47)}) {
    const Progress near = walk_east(level);
    const Progress away = walk_east(level.shift(far), {}, far);
    EXPECT_EQ(away.complete, near.complete);
    EXPECT_CLOSE(away.feet - far, near.feet, 0.005);
  }
}

TEST(Walk, ASpotOnAnotherStoreyIsNotReached) {
  const Scene scene(std::make_shared<Level>(LevelBuilder().ground().floor({-9, -9}, {9, 9}, 3)));
  Tracer tracer(scene);
  EXPECT_TRUE(can_walk_to(tracer, {}, {0, 0, 0}, {4, 0, 0}));
  EXPECT_FALSE(can_walk_to(tracer, {}, {0, 0, 0}, {4, 3, 0}));
  EXPECT_TRUE(can_stand(tracer, {}, {4, 3, 0}));
  EXPECT_FALSE(can_stand(tracer, {}, {4, 1, 0}));
}

TEST(EaseOut, LeavesOnTheSideTheBodyIsOn) {
  const Scene scene(std::make_shared<Level>(LevelBuilder()
                                                .ground()
                                                .floor({-9, -9}, {9, 9}, 3)
                                                .wall({4, -9}, {4, 9})
                                                .wall({0, 4}, {9, 4})));
  Tracer tracer(scene);
  const Walker walker;
  EXPECT_CLOSE(ease_out(tracer, walker, {3.9F, -0.1F, 0}), Vec3(3.49F, 0, 0), 1e-3);
  EXPECT_CLOSE(ease_out(tracer, walker, {4.1F, 0, 0}), Vec3(4.51F, 0, 0), 1e-3);
  EXPECT_CLOSE(ease_out(tracer, walker, {3.8F, 0, 3.7F}), Vec3(3.49F, 0, 3.49F), 1e-3);
  EXPECT_EQ(ease_out(tracer, walker, {1, 0, 1}), Vec3(1, 0, 1));
  EXPECT_CLOSE(ease_out(tracer, walker.capsule, {3.8F, 1.4F, 3.7F}), Vec3(3.49F, 1.24F, 3.49F),
               1e-3);
  EXPECT_CLOSE(ease_out(tracer, walker.capsule, {0, -0.6F, 0}), Vec3(0, 0.01F, 0), 1e-3);
}

TEST(EaseOut, AFloorNeverPushesAWalkerThroughTheCeiling) {
  const Scene scene(std::make_shared<Level>(LevelBuilder().ground().floor({-9, -9}, {9, 9}, 1.5F)));
  Tracer tracer(scene);
  EXPECT_CLOSE(ease_out(tracer, Walker{}, {0, -0.4F, 0}), Vec3(0, -0.26F, 0), 1e-3);
}

TEST(EaseOut, BringsAWalkerBackFromJustPastACliffEdge) {
  const Scene scene(
      std::make_shared<Level>(LevelBuilder().floor({-9, -9}, {0, 9}).floor({0, -9}, {9, 9}, -3)));
  Tracer tracer(scene);
  for (const float past : {0.05F, 0.2F, 0.45F}) {
    const Vec3 feet = ease_out(tracer, Walker{}, {past, 0, 0});
    EXPECT_TRUE(can_stand(tracer, {}, feet) && feet.y == 0) << feet;
  }
  EXPECT_EQ(ease_out(tracer, Walker{}, {1, 0, 0}), Vec3(1, 0, 0));
}

TEST(Carry, ALiftThatSinksThroughAFloorLeavesItsRiderThere) {
  const Scene scene(
      std::make_shared<Level>(LevelBuilder().ground().part("lift").floor({-1, -1}, {1, 1}, -1)));
  Tracer tracer(scene);
  for (const float from : {3.0F, 0.2F, 0.0F}) {
    EXPECT_EQ(carry(tracer, {}, kUp * from, kUp * (-1 - from), 0), Vec3(0));
  }
}

TEST(Fall, EndsOnTheGroundAndNeverInTheVoid) {
  const Scene scene(std::make_shared<Level>(LevelBuilder().ground(5)));
  Tracer tracer(scene);
  EXPECT_EQ(fall(tracer, {}, {0, 3, 0}, 1), Vec3(0, 2, 0));
  EXPECT_CLOSE(fall(tracer, {}, {0, 3, 0}, 9), Vec3(0), 1e-4);
  EXPECT_EQ(fall(tracer, {}, {9, 3, 0}, 9), Vec3(9, 3, 0));
}

}  // namespace
}  // namespace wary
