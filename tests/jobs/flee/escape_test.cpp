// The escape planner, on small scenes and real levels.
#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "jobs/flee/threat_map.h"
#include "jobs/senses/eye.h"
#include "service/tools/games/arena.h"
#include "tests/jobs/scenes.h"
#include "tests/jobs/trails.h"
#include "tests/support/real_level_cases.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum RouteStatus;

const FleeSettings kEscape{.planner = Planner::kEscape};
constexpr EntityId kThreat = 0;

// NPC 1 flees entity 0.
Game fleeing(const LevelData& level, Vec3 npc, Vec3 threat, const Body& body = {}) {
  Game game(level, {{"npc", body, {}, {}, kEscape, !body.flies},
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
  const auto tiles = std::make_shared<TileStores>(level);
  const Scene scene(level);
  Tracer tracer(scene);
  const auto hidden = [&](Vec3 threat, Vec3 feet) {
    return is_hidden(tracer, threat + kUp * Body().eye_height, Body(), feet);
  };
  int cases = 0;
  const auto ground = baked(level);
  for (const Polygon* polygon : polygons_of(ground->navmesh())) {
    // The threat goes where the polygon's middle is only just in the wall's shadow.
    const Vec3 spot = polygon->centre;
    Vec3 threat(8, 0, -4);
    Vec3 too_far(8, 0, 14);
    if (!hidden(threat, spot) || hidden(too_far, spot)) continue;
    for (int i = 0; i < 13; ++i) {
      const Vec3 middle = (threat + too_far) / 2.0F;
      (hidden(middle, spot) ? threat : too_far) = middle;
    }
    Game game(WorldSetup{level, {{"npc", {}, {}, {}, kEscape, true}}, {}, 1, {}, tiles});
    game.spawn(1, "npc", 1, spot + Vec3(0, 0, 0.015F));
    game.order(1, Flee{.positions = {threat}});
    EXPECT_LT(game.run_until(1, kHidden, 5), 4) << spot;
    ++cases;
  }
  EXPECT_GE(cases, 3);
}

TEST(Escape, NeverRunsThroughAThreatToASpotBeyondAShortRange) {
  const auto level = std::make_shared<const Level>(LevelBuilder().ground(20));
  const auto ground = baked(level);
  const Scene scene(level);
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
    ThreatMaps maps(ground->navmesh());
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
  Game game(mesh_level("dungeon.obj").load(), {{"npc", {}, {}, {}, kEscape, true}});
  game.spawn(1, "npc", 1, {28.535F, 14.95F, -77.763F});
  game.order(1, Flee{.positions = {{22.898F, 15.503F, -76.216F}}});
  game.run_until(1, kHidden, 10);
  const std::span<const Move> trail = game.trail(1);
  for (std::size_t first = 0; first + 70 <= trail.size(); ++first) {
    ASSERT_GT(glm::length(bounds_of(trail.subspan(first, 70)).size()), 1) << trail[first].position;
  }
}

TEST(Escape, FiveNpcsTakeFiveSpotsAndShareTheThreatsSearch) {
  const auto traces_of_first_tick = [](Game& game, EntityId npcs, float threats_apart) {
    for (EntityId id = 1; id <= npcs; ++id) {
      game.spawn(id, "npc", 1, {-1.2F * id, 0, 8});
      game.order(id, Flee{.positions = {{10, 0, 5 + threats_apart * id}}});
    }
    return game.tick().traces;
  };
  const std::vector<Profile> profiles{{"npc", {}, {}, {}, kEscape, true}};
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

TEST(Escape, RunsOnAPartAtRestAndFallsBackOnOneThatMoves) {
  Game game = fleeing(LevelBuilder().ground(15).part("raft").floor({-9, -9}, {9, 9}, 5), {0, 5, 0},
                      {-3, 5, 0});
  game.run(0.2);
  EXPECT_EQ(game.move(1).route, kWhole);
  for (int i = 1; i < 35; ++i) {
    game.add(&TickInput::parts, {"raft", "", Transform{.offset = {0, 0, 0.02F * i}}});
    game.tick();
  }
  EXPECT_EQ(game.move(1).route, kOffNavmesh);
  EXPECT_GT(glm::distance(game.position(1), game.position(kThreat)), 5);
}

TEST(Escape, PlansWaitForTheBudgetAndShowTheirRoutes) {
  Game game(house(false), {{"npc", {}, {}, {}, kEscape, true}});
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

TEST(Escape, ThoseAtTheBackOfALongLineRunMeanwhile) {
  Game game(forest(40, 4), {{"npc", {.intangible = true}, {}, {}, kEscape, true}});
  Flee flee;
  for (int i = 0; i < 16; ++i) flee.positions.push_back(turned_left({3, 0, 0}, i * kPi / 8));
  constexpr EntityId kCount = 300;
  for (EntityId id = 0; id < kCount; ++id) {
    game.spawn(id, "npc", 1, turned_left({5, 0, 0}, 2 * kPi * id / kCount));
    game.order(id, flee);
  }
  game.run(0.5);
  EXPECT_GT(game.tick().deferred, 0U);
  for (EntityId id = 0; id < kCount; ++id) EXPECT_GT(length_of(game.trail(id)), 0.2F) << id;
  game.run(10);
  for (EntityId id = 0; id < kCount; ++id) EXPECT_NE(game.move(id).route, kNavmeshPending) << id;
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
      if (id == 60)
        game.add(&TickInput::profiles, {"late", {.radius = 0.35F}, {}, {}, kEscape, true});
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
      for (const Move& move : rows_of(output.moves)) {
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
  WorldSetup setup{
      std::make_shared<Level>(house(false).mesh("screen").wall({8, -8}, {8, 8})),
      {{"npc", {}, {}, {}, kEscape, true}, {"flyer", {.flies = true}, {}, {}, kEscape}}};
  const std::vector<float> alone = play_crowd(setup, 1);
  setup.tiles = std::make_shared<TileStores>(setup.level);
  EXPECT_TRUE(play_crowd(setup, 2) == alone);
  EXPECT_TRUE(play_crowd(setup, 8) == alone);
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
  EXPECT_THAT(why(LevelBuilder().ground(9.9F)),
              testing::ContainsRegex("connected area has 3[89][0-9] .*20 m by 20 m"));
  EXPECT_THAT(why(LevelBuilder().wall({0, 0}, {5, 0})), testing::HasSubstr("no floor"));
  LevelBuilder maize = LevelBuilder().ground(12).mesh("maize", {.walk_through = true});
  for (int i = -12; i <= 12; i += 2) maize.wall({i, -12}, {i, 12}).wall({-12, i}, {12, i});
  EXPECT_THAT(why(maize), testing::HasSubstr("clear view"));
}

class OnARealLevel : public testing::TestWithParam<RealLevel> {};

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

TEST(Arena, NobodySlipsOffACliffOrIntoAStepsEnd) {
  SKIP_WITHOUT(freedoom_wad(2));
  for (const auto& [map, planner] :
       {std::pair("MAP15", Planner::kSample), {"MAP08", Planner::kEscape}}) {
    const SurveyedLevel level(freedoom(map).load());
    EXPECT_EQ(Arena(level.scene.shared_level(), level.floor, {}).play(planner).violations, 0)
        << map;
  }
}

}  // namespace
}  // namespace wary::test
