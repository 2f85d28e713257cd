// Volumes with areas, as a game changes them and as NPCs meet them.
#include <gtest/gtest.h>

#include "tests/jobs/areas/support.h"

namespace wary::test {
namespace {

using enum MoveState;

const Transform kHaven = filling({{-4, -1, -4}, {4, 4, 4}}, 0.4F);

std::vector<Profile> monsters() {
  const std::vector<AreaCost> areas{{"haven", 1, true}, {"fire", 20}};
  return {{.name = "wolf", .areas = areas},
          {.name = "bat", .body = {.flies = true}, .areas = areas}};
}

Game with_a_haven(LevelData level = LevelBuilder().ground(), const std::string& area = "haven") {
  level.volumes.push_back({"haven", kHaven, area});
  return Game(level, monsters());
}

TEST(Zones, APackThatChasesSomeoneIntoOneWaitsOutsideHoweverItIsPushed) {
  Game game = with_a_haven();
  Dice dice(1);
  game.spawn(100, "", 1, {1, 0, 0});
  for (EntityId id = 0; id < 60; ++id) {
    game.spawn(id, "wolf", 0, dice.heading() * dice.between(8, 25));
    game.order(id, Chase{.entity = 100, .find_path = id % 3 != 0});
  }
  for (int second = 0; second < 12; ++second) {
    const EntityId victim = dice.below(60);
    game.add(&TickInput::damages, {.victim = victim, .impulse = game.position(victim) * -5.0F});
    game.run(1);
  }
  for (EntityId id = 0; id < 60; ++id) {
    EXPECT_LT(deepest_in(kHaven, game.trail(id)), -0.49F) << id;
    EXPECT_LT(glm::length(game.position(id)), 12) << id;
  }
  EXPECT_EQ(game.move(1).route, RouteStatus::kPartial);
  game.add(&TickInput::volumes, {.name = "haven", .remove = true});
  game.run(5);
  EXPECT_EQ(game.move(1).route, RouteStatus::kWhole);
}

TEST(Zones, OneThatIsInsideLeavesByTheNearSide) {
  Game game = with_a_haven();
  game.spawn(1, "wolf", 0, {-2.5F, 0, 0});
  game.order(1, MoveTo{{15, 0, 0}});
  ASSERT_LT(game.run_until(1, kArrived, 12), 12);
  EXPECT_LT(deepest_in(kHaven, game.trail(1)), depth_in(kHaven, {-2.5F, 0, 0}) + 0.3F);
}

TEST(Zones, OneThatIsOnAForbiddenMeshLeavesItAndDoesNotGoBack) {
  LevelData level = LevelBuilder().ground().mesh("lawn").floor({-4, -4}, {4, 4});
  level.meshes[1].area = "haven";
  Game game(level, monsters());
  game.spawn(1, "wolf", 0, {-2.5F, 0, 0});
  game.order(1, MoveTo{{15, 0, 0}});
  ASSERT_LT(game.run_until(1, kArrived, 12), 12);
  const Transform lawn = filling({{-4, -1, -4}, {4, 1, 4}});
  EXPECT_LT(deepest_in(lawn, game.trail(1)), 1.8F);
  const std::size_t before = game.trail(1).size();
  game.order(1, MoveTo{{0, 0, 0}, false});
  game.run(6);
  EXPECT_LT(deepest_in(lawn, std::span(game.trail(1)).subspan(before)), 0.01F);
}

TEST(Zones, WhoeverOneComesOverLeavesItThoughItsGoalIsInside) {
  const Transform ward = filling({{-3, -1, -20}, {37, 30, 20}});
  for (const std::string profile : {"wolf", "bat"}) {
    for (const Vec3 goal : {Vec3(0, 0, 0), Vec3(17, 0, 0)}) {
      Game game(LevelBuilder().ground(), monsters());
      game.spawn(1, profile, 0, {0, 0, 0});
      game.order(1, MoveTo{goal});
      game.run(0.3);
      game.add(&TickInput::volumes, {"ward", ward, "haven"});
      game.run(20);
      EXPECT_EQ(game.move(1).state, kBlocked) << profile << goal;
      EXPECT_LT(depth_in(ward, game.position(1)), -0.49F) << profile << goal;
      EXPECT_LT(deepest_in(ward, game.trail(1)), 6) << profile << goal;
    }
  }
}

TEST(Zones, NoLinkCarriesAnyoneThroughOneButATeleporterSkipsIt) {
  for (const float seconds : {0.0F, 2.0F}) {
    LevelData level = LevelBuilder().floor({-20, -5}, {-8, 5}).floor({8, -5}, {20, 5});
    level.links.push_back({"ferry", {-9, 0, 0}, {9, 0, 0}, false, seconds});
    const auto path = path_for(with_a_haven(level), "wolf", {-15, 0, 0}, {15, 0, 0});
    EXPECT_EQ(path.status, seconds == 0 ? RouteStatus::kWhole : RouteStatus::kPartial);
  }
}

TEST(Zones, OneAcrossTheOnlyDoorwayMakesTheRoutePartial) {
  LevelData level = LevelBuilder().ground(20).wall({0, -20}, {0, -1}).wall({0, 1}, {0, 20});
  level.volumes.push_back({"ward", filling({{-0.05F, 0, -1}, {0.05F, 3, 1}}), "haven"});
  const Game game(level, monsters());
  const auto path = path_for(game, "wolf", {-9, 0, 5}, {9, 0, 0});
  EXPECT_EQ(path.status, RouteStatus::kPartial);
  EXPECT_LT(path.points.back().x, -0.5F);
  EXPECT_GT(path.points.back().x, -1.5F);
  EXPECT_EQ(path_for(game, "", {-9, 0, 5}, {9, 0, 0}).status, RouteStatus::kWhole);
}

TEST(Zones, OneOverheadOrUnderfootIsNoMatter) {
  LevelData level = LevelBuilder().ground(20);
  level.volumes = {{"high", filling({{-3, 2, -9}, {3, 4, 9}}), "haven"},
                   {"low", filling({{-3, -4, -9}, {3, -0.2F, 9}}), "haven"}};
  EXPECT_EQ(path_for(Game(level, monsters()), "wolf", {-9, 0, 0}, {9, 0, 0}).points.size(), 1);
}

TEST(Zones, AFireThatMovesOnEveryTickIsGoneRoundAndBakesNothing) {
  std::vector<Profile> profiles = monsters();
  profiles[0].navmesh = true;
  Game game(LevelBuilder().ground(), profiles);
  const auto store = game.simulation.navigation().tiles().all().at(0);
  const std::uint64_t bakes = store->bake_count();
  game.spawn(1, "wolf", 0, {-20, 0, 0});
  game.order(1, MoveTo{{20, 0, 0}});
  game.run(1);
  float deepest = -kInfinity;
  for (int tick = 0; tick < 500 && game.move(1).state != kArrived; ++tick) {
    const float z = std::sin(static_cast<float>(tick) / 60);
    const Transform fire = filling({{-3, 0, z - 5}, {3, 2, z + 5}});
    game.add(&TickInput::volumes, {"fire", fire, "fire"});
    game.tick();
    deepest = std::max(deepest, depth_in(fire, game.position(1)));
  }
  EXPECT_EQ(game.move(1).state, kArrived);
  EXPECT_LT(deepest, 0);
  EXPECT_EQ(store->bake_count(), bakes);
}

TEST(Zones, AChangedProfileChangesTheRoute) {
  Game game = with_a_haven();
  game.spawn(1, "wolf", 0, {-15, 0, 0});
  game.order(1, MoveTo{{0, 0, 0}});
  ASSERT_LT(game.run_until(1, kBlocked, 9), 9);
  game.add(&TickInput::profiles, {.name = "wolf"});
  EXPECT_LT(game.run_until(1, kArrived, 3), 3);
}

TEST(Zones, NobodyFleesIntoFire) {
  for (const Planner planner : {Planner::kEscape, Planner::kSample}) {
    for (unsigned seed = 0; seed < 8; ++seed) {
      Game game = with_a_haven(LevelBuilder().ground().wall({-1, -2}, {-1, 2}), "fire");
      Dice dice(seed);
      const Vec3 side = dice.heading();
      game.spawn(1, "wolf", 0, side * 8.0F);
      game.spawn(2, "", 1, side * 14.0F);
      game.order(1,
                 Flee{{2}, {}, false, FleeSettings{.planner = planner, .corners = CornerSearch()}});
      if (seed % 2 == 0) game.order(2, Chase{1});
      game.run(8);
      EXPECT_LT(deepest_in(kHaven, game.trail(1)), 0) << seed;
      EXPECT_TRUE(seed % 2 != 0 || length_of(game.trail(1)) > 5) << seed;
    }
  }
}

TEST(Zones, PreyRunsToOneThatAFasterHunterMayNotEnter) {
  std::vector<Profile> profiles = monsters();
  profiles[0].body.speed = 5;
  LevelData level = LevelBuilder().ground(25);
  level.volumes.push_back({"haven", kHaven, "haven"});
  for (unsigned seed = 0; seed < 8; ++seed) {
    Game game(level, profiles);
    const Vec3 side = Dice(seed).heading();
    game.spawn(1, "", 0, side * 9.0F);
    game.spawn(2, "wolf", 1, side * 19.0F + left_of(side) * 6.0F);
    game.order(1, Flee{{2}});
    game.order(2, Chase{1});
    for (int tick = 0; tick < 700; ++tick) {
      game.tick();
      ASSERT_GT(glm::distance(game.position(1), game.position(2)), 1.05F)
          << seed << game.position(1);
    }
  }
}

bool is_ever_in(const Transform& volume, std::span<const Move> trail) {
  return std::ranges::any_of(trail, [&](const Move& move) {
    const float y = move.position.y - volume.offset.y;
    return depth_in(volume, move.position) > -0.49F && y < volume.linear[1].y && y > -1.75F;
  });
}

TEST(Zones, FlyersGoRoundAndOverThem) {
  for (const std::string area : {"haven", "fire"}) {
    for (unsigned seed = 0; seed < 12; ++seed) {
      Game game = with_a_haven(LevelBuilder().ground(), area);
      Dice dice(seed);
      const Vec3 side = dice.heading() * dice.between(6.5F, 15);
      const Vec3 goal = kUp * dice.between(0, 3) - side;
      game.spawn(1, "bat", 0, side + kUp * dice.between(0, 3));
      game.order(1, MoveTo{goal});
      ASSERT_LT(game.run_until(1, kArrived, 15), 15) << area << seed;
      EXPECT_FALSE(is_ever_in(kHaven, game.trail(1))) << area << seed;
      EXPECT_LT(length_of(game.trail(1)), 2 * glm::length(side) + 9) << area << seed;
    }
  }
}

TEST(Zones, AFlyerTakesAnotherWindowOrElseFliesThroughFire) {
  LevelBuilder hall = LevelBuilder().ground(20).floor({-20, -20}, {20, 20}, 4);
  for (const float side : {-20.0F, 20.0F})
    hall.wall({side, -20}, {side, 20}, 4).wall({-20, side}, {20, side}, 4);
  LevelData level =
      hall.wall({0, -20}, {0, -1}, 4).wall({0, 1}, {0, 10}, 4).wall({0, 12}, {0, 20}, 4);
  level.volumes.push_back({"near", filling({{-1, 0, -2}, {1, 4, 2}}), "fire"});
  Game game(level, monsters());
  const auto farthest = [&] {
    const auto path = path_for(game, "bat", {-9, 1, 0}, {9, 1, 0});
    EXPECT_EQ(path.status, RouteStatus::kWhole);
    return std::ranges::max(path.points, {}, &Vec3::z).z;
  };
  EXPECT_GT(farthest(), 10);
  game.add(&TickInput::volumes, {"far", filling({{-1, 0, 9}, {1, 4, 13}}), "haven"});
  game.tick();
  EXPECT_LT(farthest(), 1);
  game.add(&TickInput::volumes, {.name = "near", .area = "haven"});
  game.tick();
  EXPECT_EQ(path_for(game, "bat", {-9, 1, 0}, {9, 1, 0}).status, RouteStatus::kPartial);
}

TEST(Zones, AFlyerWaitsOutsideForItsQuarryAndLeavesIfItIsInside) {
  Game game = with_a_haven();
  game.spawn(100, "", 1, {1, 0, 0});
  game.spawn(1, "bat", 0, {-15, 2, 3});
  game.spawn(2, "bat", 0, {-2.5F, 1, 0});
  game.order(1, Chase{100});
  game.order(2, MoveTo{{15, 1, 0}});
  game.run(9);
  EXPECT_EQ(game.move(1).state, kBlocked);
  EXPECT_FALSE(is_ever_in(kHaven, game.trail(1)));
  EXPECT_LT(glm::length(game.position(1)), 7);
  EXPECT_EQ(game.move(2).state, kArrived);
  EXPECT_FALSE(is_ever_in(kHaven, std::span(game.trail(2)).subspan(50)));
}

TEST(Zones, BadRowsAreRefusedAndChangeNothing) {
  Game game = with_a_haven();
  game.add(&TickInput::volumes, {.name = "nowhere", .area = "fire"});
  game.add(&TickInput::volumes, {"haven", filling({{0, 0, 0}, {9, 0, 9}})});
  for (int i = 0; i < 66; ++i) game.add(&TickInput::volumes, {std::to_string(i), kHaven, {}, true});
  const TickOutput& output = game.tick();
  ASSERT_EQ(output.rejected.size(), 3);
  EXPECT_EQ(output.rejected[0].reason,
            "no volume is named \"nowhere\", and a new one needs a transform");
  EXPECT_EQ(output.rejected[1].reason, "its transform flattens it");
  EXPECT_EQ(output.rejected[2].reason, "the limit is 64 other volumes of water that one may touch");
  EXPECT_EQ(game.simulation.scene().volumes().by_name().at("haven").volume.transform, kHaven);
}

}  // namespace
}  // namespace wary::test
