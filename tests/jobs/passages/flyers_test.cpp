// Flyers at doors.
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "tests/jobs/passages/support.h"

namespace wary::test {
namespace {

using enum MoveState;

const Body kDrone{.radius = 0.3F, .height = 0.6F, .flies = true, .opens_doors = true};
const Steering kAvoiding{.avoidance = Avoidance()};

// A closed hall, with a wall across it at each x, which has a shut door 2 m wide at each z.
LevelData hall(const std::vector<float>& walls, const std::vector<float>& doors) {
  LevelBuilder builder = LevelBuilder().box({-15, 0, -10}, {15, 4, 10});
  for (const float x : walls) {
    float from = -10;
    for (const float z : doors)
      builder.box({x - 0.2F, 0, std::exchange(from, z + 1)}, {x + 0.2F, 4, z - 1});
    builder.box({x - 0.2F, 0, from}, {x + 0.2F, 4, 10});
    builder.box({x - 0.2F, 2.5F, -10}, {x + 0.2F, 4, 10});
  }
  int count = 0;
  for (const float x : walls) {
    for (const float z : doors) {
      builder.part("door " + std::to_string(count++))
          .box({x - 0.05F, 0, z - 1}, {x + 0.05F, 2.5F, z + 1});
    }
  }
  LevelData level = builder;
  for (Part& part : level.parts) part.door = true;
  return level;
}

Game flying(const LevelData& level, Vec3 start, Vec3 goal, const Steering& steering = {}) {
  Game game(level, {{.name = "drone", .body = kDrone, .steering = steering}});
  game.spawn(1, "drone", 1, start);
  game.order(1, MoveTo{goal});
  return game;
}

// The game opens each that is waited at, but for one. Returns their names, in order.
std::vector<std::string> doors_tried(Game& game, double seconds, const std::string& locked = "") {
  std::vector<std::string> tried;
  while (game.simulation.time() < seconds) {
    for (const CrossingNews& crossing : game.tick().moves.crossings) {
      if (tried.empty() || tried.back() != crossing.name) tried.push_back(crossing.name);
      if (crossing.name != locked)
        game.add(&TickInput::parts, {.name = crossing.name, .enabled = false});
    }
  }
  return tried;
}

TEST(FlyersDoors, OneWaitsInFrontByNameAndGoesOnWhenItOpens) {
  for (const Steering& steering : {Steering(), kAvoiding}) {
    Game game = flying(hall({0}, {4}), {-12, 3, -5}, {10, 1, -5}, steering);
    ASSERT_LT(game.run_until(1, kWaiting, 10), 6);
    for (int tick = 0; tick < 700; ++tick) {
      const Moves& moves = game.tick().moves;
      ASSERT_EQ(game.move(1).state, kWaiting) << tick;
      ASSERT_EQ(game.move(1).route, RouteStatus::kWhole);
      ASSERT_EQ(moves.crossings.size(), 1);
      ASSERT_EQ(moves.crossings[0].name, "door 0");
      ASSERT_GT(moves.crossings[0].end.x, 0.3F);
    }
    EXPECT_NEAR(game.position(1).x, -0.6F, 0.25F);
    EXPECT_NEAR(game.position(1).z, 4, 1);
    game.add(&TickInput::parts, {.name = "door 0", .enabled = false});
    EXPECT_TRUE(game.tick().moves.crossings.empty());
    EXPECT_LT(game.run_until(1, kArrived, 10), 4.5);
  }
}

TEST(FlyersDoors, OneThatOpensNoneIsBlocked) {
  Game game = flying(hall({0}, {4}), {-12, 3, -5}, {10, 1, -5});
  game.run(1);
  Body bat = kDrone;
  bat.opens_doors = false;
  game.add(&TickInput::profiles, {"drone", bat});
  EXPECT_LT(game.run_until(1, kBlocked, 10), 6);
  EXPECT_EQ(game.move(1).route, RouteStatus::kPartial);
  EXPECT_EQ(ticks_in(game.trail(1), kWaiting), 0);
}

TEST(FlyersDoors, EachIsAskedForInTurnAndAnotherIfOneStaysShut) {
  Game game = flying(hall({-5, 5}, {0, 7}), {-12, 1, 0}, {12, 1, 0});
  EXPECT_EQ(doors_tried(game, 20, "door 2"),
            (std::vector<std::string>{"door 0", "door 2", "door 3"}));
  EXPECT_EQ(game.move(1).state, kArrived);
}

TEST(FlyersDoors, OneThatShutsOnItsWayIsAskedFor) {
  Game game = flying(hall({0}, {4}), {-12, 3, -5}, {10, 1, -5});
  game.add(&TickInput::parts, {.name = "door 0", .enabled = false});
  game.run(2);
  game.add(&TickInput::parts, {.name = "door 0", .enabled = true});
  EXPECT_EQ(doors_tried(game, 10), std::vector<std::string>{"door 0"});
  EXPECT_EQ(game.move(1).state, kArrived);
}

TEST(FlyersDoors, APathNamesThoseThatItTouchesInOrder) {
  const Game game(hall({-5, 5}, {0}));
  const auto path = path_of(game, kDrone, {12, 1, 0}, {-12, 1, 0});
  EXPECT_EQ(path.status, RouteStatus::kWhole);
  ASSERT_EQ(path.passages.size(), 2);
  EXPECT_EQ(*path.passages[0].name, "door 1");
  EXPECT_NEAR(path.passages[0].start.x, 5.5F, 0.05F);
  EXPECT_NEAR(path.passages[0].end.x, 4.65F, 0.05F);
  EXPECT_EQ(*path.passages[1].name, "door 0");
  EXPECT_EQ(path.points,
            (std::vector{path.passages[0].start, path.passages[1].start, {-12, 1, 0}}));

  LevelData yard = LevelBuilder().ground().part("gate").box({-0.05F, 0, -1}, {0.05F, 2, 1});
  yard.parts[0].door = true;
  EXPECT_TRUE(path_of(Game(yard), kDrone, {-5, 1.95F, 1.25F}, {5, 1.95F, 1.25F}).passages.empty());
}

TEST(FlyersDoors, AFlockGetsThroughOneThatSlidesAlikeOnAnyNumberOfThreads) {
  const tbb::global_control most(tbb::global_control::max_allowed_parallelism, 4);
  const auto play = [] {
    constexpr EntityId kFlock = 30;
    Game game(hall({0}, {0}), {{.name = "drone", .body = kDrone, .steering = kAvoiding}});
    for (EntityId id = 0; id < kFlock; ++id) {
      const Vec3 start(-4 - 1.5F * (id % 5), 1 + id % 2, 1.5F * (id % 6) - 4);
      game.spawn(id, "drone", 1, start);
      game.order(id, MoveTo{start + Vec3(16, 0, 0)});
    }
    game.run(4);
    EXPECT_FALSE(game.tick().moves.crossings.empty());
    for (int tick = 1; tick <= 26; ++tick) {
      game.add(&TickInput::parts,
               {.name = "door 0", .transform = Transform{.offset = kUp * (0.1F * tick)}});
      game.tick();
    }
    EXPECT_TRUE(have_all_arrived(game, kFlock, 25));
    std::vector<Vec3> places(kFlock);
    for (EntityId id = 0; id < kFlock; ++id) places[id] = game.position(id);
    return places;
  };
  EXPECT_TRUE(tbb::task_arena(1).execute(play) == tbb::task_arena(4).execute(play));
}

}  // namespace
}  // namespace wary::test
