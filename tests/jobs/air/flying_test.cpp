// Flyers that follow routes.
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "geometry/air/airspace.h"
#include "geometry/import/import.h"
#include "jobs/orders/order.h"
#include "service/observe/floor/floor.h"
#include "tests/jobs/air/grid.h"
#include "tests/jobs/air/house.h"
#include "tests/jobs/passages/support.h"
#include "tests/jobs/scenes.h"
#include "tests/jobs/trails.h"
#include "tests/support/real_levels.h"
#include "tests/support/terrains.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum RouteStatus;

const Body kDrone{.radius = 0.2F, .height = 0.3F, .flies = true};
const Steering kAvoiding{.avoidance = Avoidance{}};

Game flying(const LevelData& level, Vec3 start, const MoveTo& order, const Steering& steering = {},
            const Body& body = kDrone) {
  Game game(level, {{"flyer", body, {}, steering}});
  game.spawn(1, "flyer", 0, start);
  game.order(1, order);
  return game;
}

TEST(OverTerrain, AFlyerCrossesARidgeWithoutTouchingIt) {
  Terrain ridge = hills(101, 101, 1, 0);
  for (std::size_t i = 0; i < ridge.heights.size(); ++i) {
    ridge.heights[i] = std::max(0.0F, 20 - 4 * std::abs(static_cast<float>(i % 101) - 50));
  }
  const LevelData level{.terrains = {ridge}};
  Game game = flying(level, {20, 1, 50}, MoveTo{{80, 1, 50}});
  EXPECT_LT(game.run_until(1, kArrived, 40), 22);
  EXPECT_EQ(game.move(1).route, kWhole);
  for (const Move& move : game.trail(1)) {
    ASSERT_GT(move.position.y, 20 - 4 * std::abs(move.position.x - 50) - 0.01F);
  }
}

class InAHouse : public testing::TestWithParam<unsigned> {};

// They pass through one another, so each is as if alone.
TEST_P(InAHouse, WhoeverHasAWayArrivesAndTouchesNothing) {
  const unsigned seed = GetParam();
  const bool is_large = seed % 3 == 0;
  const float scale = is_large ? 1.6F : 1;
  const Body body{.radius = is_large ? 0.5F : 0.25F,
                  .height = is_large ? 1.75F : 0.5F,
                  .speed = seed % 4 == 0 ? 12.0F : 4.0F,
                  .flies = true,
                  .intangible = true};
  const LevelData level = two_storeys({seed, {3, 2}, seed > 3 ? 0.4F * seed : 0, scale});
  const Oracle oracle(level);
  const FlightGrid grid(oracle, capsule_of(body), body.radius / 5,
                        {Vec3(-8, 0, -8) * scale, Vec3(8, 6.5F, 8) * scale}, 0.7F * body.radius);
  Game game(level, {{"flyer", body, {}, seed % 2 == 0 ? kAvoiding : Steering()}});
  game.tick_seconds = seed == 5 ? 0.1 : 1.0 / 30;
  Dice dice(seed);
  std::vector<float> lengths;
  while (lengths.size() < 100) {
    const int from = grid.any_point(dice);
    const std::vector<float> distances = grid.distances_from(from);
    for (int i = 0; i < 50 && lengths.size() < 100; ++i) {
      const int to = grid.any_point(dice);
      if (distances[to] == kInfinity) continue;
      const auto [start, goal] = i % 2 == 0 ? std::pair(from, to) : std::pair(to, from);
      lengths.push_back(distances[to]);
      game.spawn(lengths.size(), "flyer", 0, grid.feet(start), dice.heading());
      game.order(lengths.size(), MoveTo{grid.feet(goal)});
    }
  }
  game.run(25);
  double flown = 0;
  double shortest = 0;
  for (EntityId id = 1; id <= lengths.size(); ++id) {
    const std::vector<Move>& trail = game.trail(id);
    EXPECT_EQ(game.move(id).state, kArrived)
        << trail[0].position << " to " << game.move(id).goal << " ends at " << game.position(id);
    for (std::size_t i = 0; i < trail.size() && trail[i].state != kArrived; i += 2)
      ASSERT_GT(room_round(oracle, capsule_of(body), trail[i].position), -0.002);
    flown += length_of(trail);
    shortest += lengths[id - 1];
  }
  EXPECT_LT(flown, 1.1 * shortest);
}

INSTANTIATE_TEST_SUITE_P(Seeds, InAHouse, testing::Range(1U, 9U));

TEST(Flying, TheSphereDoesNotTrapALowFlyerAtAWall) {
  const LevelData level = LevelBuilder().ground().box({4, 0, -5}, {4.3F, 4, 5});
  for (const bool find_path : {true, false}) {
    Game game = flying(level, {0, 0.2F, 0}, {{9, 0.2F, 0}, find_path}, kAvoiding);
    EXPECT_LT(game.run_until(1, kArrived, 20), find_path ? 4 : 10) << game.position(1);
  }
}

TEST(Flying, AStrongSphereDoesNotKeepItFromAWindow) {
  const LevelData level = two_storeys({.seed = 2});
  const Avoidance strong{.distance = 4, .magnitude = 10, .speed = 4};
  Dice dice(4);
  int flights = 0;
  for (int i = 0; i < 20; ++i) {
    const Vec3 start = dice.heading() * 12.0F;
    const Vec3 goal = dice.in({{-6, 0, -4}, {6, 5, 4}});
    Game game = flying(level, start, {goal}, {.avoidance = strong});
    if (path_in(game, start, goal, kDrone).status != kWhole) continue;
    EXPECT_LT(game.run_until(1, kArrived, 30), 30) << start << goal << game.position(1);
    ++flights;
  }
  EXPECT_GT(flights, 10);
}

TEST(Flying, LandsOnAPerchAndStaysThere) {
  const LevelData level = house(false).mesh("beam").box({-1, 2, -4}, {-0.9F, 2.1F, 4});
  // The roof, the floor, a beam, and a spot that is given a little too low.
  for (const auto& [goal, sunk] : {std::pair(Vec3(2, 3, 1), 0.0F),
                                   {{3, 0, 3}, 0},
                                   {{-0.95F, 2.1F, 3}, 0},
                                   {{0, 3, 0}, 0.1F}}) {
    Game game = flying(level, {12, 0, 2}, {goal - kUp * sunk},
                       {.arrive_distance = 0, .avoidance = Avoidance{}});
    ASSERT_LT(game.run_until(1, kArrived, 12), 12) << goal << game.position(1);
    const Vec3 landed = game.position(1);
    EXPECT_CLOSE(landed, goal, 0.03F);
    game.run(2);
    EXPECT_EQ(game.position(1), landed);
    EXPECT_EQ(game.move(1).state, kArrived);
  }
}

TEST(Flying, CurvesThroughCornersAtSpeed) {
  LevelBuilder slalom = LevelBuilder().ground().floor({-50, -50}, {50, 50}, 3);
  slalom.wall({0, -50}, {0, 1}).wall({4, -1}, {4, 50}).wall({8, -50}, {8, 2});
  Game game = flying(slalom, {-6, 1, -3}, {{14, 2, -3}});
  ASSERT_LT(game.run_until(1, kArrived, 12), 12);
  const std::vector<Move>& trail = game.trail(1);
  for (std::size_t i = 30; i + 10 < trail.size(); ++i) {
    EXPECT_GT(glm::length(trail[i].velocity), 3) << trail[i].position;
    EXPECT_LT(degrees_between(trail[i - 1].velocity, trail[i].velocity), 15) << trail[i].position;
  }
}

TEST(Flying, WaitsAtAShutDoorAndGoesOnWhenItOpens) {
  Game game = flying(house(true), {-12, 1, 6}, {{-3, 1, 0}}, kAvoiding);
  ASSERT_LT(game.run_until(1, kBlocked, 9), 5);
  EXPECT_EQ(game.move(1).route, kPartial);
  EXPECT_CLOSE(game.position(1), Vec3(-4.25F, 1, 0), 0.1F);
  game.run(1);
  EXPECT_EQ(count_state(std::span(game.trail(1)).last(30), kBlocked), 30);
  game.add(&TickInput::parts, {.name = "door", .enabled = false});
  EXPECT_LT(game.run_until(1, kArrived, 9), 1);
  EXPECT_EQ(game.move(1).route, kWhole);
}

TEST(Flying, TakesAnotherWayWhenAPartShutsItsOwn) {
  LevelBuilder level = LevelBuilder().ground().wall({0, -30}, {0, -1}, 20).wall({0, 1}, {0, 6}, 20);
  level.wall({0, -1}, {0, 1}, 17, 3).part("crate", false).box({-1, 0, -1}, {1, 3, 1});
  Game game = flying(level, {-12, 1, -3}, {{6, 1, -3}});
  game.run(1);
  game.add(&TickInput::parts, {.name = "crate", .enabled = true});
  game.run(0.3);
  EXPECT_GT(game.simulation.mover(0).order->status().corners_left[0].z, 5);
  EXPECT_LT(game.run_until(1, kArrived, 9), 7);
  EXPECT_EQ(count_state(game.trail(1), kDetouring), 0);
}

TEST(Flying, GetsRoundAPartThatKeepsMoving) {
  Game game = flying(LevelBuilder().ground().part("cart").box({4, 0, -1}, {5, 2, 1}), {-9, 1, 0},
                     {{10, 1, 0}});
  for (int i = 0; i < 350; ++i) {
    game.add(&TickInput::parts, {"cart", "", Transform{.offset = {0, 0, 0.1F * (i % 2)}}});
    game.tick();
    if (i == 9) game.order(1, MoveTo{{12, 1, 0}});
  }
  EXPECT_EQ(game.move(1).state, kArrived);
}

TEST(Flying, DronesReachAPlayerInAHouseFromEverySide) {
  for (const Body& body : {kDrone, Body{.flies = true}}) {
    for (int i = 0; i < 32; ++i) {
      Game game(house(false), {{"drone", body, {}, kAvoiding}});
      game.spawn(1, "drone", 0, turned_left({10, 0.3F * i, 0}, 2 * kPi * i / 32));
      game.spawn(2, "", 1, {2.5F, 0, 2.5F});
      game.order(1, Chase{2});
      EXPECT_LT(game.run_until(1, kArrived, 15), 12) << i << game.position(1);
    }
  }
}

TEST(Flying, AChaserKeepsUpWithAQuarryThatRunsIndoorsAndUpstairs) {
  Game game(two_storeys({.seed = 2}), {{"drone", kDrone, {}, kAvoiding}});
  game.spawn(1, "drone", 0, {-12, 2, 0});
  game.spawn(2, "drone", 1, {-10, 1, 4});
  game.order(1, Chase{2});
  Dice dice(5);
  for (int trips = 0; trips < 8;) {
    const Vec3 goal = dice.in({{-7, 0, -5}, {7, 6, 5}});
    if (path_in(game, game.position(2), goal, kDrone).status != kWhole) continue;
    game.order(2, MoveTo{goal});
    ASSERT_LT(game.run_until(2, kArrived, 30), 30) << goal << game.position(2);
    EXPECT_LT(game.run_until(1, kArrived, 9), 3) << goal << game.position(1);
    ++trips;
  }
}

TEST(Flying, AFlockCrossesADoomMapInEveryDirectionAtOnce) {
  SKIP_WITHOUT(freedoom_wad(2));
  const SurveyedLevel map(import_level(freedoom_wad(2), {.map = "MAP01"}).level);
  const Body body{.flies = true};
  Game game(WorldSetup{map.scene.shared_level(), {{"flyer", body, {}, kAvoiding}}});
  Tracer tracer(map.scene);
  wary::Dice dice(1);
  constexpr EntityId kFlock = 100;
  for (EntityId id = 1; id <= kFlock;) {
    const Vec3 start = map.floor.spot(tracer, dice).value();
    const Vec3 goal = map.floor.spot(tracer, dice).value();
    if (path_in(game, start, goal, body).status != kWhole) continue;
    game.spawn(id, "flyer", 0, start);
    game.order(id++, MoveTo{goal});
  }
  game.run(60);
  for (EntityId id = 1; id <= kFlock; ++id)
    EXPECT_EQ(game.move(id).state, kArrived) << game.position(id) << game.move(id).goal;
}

TEST(Flying, TwoFlocksShareAWindowThatIsTooSmallForTwo) {
  const LevelData level = LevelBuilder()
                              .box({0, 0, -5}, {10, 0.1F, 5})
                              .box({0, 4, -5}, {10, 4.1F, 5})
                              .box({0, 0, -5.1F}, {10, 4, -5})
                              .box({0, 0, 5}, {10, 4, 5.1F})
                              .box({10, 0, -5}, {10.1F, 4, 5})
                              .box({0, 0, -5}, {0.2F, 4, -0.5F})
                              .box({0, 0, 0.5F}, {0.2F, 4, 5})
                              .box({0, 0, -0.5F}, {0.2F, 1.5F, 0.5F})
                              .box({0, 2.5F, -0.5F}, {0.2F, 4, 0.5F});
  Game game(level, {{"flyer", {.radius = 0.35F, .height = 0.5F, .flies = true}}});
  Dice dice(1);
  constexpr EntityId kFlyers = 80;
  for (EntityId id = 0; id < kFlyers; ++id) {
    const Vec3 inside = dice.in({{4, 0.5F, -4}, {9, 3, 4}});
    const Vec3 outside = dice.in({{-9, 0.5F, -4}, {-4, 3, 4}});
    game.spawn(id, "flyer", 0, id % 2 == 0 ? inside : outside);
    game.order(id, MoveTo{id % 2 == 0 ? outside : inside});
  }
  EXPECT_TRUE(have_all_arrived(game, kFlyers, 36));
}

TEST(Flying, OneThatIsWedgedCostsLittleAndGoesOnWhenItIsFreed) {
  const LevelData level =
      LevelBuilder().ground().part("crate").box({-0.15F, 0, -0.15F}, {0.15F, 0.3F, 0.15F});
  Game game = flying(level, {0, 0.02F, 0}, MoveTo{{10, 1, 0}});
  game.run(1);
  std::uint64_t traces = 0;
  for (int tick = 0; tick < 100; ++tick) traces += game.tick().traces;
  EXPECT_EQ(game.move(1).state, kBlocked);
  EXPECT_LT(traces, 1200);
  EXPECT_EQ(game.move(1).route, kOffNavmesh);
  game.add(&TickInput::parts, {.name = "crate", .enabled = false});
  game.run(0.2);
  EXPECT_EQ(game.move(1).route, kWhole);
  EXPECT_LT(game.run_until(1, kArrived, 5), 3);
}

TEST(Flying, AStraightFlightNeedsNoAirAndABodyMayTakeToItsFeet) {
  Game game = flying(screen(), {-5, 0, 8}, {{5, 0, 8}});
  EXPECT_LT(game.run_until(1, kArrived, 9), 3);
  EXPECT_EQ(game.trail(1)[0].route, kWhole);
  EXPECT_EQ(game.simulation.navigation().airspace().bytes(), 0);

  game.order(1, MoveTo{{-5, 0, -3}});
  game.run(0.5);
  EXPECT_GT(game.simulation.navigation().airspace().bytes(), 0);
  game.add(&TickInput::profiles, {"flyer"});
  EXPECT_LT(game.run_until(1, kArrived, 9), 9);
  game.order(1, Stop{});
  game.tick_seconds = 31;
  game.run(93);
  EXPECT_EQ(game.simulation.navigation().airspace().bytes(), 0);
}

TEST(Flying, WithNoMemoryForTilesItSteersStraight) {
  const auto level = std::make_shared<Level>(screen());
  const TileAccount nothing{[](std::size_t) { return false; }, {}};
  Game game(WorldSetup{.level = level,
                       .profiles = {{"flyer", {.flies = true}}},
                       .tiles = std::make_shared<TileStores>(level, nothing)});
  game.spawn(1, "flyer", 0, {-5, 1, 0});
  game.order(1, MoveTo{{5, 1, 0}});
  game.run(0.2);
  EXPECT_EQ(game.move(1).route, kNoNavmesh);
  EXPECT_LT(game.run_until(1, kArrived, 15), 15);
}

TEST(Flying, ASwarmMovesAlikeOnAnyThreadsWhateverIsBakedAlready) {
  const auto level = std::make_shared<Level>(two_storeys({.seed = 7, .turn = 1}));
  const auto shared = std::make_shared<TileStores>(level);
  const tbb::global_control most(tbb::global_control::max_allowed_parallelism, 4);
  const auto play = [&](int threads, std::shared_ptr<TileStores> tiles, bool plain) {
    Game game(WorldSetup{.level = level,
                         .profiles = {{"drone", kDrone, {}, kAvoiding}},
                         .tiles = std::move(tiles),
                         .plain = plain});
    Dice dice(6);
    for (EntityId id = 1; id <= 80; ++id) {
      game.spawn(id, "drone", 0, dice.in({{-9, 0, -9}, {9, 7, 9}}));
      game.order(id, MoveTo{dice.in({{-5, 0, -5}, {5, 6, 5}})});
    }
    std::vector<float> record;
    std::uint64_t deferred = 0;
    for (int tick = 0; tick < 70; ++tick) {
      tbb::task_arena(threads).execute([&] {
        const TickOutput& output = game.tick();
        deferred += output.plans_deferred;
        record.push_back(static_cast<float>(output.traces));
        for (const Vec3 at : output.moves.positions)
          record.insert(record.end(), {at.x, at.y, at.z});
      });
    }
    EXPECT_GT(deferred, 0);
    return record;
  };
  const std::vector<float> first = play(1, shared, false);
  EXPECT_TRUE(play(4, shared, false) == first);
  EXPECT_TRUE(play(3, nullptr, true) == first);
}

}  // namespace
}  // namespace wary::test
