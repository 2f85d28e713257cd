// Paths over a navmesh, and the orders that follow them.
#include <gmock/gmock.h>

#include "service/tools/games/abbey.h"
#include "service/tools/games/arena.h"
#include "tests/jobs/scenes.h"
#include "tests/jobs/trails.h"
#include "tests/support/real_level_cases.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum RouteStatus;

TEST(Paths, AreNotWholeWhenTheGoalIsOverheadOrBehindAThinWall) {
  const Game game(LevelBuilder().ground(15).wall({5, -15}, {5, 15}).wall({5.6F, -15}, {5.6F, 15}));
  EXPECT_EQ(path_in(game, Vec3(0), {3, 1, 0}).status, kWhole);
  EXPECT_EQ(path_in(game, Vec3(0), {3, 5, 0}).status, kPartial);
  EXPECT_EQ(path_in(game, Vec3(0), {5.3F, 0, 0}).status, kPartial);
  EXPECT_EQ(path_in(game, Vec3(0), {3, 0, 0}, {.max_slope = 0}).status, kWhole);
}

TEST(Paths, GoTautRoundAWallWhateverTheWindingAndFarFromTheOrigin) {
  // Two tangents to a circle of the body's radius, and the arc between them.
  const float shortest =
      2 * std::sqrt(50 - 0.25F) + 0.5F * (kPi / 2 + 2 * std::asin(0.5F / std::sqrt(50.0F)));
  for (const Vec3 shift : {Vec3(0), Vec3(5000, 300, -5000)}) {
    for (const bool reversed : {false, true}) {
      LevelData level = screen().shift(shift);
      if (reversed) std::reverse(level.meshes[0].indices.begin(), level.meshes[0].indices.end());
      const Vec3 start = shift + Vec3(-5, 0, 0);
      const auto path = path_in(Game(level), start, shift + Vec3(5, 0, 0));
      ASSERT_EQ(path.status, kWhole);
      EXPECT_GT(length_of(start, path.points), shortest);
      EXPECT_LT(length_of(start, path.points), 1.05F * shortest);
    }
  }
}

TEST(Paths, AreNearlyStraightOverOpenGround) {
  const Game game(LevelBuilder().ground(30));
  Dice dice(1);
  for (int i = 0; i < 200; ++i) {
    const Vec3 start = dice.heading() * 28.0F;
    const Vec3 goal = dice.heading() * 20.0F;
    EXPECT_LT(length_of(start, path_in(game, start, goal).points),
              1.04F * glm::distance(start, goal));
  }
}

TEST(Paths, ADoorCountsInItsOwnWorldAlone) {
  const auto level = std::make_shared<const Level>(house(false));
  const auto tiles = std::make_shared<TileStores>(level);
  const Game open(WorldSetup{.level = level, .tiles = tiles});
  Game shut(WorldSetup{.level = level, .tiles = tiles});
  shut.add(&TickInput::parts, {.name = "door", .enabled = true});
  shut.tick();
  const auto barred = path_in(shut, {2, 0, 0}, {-10, 0, 0});
  EXPECT_EQ(barred.status, kPartial);
  for (const Vec3 point : barred.points) EXPECT_GT(point.x, -3.6F);
  EXPECT_EQ(path_in(open, {2, 0, 0}, {-10, 0, 0}).status, kWhole);
  EXPECT_EQ(path_in(open, {2, 0, 0}, {-10, 0, 0}, {.radius = 1.1F}).status, kPartial);
  EXPECT_EQ(tiles->find(Walker()), tiles->find(walker_of(Body())));
}

TEST(Paths, DropsAreOneWayAndCliffsAreNone) {
  const auto status = [](float height, bool down) {
    const Game game(LevelBuilder().ground(12).box({0, 0, -4}, {8, height, 4}));
    const Vec3 top(4, height, 0);
    const Vec3 bottom(-5, 0, 0);
    return (down ? path_in(game, top, bottom) : path_in(game, bottom, top)).status;
  };
  EXPECT_EQ(status(0.5F, false), kWhole);
  EXPECT_EQ(status(0.9F, true), kWhole);
  EXPECT_EQ(status(0.9F, false), kPartial);
  EXPECT_EQ(status(1.1F, true), kPartial);
}

TEST(Paths, ToAGoalFarOffTheLevelEndAtItsEdge) {
  const Game game(screen());
  const query::FoundPath path = path_in(game, {-10, 0, 0}, {50'000, 0, 0});
  ASSERT_EQ(path.status, RouteStatus::kPartial);
  EXPECT_GT(path.points.back().x, 14.5F);
}

TEST(Paths, DoNotStartOnTheRoofOfANookThatIsALittleTooLow) {
  const Game game(LevelBuilder().ground(15).box({-3, 1.6F, -3}, {3, 1.7F, 3}));
  EXPECT_NE(path_in(game, Vec3(0), {2, 1.7F, 0}).status, RouteStatus::kWhole);
}

TEST(FindPath, OneThatIsSpawnedInsideASlabIsPutOnIt) {
  Game game(LevelBuilder().ground(15).box({-6, 0, -6}, {6, 1, 6}));
  game.spawn(1, "", 1, Vec3(0));
  game.order(1, MoveTo{{4, 1, 0}});
  EXPECT_LT(game.run_until(1, MoveState::kArrived, 5), 2);
  EXPECT_EQ(game.position(1).y, 1);
}

TEST(Paths, SayWhyThereIsNone) {
  EXPECT_EQ(path_in(Game(screen()), {40, 0, 0}, Vec3(1)).status, kOffNavmesh);
  EXPECT_EQ(path_in(Game(LevelBuilder().wall({0, 0}, {5, 0})), Vec3(0), Vec3(1)).status,
            kOffNavmesh);
}

TEST(FindPath, MoveToWaitsAtAShutDoorAndGoesOnWhenItOpens) {
  Game game(house(true), {{.name = "npc", .navmesh = true}});
  game.spawn(1, "npc", 1, {2, 0, 2});
  game.order(1, MoveTo{{-10, 0, 8}, true});
  game.run(4);
  EXPECT_EQ(game.move(1).state, kBlocked);
  EXPECT_EQ(game.move(1).route, kPartial);
  game.add(&TickInput::parts, {.name = "door", .enabled = false});
  EXPECT_LT(game.run_until(1, kArrived, 10), 5);
  EXPECT_EQ(game.move(1).route, kWhole);
}

TEST(FindPath, ALongSearchGoesOnOverTicksAndIsBlockedOnlyWhenThereIsNoWay) {
  // A wall across a forest. The gate at its far end is many thousands of portals away.
  const LevelData level = forest(64, 2)
                              .wall({-64, -60}, {60, -60})
                              .wall({60, -60}, {60, 60})
                              .part("gate")
                              .wall({60, 60}, {64, 60});
  Game game(level, {{.name = "npc", .body = {.intangible = true}, .navmesh = true}});
  const Vec3 start(-60, 0, -54);
  const Vec3 goal(-60, 0, -62);
  game.spawn(1, "npc", 1, start);
  game.order(1, MoveTo{goal, true});
  ASSERT_LT(game.run_until(1, kBlocked, 10), 5);
  EXPECT_EQ(game.move(1).route, kPartial);

  game.add(&TickInput::parts, {.name = "gate", .enabled = false});
  game.spawn(2, "npc", 1, start + Vec3(8, 0, 0));
  game.order(2, MoveTo{goal + Vec3(8, 0, 0), true});
  game.tick();
  ASSERT_EQ(path_in(game, start, goal).status, kWhole);
  ASSERT_EQ(game.move(2).route, kNavmeshPending);
  game.run(1);
  ASSERT_EQ(game.move(2).route, kWhole);
  game.run(120);
  EXPECT_EQ(game.move(1).state, kArrived);
  EXPECT_EQ(game.move(2).state, kArrived);
  EXPECT_EQ(count_state(game.trail(2), kBlocked), 0);
}

TEST(FindPath, AChaserGoesRoundAWallThatItsQuarryEdgesBehind) {
  Game game(LevelBuilder().ground(40).wall({20, 1}, {20, 30}));
  game.spawn(1, "", 1, {-20, 0, 0});
  game.spawn(2, "", 2, {24, 0, -8});
  game.order(1, Chase{2});
  for (int tick = 0; tick < 35 * 6; ++tick) {
    game.pose(2, {24, 0, -8 + 0.1F * static_cast<float>(tick)});
    game.tick();
  }
  EXPECT_LT(game.run_until(1, MoveState::kArrived, 15), 9);
  EXPECT_EQ(count_state(game.trail(1), MoveState::kDetouring), 0);
}

TEST(FindPath, GoesRoundACrateThatIsPutInItsWay) {
  Game game(LevelBuilder().ground(15).part("crate", false).box({-1, 0, -1}, {1, 2, 1}),
            {{.name = "npc", .navmesh = true}});
  game.spawn(1, "npc", 1, {-10, 0, 0});
  game.order(1, MoveTo{{10, 0, 0}, true});
  game.run(0.5);
  game.add(&TickInput::parts, {.name = "crate", .enabled = true});
  EXPECT_LT(game.run_until(1, kArrived, 10), 7);
  EXPECT_EQ(count_state(game.trail(1), kDetouring), 0);
}

TEST(Routes, OneThatWaitsForTheBudgetCanBeCalledOff) {
  Game game(house(false), {{.name = "npc", .navmesh = true}});
  game.spawn(1, "npc", 1, {0, 0, 0});
  game.order(1, MoveTo{{2, 0, 0}, true});
  game.next.trace_budget = 0;
  ASSERT_EQ(game.tick().deferred, 1U);
  game.order(1, MoveTo{{2, 0, 0}, false});
  game.next.trace_budget = 0;
  EXPECT_EQ(game.tick().deferred, 0U);
  EXPECT_EQ(game.move(1).route, RouteStatus::kNone);
}

class PathsOnARealLevel : public testing::TestWithParam<RealLevel> {};

TEST_P(PathsOnARealLevel, WalkersGetAlongWholePathsInTheTimeThatTheirLengthTakes) {
  SKIP_WITHOUT(GetParam().file);
  Game game(GetParam().load(), {{.name = "npc", .body = {.intangible = true}, .navmesh = true}});
  const Floor floor(game.simulation.scene());
  Tracer tracer(game.simulation.scene());
  wary::Dice dice(1);
  for (EntityId id = 0; id < 100;) {
    const Vec3 start = floor.spot(tracer, dice).value();
    const Vec3 goal = floor.spot(tracer, dice).value();
    const auto path = path_in(game, start, goal);
    if (path.status != kWhole || length_of(start, path.points) > 70) continue;
    game.spawn(id, "npc", 1, start);
    game.order(id++, MoveTo{goal, true});
  }
  game.run(1.15 * 70 / Body().speed);
  for (EntityId id = 0; id < 100; ++id)
    EXPECT_EQ(game.move(id).state, kArrived) << game.position(id);
}

INSTANTIATE_TEST_SUITE_P(Levels, PathsOnARealLevel,
                         testing::Values(freedoom("MAP05"), freedoom("E1M1")),
                         testing::PrintToStringParamName());

TEST(ShortPaths, AreAsLongOneWayAsTheOther) {
  const Game game(abbey(), {{.name = "npc", .navmesh = true}});
  Dice dice(1);
  std::vector<Vec3> starts{{8.8271F, 0, 4.4029F}};
  std::vector<Vec3> goals{{9.2549F, 0, 2.8097F}};
  while (starts.size() < 4000) {
    starts.push_back(dice.in({{-25, 0, -25}, {25, 0, 25}}));
    goals.push_back(starts.back() + dice.heading() * dice.between(1, 6));
  }
  const auto there = query::find_path({game.simulation, Body()}, starts, goals);
  const auto back = query::find_path({game.simulation, Body()}, goals, starts);
  int whole = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (there[i].status != RouteStatus::kWhole || back[i].status != RouteStatus::kWhole) continue;
    const float a = length_of(starts[i], there[i].points);
    const float b = length_of(goals[i], back[i].points);
    EXPECT_LT(std::max(a, b), 1.25F * std::min(a, b) + 1) << starts[i] << goals[i];
    ++whole;
  }
  EXPECT_GT(whole, 500);
}

}  // namespace
}  // namespace wary::test
