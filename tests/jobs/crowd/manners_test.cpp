// How a few NPCs pass one another, on orders with no settings.
#include "jobs/orders/navigation.h"
#include "tests/jobs/crowd/groups.h"
#include "tests/jobs/scenes.h"

namespace wary::test {
namespace {

using enum MoveState;

TEST(Separation, BodiesOnOnePointComeApart) {
  for (const Vec3 goal : {Vec3(0), Vec3(15, 0, 0)}) {
    for (const EntityId count : {2, 10, 60}) {
      Game game(LevelBuilder().ground(30));
      for (EntityId id = 0; id < count; ++id) {
        game.spawn(id, "", 1, Vec3(0));
        game.order(id, MoveTo{goal});
      }
      game.run(count > 10 ? 8 : 3);
      EXPECT_GT(least_gap(game, count), 0.9F) << count << " to " << goal.x;
    }
  }
}

TEST(Separation, NobodyIsPushedOffANarrowBridge) {
  Game game(LevelBuilder()
                .floor({-20, -8}, {-4, 8})
                .floor({-4, -0.8F}, {4, 0.8F})
                .floor({4, -8}, {20, 8})
                .floor({-20, -20}, {20, 20}, -0.9F));
  for (EntityId id = 0; id < 20; ++id) {
    const float side = id % 2 == 0 ? 1 : -1;
    const float z = 1.25F * static_cast<float>(id - id % 2) / 2 - 6;
    game.spawn(id, "", 1, {7 * side, 0, z});
    game.order(id, MoveTo{{-15 * side, 0, z}});
  }
  game.run(40);
  for (EntityId id = 0; id < 20; ++id) {
    EXPECT_EQ(game.move(id).state, kArrived) << id;
    EXPECT_EQ(bounds_of(game.trail(id)).min.y, 0) << id;
  }
}

TEST(Separation, FlyersKeepApartInThreeDimensions) {
  constexpr EntityId kCount = 40;
  Game game(LevelBuilder().ground(30), {{"bat", {.radius = 0.5F, .height = 1, .flies = true}}});
  const Vec3 middle(0, 15, 0);
  for (EntityId id = 0; id < kCount; ++id) {
    const float rise = 1 - 2 * (static_cast<float>(id) + 0.5F) / kCount;
    const Vec3 out = turned_left({std::sqrt(1 - square(rise)), 0, 0}, 2.4F * id) + kUp * rise;
    game.spawn(id, "bat", 1, middle + 8.0F * out, -out);
    game.order(id, MoveTo{middle - 8.0F * out});
  }
  for (int tick = 0; tick < 35 * 15; ++tick) {
    game.tick();
    ASSERT_GT(least_gap(game, kCount), 0.85F) << tick;
  }
  expect_all_say(game, kCount, kArrived);
}

TEST(GivingWay, OneThatStandsStepsAsideAndComesBack) {
  Game game(corridor(2.4F));
  const Steering exactly{.arrive_distance = 0.1F};
  game.spawn(1, "", 1, Vec3(0));
  game.order(1, MoveTo{Vec3(0)}, exactly);
  game.spawn(2, "", 1, {-6, 0, 0});
  game.order(2, MoveTo{{10, 0, 0}});
  EXPECT_LT(game.run_until(2, kArrived, 10), 6);
  EXPECT_GT(glm::length(bounds_of(game.trail(1)).size()), 0.25F);
  game.run(2);
  EXPECT_EQ(game.move(1).state, kArrived);
  EXPECT_LT(glm::length(game.position(1)), 0.11F);
}

TEST(GivingWay, TheLighterGoesRound) {
  for (const float first_mass : {20.0F, 2000.0F}) {
    Game game(LevelBuilder().ground(20),
              {{"first", {.mass = first_mass}}, {"second", {.mass = 200}}});
    game.spawn(1, "first", 1, {-8, 0, 0});
    game.spawn(2, "second", 1, {8, 0, 0}, {-1, 0, 0});
    game.order(1, MoveTo{{8, 0, 0}});
    game.order(2, MoveTo{{-8, 0, 0}});
    game.run(6);
    const auto swerve = [&](EntityId id) { return bounds_of(game.trail(id)).size().z; };
    const EntityId heavier = first_mass > 200 ? 1 : 2;
    EXPECT_LT(swerve(heavier), swerve(3 - heavier) / 3);
    EXPECT_EQ(game.move(1).state, kArrived);
    EXPECT_EQ(game.move(2).state, kArrived);
  }
}

TEST(GivingWay, ARatDoesNotHoldUpAGiant) {
  for (const bool has_an_order : {false, true}) {
    Game game(corridor(4.4F),
              {{"giant", {.radius = 2, .height = 6}}, {"rat", {.radius = 0.15F, .height = 0.3F}}});
    game.spawn(1, "giant", 1, {-10, 0, 0});
    game.spawn(2, "rat", 1, Vec3(0));
    if (has_an_order) game.order(2, MoveTo{Vec3(0)});
    game.order(1, MoveTo{{10, 0, 0}});
    EXPECT_LT(game.run_until(1, kArrived, 20), 7) << has_an_order;
  }
}

TEST(GivingWay, APlayerInADoorIsNotPushedAndTheOtherDoorIsTaken) {
  Game game(LevelBuilder()
                .ground(15)
                .wall({0, -15}, {0, -0.7F})
                .wall({0, 0.7F}, {0, 8})
                .wall({0, 10}, {0, 15}));
  game.spawn(kPlayer, "", 2, Vec3(0));
  for (EntityId id = 0; id < 5; ++id) {
    game.spawn(id, "", 1, {-5, 0, 1.25F * id - 2.5F});
    game.order(id, MoveTo{{6, 0, 1.5F * id - 3}});
  }
  game.run(25);
  for (EntityId id = 0; id < 5; ++id) {
    EXPECT_EQ(game.move(id).state, kArrived) << id;
    for (const Move& move : game.trail(id)) ASSERT_GT(glm::length(move.position), 0.95F) << id;
  }
  EXPECT_TRUE(game.trail(kPlayer).empty());
}

TEST(GivingWay, WithNoOtherDoorItWaitsUntilThePlayerLeaves) {
  Game game(doorway());
  game.spawn(kPlayer, "", 2, Vec3(0));
  game.spawn(1, "", 1, {-5, 0, 0});
  game.order(1, MoveTo{{6, 0, 0}});
  game.run(12);
  EXPECT_EQ(game.move(1).state, kBlocked);
  EXPECT_LT(glm::length(game.position(1)), 4);
  game.pose(kPlayer, {5, 0, 9});
  EXPECT_LT(game.run_until(1, kArrived, 10), 4);
}

TEST(GivingWay, OneInCoverIsNotPushedIntoSightByThoseWhoPass) {
  Game game(LevelBuilder().ground(12).box({0, 0, -1}, {0.5F, 3, 1}));
  game.spawn(kPlayer, "", 2, {-11, 0, 0});
  game.spawn(99, "", 1, {2, 0, 0});
  game.order(99, Flee{.entities = {kPlayer}, .leash = Leash{{1.5F, 0, 0}, 2}});
  ASSERT_LT(game.run_until(99, kHidden, 10), 10);
  game.run(1);
  const Vec3 cover = game.position(99);
  for (EntityId id = 0; id < 6; ++id) {
    game.spawn(id, "", 1, {cover.x, 0, -4 - 1.2F * id}, {0, 0, 1});
    game.order(id, MoveTo{{cover.x, 0, 11 - 1.2F * id}});
  }
  game.run(8);
  expect_all_say(game, 6, kArrived);
  EXPECT_LT(glm::length(bounds_of(std::span(game.trail(99)).last(35 * 8)).size()), 0.05F);
}

TEST(Acceleration, SpeedGrowsEvenlyAtAnyTickRate) {
  for (const std::optional<float> acceleration : {std::optional<float>(), std::optional(2.0F)}) {
    for (const double hz : {10, 35, 60}) {
      Game game(LevelBuilder().ground(50),
                {{.name = "npc", .body = {.acceleration = acceleration}, .navmesh = true}});
      game.tick_seconds = 1 / hz;
      game.spawn(1, "npc", 1, Vec3(0));
      game.order(1, MoveTo{{40, 0, 0}});
      game.run(3);
      // It loses half of the time that it takes to reach 4 m/s.
      const float to_full_speed = acceleration ? 4 / *acceleration : 0.2F;
      EXPECT_NEAR(game.position(1).x, 4 * (3 - to_full_speed / 2), 0.1F) << hz;
    }
  }
}

TEST(Defaults, AWalkerLeavesAHutByARouteUnlessItIsToldNotTo) {
  for (const bool find_path : {true, false}) {
    Game game(house(false));
    game.spawn(1, "", 1, Vec3(0));
    game.order(1, find_path ? MoveTo{{10, 0, 0}} : MoveTo{{10, 0, 0}, false});
    const double seconds = game.run_until(1, kArrived, 8);
    EXPECT_EQ(seconds < 8, find_path);
    EXPECT_EQ(game.move(1).route, find_path ? RouteStatus::kWhole : RouteStatus::kNone);
  }
}

TEST(Defaults, FleeingIsByTheEscapePlannerAndNothingIsBakedUntilThen) {
  Game game(house(false), {{"npc"}});
  game.spawn(1, "npc", 1, {-8, 0, 0});
  game.spawn(kPlayer, "", 2, {-12, 0, 0});
  game.run(1);
  const auto store = game.simulation.navigation().tiles().find(Walker());
  EXPECT_EQ(store->bake_count(), 0);
  game.order(1, Flee{{kPlayer}});
  game.run(1);
  EXPECT_EQ(game.move(1).route, RouteStatus::kWhole);
  EXPECT_GT(store->bake_count(), 0);
}

TEST(Manners, NobodyStepsOffACausewayToGetRoundAPlayer) {
  for (const float width : {0.8F, 1.5F}) {
    Game game(LevelBuilder().ground().box({-20, 0, -width / 2}, {20, 0.9F, width / 2}));
    game.spawn(0, "", 2, {0, 0.9F, 0});
    for (EntityId id = 1; id <= 6; ++id) {
      game.spawn(id, "", 1, {-3 - 1.5F * id, 0.9F, 0});
      game.order(id, MoveTo{{18 - 1.5F * id, 0.9F, 0}});
    }
    game.run(8);
    game.add(&TickInput::despawns, 0);
    game.run(12);
    for (EntityId id = 1; id <= 6; ++id) EXPECT_EQ(game.move(id).state, MoveState::kArrived) << id;
  }
}

TEST(Manners, ThoseWhoQueueBehindOneThatIsBlockedSaySoToo) {
  Game game(LevelBuilder().ground().box({10, 0, -5}, {30, 0.9F, 5}));
  for (EntityId id = 0; id < 12; ++id) {
    game.spawn(id, "", 1, {-3, 0, -8 - 1.25F * id});
    game.order(id, MoveTo{{20, 0.9F, 0}});
  }
  game.run(30);  // The last stops shuffling at about 20 s.
  for (EntityId id = 0; id < 12; ++id) EXPECT_EQ(game.move(id).state, MoveState::kBlocked) << id;
}

}  // namespace
}  // namespace wary::test
