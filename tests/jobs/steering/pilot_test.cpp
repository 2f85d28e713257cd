// MoveTo and Chase with no route, and each steering setting.
#include <gtest/gtest.h>

#include "tests/jobs/game.h"
#include "tests/jobs/trails.h"

namespace wary::test {
namespace {

using enum MoveState;

// NPC 1 stands at the origin facing east, and is sent to `goal`.
Game sent_to(Vec3 goal, const Steering& steering = {},
             const LevelData& level = LevelBuilder().ground(), Body body = {}) {
  body.acceleration = kAtOnce;
  Game game(level, {{"npc", body, {}, steering}});
  game.spawn(1, "npc", 0, body.flies ? Vec3(0, 2, 0) : Vec3(0));
  game.order(1, MoveTo{goal, false});
  return game;
}

LevelBuilder pillar() { return LevelBuilder().ground().box({5, 0, -1}, {7, 30, 1}); }

TEST(Pilot, GoesAtItsSpeedAndStopsAtTheArriveDistance) {
  for (const float arrive : {0.0F, 1.0F, 3.0F}) {
    for (const float speed : {2.0F, 4.0F}) {
      Game game = sent_to({11, 0, 0}, {.arrive_distance = arrive}, LevelBuilder().ground(),
                          {.speed = speed});
      EXPECT_NEAR(game.run_until(1, kArrived, 10), (11 - arrive) / speed, 0.03);
      EXPECT_CLOSE(game.trail(1)[5].velocity, Vec3(speed, 0, 0), 1e-3);
      game.run(1);
      EXPECT_CLOSE(game.position(1), Vec3(11 - arrive, 0, 0), 0.011);
      EXPECT_EQ(game.move(1).velocity, Vec3(0));
      EXPECT_EQ(game.move(1).goal, Vec3(11, 0, 0));
    }
  }
}

TEST(Pilot, OnlyAPoseMovesAnEntityAndStopEndsItsMoves) {
  Game game = sent_to({11, 0, 0});
  for (int i = 0; i < 9; ++i) {
    game.tick();
    game.next = {};
  }
  EXPECT_CLOSE(game.move(1).position, Vec3(4.0F / 35, 0, 0), 1e-5);
  game.order(1, Stop{});
  EXPECT_TRUE(game.tick().moves.empty());
}

TEST(Pilot, AHitchAdvancesHalfASecondAtMost) {
  Game game = sent_to({30, 0, 0});
  game.tick_seconds = 5;
  game.run(5);
  EXPECT_CLOSE(game.position(1), Vec3(2, 0, 0), 1e-3);
}

TEST(Pilot, TurnsByTheAngleLimitEachStep) {
  const auto first_turn = [](const Steering& steering) {
    Game game = sent_to({0, 0, -20}, steering);
    game.run(game.tick_seconds);
    return degrees_between(game.move(1).facing, {1, 0, 0});
  };
  EXPECT_NEAR(first_turn({}), 10, 0.01);
  EXPECT_NEAR(first_turn({.angle_limit = 25}), 25, 0.01);
  EXPECT_NEAR(first_turn({.angle_limit = 0}), 90, 0.01);
  EXPECT_NEAR(first_turn({.step_seconds = 2.0F / 35}), 5, 0.01);
}

TEST(Pilot, AFlyerPitchesByThePitchLimitEachStep) {
  for (const float limit : {5.0F, 40.0F}) {
    Game game =
        sent_to({1, 30, 0}, {.pitch_limit = limit}, LevelBuilder().ground(), {.flies = true});
    game.run(game.tick_seconds);
    EXPECT_NEAR(game.move(1).facing.y, std::sin(radians(limit)), 1e-4);
    EXPECT_LT(game.run_until(1, kArrived, 9), 8);
  }
}

TEST(Pilot, NeverOrbitsItsGoal) {
  Dice dice(5);
  for (int round = 0; round < 60; ++round) {
    const Vec3 goal = dice.heading() * dice.between(0.3F, 4);
    Game game = sent_to(goal, {.angle_limit = dice.between(1, 12), .arrive_distance = 0.05F},
                        LevelBuilder().ground(), {.speed = dice.between(2, 12)});
    ASSERT_LT(game.run_until(1, kArrived, 12), 12) << goal;
    EXPECT_LT(length_of(game.trail(1)), 1.6F * glm::length(goal)) << goal;
  }
}

TEST(Pilot, KeepsADetourForSixteenToThirtyTwoStepsTimesTheFactor) {
  for (const float factor : {1.0F, 3.0F}) {
    Game game = sent_to({20, 0, 0}, {.angle_limit = 0, .detour_factor = factor}, pillar());
    ASSERT_LT(game.run_until(1, kArrived, 15), 15);
    EXPECT_GE(count_state(game.trail(1), kDetouring), 16 * factor);
    EXPECT_LE(count_state(game.trail(1), kDetouring), 32 * factor + 2);
  }
}

TEST(Pilot, KeepsToOneSideOfALongWall) {
  Game game = sent_to({10, 0, 0}, {}, LevelBuilder().ground().wall({5, -15}, {5, 15}));
  EXPECT_LT(game.run_until(1, kArrived, 20), 12);
}

TEST(Pilot, GivesUpOnAGoalThatItCannotGetToUntilTheWayOpens) {
  const LevelBuilder crate =
      LevelBuilder().ground().part("in the way").box({7, 0, -1.5F}, {10, 1.2F, 1.5F});
  const LevelBuilder cell =
      LevelBuilder().floor({-2, -6}, {20, 6}).part("in the way").wall({5, -6}, {5, 6});
  for (const LevelBuilder& level : {crate, cell}) {
    for (const auto& avoidance : {std::optional<Avoidance>(), std::optional(Avoidance{})}) {
      Game game =
          sent_to({8.5F, 1.2F, 0}, {.arrive_distance = 0.5F, .avoidance = avoidance}, level);
      ASSERT_LT(game.run_until(1, kBlocked, 25), 25);
      game.run(4);
      EXPECT_LT(length_of(std::span(game.trail(1)).last(100)), 0.05F);
      game.add(&TickInput::parts, {.name = "in the way", .enabled = false});
      EXPECT_LT(game.run_until(1, kArrived, 4), 4);
    }
  }
}

TEST(Pilot, NoRandomTurnStillReachesAGoalThatStaysPut) {
  for (const bool zigzag : {false, true}) {
    Game game = sent_to({20, 0, 0}, {.zigzag = zigzag, .no_random_turn = true});
    game.run(1);
    game.add(&TickInput::damages, {.victim = 1, .impulse = {0, 0, 6}});
    EXPECT_LT(game.run_until(1, kArrived, 10), 10);
  }
}

TEST(Pilot, StopIfBlockedWaitsUntilTheWayOpens) {
  Game game = sent_to({10, 0, 0}, {.stop_if_blocked = true},
                      LevelBuilder().ground().part("door").wall({5, -1}, {5, 1}));
  game.run(3);
  EXPECT_EQ(game.move(1).state, kBlocked);
  EXPECT_CLOSE(game.position(1), Vec3(4.49F, 0, 0), 0.011);
  game.add(&TickInput::parts, {.name = "door", .enabled = false});
  game.tick();
  EXPECT_GT(game.position(1).x, 4.55F);
}

TEST(Pilot, ZigzagWeavesToBothSidesAndStillArrives) {
  Game game = sent_to({30, 0, 0}, {.zigzag = true});
  ASSERT_LT(game.run_until(1, kArrived, 15), 15);
  const auto& trail = game.trail(1);
  EXPECT_GT(
      std::count_if(trail.begin(), trail.end(), [](const Move& m) { return m.velocity.z > 1; }),
      40);
  EXPECT_GT(
      std::count_if(trail.begin(), trail.end(), [](const Move& m) { return m.velocity.z < -1; }),
      40);
}

TEST(Pilot, KeepFacingMovesWithoutTurning) {
  Game game = sent_to({-10, 0, 0}, {.keep_facing = true});
  ASSERT_LT(game.run_until(1, kArrived, 4), 4);
  for (const Move& move : game.trail(1)) EXPECT_EQ(move.facing, Vec3(1, 0, 0));
}

TEST(Pilot, NoRandomTurnHoldsItsCourseUntilItMeetsSomething) {
  for (const bool held : {false, true}) {
    Game game(LevelBuilder().ground().wall({12, -1}, {12, 1}));
    game.spawn(1, "", 0, Vec3(0));
    game.spawn(2, "", 1, {9, 0, 0});
    game.order(1, Chase{2}, Steering{.no_random_turn = held});
    game.run(0.5);
    game.pose(2, {9, 0, 15});
    game.run(2);
    EXPECT_EQ(game.position(1).z == 0, held);
    EXPECT_LT(game.run_until(1, kArrived, 9), 9);
  }
}

TEST(Pilot, AnOrdersOwnSteeringReplacesTheProfiles) {
  Game game = sent_to({10, 0, 0}, {.arrive_distance = 5});
  game.order(1, MoveTo{{10, 0, 0}}, Steering{});
  game.run(4);
  EXPECT_NEAR(game.position(1).x, 9, 0.011);
}

TEST(Pilot, AGoalOnAnotherStoreyIsNotReached) {
  Game game = sent_to({5, 4, 0}, {}, LevelBuilder().ground().floor({0, -9}, {9, 9}, 4));
  game.run(3);
  EXPECT_EQ(game.move(1).state, kBlocked);
}

TEST(Chase, ArrivesAtTheBodysSurfaceAndLosesADespawnedTarget) {
  Game game(LevelBuilder().ground(), {{"giant", {.radius = 2, .height = 5}}});
  game.spawn(1, "", 0, Vec3(0));
  game.spawn(0, "giant", 1, {10, 0, 0});
  game.order(1, Chase{0});
  ASSERT_LT(game.run_until(1, kArrived, 3), 3);
  EXPECT_NEAR(game.position(1).x, 7, 0.011);
  game.add(&TickInput::despawns, 0);
  game.tick();
  EXPECT_EQ(game.move(1).state, kNoTarget);
}

TEST(Chase, AFlyerArrivesFromAnySideAndNobodyThroughAWall) {
  for (const Vec3 start : {Vec3(5, 6, 0), Vec3(3, 6, 0), Vec3(0, 6, 0), Vec3(9, 0.1F, 0)}) {
    for (const auto& [arrive, eight_way] : {std::pair(1.0F, false), {0.0F, false}, {1.0F, true}}) {
      Game game(LevelBuilder().ground(),
                {{"bat", {.flies = true}, {}, {.arrive_distance = arrive}}});
      game.spawn(1, "bat", 0, start, {-1, 0, 0});
      game.spawn(2, "", 1, Vec3(0));
      game.order(1, Chase{.entity = 2, .eight_way = eight_way});
      EXPECT_LT(game.run_until(1, kArrived, 4), 4) << start << arrive << eight_way;
    }
  }
  Game game(LevelBuilder().ground().wall({1, -9}, {1, 9}));
  game.spawn(1, "", 0, {-3, 0, 0});
  game.spawn(2, "", 1, {1.6F, 0, 0});
  game.order(1, Chase{2});
  game.run(3);
  EXPECT_EQ(count_state(game.trail(1), kArrived), 0);
}

TEST(Bodies, ThatStandInTheOpenAreGoneRound) {
  Game pair = sent_to({10, 0, 0});
  pair.spawn(2, "", 0, {6, 0, 0.55F});
  pair.spawn(3, "", 0, {6, 0, -0.75F});
  EXPECT_LT(pair.run_until(1, kArrived, 5), 5);

  Game ring(LevelBuilder().ground());
  for (EntityId id = 0; id < 12; ++id) {
    const Vec3 place = turned_left({6, 0, 0}, id * kPi / 6);
    ring.spawn(id, "", 0, place, -place);
    ring.order(id, MoveTo{-place});
  }
  ring.run(15);
  for (EntityId id = 0; id < 12; ++id) EXPECT_EQ(ring.move(id).state, kArrived) << id;
}

TEST(Chase, LastKnownGoesWhereTheTargetWasSeen) {
  Game game(LevelBuilder().ground().wall({12, -20}, {12, 20}),
            {{"guard", {}, {std::make_shared<Perception>(Sight{})}}});
  game.spawn(1, "guard", 0, Vec3(0));
  game.spawn(2, "", 1, {10, 0, 0});
  game.order(1, Chase{.entity = 2, .last_known = true});
  game.tick();
  game.pose(2, {15, 0, 9});
  game.run(4);
  EXPECT_EQ(game.move(1).state, kArrived);
  EXPECT_EQ(game.move(1).goal, Vec3(10, 0, 0));
  game.run(7);
  EXPECT_EQ(game.move(1).state, kNoTarget);
}

TEST(Bodies, BlockOneAnotherAndPassHeadOn) {
  Game game = sent_to({12, 0, 0});
  game.spawn(2, "", 0, {12, 0, 0}, {-1, 0, 0});
  game.order(2, MoveTo{Vec3(0)});
  for (int i = 0; i < 6 * 35; ++i) {
    game.tick();
    ASSERT_GT(glm::distance(game.position(1), game.position(2)), 1 - 4.0F / 35);
  }
  EXPECT_EQ(game.move(1).state, kArrived);
  EXPECT_EQ(game.move(2).state, kArrived);
}

TEST(Bodies, ThatOverlapMayPartAndIntangiblesBlockNobody) {
  Game game(LevelBuilder().ground(), {{"ghost", {.intangible = true}}});
  game.spawn(9, "ghost", 0, {3, 0, 20});
  game.spawn(8, "", 0, {0, 0, 20});
  game.order(8, MoveTo{{8, 0, 20}});
  for (EntityId id = 0; id < 6; ++id) {
    game.spawn(id, "", 0, Vec3(0));
    game.order(id, MoveTo{turned_left({8, 0, 0}, id * kPi / 3)});
  }
  game.run(5);
  for (EntityId id = 0; id < 6; ++id) EXPECT_EQ(game.move(id).state, kArrived) << id;
  EXPECT_CLOSE(game.position(8), Vec3(7, 0, 20), 0.011);
  EXPECT_LT(bounds_of(game.trail(8)).size().z, 1e-3F);
}

TEST(Bodies, ACrowdSentToOneSpotSettles) {
  Game game(LevelBuilder().ground());
  for (EntityId id = 0; id < 30; ++id) {
    game.spawn(id, "", 0, turned_left({8.0F + id % 3, 0, 0}, id * kPi / 15));
    game.order(id, MoveTo{Vec3(0)});
  }
  game.run(15);
  for (EntityId id = 0; id < 30; ++id) {
    EXPECT_LT(length_of(std::span(game.trail(id)).last(70)), 0.1F) << id;
    EXPECT_LT(glm::length(game.position(id)), 5) << id;
  }
}

TEST(LookAhead, TurnsBeforeItTouchesTheObstacle) {
  const auto turns_at = [](float distance) {
    Game game = sent_to({15, 0, 0}, {.avoidance = Avoidance{distance}}, pillar());
    EXPECT_LT(game.run_until(1, kArrived, 6), 6);
    EXPECT_EQ(count_state(game.trail(1), kDetouring), 0);
    const auto& trail = game.trail(1);
    return std::find_if(trail.begin(), trail.end(), [](const Move& m) { return m.position.z != 0; })
        ->position.x;
  };
  EXPECT_NEAR(turns_at(2), 4.5 - 2 + 0.35, 0.35);
  EXPECT_NEAR(turns_at(4), 4.5 - 4 + 0.6, 0.6);
}

TEST(Flyers, GoRoundAPillarOverAWallAndUnderABeam) {
  const Body flyer{.flies = true};
  for (const auto& avoidance : {std::optional<Avoidance>(), std::optional(Avoidance{})}) {
    Game round = sent_to({15, 2, 0}, {.avoidance = avoidance}, pillar(), flyer);
    EXPECT_LT(round.run_until(1, kArrived, 9), 9);
    Game over = sent_to({15, 2, 0}, {.avoidance = avoidance},
                        LevelBuilder().ground().wall({6, -50}, {6, 50}, 6), flyer);
    EXPECT_LT(over.run_until(1, kArrived, 9), 9);
    EXPECT_GT(bounds_of(over.trail(1)).max.y, 5.5F);
    Game under = sent_to(
        {15, 2, 0}, {.avoidance = avoidance},
        LevelBuilder().floor({-50, -50}, {50, 50}, -4).wall({6, -50}, {6, 50}, 50, 0), flyer);
    EXPECT_LT(under.run_until(1, kArrived, 9), 9);
    EXPECT_LT(bounds_of(under.trail(1)).min.y, -1.25F);
  }
}

TEST(Flyers, ArePushedOffAWallAtTheAvoidanceSpeedWithinTheirOwn) {
  const LevelBuilder level = LevelBuilder().wall({-50, 0.55F}, {50, 0.55F}, 50, -20);
  const auto first_velocity = [&](std::optional<Avoidance> avoidance) {
    Game game = sent_to({40, 2, 0}, {.avoidance = avoidance}, level, {.flies = true});
    game.run(2);
    for (const Move& move : game.trail(1)) EXPECT_LE(glm::length(move.velocity), 4.001F);
    // It settles at a distance, and does not shake there.
    for (const Move& move : std::span(game.trail(1)).last(20)) EXPECT_NEAR(move.velocity.z, 0, 0.1);
    return game.trail(1)[1].velocity;
  };
  EXPECT_EQ(first_velocity({}).z, 0);
  EXPECT_CLOSE(first_velocity(Avoidance{}), glm::normalize(Vec3(4, 0, -2)) * 4.0F, 0.01);
  EXPECT_CLOSE(first_velocity(Avoidance{.speed = 1}), glm::normalize(Vec3(4, 0, -1)) * 4.0F, 0.01);
  EXPECT_EQ(first_velocity(Avoidance{.threshold = 1}).z, 0);
}

TEST(Flyers, AStrongPushDoesNotHoldThemBeforeADoorway) {
  const LevelBuilder doorway = LevelBuilder()
                                   .wall({5, -20}, {5, -0.7F}, 40, -20)
                                   .wall({5, 0.7F}, {5, 20}, 40, -20)
                                   .wall({5, -0.7F}, {5, 0.7F}, 20, 3.925F)
                                   .wall({5, -0.7F}, {5, 0.7F}, 20, -18.175F);
  Game game = sent_to({10, 2, 0}, {.avoidance = Avoidance{.magnitude = 10, .speed = 4}}, doorway,
                      {.flies = true});
  EXPECT_LT(game.run_until(1, kArrived, 6), 6);
}

TEST(Doors, ASlidingOnePushesAStoppedNpcAheadOfIt) {
  Game game(LevelBuilder().ground().part("door").box({-2.2F, 0, -3}, {-2, 3, 3}));
  game.spawn(1, "", 0, Vec3(0));
  game.order(1, Stop{});
  for (int i = 1; i <= 40; ++i) {
    game.add(&TickInput::parts, {"door", "", Transform{.offset = {0.1F * i, 0, 0}}});
    game.tick();
  }
  EXPECT_CLOSE(game.position(1), Vec3(2.51F, 0, 0), 1e-3);
}

TEST(Lifts, CarryWalkersUpDownAndAlong) {
  for (const Vec3 travel : {Vec3(0, 6, 0), Vec3(0, -6, 0), Vec3(5, 0, 3)}) {
    Game game(LevelBuilder()
                  .floor({-50, -50}, {50, 50}, -7)
                  .part("lift")
                  .box({-2, -0.3F, -2}, {2, 0, 2}));
    game.spawn(1, "", 0, {1, 0, 1});
    game.spawn(2, "", 0, {-1, 0, -1});
    game.order(1, Stop{});
    game.order(2, MoveTo{{-1, 0, -1}}, Steering{.arrive_distance = 50});
    for (int i = 1; i <= 8; ++i) {
      game.add(&TickInput::parts, {"lift", "", Transform{.offset = travel * (i / 8.0F)}});
      game.tick();
    }
    EXPECT_CLOSE(game.position(1), Vec3(1, 0, 1) + travel, 1e-3);
    EXPECT_CLOSE(game.position(2), Vec3(-1, 0, -1) + travel, 1e-3);
    EXPECT_EQ(game.move(1).velocity, Vec3(0));

    game.add(&TickInput::parts, {.name = "lift", .remove = true});
    game.run(2);
    EXPECT_NEAR(game.position(1).y, -7, 0.011);
    EXPECT_NEAR(game.position(2).y, -7, 0.011);
  }
}

}  // namespace
}  // namespace wary::test
