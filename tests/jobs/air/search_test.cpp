// Flyers' routes, as FindPath gives them.
#include "geometry/air/search.h"

#include <gtest/gtest.h>

#include "geometry/air/mask.h"
#include "tests/jobs/air/grid.h"
#include "tests/jobs/air/house.h"
#include "tests/jobs/scenes.h"

namespace wary::test {
namespace {

using enum RouteStatus;

const Body kDrone{.radius = 0.2F, .height = 0.4F, .flies = true};

// The least room that the body has anywhere along it.
double least_room(const Oracle& oracle, const Body& body, Vec3 start,
                  std::span<const Vec3> points) {
  double least = kInfinity;
  for (const Vec3 to : points) {
    const Vec3 from = std::exchange(start, to);
    const int samples = 1 + static_cast<int>(3 * glm::distance(from, to) / body.radius);
    for (int i = 0; i <= samples; ++i) {
      const Vec3 feet = glm::mix(from, to, static_cast<float>(i) / samples);
      least = std::min(least, room_round(oracle, capsule_of(body), feet));
    }
  }
  return least;
}

struct Shelf {
  explicit Shelf(const LevelData& data, TileAccount account = {})
      : level(std::make_shared<Level>(data)),
        tiles(std::make_shared<TileStores>(level, std::move(account))),
        air(AirStore::of(*tiles)) {}

  Game game() const { return Game(WorldSetup{.level = level, .tiles = tiles}); }

  std::shared_ptr<const Level> level;
  std::shared_ptr<TileStores> tiles;
  std::shared_ptr<AirStore> air;
};

TEST(AirMask, HasThePointsAtWhichTheOracleFindsRoom) {
  Dice dice(1);
  int blocked = 0;
  for (int round = 0; round < 60; ++round) {
    const Capsule body{0.3F, dice.between(0.6F, 2)};
    const AirLattice lattice(body);
    const Int3 tile(-1, round % 3 - 1, 2);
    const Box box = lattice.box(AirBlock{tile}.span()).grown(Vec3(1));
    Triangle triangle{dice.in(box), dice.in(box), dice.in(box)};
    if (round % 4 == 1) triangle[1] = at_height(flat(triangle[0]), triangle[1].y);
    if (round % 4 == 2) triangle[1].y = triangle[2].y = triangle[0].y;
    const Oracle oracle({.meshes = {{"one", {triangle.begin(), triangle.end()}, {0, 1, 2}}}});
    AirMask mask;
    mask.carve(triangle, lattice, tile);
    for (int i = 0; i < 1500; ++i) {
      const Vec3 near = dice.on(triangle) + dice.in({{-0.5F, -2.2F, -0.5F}, Vec3(0.5F)});
      const Int3 at = glm::clamp(Int3(lattice.in_steps(near)) - tile * 63, 0, 63);
      const double room = room_round(oracle, body, lattice.point(tile * 63 + at)) / body.radius;
      const bool is_free = (mask.at(at.x, at.z) >> at.y & 1U) != 0;
      ASSERT_TRUE(is_free ? room > 0.049 : room < 0.051) << round << ": " << room;
      blocked += is_free ? 0 : 1;
    }
  }
  EXPECT_GT(blocked, 10'000);
}

class AgainstBruteForce : public testing::TestWithParam<unsigned> {};

TEST_P(AgainstBruteForce, EveryRoomyWayIsFoundAndIsClearAndShort) {
  const unsigned seed = GetParam();
  const Body body{.radius = 0.25F, .height = seed % 3 == 0 ? 1.2F : 0.5F, .flies = true};
  const LevelData level = two_storeys({seed, {2, 2}, seed % 2 == 0 ? 0.3F * seed : 0});
  const Oracle oracle(level);
  const float half = seed % 2 == 0 ? 7.2F : 5.6F;
  const FlightGrid grid(oracle, capsule_of(body), body.radius / 3,
                        {{-half, 0, -half}, {half, 6.8F, half}}, 0.13F);
  const Game game(level);
  Dice dice(seed);
  int ways = 0;
  double ratios = 0;
  double taut_ratios = 0;
  Body slow = body;  // It does not swing wide of corners.
  slow.speed = 0;
  for (int starts = 0; starts < 3; ++starts) {
    const int from = grid.any_point(dice);
    const std::vector<float> distances = grid.distances_from(from);
    for (int goals = 0; goals < 60; ++goals) {
      const int to = grid.any_point(dice);
      const Vec3 start = grid.feet(from);
      const auto [status, points, passages, exposure] = path_in(game, start, grid.feet(to), body);
      SCOPED_TRACE(testing::Message() << start << " to " << grid.feet(to));
      ASSERT_TRUE(status == kWhole || status == kPartial);
      ASSERT_GT(least_room(oracle, body, start, points), -0.002);
      EXPECT_EQ(points.back() == grid.feet(to), status == kWhole);
      if (distances[to] == kInfinity || from == to) continue;
      ASSERT_EQ(status, kWhole);
      EXPECT_LT(length_of(start, points), 1.5 * distances[to] + 1);
      ratios += length_of(start, points) / distances[to];
      taut_ratios +=
          length_of(start, path_in(game, start, grid.feet(to), slow).points) / distances[to];
      ++ways;
    }
  }
  ASSERT_GT(ways, 20);
  EXPECT_LT(taut_ratios / ways, 1.03);
  EXPECT_LT(ratios / ways, 1.1);
}

INSTANTIATE_TEST_SUITE_P(Houses, AgainstBruteForce, testing::Range(1U, 7U));

// A closed box about the origin, 12 holes wide, with one hole in its east side.
LevelBuilder box_with_hole(Vec2 hole) {
  const float half = 6 * std::max(hole.x, hole.y);
  const Vec2 low = Vec2(0.31F * half);
  const Vec2 high = low + hole;
  LevelBuilder level;
  level.floor(Vec2(-half), Vec2(half), -half).floor(Vec2(-half), Vec2(half), half);
  level.wall({-half, -half}, {half, -half}, 2 * half, -half);
  level.wall({-half, half}, {half, half}, 2 * half, -half);
  level.wall({-half, -half}, {-half, half}, 2 * half, -half);
  level.wall({half, -half}, {half, low.x}, 2 * half, -half);
  level.wall({half, high.x}, {half, half}, 2 * half, -half);
  level.wall({half, low.x}, {half, high.x}, low.y + half, -half);
  return level.wall({half, low.x}, {half, high.x}, half - high.y, high.y);
}

TEST(AirSearch, AnyBodyFindsAHoleWithAThirdOfItsRadiusToSpareAndNoneThatIsTooSmall) {
  Dice dice(2);
  for (const Capsule size :
       {Capsule{0.01F, 0.02F}, {0.2F, 0.3F}, {0.5F, 1.75F}, {1, 0.5F}, {0.3F, 2}, {10, 40}}) {
    const Body body{.radius = size.radius, .height = size.height, .flies = true};
    for (const bool fits : {true, true, true, false}) {
      const Vec2 exact(2 * size.radius, size.height);
      const Vec2 hole = fits ? exact + 2 * size.radius / 3 : exact * 0.85F;
      const Vec3 origin = dice.in({Vec3(-900), Vec3(900)}) * size.radius;
      LevelData level = box_with_hole(hole);
      const float turn = dice.between(0, 6);
      for (Vec3& vertex : level.meshes[0].vertices) vertex = turned_left(vertex, turn) + origin;
      const Vec3 outside = origin + kUp * (8 * std::max(hole.x, hole.y));
      EXPECT_EQ(path_in(Game(level), outside, origin, body).status, fits ? kWhole : kPartial)
          << size.radius << " by " << size.height;
    }
  }
}

TEST(AirSearch, RoutesAmongLooseTrianglesAreClearAndWholeBothWaysOrNeither) {
  Dice dice(7);
  int bent = 0;
  for (int round = 0; round < 12; ++round) {
    const Box cage{{-4, -4, -4}, {4, 4, 4}};
    LevelBuilder level = LevelBuilder().box(cage.min, cage.max).part("loose");
    for (int i = 0; i < 15 * round + 20; ++i) {
      const Vec3 first = dice.in(cage);
      const Vec3 last = first + dice.direction() * 3.0F;
      level.quad(first, first + dice.direction() * 3.0F, last, last);
    }
    const float radius = dice.between(0.15F, 0.5F);
    const Body body{.radius = radius, .height = radius * dice.between(2, 4), .flies = true};
    const Oracle oracle(level);
    const Game game(level);
    for (int i = 0; i < 600; ++i) {
      const Vec3 start = dice.in(cage);
      const Vec3 goal = dice.in(cage);
      const auto is_roomy = [&](Vec3 feet) {
        return room_round(oracle, capsule_of(body), feet) > 0.7F * radius;
      };
      if (!is_roomy(start) || !is_roomy(goal)) continue;
      const auto [status, points, passages, exposure] = path_in(game, start, goal, body);
      ASSERT_GT(least_room(oracle, body, start, points), -0.002) << start << goal;
      EXPECT_EQ(path_in(game, goal, start, body).status, status) << start << goal;
      bent += points.size() > 1 ? 1 : 0;
    }
  }
  EXPECT_GT(bent, 100);
}

TEST(AirSearch, AClearLineBakesNothing) {
  const Shelf shelf(two_storeys({}));
  const auto path = path_in(shelf.game(), {-20, 0, -15}, {900, 40, -15}, kDrone);
  EXPECT_EQ(path.status, kWhole);
  EXPECT_EQ(path.points, std::vector{Vec3(900, 40, -15)});
  EXPECT_EQ(shelf.air->tile_count(), 0);
}

TEST(AirSearch, MemoryFollowsTheSurfacesOnAHugeLevel) {
  const Shelf shelf(LevelBuilder().ground(50'000).box({0, 0, -40}, {10, 30, 40}));
  const Vec3 start(-20'000, 10, 0);
  const auto path = path_in(shelf.game(), start, {30'000, 10, 0}, kDrone);
  EXPECT_EQ(path.status, kWhole);
  EXPECT_LT(length_of(start, path.points), 50'100);
  EXPECT_LT(shelf.air->bytes(), 200'000);
}

TEST(AirSearch, AShutInEndIsSoonProvedSoAndTheRouteEndsNearest) {
  const Shelf shelf(LevelBuilder().ground(5000).box({0, 0, 0}, {8, 4, 8}));
  const Game game = shelf.game();
  const Vec3 inside(7, 1, 4);
  const auto in = path_in(game, {-300, 1, 4}, inside, kDrone);
  EXPECT_EQ(in.status, kPartial);
  EXPECT_CLOSE(in.points.back(), Vec3(8.25F, 1, 4), 0.1F);
  const auto out = path_in(game, inside, {-300, 1, 4}, kDrone);
  EXPECT_EQ(out.status, kPartial);
  EXPECT_CLOSE(out.points.back(), Vec3(0.25F, 1, 4), 0.1F);
  EXPECT_LT(shelf.air->tile_count(), 600);
}

TEST(AirSearch, EndsThatAreSunkIntoSomethingAreEasedOut) {
  const Game game(screen());
  const auto path = path_in(game, {-3, -0.05F, 0}, {0.1F, -0.1F, 0}, kDrone);
  EXPECT_EQ(path.status, kWhole);
  EXPECT_CLOSE(path.points[0], Vec3(-3, 0, 0), 0.01F);
  EXPECT_CLOSE(path.points.back(), Vec3(0.2F, 0, 0), 0.01F);

  const Game tight(LevelBuilder().ground().box({-0.15F, 0, -0.15F}, {0.15F, 1, 0.15F}));
  EXPECT_EQ(path_in(tight, {0, 0.2F, 0}, {5, 1, 0}, kDrone).status, kOffNavmesh);
  EXPECT_EQ(path_in(tight, {5, 1, 0}, {0, 0.2F, 0}, kDrone).status, kPartial);
}

TEST(AirSearch, WhatIsBakedAlreadyChangesNoRoute) {
  const LevelData level = two_storeys({.seed = 3, .turn = 0.5F});
  const Game warm(level);
  Dice dice(3);
  std::vector<Vec3> starts(40);
  std::vector<Vec3> goals(40);
  for (auto* points : {&starts, &goals}) {
    for (Vec3& point : *points) point = dice.in({{-9, 0, -9}, {9, 7, 9}});
  }
  const auto together = query::find_path({warm.simulation, kDrone}, starts, goals);
  for (std::size_t i = 0; i < starts.size(); i += 3)
    EXPECT_EQ(path_in(Game(level), starts[i], goals[i], kDrone).points, together[i].points) << i;
}

TEST(AirSearch, TilesAreAccountedForAndMakeWayWhenMemoryIsShort) {
  std::size_t held = 0;
  std::size_t limit = 0;
  const auto take = [&](std::size_t bytes) { return held + bytes <= limit && (held += bytes) > 0; };
  {
    const Shelf shelf(forest(200, 10), {take, [&](std::size_t bytes) { held -= bytes; }});
    const Game game = shelf.game();
    const auto past_post = [&](float at) {
      return path_in(game, {at - 1, 1, at}, {at + 1, 1, at}, kDrone).status;
    };
    EXPECT_EQ(past_post(5), kNoNavmesh);
    limit = 12'000;
    for (int post = 0; post < 20; ++post) EXPECT_EQ(past_post(5 + 10.0F * post), kWhole) << post;
    EXPECT_GT(held, 0);
    EXPECT_EQ(held, shelf.air->bytes());
  }
  EXPECT_EQ(held, 0);
}

}  // namespace
}  // namespace wary::test
