// Position queries, against closed forms, the oracle, routes, and the scoring of every candidate.
#include <gtest/gtest.h>

#include "geometry/air/air.h"
#include "tests/jobs/air/house.h"
#include "tests/jobs/scenes.h"
#include "tests/jobs/tactics/support.h"

namespace wary::test {
namespace {

using enum Measure;

// One query, and then every candidate put to every test.
struct Weighed {
  Weighed(const Game& game, const Ground& ground, const PositionQuery& query, Vec3 feet,
          Vec3 target) {
    const Scene& scene = game.simulation.scene();
    Tracer tracer(scene);
    PositionSearch search({.ground = &ground, .zones = scene.volumes().zones()}, query,
                          {Body(), feet, feet, Target{target, Body()}}, Random(1, 2, 3), {});
    const auto is_taken = [](Vec3) { return false; };
    while (!search.is_done() && !search.awaits_tiles()) search.run(tracer, 50, is_taken);
    best.assign(search.best().begin(), search.best().end());
    traces = tracer.traces();
    search.explain(scene, is_taken, all);
  }

  std::vector<ScoredSpot> best;
  std::uint64_t traces;
  std::vector<Candidate> all;
};

std::unique_ptr<Ground> ground_of(const Game& game) {
  auto ground = baked(game.simulation.scene().shared_level());
  std::vector<TileKey> all_round;
  TileRange{{-8, -8}, {8, 8}}.for_each([&](TileKey key) { all_round.push_back(key); });
  ground->bake_now(Furniture(game.simulation.scene()).at_rest(), all_round);
  return ground;
}

PositionTest any_test(Dice& dice) {
  constexpr std::array kHighs{20.0F, 25.0F, 1.0F, 1.0F, 12.0F, 4.0F, 120.0F, 1.0F, 1.0F};
  const std::size_t measure = dice.below(kHighs.size());
  PositionTest test{static_cast<Measure>(measure)};
  if (dice.one_in(4)) test.min = dice.between(-0.2F, 0.3F) * kHighs[measure];
  if (dice.one_in(4)) test.max = dice.between(0.3F, 1) * kHighs[measure];
  if (!dice.one_in(4)) test.weight = dice.between(-2, 2);
  return test;
}

TEST(Positions, TheAnswerIsThatOfScoringEveryCandidate) {
  const LevelBuilder level = crates(1);
  const Game game(level);
  const auto ground = ground_of(game);
  const Oracle oracle(level);
  Dice dice(2);
  int answered = 0;
  for (int row = 0; row < 300; ++row) {
    PositionQuery query{dice.one_in(2), dice.between(0, 3), dice.between(4, 12),
                        static_cast<std::uint32_t>(1 + dice.below(5))};
    for (std::size_t i = 1 + dice.below(4); i > 0; --i) query.tests.push_back(any_test(dice));
    query.candidates = 100;
    const Vec3 feet = clear_spot(oracle, dice);
    const Weighed weighed(game, *ground, query, feet, clear_spot(oracle, dice));
    std::vector<float> scores;
    for (const Candidate& spot : weighed.all) {
      if (std::ranges::all_of(spot.readings, &Reading::passed)) scores.push_back(spot.score);
    }
    std::ranges::sort(scores, std::greater());
    ASSERT_EQ(weighed.best.size(), std::min<std::size_t>(scores.size(), query.count)) << row;
    for (std::size_t i = 0; i < weighed.best.size(); ++i)
      ASSERT_EQ(weighed.best[i].score, scores[i]) << row;
    answered += scores.empty() ? 0 : 1;
  }
  EXPECT_GT(answered, 200);
}

TEST(Positions, ItCastsFewRaysWhenTheNearestWillDo) {
  const Game game(screen());
  const PositionQuery query{
      .tests = {{.measure = kSeen, .max = 0}, {.measure = kRouteLength, .weight = -1}}};
  const Weighed weighed(game, *ground_of(game), query, {-1, 0, 7}, {8, 0, 0});
  ASSERT_EQ(weighed.best.size(), 1U);
  EXPECT_LT(glm::distance(weighed.best[0].feet, {-1, 0, 7}), 2.5F);
  EXPECT_GT(weighed.all.size(), 200U);
  EXPECT_LT(weighed.traces, 60U);
}

TEST(Positions, WhereItStandsIsNoWayOff) {
  const Game game(screen());
  const PositionQuery query{.tests = {{.measure = kRouteLength, .max = 0}}};
  const Vec3 feet(3.3F, 0, 7.7F);
  for (const Body& body : {Body(), kBird}) {
    const auto spots = positions_for(game, body, query, {feet})[0];
    ASSERT_EQ(spots.size(), 1U);
    EXPECT_CLOSE(spots[0].feet, feet, 0.05F);
  }
}

TEST(Positions, InTheOpenEachMeasureHasItsClosedForm) {
  const Game game(LevelBuilder().ground(40));
  PositionQuery query{.min_distance = 2};
  for (int measure = 0; measure <= static_cast<int>(kHeight); ++measure)
    query.tests.push_back({.measure = static_cast<Measure>(measure), .weight = 1});
  const Vec3 feet(1, 0, 2);
  const Vec3 target(15, 0, -3);
  const Weighed weighed(game, *ground_of(game), query, feet, target);
  EXPECT_NEAR(weighed.all.size(), query.candidates, 20);
  for (const auto& [spot, source, verdict, score, readings] : weighed.all) {
    const float route = glm::distance(feet, spot);
    const float apart = glm::distance(target, spot);
    EXPECT_TRUE(route >= 2 && route <= 10);
    EXPECT_FLOAT_EQ(readings[0].value, apart);
    EXPECT_NEAR(readings[1].value, route, 0.05F * route);
    EXPECT_EQ(readings[2].value, 1);
    EXPECT_EQ(readings[3].value, 1);
    EXPECT_NEAR(readings[4].value, route, 0.08F * route);
    EXPECT_NEAR(readings[5].value, (apart - route) / 4, 0.3F);
    EXPECT_NEAR(readings[6].value, degrees_between(spot - target, feet - target), 0.01F);
    EXPECT_EQ(readings[7].value, 0);
    for (const Reading& each : readings) EXPECT_TRUE(each.score >= 0 && each.score <= 1);
  }
}

TEST(Positions, RoutesAndTheirExposureAreThoseOfFindPath) {
  const LevelBuilder level = crates(3);
  const Game game(level);
  const Oracle oracle(level, Channel::kSight);
  Dice dice(4);
  const Vec3 feet = clear_spot(oracle, dice, 8);
  const Vec3 target = clear_spot(oracle, dice, 8);
  const Weighed weighed(game, *ground_of(game),
                        {.tests = {{kRouteLength}, {kRouteExposure}, {kLead}}}, feet, target);
  ASSERT_GT(weighed.all.size(), 150U);
  float exposure_error = 0;
  for (const Candidate& spot : weighed.all) {
    query::FoundPath path = path_in(game, feet, spot.position);
    ASSERT_EQ(path.status, RouteStatus::kWhole) << spot.position;
    const float length = length_of(feet, path.points);
    EXPECT_NEAR(spot.readings[0].value, length, 0.3F + 0.12F * length) << spot.position;
    const float its_length = length_of(target, path_in(game, target, spot.position).points);
    EXPECT_NEAR(spot.readings[2].value, (its_length - length) / 4, 0.6F) << spot.position;
    path.points.insert(path.points.begin(), feet);
    exposure_error +=
        std::abs(spot.readings[1].value - metres_seen(oracle, target + kUp * kEyes, path.points));
  }
  EXPECT_LT(exposure_error / weighed.all.size(), 0.5F);
}

TEST(Positions, CoverToFireFromHidesTheBodyAndAllowsAShot) {
  const LevelBuilder level = crates(5);
  const Game game(level);
  const Oracle oracle(level, Channel::kSight);
  Dice dice(6);
  std::vector<Vec3> askers;
  std::vector<Vec3> targets;
  for (int row = 0; row < 100; ++row) {
    askers.push_back(clear_spot(oracle, dice));
    targets.push_back(clear_spot(oracle, dice));
  }
  const PositionQuery query{.tests = {{.measure = kSeen, .max = 0, .height = 1},
                                      {.measure = kLineOfFire, .min = 1},
                                      {.measure = kRouteLength, .weight = -1}}};
  const auto rows = positions_for(game, {}, query, askers, targets);
  EXPECT_GT(std::ranges::count(rows, 1U, &std::vector<ScoredSpot>::size), 90);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].empty()) continue;
    const Vec3 spot = rows[row][0].feet;
    const Vec3 eye = targets[row] + kUp * kEyes;
    for (const float height : {0.25F, 0.5F, 0.9F})
      EXPECT_TRUE(oracle.raycast({eye, spot + kUp * height}, 1e-4)) << row;
    bool has_a_shot = false;
    for (const float lean : {0.0F, -0.8F, 0.8F}) {
      for (const float aim : {kEyes, 0.875F}) {
        const Vec3 from = spot + kUp * kEyes + left_of(eye - spot) * lean;
        has_a_shot |= !oracle.raycast({from, targets[row] + kUp * aim}, -1e-4);
      }
    }
    EXPECT_TRUE(has_a_shot) << row;
  }
}

TEST(Positions, ARandomSpotIsUniformOverWhatCanBeReached) {
  // A room, and a corridor in which a body has 0.4 m to spare. The ground beyond the walls is not.
  LevelBuilder level = LevelBuilder().ground(15);
  level.wall({-6, -3}, {0, -3}).wall({-6, 3}, {0, 3}).wall({-6, -3}, {-6, 3});
  level.wall({0, -3}, {0, -0.7F}).wall({0, 3}, {0, 0.7F}).wall({9, -0.7F}, {9, 0.7F});
  level.wall({0, -0.7F}, {9, -0.7F}).wall({0, 0.7F}, {9, 0.7F});
  const Game game(level);
  const auto ground = ground_of(game);
  const auto part_of = [](Vec3 spot) {
    return spot.x > 0 ? 4 : (spot.x > -3 ? 2 : 0) + (spot.z > 0);
  };
  std::array<float, 5> areas{};
  Dice dice(7);
  for (int i = 0; i < 200'000; ++i) {
    const Vec3 spot = dice.in({{-6, 0, -3}, {9, 0, 3}});
    if ((spot.x < 0 || std::abs(spot.z) < 0.7F) && ground->navmesh().locate(spot, {0, 0.1F, 0.1F}))
      ++areas[part_of(spot)];
  }
  constexpr std::size_t kRows = 6000;
  for (const float weight : {0.0F, 1.0F}) {
    std::array<float, 5> counts{};
    for (const auto& row :
         positions_for(game, {}, {.tests = {{.measure = kRandom, .weight = weight}}},
                       std::vector(kRows, Vec3(-1, 0, 0)))) {
      ASSERT_EQ(row.size(), 1U);
      const Vec3 spot = row[0].feet;
      ASSERT_TRUE(spot.x > -6 && spot.x < 9 && std::abs(spot.z) < (spot.x < 0 ? 3 : 0.7F)) << spot;
      ++counts[part_of(spot)];
    }
    float chi_squared = 0;
    for (std::size_t part = 0; part < areas.size(); ++part) {
      const float expected = kRows * areas[part] / std::reduce(areas.begin(), areas.end());
      chi_squared += square(counts[part] - expected) / expected;
    }
    EXPECT_LT(chi_squared, 18.5F) << weight;  // One fair draw in a thousand has more.
  }
}

TEST(Positions, AShutRoomARoofAndAForbiddenZoneHaveNone) {
  LevelData level = house(true);
  level.volumes.push_back({"blaze", filling({{5, -1, -16}, {7, 4, 16}}), "fire"});
  const Game game(level, {{.name = "shy", .areas = {{"fire", 1, true}}}});
  const PositionQuery query{
      .around_target = true, .max_distance = 12, .count = 4096, .tests = {{kHeight}}};
  const auto is_inside = [](const ScoredSpot& spot) {
    return std::abs(spot.feet.x) < 4 && std::abs(spot.feet.z) < 4;
  };
  const auto is_beyond = [](const ScoredSpot& spot) { return spot.feet.x > 4.6F; };
  const auto bold = positions_for(game, {}, query, {{-8, 0, 0}}, {Vec3(0)})[0];
  EXPECT_EQ(std::ranges::count_if(bold, is_inside), 0);
  EXPECT_GT(std::ranges::count_if(bold, is_beyond), 20);
  const auto shy = positions_for(game, game.simulation.find_profile("shy")->body, query,
                                 {{-8, 0, 0}}, {Vec3(0)})[0];
  EXPECT_GT(shy.size(), 100U);
  EXPECT_EQ(std::ranges::count_if(shy, is_beyond), 0);
  EXPECT_TRUE(positions_for(game, {}, query, {{0, 50, 0}}, {Vec3(0)})[0].empty());
}

TEST(Positions, ACircleHasSpotsAndADearAreaHasNone) {
  LevelData level = LevelBuilder().ground();
  level.volumes.push_back({"blaze", filling({{0, -1, -20}, {20, 20, 20}}), "fire"});
  for (const Body& body : {Body(), kBird}) {
    const Game game(level, {{.name = "shy", .body = body, .areas = {{"fire", 20}}}});
    const auto spots = positions_for(game, game.simulation.find_profile("shy")->body,
                                     {false, 8, 8, 4096, {{kHeight}}}, {{-1, 0, 0}})[0];
    EXPECT_GT(spots.size(), 4U);
    for (const auto& [feet, score] : spots) {
      EXPECT_NEAR(glm::distance(feet, {-1, 0, 0}), 8, 0.051F);
      EXPECT_LT(feet.x, 0);
    }
  }
}

TEST(Positions, ARingFarAwayIsFoundAndALongWayRoundOnlyIfItIsAskedFor) {
  const Game game(LevelBuilder().ground(120).wall({0, -30}, {0, 30}));
  PositionQuery query{
      .around_target = true, .max_distance = 5, .tests = {{.measure = kRouteLength, .weight = -1}}};
  const auto far = positions_for(game, {}, query, {{-100, 0, 90}}, {{100, 0, 90}})[0];
  ASSERT_EQ(far.size(), 1U);
  EXPECT_CLOSE(far[0].feet, Vec3(95, 0, 90), 1.5F);

  query = {.tests = {{.measure = kSeen, .min = 1}}};
  EXPECT_TRUE(positions_for(game, {}, query, {{-2, 0, 0}}, {{20, 0, 0}})[0].empty());
  query.tests.push_back({.measure = kRouteLength, .max = 80});
  EXPECT_EQ(positions_for(game, {}, query, {{-2, 0, 0}}, {{20, 0, 0}})[0].size(), 1U);
}

TEST(Positions, AFlyersAreWhereItCanFly) {
  const PositionQuery query{
      .max_distance = 8, .count = 40, .tests = {{.measure = kRandom, .weight = 1}}};
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const LevelData level = two_storeys({.seed = seed, .has_windows = false});
    const Game game(level);
    const Oracle oracle(level);
    const Vec3 start(0.3F, 1.2F, 2.2F);
    const auto spots = positions_for(game, kBird, query, {start})[0];
    ASSERT_EQ(spots.size(), query.count) << seed;
    for (const auto& [feet, score] : spots) {
      EXPECT_LE(glm::distance(feet, start), 8);
      EXPECT_GT(oracle.clearance(feet + kUp * 0.25F, feet + kUp * 0.25F, 1), 0.245) << feet;
      EXPECT_EQ(path_of(game, kBird, start, feet).status, RouteStatus::kWhole) << feet;
    }
  }
  const Game open(screen());
  const auto high =
      positions_for(open, kBird, {.tests = {{.measure = kHeight, .weight = 1}}}, {{3, 1, 0}})[0];
  EXPECT_GT(high.at(0).feet.y, 9);
}

TEST(Positions, AFishsAreInTheWater) {
  const Game game(lake(), creatures());
  const PositionQuery query{
      .max_distance = 20, .count = 100, .tests = {{.measure = kRandom, .weight = 1}}};
  const auto spots =
      positions_for(game, game.simulation.find_profile("fish")->body, query, {{0, -2, 0}})[0];
  EXPECT_GT(spots.size(), 50U);
  for (const auto& [feet, score] : spots) EXPECT_TRUE(feet.y < -0.25F && feet.y > -4.01F) << feet;
}

}  // namespace
}  // namespace wary::test
