// Walkers and swimmers.
#include <gmock/gmock.h>

#include "tests/jobs/areas/support.h"

namespace wary::test {
namespace {

using enum MoveState;

Game sent(const LevelData& level, const std::string& profile, Vec3 start, Vec3 goal,
          bool find_path = true) {
  Game game(level, creatures());
  game.spawn(1, profile, 0, start);
  game.order(1, MoveTo{goal, find_path});
  return game;
}

TEST(Water, AWalkerGoesRoundALakeThroughItsShallows) {
  Game game = sent(lake(), "wolf", {-25, 0.3F, 1}, {25, 0.3F, 1});
  ASSERT_LT(game.run_until(1, kArrived, 30), 30);
  EXPECT_GT(bounds_of(game.trail(1)).min.y, -kDraught - 0.01F);
  const float deep = 15 - 10 * (0.3F + kDraught) / 4.3F;  // Half the side of what it cannot wade.
  EXPECT_NEAR(length_of(game.trail(1)), 2 * deep + 2 * std::hypot(25 - deep, deep - 1), 2);
}

TEST(Water, AWalkerWadesJustWhatIsNotTooDeep) {
  for (const float depth : {0.3F, kDraught - 0.03F, kDraught + 0.03F, 3.0F}) {
    LevelData ford = LevelBuilder()
                         .quad({-12, 0.5F, -3}, {-12, 0.5F, 3}, {-2, -depth, 3}, {-2, -depth, -3})
                         .floor({-2, -3}, {2, 3}, -depth)
                         .quad({12, 0.5F, -3}, {12, 0.5F, 3}, {2, -depth, 3}, {2, -depth, -3});
    ford.volumes.push_back(water("river", {{-12, -5, -9}, {12, 0, 9}}));
    for (const bool find_path : {true, false}) {
      Game game = sent(ford, "wolf", {-11.9F, 0.5F, 0}, {11.5F, 0.4F, 0}, find_path);
      EXPECT_EQ(game.run_until(1, kArrived, 10) < 10, depth < kDraught) << depth;
      EXPECT_NEAR(bounds_of(game.trail(1)).min.y, -std::min(depth, kDraught), 0.06F) << depth;
    }
  }
}

TEST(Water, ASwimmerCrossesAtTheSurface) {
  for (const bool find_path : {true, false}) {
    Game game = sent(lake(), "otter", {-25, 0.3F, 1}, {25, 0.3F, 1}, find_path);
    ASSERT_LT(game.run_until(1, kArrived, 14), 14);
    for (const Move& move : game.trail(1)) {
      const float bed = 0.3F - 0.43F * std::clamp(15 - std::abs(move.position.x), 0.0F, 10.0F);
      ASSERT_NEAR(move.position.y, std::max(bed, -kDraught), 0.02F) << move.position;
    }
  }
}

TEST(Water, EveryShoreThatIsLowEnoughWorksBothWays) {
  Dice dice(1);
  for (int shore = 0; shore < 40; ++shore) {
    const float run = shore % 4 == 0 ? 0 : dice.between(0, 8);
    const float bank = dice.between(0.02F, 0.49F);
    const LevelData level = lake(dice.between(12, 15), run, bank);
    const Vec3 land = dice.heading() * 25.0F + kUp * bank;
    const Vec3 middle = dice.heading() * 2.0F - kUp * kDraught;
    Game game = sent(level, "otter", land, middle);
    ASSERT_LT(game.run_until(1, kArrived, 15), 15) << run << " " << bank << game.position(1);
    EXPECT_NEAR(game.position(1).y, -kDraught, 0.01F);
    game.order(1, MoveTo{land});
    ASSERT_LT(game.run_until(1, kArrived, 15), 15) << run << " " << bank << game.position(1);
    EXPECT_LT(deepest_dent(Oracle(level), Body(), game.trail(1)), 0.02) << run << " " << bank;
  }
}

TEST(Water, ShoresWorkBothWaysForOtherBodies) {
  LevelData jetty = lake(15, 0, 0.45F);
  jetty.meshes[0] = LevelBuilder()
                        .floor({-40, -40}, {40, 40}, -4)
                        .box({10, 0.35F, -2}, {30, 0.45F, 2})
                        .data()
                        .meshes[0];
  const std::vector<std::pair<LevelData, float>> shores{
      {lake(15, 3), 0.3F}, {lake(15, 0, 0.45F), 0.45F}, {jetty, 0.45F}};
  for (Body body :
       {Body{.radius = 0.3F, .height = 0.6F}, Body{.height = 0.9F},
        Body{.radius = 0.8F, .height = 1.4F}, Body{.step_height = 0.75F, .drop_height = 100},
        Body{.step_height = 1.3F}, Body{.drop_height = 0.3F}}) {
    body.swims = Swimming::kCan;
    for (const auto& [level, bank] : shores) {
      const Game game(level);
      const Vec3 land{20, bank, 0};
      const Vec3 lake_side{0, -0.6F * body.height, 0};
      EXPECT_EQ(path_of(game, body, land, lake_side).status, RouteStatus::kWhole)
          << body.height << " " << body.step_height << " " << bank;
      EXPECT_EQ(path_of(game, body, lake_side, land).status, RouteStatus::kWhole)
          << body.height << " " << body.step_height << " " << bank;
    }
  }
}

TEST(Water, ALadderComesDownToTheSurface) {
  Game game = sent(lake(12, 0, 3), "otter", {0, -kDraught, 0}, {20, 3, 0});
  game.add(&TickInput::links, {"ladder", Vec3(11.5F, 0, 0), Vec3(12.5F, 3, 0), false, 2});
  EXPECT_THAT(game.tick().rejected, testing::IsEmpty());
  EXPECT_LT(game.run_until(1, kArrived, 12), 12);
}

TEST(Water, OneThatCannotSwimLeavesEvenIfItsGoalIsInTheWater) {
  Game game = sent(lake(), "wolf", {-4, -kDraught, 0}, {-3, -kDraught, 0});
  game.run(10);
  EXPECT_EQ(game.move(1).state, kBlocked);
  EXPECT_GT(game.position(1).y, -kDraught + 0.001F);
}

TEST(Water, ACrowdAtTheEndOfItsWayStandsStillAndSaysSo) {
  Game game(lake(), creatures());
  Dice dice(1);
  for (EntityId id = 0; id < 40; ++id) {
    const EntityId row = id / 5;
    game.spawn(id, "wolf", 0, {-35.0F + id % 5 * 1.5F, 0.3F, row * 1.5F - 5});
    game.order(id, MoveTo{{-3 - dice.between(0, id % 2 * 4), 0, 0}});
  }
  game.run(30);
  for (EntityId id = 0; id < 40; ++id) {
    const auto last = std::span(game.trail(id)).last(100);
    EXPECT_EQ(count_state(last, kBlocked), 100) << id;
    EXPECT_LT(length_of(last), 0.1F) << id;
  }
}

TEST(Water, NobodyClimbsABankThatIsHigherThanAStep) {
  const Game game(lake(12, 0, 0.8F), creatures());
  EXPECT_EQ(path_for(game, "otter", {20, 0.8F, 0}, {0, -1, 0}).status, RouteStatus::kWhole);
  EXPECT_EQ(path_for(game, "otter", {0, -1, 0}, {20, 0.8F, 0}).status, RouteStatus::kPartial);
  EXPECT_EQ(path_for(game, "wolf", {20, 0.8F, 0}, {0, -1, 0}).status, RouteStatus::kPartial);
}

TEST(Water, OneThatIsPutInDeepWaterRisesAndMakesForTheNearShore) {
  for (const float run : {10.0F, 0.0F}) {
    for (const float y : {-4.0F, -kDraught, 0.0F, 6.0F}) {
      Game game = sent(lake(15, run), "wolf", {-4, y, 0}, {25, 0.3F, 0});
      ASSERT_LT(game.run_until(1, kArrived, 35), 35) << run << " " << y << game.position(1);
      for (const Move& move : game.trail(1)) {
        const bool is_deep = move.position.y < -kDraught + 0.01F;
        ASSERT_FALSE(is_deep && move.position.x > 0) << run << " " << y << move.position;
      }
    }
  }
}

TEST(Water, AFloodLiftsASwimmerAndADrainSetsItDown) {
  Game game = sent(LevelBuilder().ground(), "otter", {0, 0, 0}, {0, 0, 0});
  for (int step = 5; step <= 150; ++step) {
    const float height = 0.02F * step;
    game.add(&TickInput::volumes, {"flood", filling({{-20, -1, -20}, {20, height, 20}}), {}, true});
    game.tick();
  }
  game.run(1);
  EXPECT_NEAR(game.position(1).y, 3 - kDraught, 0.1F);
  game.add(&TickInput::volumes, {.name = "flood", .remove = true});
  game.run(1);
  EXPECT_NEAR(game.position(1).y, 0, 0.01F);
}

TEST(Water, ARouteGoesRoundWaterThatHasJustCome) {
  LevelData dry = lake();
  const Volume wet = dry.volumes[0];
  dry.volumes.clear();
  Game game = sent(dry, "wolf", {-25, 0.3F, 1}, {25, 0.3F, 1});
  game.run(1);
  game.add(&TickInput::volumes, {wet.name, wet.transform, {}, true});
  ASSERT_LT(game.run_until(1, kArrived, 20), 20);
  EXPECT_GT(bounds_of(game.trail(1)).min.y, -kDraught - 0.01F);
}

TEST(Water, ACaveUnderALakeIsDry) {
  LevelData level = LevelBuilder().ground().floor({-9, -9}, {9, 9}, 3);
  level.volumes.push_back(water("lake", {{-9, 3, -9}, {9, 8, 9}}));
  Game game = sent(level, "wolf", {-15, 0, 0}, {15, 0, 0});
  EXPECT_LT(game.run_until(1, kArrived, 9), 8);
}

TEST(Water, AHitKnocksOnlyASwimmerIn) {
  for (const std::string profile : {"wolf", "otter"}) {
    Game game(lake(), creatures());
    game.spawn(1, profile, 0, {16, 0.3F, 0});
    game.add(&TickInput::damages, {.victim = 1, .impulse = {-40, 0, 0}});
    game.run(3);
    EXPECT_NEAR(game.position(1).y, -kDraught, 0.1F);
    EXPECT_EQ(game.position(1).x < 10, profile == "otter") << game.position(1);
  }
}

TEST(Water, NoPlannerTakesAWalkerOutOfItsDepth) {
  for (const Planner planner : {Planner::kEscape, Planner::kSample, Planner::kStraight}) {
    Game game(lake(), creatures());
    game.spawn(100, "wolf", 1, {30, 0.3F, 0});
    game.order(100, Chase{0});
    for (EntityId id = 0; id < 20; ++id) {
      const EntityId row = id / 4;
      game.spawn(id, "wolf", 0, {16.0F + id % 4 * 1.5F, 0.3F, row * 1.5F - 3});
      game.order(
          id, Flee{{100}, {}, false, FleeSettings{.planner = planner, .corners = CornerSearch()}});
    }
    game.run(10);
    for (EntityId id = 0; id < 20; ++id) {
      EXPECT_GT(bounds_of(game.trail(id)).min.y, -kDraught - 0.01F);
    }
    EXPECT_GT(length_of(game.trail(0)), 2);
  }
}

TEST(Water, ASwimmerEscapesWhereAFasterWalkerCannotFollow) {
  std::vector<Profile> profiles = creatures();
  profiles[0].body.speed = 6;
  Dice dice(2);
  int caught = 0;
  for (int run = 0; run < 24; ++run) {
    const Vec3 side = turned_left({1, 0, 0}, static_cast<float>(run) * kPi / 2);
    Game game(lake(), profiles, run);
    game.spawn(1, "otter", 0,
               side * dice.between(15, 18) + left_of(side) * dice.between(-8, 8) + kUp * 0.3F);
    game.spawn(2, "wolf", 1, side * 30.0F + left_of(side) * dice.between(-8, 8) + kUp * 0.3F);
    game.order(1, Flee{{2}});
    game.order(2, Chase{1});
    float least = kInfinity;
    for (int tick = 0; tick < 700; ++tick) {
      game.tick();
      least = std::min(least, glm::distance(game.position(1), game.position(2)));
    }
    caught += least < 1.3F ? 1 : 0;
  }
  EXPECT_EQ(caught, 0);
}

}  // namespace
}  // namespace wary::test
