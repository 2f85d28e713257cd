// Fleeing by the sample and straight planners: each setting, and the faults that players report in
// other games.
#include <gtest/gtest.h>

#include "jobs/queries/queries.h"
#include "service/tools/games/oracle.h"
#include "tests/jobs/game.h"
#include "tests/jobs/trails.h"

namespace wary::test {
namespace {

using enum MoveState;

constexpr Planner kSample = Planner::kSample;
const FleeSettings kRunning{.planner = kSample};
const FleeSettings kHiding{.planner = kSample, .corners = CornerSearch{}};
constexpr EntityId kThreat = 0;

// NPC 1 flees entity 0.
Game fleeing(const LevelData& level, Vec3 npc, Vec3 threat, const FleeSettings& settings = kRunning,
             const Body& body = {}, std::uint64_t seed = 1, const Steering& steering = {}) {
  Game game(level, {{"npc", body, {std::make_shared<Perception>(Sight{})}, steering, settings}},
            seed);
  game.spawn(1, "npc", 1, npc);
  game.spawn(kThreat, "", 2, threat);
  game.order(1, Flee{{kThreat}});
  return game;
}

Move first_move(Game game) {
  game.tick();
  return game.move(1);
}

// Seen from (10, 0, 0), it hides what is a little to the north of the origin.
LevelBuilder screen() { return LevelBuilder().ground().wall({2, -2}, {2, -12}); }

LevelBuilder corner() {
  return LevelBuilder().ground().wall({0, 0}, {20, 0}).wall({0, 0}, {0, 20});
}

// 8 m square about the origin, with a doorway 2 m wide in its west wall.
LevelBuilder house(bool shut) {
  LevelBuilder level = LevelBuilder().ground().floor({-4, -4}, {4, 4}, 3);
  level.wall({4, -4}, {4, 4})
      .wall({-4, -4}, {4, -4})
      .wall({-4, 4}, {4, 4})
      .wall({-4, -4}, {-4, -1})
      .wall({-4, 1}, {-4, 4});
  return level.part("door", shut).wall({-4, -1}, {-4, 1});
}

void expect_sound_steps(Game& game, const LevelData& level, const Body& body = {}) {
  const Oracle oracle(level);
  const auto& trail = game.trail(1);
  for (std::size_t i = 1; i < trail.size(); ++i) {
    ASSERT_EQ(oracle.fault_in_step(capsule_of(body), {trail[i - 1].position, trail[i].position},
                                   body.flies ? std::nullopt : std::optional(body.drop_height)),
              std::nullopt);
  }
}

bool hidden_from(const LevelData& level, Vec3 threat, Vec3 feet) {
  const Oracle oracle(level, Channel::kSight);
  const Vec3 side = glm::normalize(glm::cross(feet - threat, kUp)) * 0.45F;
  const std::array points{kUp * 1.575F, kUp * 0.875F, kUp * 0.4375F, kUp * 0.875F + side,
                          kUp * 0.875F - side};
  return std::all_of(points.begin(), points.end(), [&](Vec3 point) {
    return oracle.raycast({threat + kUp * 1.575F, feet + point});
  });
}

TEST(Flee, StraightGoesDirectlyAwayAsFarAsIsClear) {
  const FleeSettings straight{.planner = Planner::kStraight, .run_radius = 6};
  EXPECT_CLOSE(first_move(fleeing(LevelBuilder().ground(), Vec3(0), {3, 0, 4}, straight)).goal,
               Vec3(-3.6F, 0, -4.8F), 1e-4);
  EXPECT_CLOSE(first_move(fleeing(corner(), {4, 0, 9}, {8, 0, 9}, straight)).goal,
               Vec3(0.51F, 0, 9), 0.011);
  EXPECT_EQ(first_move(fleeing(corner(), {1, 0, 9}, {8, 0, 9}, straight)).state, kCornered);
}

TEST(Flee, SampleGainsMoreWithMoreAttemptsWithinTheRunRadius) {
  const auto mean_gain = [](std::uint32_t attempts, float run_radius) {
    const Game game(LevelBuilder().ground());
    const std::vector<Vec3> positions(200, Vec3(0));
    const std::vector<Vec3> threats(200, Vec3(30, 0, 0));
    float gain = 0;
    for (const FleePlan& plan : query::plan_flee(
             game.simulation,
             {.flee = {.planner = kSample, .attempts = attempts, .run_radius = run_radius}},
             nullptr, positions, threats, 1)) {
      EXPECT_LE(glm::length(plan.goal), run_radius + 1e-3);
      gain -= plan.goal.x / 200;
    }
    return gain;
  };
  EXPECT_LT(mean_gain(4, 4), 2.7);
  EXPECT_NEAR(mean_gain(32, 4), 3.5, 0.15);
  EXPECT_GT(mean_gain(256, 4), 3.8);
  EXPECT_NEAR(mean_gain(32, 8), 7, 0.3);
}

TEST(Flee, KeepsAGoalForMaxSteps) {
  for (const std::uint32_t steps : {10U, 32U}) {
    Game game = fleeing(LevelBuilder().ground(), Vec3(0), {-5, 0, 0},
                        {.planner = kSample, .run_radius = 20, .max_steps = steps});
    game.run(128.0 / 35);
    EXPECT_NEAR(count_switches(game.trail(1), &Move::goal), 128.0 / steps, 128.0 / steps * 0.4)
        << steps;
  }
}

TEST(Flee, AnOrdersOwnSettingsReplaceTheProfilesAtOnce) {
  Game game = fleeing(screen(), Vec3(0), {10, 0, 0});
  game.tick();
  EXPECT_EQ(game.move(1).state, kMoving);
  game.order(1, Flee{.entities = {kThreat}, .settings = kHiding});
  game.tick();
  EXPECT_EQ(game.move(1).state, kToCover);
}

TEST(Flee, FromHazardsAndSeveralThreatsAtOnce) {
  for (const Planner planner : {Planner::kSample, Planner::kStraight}) {
    Game game = fleeing(LevelBuilder().ground(), Vec3(0), {3, 0, 0}, {planner});
    game.order(1, Flee{{kThreat}, {{-3, 0, 0}, {0, 0, 3}}});
    game.run(3);
    EXPECT_LT(game.position(1).z, -8);
  }
}

TEST(Flee, FromKnownEnemiesWhereTheyWereLastSeen) {
  Game game = fleeing(LevelBuilder().ground(), Vec3(0), {-5, 0, 0}, {Planner::kStraight});
  game.order(1, Flee{.known_enemies = true}, Steering{.keep_facing = true});
  game.run(1);
  EXPECT_EQ(game.move(1).state, kNoTarget);
  game.pose(kThreat, {5, 0, 0});
  game.tick();
  game.pose(kThreat, {-20, 0, 9});
  game.run(3);
  EXPECT_CLOSE(game.position(1), Vec3(-10.5F, 0, 0), 1);
}

TEST(Corners, TakesTheNearestHiddenSpotWithinTheDistance) {
  const auto cover = [](CornerSearch search) {
    return first_move(
        fleeing(screen(), Vec3(0), {10, 0, 0}, {.planner = kSample, .corners = search}));
  };
  // The shadow's edge is at z = -2.5, and a shoulder stands 0.45 out.
  EXPECT_CLOSE(cover({}).goal, Vec3(0, 0, -3), 1e-4);
  EXPECT_CLOSE(cover({.divisions = 2}).goal, Vec3(0, 0, -4), 1e-4);
  EXPECT_EQ(cover({.distance = 2.5F}).state, kMoving);
  EXPECT_CLOSE(
      first_move(fleeing(screen().wall({2, 1}, {2, 9}), Vec3(0), {10, 0, 0}, kHiding)).goal,
      Vec3(0, 0, 2), 1e-4);
}

TEST(Corners, SmokeHidesButIsNoCoverAndGlassIsNeither) {
  for (const Surface surface : {Surface{.walk_through = true}, Surface{.see_through = true}}) {
    const LevelBuilder level =
        LevelBuilder().ground().mesh("screen", surface).wall({2, -2}, {2, -12});
    EXPECT_EQ(first_move(fleeing(level, Vec3(0), {10, 0, 0}, kHiding)).state, kMoving);
    Game game(level);
    game.spawn(1, "", 0, {0, 0, -6});
    game.order(1, MoveTo{{5, 0, -6}, false}, Steering{.stop_if_blocked = true});
    game.run(2);
    EXPECT_EQ(game.move(1).state, surface.walk_through ? kArrived : kBlocked);
  }
}

TEST(Corners, StaysHiddenUntilItIsSeenOrTheThreatIsNear) {
  for (const Vec3 later : {Vec3(-10, 0, 0), Vec3(3, 0, -4)}) {
    Game game = fleeing(screen(), Vec3(0), {10, 0, 0}, kHiding);
    ASSERT_LT(game.run_until(1, kHidden, 3), 3);
    const Vec3 spot = game.position(1);
    EXPECT_TRUE(hidden_from(screen(), {10, 0, 0}, spot));
    game.pose(kThreat, {9, 0, -3});
    game.run(3);
    EXPECT_EQ(game.position(1), spot);
    EXPECT_EQ(game.move(1).state, kHidden);
    game.pose(kThreat, later);
    game.tick();
    EXPECT_NE(game.move(1).state, kHidden);
  }
}

TEST(Corners, FiveNpcsAtOneWallTakeFiveSpots) {
  for (const float spacing : {0.0F, 1.1F}) {
    Game game = fleeing(screen(), Vec3(0), {10, 0, 0}, kHiding);
    for (EntityId id = 2; id <= 5; ++id) {
      game.spawn(id, "npc", 1, {-spacing * (id % 2), 0, spacing * (id < 4 ? 0.5F : 1)});
      game.order(id, Flee{{kThreat}});
    }
    game.run(10);
    for (EntityId id = 1; id <= 5; ++id) {
      EXPECT_EQ(game.move(id).state, kHidden) << id << " at " << game.position(id);
      EXPECT_TRUE(hidden_from(screen(), {10, 0, 0}, game.position(id)));
      for (EntityId other = 1; other < id; ++other)
        EXPECT_GT(glm::distance(game.position(id), game.position(other)), 0.95F);
    }
  }
}

TEST(Corners, AScrambleForOneWallLeavesNobodyStandingInTheOpen) {
  Dice dice(1);
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Steering steering{.avoidance = seed % 2 == 0 ? std::nullopt : std::optional(Avoidance{})};
    Game game = fleeing(screen(), {0, 0, -1.1F}, {10, 0, 0}, kHiding, {}, seed, steering);
    for (EntityId id = 2; id <= 5; ++id) {
      const Vec3 in_file{0, 0, 1.1F * (id - 2)};
      game.spawn(id, "npc", 1,
                 seed % 4 < 2 ? in_file : dice.in({{-0.3F, 0, -1.4F}, {0.3F, 0, -0.8F}}));
      game.order(id, Flee{{kThreat}});
    }
    game.run(15);
    for (EntityId id = 1; id <= 5; ++id) EXPECT_NE(game.move(id).state, kCornered) << seed;
  }
}

TEST(Corners, AFlyerLooksAlongTheSpokesOfAClockFace) {
  const LevelBuilder canopy = LevelBuilder().ground().wall({2, -20}, {2, 20}, 20, 8);
  const auto cover = [&](std::uint32_t slices) {
    return first_move(fleeing(canopy, {0, 5, 0}, {10, 5, 0},
                              {.planner = kSample, .corners = CornerSearch{.slices = slices}},
                              {.flies = true}));
  };
  EXPECT_EQ(cover(8).state, kToCover);
  EXPECT_CLOSE(cover(8).goal, Vec3(0, 8, 0), 1e-3);
  EXPECT_EQ(cover(2).state, kMoving);
}

TEST(HidePlane, AFlyerTakesTheNearerOfFloorAndCeilingThatHidesIt) {
  const LevelBuilder slot = LevelBuilder()
                                .ground()
                                .floor({-50, -50}, {50, 50}, 10)
                                .wall({2, -20}, {2, 20}, 3)
                                .wall({2, -20}, {2, 20}, 3, 7);
  const auto hides_at = [&](float height, float distance) {
    Game game = fleeing(slot, {0, height, 0}, {20, 4, 0},
                        {.planner = kSample, .hide_plane_distance = distance}, {.flies = true}, 1,
                        {.avoidance = Avoidance{}});
    return game.run_until(1, kHidden, 1.5) < 3 && count_state(game.trail(1), kMoving) == 0
               ? game.position(1).y
               : -1;
  };
  EXPECT_NEAR(hides_at(3.5F, 6), 0, 0.04);
  EXPECT_NEAR(hides_at(5, 6), 8.25, 0.04);
  EXPECT_EQ(hides_at(4, 2), -1);
}

TEST(Faults, ItLeavesAHouseByTheDoorAndStaysInWhenThatIsShut) {
  for (const bool shut : {false, true}) {
    int left = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      Game game = fleeing(house(shut), {-1, 0, 0}, {2, 0, 0}, kRunning, {}, seed);
      game.run(5);
      expect_sound_steps(game, house(shut));
      left += game.position(1).x < -4 ? 1 : 0;
      EXPECT_TRUE(game.position(1).x < -4 || game.move(1).state == kCornered);
    }
    EXPECT_TRUE(shut ? left == 0 : left > 10) << left;
  }
}

TEST(Faults, ACorneredNpcLeavesWhenTheDoorOpens) {
  const LevelBuilder cell = LevelBuilder()
                                .ground()
                                .wall({-1, -1}, {9, -1})
                                .wall({-1, 1}, {9, 1})
                                .part("door")
                                .wall({-1, -1}, {-1, 1});
  Game game = fleeing(cell, Vec3(0), {3, 0, 0});
  game.run(2);
  EXPECT_EQ(game.move(1).state, kCornered);
  game.add(&TickInput::parts, {.name = "door", .enabled = false});
  game.run(2);
  EXPECT_LT(game.position(1).x, -4);
}

TEST(Faults, InANarrowCaveItKeepsToItsOwnFloorAndFindsTheWayAlong) {
  LevelBuilder cave = LevelBuilder().ground().floor({-50, -50}, {50, 50}, 2);
  cave.wall({-40, -20.6F}, {40, 19.4F}, 2).wall({-40, -19.4F}, {40, 20.6F}, 2);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Game game = fleeing(cave, Vec3(0), {4, 0, 2}, kRunning, {}, seed);
    game.run(4);
    for (const Move& move : game.trail(1)) ASSERT_EQ(move.goal.y, 0);
    EXPECT_LT(game.position(1).x, -8);
    expect_sound_steps(game, cave);
  }
}

TEST(Faults, OnABridgeAndAtACliffItStaysOnTheGround) {
  const LevelBuilder bridge =
      LevelBuilder().floor({-15, -1}, {5, 1}).floor({-50, -50}, {50, 50}, -5);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Game game =
        fleeing(bridge, Vec3(0), {3, 0, 0.5F}, kHiding, {}, seed, {.avoidance = Avoidance{}});
    game.run(8);
    expect_sound_steps(game, bridge);
    EXPECT_EQ(game.move(1).state, kCornered);
    EXPECT_LT(game.position(1).x, -13.5F);
  }
}

TEST(Faults, BackedIntoACornerItTakesASideExitOrSaysSoWithoutShuffling) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Game near = fleeing(corner(), {0.6F, 0, 0.6F}, {2, 0, 2}, kRunning, {}, seed);
    near.run(4);
    EXPECT_GT(glm::length(near.position(1)), 9);
    EXPECT_LT(length_of(near.trail(1)), 1.25F * glm::length(near.position(1)));

    Game far = fleeing(corner(), {3, 0, 3}, {7, 0, 7}, kRunning, {}, seed);
    far.run(8);
    EXPECT_EQ(far.move(1).state, kCornered);
    EXPECT_EQ(count_switches(far.trail(1), &Move::state), 1);
    far.pose(kThreat, {0.6F, 0, 3});
    far.run(2);
    EXPECT_GT(far.position(1).x, 4);
  }
}

TEST(Faults, AFlyerGetsOutOfARoomsTopCorner) {
  const Body flyer{.flies = true};
  const Vec3 top{0.51F, 4.24F, 0.51F};
  const LevelBuilder room =
      corner().wall({0, 0}, {20, 0}, 3, 3).wall({0, 0}, {0, 20}, 3, 3).floor({0, 0}, {20, 20}, 6);
  Game game =
      fleeing(room, top, {1.8F, 3.5F, 1.8F}, kRunning, flyer, 1, {.avoidance = Avoidance{}});
  game.run(3);
  EXPECT_GT(glm::distance(game.position(1), top), 6);
  expect_sound_steps(game, room, flyer);
}

TEST(Flee, EndsAlikeAtAnyTickRate) {
  const auto end_of = [](double rate, const LevelData& level, Vec3 npc, Vec3 threat,
                         const FleeSettings& settings) {
    Game game = fleeing(level, npc, threat, settings, {}, 1, {.avoidance = Avoidance{}});
    game.tick_seconds = 1 / rate;
    game.run(6);
    return game.move(1);
  };
  for (const double rate : {10, 60}) {
    EXPECT_CLOSE(end_of(rate, screen(), Vec3(0), {10, 0, 0}, kHiding).position, Vec3(0, 0, -3),
                 0.03);
    const Move cornered = end_of(rate, corner(), {6, 0, 6}, {12, 0, 12}, kRunning);
    EXPECT_EQ(cornered.state, kCornered);
    EXPECT_CLOSE(cornered.position, end_of(30, corner(), {6, 0, 6}, {12, 0, 12}, kRunning).position,
                 1);
    const auto ran = [&](double hz) {
      return glm::length(end_of(hz, LevelBuilder().ground(), Vec3(0), {-5, 0, 0}, {}).position);
    };
    EXPECT_NEAR(ran(rate), ran(30), 1);
  }
}

TEST(Flee, DebugOutputSaysWhyEachSpotLostAndChangesNothing) {
  Game game = fleeing(screen().wall({-9, 1.2F}, {1, 1.2F}), Vec3(0), {10, 0, 0}, kHiding);
  game.add(&TickInput::debug_of, 1);
  const DebugLog log = game.tick().debug.at(0);
  std::map<Candidate::Verdict, int> verdicts;
  for (const Candidate& candidate : log.candidates) ++verdicts[candidate.verdict];
  using enum Candidate::Verdict;
  EXPECT_EQ(verdicts,
            (std::map<Candidate::Verdict, int>{{kChosen, 1}, {kExposed, 6}, {kUnreachable, 1}}));
  EXPECT_EQ(log.candidates.back().position, game.move(1).goal);
  EXPECT_CLOSE(game.move(1).goal, Vec3(0, 0, -3), 1e-4);
}

TEST(Flee, PlansWaitForTheBudgetAndNoneForEver) {
  Game game(
      LevelBuilder().ground(),
      {{"npc", {}, {std::make_shared<Perception>(Sight{.field_of_view = 360})}, {}, kRunning}});
  game.spawn(kThreat, "", 2, Vec3(0));
  for (EntityId id = 1; id <= 10; ++id) {
    game.spawn(id, "npc", 1, turned_left({5, 0, 0}, id * kPi / 5));
    game.order(id, Flee{{kThreat}});
  }
  for (int i = 0; i < 25; ++i) {
    game.next.trace_budget = 5;
    EXPECT_GT(game.tick().deferred, 0U);
  }
  for (EntityId id = 1; id <= 10; ++id) EXPECT_NE(game.move(id).goal, game.position(id)) << id;
}

TEST(Queries, FindClearHeadingTakesTheLeastTurnOrTheFirstFromTheLeft) {
  const auto heading = [](const LevelData& level, const Avoidance& avoidance) {
    const std::array position{Vec3(0)};
    const std::array east{Vec3(1, 0, 0)};
    return query::find_clear_heading(Game(level).simulation, {}, position, east, avoidance)[0];
  };
  const LevelBuilder post = LevelBuilder().ground().box({2, 0, -0.1F}, {2.2F, 3, 0.1F});
  const LevelBuilder open_on_the_right = LevelBuilder().ground().wall({1.5F, 0.2F}, {1.5F, -5});
  EXPECT_EQ(heading(LevelBuilder().ground(), {}), Vec3(1, 0, 0));
  EXPECT_CLOSE(*heading(post, {}), glm::normalize(Vec3(1, 0, -1)), 1e-5);
  EXPECT_CLOSE(*heading(post, {.slices = 4}), Vec3(0, 0, -1), 1e-5);
  EXPECT_CLOSE(*heading(open_on_the_right, {}), glm::normalize(Vec3(1, 0, 1)), 1e-5);
  EXPECT_CLOSE(*heading(open_on_the_right, {.first_clear = true}), Vec3(0, 0, -1), 1e-5);
  EXPECT_FALSE(heading(LevelBuilder().ground(1), {}));
}

TEST(Queries, FindCoverAgreesWithBruteForceOnRandomWalls) {
  Dice dice(11);
  int found = 0;
  for (int round = 0; round < 150; ++round) {
    LevelBuilder level = LevelBuilder().ground();
    for (int i = 0; i < 3; ++i) {
      const glm::vec2 start{dice.between(1, 7), dice.between(-8, 8)};
      level.wall(start, start + glm::vec2(dice.between(0, 1), dice.between(-3, 3)));
    }
    const Vec3 threat{10, 0, 0};
    std::optional<Vec3> expected;
    for (int i = 0; i <= 32 && !expected; ++i) {
      const int division = (i + 1) / 2;
      const Vec3 spot{0, 0, division * (i % 2 == 0 ? 0.5F : -0.5F)};
      if (hidden_from(level, threat, spot)) expected = spot;
    }
    const std::array position{Vec3(0)};
    const auto cover = query::find_cover(Game(level).simulation, {}, position, {&threat, 1}, {})[0];
    ASSERT_EQ(cover.has_value(), expected.has_value()) << round;
    if (!cover) continue;
    EXPECT_CLOSE(*cover, *expected, 1e-4);
    ++found;
  }
  EXPECT_GT(found, 75);
}

}  // namespace
}  // namespace wary::test
