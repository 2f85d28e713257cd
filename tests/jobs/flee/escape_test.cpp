// Navmeshes, paths and the escape planner, on small scenes and real levels.
#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "geometry/walk/navmesh_build.h"
#include "jobs/flee/sightlines.h"
#include "jobs/flee/threat_map.h"
#include "jobs/perception/visibility.h"
#include "jobs/tick/queries.h"
#include "service/sim/arena.h"
#include "tests/jobs/game.h"
#include "tests/jobs/trails.h"
#include "tests/support/real_level_cases.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum RouteStatus;

const FleeSettings kEscape{.planner = Planner::kEscape};
constexpr EntityId kThreat = 0;

// 8 m square about the origin. Its west wall has a doorway 2 m wide, with the part "door" in it.
LevelBuilder house(bool shut) {
  LevelBuilder level = LevelBuilder().ground(15).floor({-4, -4}, {4, 4}, 3);
  level.wall({4, -4}, {4, 4}).wall({-4, -4}, {4, -4}).wall({-4, 4}, {4, 4});
  level.wall({-4, -4}, {-4, -1}).wall({-4, 1}, {-4, 4});
  return level.part("door", shut).wall({-4, -1}, {-4, 1});
}

LevelBuilder screen() { return LevelBuilder().ground(15).wall({0, -5}, {0, 5}); }

// Ground with a post every `gap` metres, which makes for many portals.
LevelBuilder forest(float half_size, float gap) {
  LevelBuilder level = LevelBuilder().ground(half_size);
  const int posts = static_cast<int>(2 * half_size / gap);
  for (int i = 0; i < posts * posts; ++i) {
    const Vec2 at = (Vec2(i % posts, i / posts) + 0.5F) * gap - half_size;
    level.wall(at, at + 0.05F);
  }
  return level;
}

query::FoundPath path_in(const Game& game, Vec3 start, Vec3 goal, const Body& body = {}) {
  return query::find_path(game.simulation, body, {&start, 1}, {&goal, 1})[0];
}

float length_of(Vec3 start, std::span<const Vec3> points) {
  float length = 0;
  for (const Vec3 point : points) length += glm::distance(std::exchange(start, point), point);
  return length;
}

// NPC 1 flees entity 0.
Game fleeing(const LevelData& level, Vec3 npc, Vec3 threat, const Body& body = {}) {
  Game game(level, {{"npc", body, {}, {}, kEscape},
                    {.name = "hunter", .body = {.speed = 3.6F}, .navmesh = true}});
  game.spawn(1, "npc", 1, npc);
  game.spawn(kThreat, "hunter", 2, threat);
  game.order(1, Flee{{kThreat}});
  return game;
}

// Sets the threat on the NPC, and returns how near it came.
float hunt(Game& game, double seconds) {
  game.order(kThreat, Chase{.entity = 1, .find_path = true},
             Steering{.angle_limit = 0, .arrive_distance = 0});
  float nearest = kInfinity;
  for (int i = 0; i < seconds / game.tick_seconds; ++i) {
    game.tick();
    nearest = std::min(nearest, glm::distance(game.position(1), game.position(kThreat)));
  }
  return nearest;
}

bool out_of_sight(const LevelData& level, Vec3 threat, Vec3 feet) {
  const Oracle oracle(level, Channel::kSight);
  return oracle.raycast({threat + kUp * 1.575F, feet + kUp * 1.575F}) &&
         oracle.raycast({threat + kUp * 1.575F, feet + kUp * 0.4375F});
}

TEST(Paths, AreNotWholeWhenTheGoalIsOverheadOrBehindAThinWall) {
  const Game game(LevelBuilder().ground(15).wall({5, -15}, {5, 15}).wall({5.6F, -15}, {5.6F, 15}));
  EXPECT_EQ(path_in(game, Vec3(0), {3, 1, 0}).status, kWhole);
  EXPECT_EQ(path_in(game, Vec3(0), {3, 5, 0}).status, kPartial);
  EXPECT_EQ(path_in(game, Vec3(0), {5.3F, 0, 0}).status, kPartial);
  EXPECT_EQ(path_in(game, Vec3(0), {3, 0, 0}, {.max_slope = 0}).status, kWhole);
}

TEST(Escape, AnNpcThatCrouchesOntoATakenSpotPicksAnother) {
  Game game = fleeing(LevelBuilder().ground(15).box({8, 0, -3}, {9, 4, 3}), {3, 0, 0}, Vec3(0));
  game.tick();
  ASSERT_EQ(game.move(1).state, kToCover);
  const Vec3 taken = game.move(1).goal;
  game.spawn(2, "npc", 1, taken);
  game.order(2, Flee{{kThreat}});
  game.tick();
  game.add(&TickInput::updates, {.id = 1, .height = 1.2F});
  game.tick();
  EXPECT_GT(glm::distance(game.move(1).goal, game.move(2).goal), 1);
}

TEST(Escape, ALargeFlyerFindsItsWayInOpenAir) {
  Game game = fleeing(LevelBuilder().ground(15), {0, 40, 0}, {8, 40, 0},
                      {.radius = 2.5F, .height = 5, .flies = true});
  game.tick();
  EXPECT_EQ(game.move(1).route, kWhole);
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
  const auto navmeshes = std::make_shared<Navmeshes>(level);
  const Game open(WorldSetup{.level = level, .navmeshes = navmeshes});
  Game shut(WorldSetup{.level = level, .navmeshes = navmeshes});
  shut.add(&TickInput::parts, {.name = "door", .enabled = true});
  shut.tick();
  const auto barred = path_in(shut, {2, 0, 0}, {-10, 0, 0});
  EXPECT_EQ(barred.status, kPartial);
  for (const Vec3 point : barred.points) EXPECT_GT(point.x, -3.6F);
  EXPECT_EQ(path_in(open, {2, 0, 0}, {-10, 0, 0}).status, kWhole);
  EXPECT_EQ(path_in(open, {2, 0, 0}, {-10, 0, 0}, {.radius = 1.1F}).status, kPartial);
  EXPECT_EQ(navmeshes->find(Walker()), navmeshes->find(Body().walker()));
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

TEST(Paths, SayWhyThereIsNone) {
  EXPECT_EQ(path_in(Game(screen()), {40, 0, 0}, Vec3(1)).status, kOffNavmesh);
  EXPECT_EQ(path_in(Game(LevelBuilder().wall({0, 0}, {5, 0})), Vec3(0), Vec3(1)).status,
            kNoNavmesh);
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

TEST(FindPath, SearchesOnFromARouteThatWasCutShortAndIsBlockedOnlyWhenThereIsNoWay) {
  // A wall across a forest. The gate at its far end is more than one search away.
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
  ASSERT_EQ(path_in(game, start, goal).status, kPartial);
  ASSERT_EQ(game.move(2).route, kPartial);
  game.run(140);
  EXPECT_EQ(game.move(1).state, kArrived);
  EXPECT_EQ(game.move(2).state, kArrived);
  EXPECT_EQ(count_state(game.trail(2), kBlocked), 0);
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

TEST(Escape, LeavesAHouseByTheDoorAndHides) {
  const Vec3 threat(2, 0, 2);
  for (const bool flies : {false, true}) {
    Game game = fleeing(house(false), {-1, flies ? 0.5F : 0, -2}, threat, {.flies = flies});
    ASSERT_LT(game.run_until(1, kHidden, 10), 4) << flies;
    EXPECT_LT(game.position(1).x, -4);
    EXPECT_TRUE(out_of_sight(house(false), threat, game.position(1)));
    EXPECT_EQ(game.move(1).route, kWhole);
    EXPECT_LE(count_switches(game.trail(1), &Move::goal), 2);
  }
}

TEST(Escape, DashesPastAThreatToTheOnlyDoor) {
  Game game = fleeing(house(false), {3, 0, 0}, {-0.5F, 0, 0});
  ASSERT_LT(game.run_until(1, kHidden, 10), 6);
  EXPECT_LT(game.position(1).x, -4);
}

TEST(Escape, IsCorneredWithoutFlickerWhenTheDoorShuts) {
  Game game = fleeing(house(false), {1, 0, -2}, {3, 0, 2});
  game.run(0.2);
  EXPECT_EQ(game.move(1).state, kToCover);
  game.add(&TickInput::parts, {.name = "door", .enabled = true});
  game.run(6);
  EXPECT_GT(bounds_of(game.trail(1)).min.x, -3.51F);
  EXPECT_EQ(count_state(std::span(game.trail(1)).last(100), kCornered), 100);
  EXPECT_EQ(game.move(1).route, kWhole);
}

TEST(Escape, FindsNewCoverWhenFlanked) {
  Game game = fleeing(screen(), {-2, 0, 7}, {8, 0, 7});
  ASSERT_LT(game.run_until(1, kHidden, 5), 3);
  game.pose(kThreat, {-12, 0, 0});
  game.add(&TickInput::teleported, kThreat);
  ASSERT_LT(game.run_until(1, kHidden, 8), 5);
  EXPECT_TRUE(out_of_sight(screen(), {-12, 0, 0}, game.position(1)));
}

TEST(Escape, DoesNotWaitForEverAHairsBreadthFromCover) {
  const auto level = std::make_shared<const Level>(screen());
  const auto navmeshes = std::make_shared<Navmeshes>(level);
  const Scene scene(level);
  Tracer tracer(scene);
  const auto hidden = [&](Vec3 threat, Vec3 feet) {
    return is_hidden(tracer, threat + kUp * Body().eye_height, Body(), feet);
  };
  int cases = 0;
  for (const Polygon& polygon : navmeshes->find(Walker())->finish().polygons()) {
    // The threat goes where the polygon's middle is only just in the wall's shadow.
    const Vec3 spot = polygon.centre;
    Vec3 threat(8, 0, -4);
    Vec3 too_far(8, 0, 14);
    if (!hidden(threat, spot) || hidden(too_far, spot)) continue;
    for (int i = 0; i < 13; ++i) {
      const Vec3 middle = (threat + too_far) / 2.0F;
      (hidden(middle, spot) ? threat : too_far) = middle;
    }
    Game game(WorldSetup{level, {{"npc", {}, {}, {}, kEscape}}, {}, 1, {}, navmeshes});
    game.spawn(1, "npc", 1, spot + Vec3(0, 0, 0.015F));
    game.order(1, Flee{.positions = {threat}});
    EXPECT_LT(game.run_until(1, kHidden, 5), 4) << spot;
    ++cases;
  }
  EXPECT_GE(cases, 3);
}

TEST(Escape, NeverRunsThroughAThreatToASpotBeyondAShortRange) {
  const auto level = std::make_shared<const Level>(LevelBuilder().ground(20));
  NavmeshBuild build(level, Walker());
  const Scene scene(level);
  const Terrain terrain(build.finish(), scene);
  Tracer tracer(scene);
  const Body body;
  Dice dice(1);
  int runs = 0;
  int collisions = 0;
  for (int i = 0; i < 1000; ++i) {
    const FleeSettings settings{.planner = Planner::kEscape, .escape_range = dice.between(3, 10)};
    Vec3 from = dice.in({{-15, 0, -15}, {15, 0, 15}});
    const Vec3 way = dice.heading();
    const Threat threat{from + way * dice.between(2, 4), body, -way * (i % 2 * 3.6F)};
    ThreatMaps maps(terrain);
    Situation situation{{tracer, body}, from, {&threat, 1}, settings, 1};
    situation.mesh = kWhole;
    situation.maps = &maps;
    FleePlan plan = plan_flee(situation, Random(1, 0, 0));
    if (plan.state != kMoving) continue;
    ++runs;
    plan.corners.push_back(plan.goal);
    for (const Vec3 to : plan.corners) {
      const float share = nearest_along(flat(from), flat(to), flat(threat.feet));
      const Vec3 nearest = glm::mix(from, to, std::clamp(share, 0.0F, 1.0F));
      collisions += glm::distance(nearest, threat.feet) < body.radius ? 1 : 0;
      from = to;
    }
  }
  EXPECT_GT(runs, 900);
  EXPECT_EQ(collisions, 0);
}

TEST(Escape, DoesNotTreadWaterUnderALowCeiling) {
  SKIP_WITHOUT(shared_level("dungeon.obj"));
  Game game(mesh_level("dungeon.obj").load(), {{"npc", {}, {}, {}, kEscape}});
  game.spawn(1, "npc", 1, {28.535F, 14.95F, -77.763F});
  game.order(1, Flee{.positions = {{22.898F, 15.503F, -76.216F}}});
  game.run_until(1, kHidden, 10);
  const std::span<const Move> trail = game.trail(1);
  for (std::size_t first = 0; first + 70 <= trail.size(); ++first) {
    ASSERT_GT(glm::length(bounds_of(trail.subspan(first, 70)).size()), 1) << trail[first].position;
  }
}

TEST(ThreatMap, SearchesOnlyAsFarAsItIsAskedAndAnswersAlikeInAnyOrder) {
  const auto level = std::make_shared<const Level>(forest(12, 3).wall({3, -8}, {3, 8}));
  NavmeshBuild build(level, Walker());
  const Navmesh& mesh = build.finish();
  const Scene scene(level);
  const Terrain terrain(mesh, scene);
  const Place threat = mesh.locate(Vec3(0)).value();

  ThreatMap outward(terrain, threat);
  EXPECT_EQ(outward.distance_to(mesh.locate({-9, 0, 9}).value(), 5), 5);
  EXPECT_EQ(outward.take_count(), 0U);
  EXPECT_EQ(outward.distance_to(mesh.locate({4.2F, 0, 0}).value(), 5), 5);  // Behind the wall.
  const std::uint32_t near = outward.take_count();

  std::vector<Place> places;
  for (PolygonId id = 0; id < mesh.polygons().size(); ++id)
    places.push_back({id, mesh.polygons()[id].centre});
  ThreatMap shared(terrain, threat);
  std::vector<float> answers(places.size());
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 4);
  tbb::task_arena(4).execute([&] {
    tbb::parallel_for(std::size_t{0}, places.size(),
                      [&](std::size_t i) { answers[i] = shared.distance_to(places[i], 40); });
  });
  for (std::size_t i = places.size(); i-- > 0;) {
    EXPECT_EQ(outward.distance_to(places[i], 40), answers[i]);
    const float length =
        length_of(threat.point, find_path(terrain, threat.point, places[i].point)->points);
    // Posts are its worst case: each portal keeps the way past only one side of them.
    EXPECT_NEAR(answers[i], length, 0.2F * length + 0.1F) << places[i].point;
  }
  const std::uint32_t all = shared.take_count();
  EXPECT_EQ(near + outward.take_count(), all);
  EXPECT_LT(4 * near, all);
}

TEST(Sightlines, AgreeWithAWallsShadowForFewRays) {
  const Scene scene(std::make_shared<const Level>(screen()));
  Tracer tracer(scene);
  const Body body;
  Sightlines lines(tracer, {8, body.eye_height, 0}, body);
  Dice dice(1);
  for (int i = 0; i < 2000; ++i) {
    const Vec3 feet = dice.in({{-8, 0, -12}, {4, 0, 12}});
    // How far inside the wall's plane, and inside the lines from the eye past its ends.
    const float inside =
        std::min(-feet.x, (5 * (8 - feet.x) - 8 * std::abs(feet.z)) / std::hypot(5.0F, 8.0F));
    const bool seen = lines.sees(feet);
    if (std::abs(inside) > body.radius) {
      EXPECT_EQ(seen, inside < 0) << feet;
    }
  }
  EXPECT_LT(tracer.traces(), 500U);
}

TEST(Escape, FiveNpcsTakeFiveSpotsAndShareTheThreatsSearch) {
  const auto traces_of_first_tick = [](Game& game, EntityId npcs, float threats_apart) {
    for (EntityId id = 1; id <= npcs; ++id) {
      game.spawn(id, "npc", 1, {-1.2F * id, 0, 8});
      game.order(id, Flee{.positions = {{10, 0, 5 + threats_apart * id}}});
    }
    return game.tick().traces;
  };
  const std::vector<Profile> profiles{{"npc", {}, {}, {}, kEscape}};
  Game together(screen(), profiles);
  Game apart(screen(), profiles);
  EXPECT_LT(traces_of_first_tick(together, 5, 0) + 4 * 10, traces_of_first_tick(apart, 5, 1e-4F));
  together.run(8);
  for (EntityId id = 1; id <= 5; ++id) {
    EXPECT_EQ(together.move(id).state, kHidden) << id;
    for (EntityId other = 1; other < id; ++other)
      EXPECT_GE(glm::distance(together.position(id), together.position(other)), 0.99F);
  }
}

TEST(Escape, PassesADeadEndForALoop) {
  // A corridor 3 m wide forks: north into a long dead end, south to a ring round a block.
  LevelBuilder level = LevelBuilder().floor({-15, -1.5F}, {0, 1.5F}).floor({0, -25}, {3, 20});
  level.floor({3, 8}, {12, 11}).floor({3, 17}, {12, 20}).floor({12, 8}, {15, 20});
  Game game = fleeing(level, {-6, 0, 0}, {-12, 0, 0});
  EXPECT_GT(hunt(game, 30), 2);
  EXPECT_GT(bounds_of(game.trail(1)).min.z, -2);
}

TEST(Escape, KeepsAheadOfAHunterInAnEmptyRoom) {
  Game game = fleeing(LevelBuilder().ground(7), {3, 0, 0}, {-4, 0, 0});
  EXPECT_GT(hunt(game, 30), 1.05F);
}

TEST(Escape, AvoidsTheSecondOfTwoThreats) {
  const LevelData cross =
      LevelBuilder().floor({-25, -1.5F}, {25, 1.5F}).floor({-1.5F, 1.5F}, {1.5F, 20});
  Game game = fleeing(cross, {-2, 0, 0}, {-8, 0, 0});
  game.order(1, Flee{{kThreat}, {{14, 0, 0}}});
  game.run(6);
  EXPECT_GT(game.position(1).z, 15);
}

TEST(Escape, ALeashHoldsEveryPlanner) {
  for (const Planner planner : {Planner::kEscape, Planner::kSample, Planner::kStraight}) {
    for (const bool flies : {false, true}) {
      Game game =
          fleeing(LevelBuilder().ground(30), {0, flies ? 1 : 0, 0}, {-6, 0, 0}, {.flies = flies});
      game.order(1,
                 Flee{{kThreat}, {}, false, FleeSettings{.planner = planner}, Leash{Vec3(0), 9}});
      hunt(game, 8);
      float farthest = 0;
      for (const Move& move : game.trail(1))
        farthest = std::max(farthest, glm::length(move.position));
      EXPECT_GT(farthest, 3);
      EXPECT_LT(farthest, 9.5F);
    }
  }
}

TEST(Escape, FallsBackOffTheNavmeshAndWithoutOneAndSaysSo) {
  const LevelData raft = LevelBuilder().ground(15).part("raft").floor({-9, -9}, {9, 9}, 5);
  const LevelData only_raft = LevelBuilder().part("raft").floor({-9, -9}, {9, 9}, 5);
  for (const auto& [level, why] :
       {std::pair(raft, kOffNavmesh), std::pair(only_raft, kNoNavmesh)}) {
    Game game = fleeing(level, {0, 5, 0}, {-3, 5, 0});
    game.run(1);
    EXPECT_EQ(game.move(1).route, why);
    EXPECT_GT(game.position(1).x, 2);
  }
}

TEST(Escape, PlansWaitForTheBudgetAndShowTheirRoutes) {
  Game game(house(false), {{"npc", {}, {}, {}, kEscape}});
  for (EntityId id = 1; id <= 2; ++id) {
    game.spawn(id, "npc", 1, {0, 0, 2.0F * id - 3});
    game.order(id, Flee{.positions = {{3, 0, 0}}});
    game.add(&TickInput::debug_of, id);
  }
  game.next.trace_budget = 100;
  const TickOutput& output = game.tick();
  EXPECT_EQ(output.deferred, 1U);
  std::map<Candidate::Verdict, int> verdicts;
  for (const DebugLog& log : output.debug) {
    for (const Candidate& candidate : log.candidates) ++verdicts[candidate.verdict];
  }
  EXPECT_EQ(verdicts[Candidate::Verdict::kChosen], 1);
  EXPECT_GT(verdicts[Candidate::Verdict::kOnRoute], 0);
}

TEST(Routes, OneThatWaitsForTheBudgetCanBeCalledOff) {
  Game game(house(false), {{"npc", {}, {}, {}, kEscape}});
  game.spawn(1, "npc", 1, {0, 0, 0});
  game.order(1, MoveTo{{2, 0, 0}, true});
  game.next.trace_budget = 0;
  ASSERT_EQ(game.tick().deferred, 1U);
  game.order(1, MoveTo{{2, 0, 0}, false});
  game.next.trace_budget = 0;
  EXPECT_EQ(game.tick().deferred, 0U);
  EXPECT_EQ(game.move(1).route, RouteStatus::kNone);
}

// Every number that a crowd is told, with a second size of body added in mid-game.
std::vector<float> play_crowd(const WorldSetup& setup, int threads) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  std::vector<float> told;
  tbb::task_arena(threads).execute([&] {
    Game game(setup);
    const Floor floor(game.simulation.scene());
    Tracer tracer(game.simulation.scene());
    wary::Dice dice(1);
    std::map<RouteStatus, int> routes;
    for (EntityId id = 0; id < 120; ++id) {
      if (id == 60) game.add(&TickInput::profiles, {"late", {.radius = 0.35F}, {}, {}, kEscape});
      game.spawn(id,
                 id % 7 == 6 ? "flyer"
                 : id < 60   ? "npc"
                             : "late",
                 1, floor.spot(tracer, dice).value());
      if (id >= 8) game.order(id, Flee{{id % 8, (id + 1) % 8}});
      if (id >= 8 && id < 16) game.order(id - 8, Chase{.entity = id, .find_path = true});
      if (id % 20 == 0) game.add(&TickInput::parts, {.name = "door", .enabled = id % 40 == 0});
      game.next.trace_budget = 40'000;
      const TickOutput& output = game.tick();
      told.insert(told.end(),
                  {static_cast<float>(output.traces), static_cast<float>(output.deferred)});
      for (const Move& move : output.moves) {
        told.insert(told.end(),
                    {move.position.x, move.position.y, move.position.z, move.goal.x, move.goal.z,
                     static_cast<float>(move.state), static_cast<float>(move.route)});
        if (move.id == 60) ++routes[move.route];
      }
    }
    EXPECT_GT(routes[kNavmeshPending], 2);
    EXPECT_GT(routes[kWhole], 10);
  });
  return told;
}

TEST(Escape, AnswersAreTheSameAtAnyThreadCountWhetherOrNotTheNavmeshIsCached) {
  WorldSetup setup{std::make_shared<Level>(house(false).mesh("screen").wall({8, -8}, {8, 8})),
                   {{"npc", {}, {}, {}, kEscape}, {"flyer", {.flies = true}, {}, {}, kEscape}}};
  const std::vector<float> alone = play_crowd(setup, 1);
  setup.navmeshes = std::make_shared<Navmeshes>(setup.level);
  EXPECT_TRUE(play_crowd(setup, 2) == alone);
  EXPECT_TRUE(play_crowd(setup, 8) == alone);
}

TEST(Navmesh, CoversGroundFarAboveAKillPlaneOrTheFootOfAHillside) {
  for (const float depth : {100.0F, 260.0F, 20'000.0F}) {
    const Game game(screen().floor({-15, -15}, {15, 15}, -depth));
    EXPECT_EQ(path_in(game, {-5, 0, 0}, {5, 0, 0}).status, kWhole) << depth;
    EXPECT_EQ(path_in(game, {-5, -depth, 0}, {5, -depth, 0}).status, kWhole) << depth;
  }
  const Game hill(LevelBuilder().quad({0, 0, 0}, {600, 400, 0}, {600, 400, 3}, {0, 0, 3}));
  EXPECT_EQ(path_in(hill, {3, 2, 1.5F}, {597, 398, 1.5F}).status, kWhole);
}

TEST(Navmesh, CoversEveryFloorOfATowerOnce) {
  LevelBuilder tower;
  for (int i = 0; i < 150; ++i) tower.floor({0, 0}, {4, 4}, 2.0F * i);
  NavmeshBuild build(std::make_shared<Level>(tower), Walker());
  std::vector<float> areas(150);
  for (const Polygon& polygon : build.finish().polygons())
    areas.at(std::lround(polygon.centre.y / 2)) += area_of(polygon);
  for (const float area : areas) EXPECT_NEAR(area, 9, 1);
}

TEST(Navmesh, JoinsASpiralRampFromBottomToTop) {
  Dice dice(1);
  for (int i = 0; i < 6; ++i) {
    const Body body{.height = dice.between(1, 2)};
    const int steps = static_cast<int>(dice.between(10, 20));  // In a turn.
    const float rise = dice.between(5, 7) / steps;
    const float phase = dice.between(0, 2 * kPi);
    const auto at = [&](int step, float radius) {
      return turned_left({radius, 0, 0}, phase + 2 * kPi * step / steps) + kUp * (rise * step);
    };
    LevelBuilder spiral;
    const int count = static_cast<int>(280 / rise);
    for (int step = 0; step < count; ++step)
      spiral.quad(at(step, 2), at(step, 4.5F), at(step + 1, 4.5F), at(step + 1, 2));
    const Vec3 shift = dice.in({Vec3(-300), Vec3(300)});
    const auto path =
        path_in(Game(spiral.shift(shift)), shift + at(2, 3.2F), shift + at(count - 2, 3.2F), body);
    EXPECT_EQ(path.status, kWhole) << i << ": it ends at " << path.points.back() - shift;
  }
}

TEST(Arena, SaysWhyALevelHasNoStart) {
  const auto why = [](const LevelData& data) -> std::string {
    const auto level = std::make_shared<const Level>(data);
    try {
      const Arena arena(level, Floor(Scene(level)), {.starts = 1});
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  };
  // 433 square metres of floor, but a body's centre keeps half a metre from its edge.
  EXPECT_THAT(why(LevelBuilder().ground(10.4F)),
              testing::ContainsRegex("connected area has 3[89][0-9] .*21 m by 21 m"));
  EXPECT_THAT(why(LevelBuilder().wall({0, 0}, {5, 0})), testing::HasSubstr("no floor"));
  LevelBuilder maize = LevelBuilder().ground(12).mesh("maize", {.walk_through = true});
  for (int i = -12; i <= 12; i += 2) maize.wall({i, -12}, {i, 12}).wall({-12, i}, {12, i});
  EXPECT_THAT(why(maize), testing::HasSubstr("clear view"));
}

TEST(Navmesh, CoversWhatDivesAuthorsCallWalkable) {
  SKIP_WITHOUT(shared_level("dive_level.glb"));
  NavmeshBuild build(std::make_shared<Level>(mesh_level("dive_level.glb").load()), Walker());
  const Navmesh& mesh = build.finish();
  const Oracle theirs(mesh_level("dive_navmesh.glb").load());
  double whole = 0;
  double inside = 0;
  double served = 0;
  for (const auto& [a, b, c] : theirs.triangles()) {
    constexpr int kSteps = 12;
    for (int i = 0; i < kSteps; ++i) {
      for (int j = 0; i + j < kSteps; ++j) {
        const Vec3 point = a + ((b - a) * (i + 0.33F) + (c - a) * (j + 0.33F)) / float{kSteps};
        const double weight = glm::length(glm::cross(b - a, c - a));
        whole += weight;
        inside += mesh.locate(point, 0.01F, mesh.height_error()) ? weight : 0;
        served += mesh.locate(point) ? weight : 0;
      }
    }
  }
  std::cout << inside / whole << " is on our polygons, and " << served / whole
            << " in reach of them\n";
  EXPECT_GT(inside / whole, 0.9);
  EXPECT_GT(served / whole, 0.99);
}

class OnARealLevel : public testing::TestWithParam<RealLevel> {};

TEST_P(OnARealLevel, WalkersGetAlongWholePathsInTheTimeThatTheirLengthTakes) {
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

TEST_P(OnARealLevel, EscapeBeatsSampleInTheArena) {
  SKIP_WITHOUT(GetParam().file);
  const auto level = std::make_shared<const Level>(GetParam().load());
  const Scene scene(level);
  const Arena arena(level, Floor(scene), {.starts = 30});
  const Score sample = arena.play(Planner::kSample);
  const Score escape = arena.play(Planner::kEscape);
  EXPECT_GT(arena.play(Planner::kStraight).caught, 0.9);  // So the hunter is a real one.
  EXPECT_LE(escape.caught, 0.4 * sample.caught);
  EXPECT_LT(escape.exposed_seconds, sample.exposed_seconds);
  EXPECT_EQ(escape.violations, 0U);
  EXPECT_EQ(escape.stuck, 0);
}

INSTANTIATE_TEST_SUITE_P(Levels, OnARealLevel, testing::Values(freedoom("MAP05"), freedoom("E1M1")),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace wary::test
