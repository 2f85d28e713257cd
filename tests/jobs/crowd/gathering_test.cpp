// How groups come to rest at a spot, a quarry or a shut way, and set off again.
#include <numeric>

#include "tests/jobs/crowd/groups.h"

namespace wary::test {
namespace {

using enum MoveState;

// The widest angle round `centre` in which nobody stands.
float widest_opening(const Game& game, EntityId count, Vec3 centre) {
  std::vector<float> angles;
  for (EntityId id = 0; id < count; ++id) {
    const Vec3 offset = game.position(id) - centre;
    angles.push_back(std::atan2(offset.z, offset.x) * 180 / kPi);
  }
  std::ranges::sort(angles);
  float widest = angles.front() + 360 - angles.back();
  for (std::size_t i = 1; i < count; ++i) widest = std::max(widest, angles[i] - angles[i - 1]);
  return widest;
}

TEST(Gathering, AGroupRestsRoundItsSpotAndAllHaveArrived) {
  Game game(LevelBuilder().ground(30));
  const Vec3 spot(10, 0, 0);
  send_ranks(game, 30, {-4, 0, 0}, MoveTo{spot});
  game.run(10);
  for (EntityId id = 0; id < 30; ++id) {
    EXPECT_EQ(game.move(id).state, kArrived) << id;
    EXPECT_LT(glm::distance(game.position(id), spot), 6.5F) << id;
  }
  expect_all_still(game, 30);
  EXPECT_GT(least_gap(game, 30), 0.95F);
  EXPECT_LT(widest_opening(game, 30, spot), 90);
}

TEST(Gathering, AQueueForASpotInADeadEndComesToRest) {
  Game game(corridor(1.4F).wall({15, -1}, {15, 1}));
  for (EntityId id = 0; id < 20; ++id) {
    game.spawn(id, "", 1, {5 - 1.2F * id, 0, 0});
    game.order(id, MoveTo{{14, 0, 0}});
  }
  game.run(20);
  expect_all_say(game, 20, kArrived);
  expect_all_still(game, 20);
}

TEST(Gathering, ChasersInFileSurroundTheirQuarryAndFollowItOn) {
  Game game(LevelBuilder().ground(30));
  game.spawn(kPlayer, "", 2, {10, 0, 0});
  for (EntityId id = 0; id < 6; ++id) {
    game.spawn(id, "", 1, {-1.5F * id, 0, 0});
    game.order(id, Chase{kPlayer});
  }
  for (const Vec3 quarry : {Vec3(10, 0, 0), Vec3(0, 0, 20)}) {
    game.pose(kPlayer, quarry);
    game.run(12);
    expect_all_say(game, 6, kArrived);
    EXPECT_LT(widest_opening(game, 6, quarry), 150);
    expect_all_still(game, 6);
  }
  EXPECT_TRUE(game.trail(kPlayer).empty());
}

TEST(Gathering, OnlyAChaserWithinReachOfItsQuarryHasArrived) {
  Game game(LevelBuilder().ground(30));
  game.spawn(kPlayer, "", 2, {10, 0, 0});
  send_ranks(game, 30, Vec3(0), Chase{kPlayer});
  game.run(12);
  for (EntityId id = 0; id < 30; ++id) {
    const bool is_near = glm::distance(game.position(id), game.position(kPlayer)) < 1.52F;
    EXPECT_EQ(game.move(id).state, is_near ? kArrived : kBlocked) << id;
  }
}

TEST(Gathering, AChaserCanTouchAQuarryThatHasAnOrderOfItsOwn) {
  Game game(LevelBuilder().ground(30));
  game.spawn(0, "", 2, {6, 0, 0});
  game.order(0, MoveTo{{6, 0, 0}});
  game.spawn(1, "", 1, Vec3(0));
  game.order(1, Chase{0}, Steering{.arrive_distance = 0});
  EXPECT_LT(game.run_until(1, kArrived, 5), 1.6);
  EXPECT_LT(glm::distance(game.position(0), game.position(1)), 1.04F);
  EXPECT_EQ(game.position(0), Vec3(6, 0, 0));
}

TEST(Gathering, AGroupRestsRoundABodyThatStandsOnItsSpot) {
  for (const float radius : {0.6F, 1.5F}) {
    Game game(LevelBuilder().ground(30), {{"boss", {.radius = radius, .height = 4}}});
    game.spawn(kPlayer, "boss", 2, {10, 0, 0});
    send_ranks(game, 10, Vec3(0), MoveTo{{10, 0, 0}});
    game.run(10);
    expect_all_say(game, 10, kArrived);
    expect_all_still(game, 10);
  }
}

TEST(Gathering, ThoseWhoAreStoppedAsTheyArriveAreStillGatheredRound) {
  Game game(LevelBuilder().ground(30));
  send_ranks(game, 25, Vec3(0), MoveTo{{10, 0, 0}});
  for (int tick = 0; tick < 35 * 12; ++tick) {
    for (const Move& move : rows_of(game.tick().moves)) {
      if (move.state == kArrived) game.order(move.id, Stop{});
    }
  }
  expect_all_say(game, 25, kArrived);
}

TEST(Gathering, TheLastFewCloseInOnAnEmptySpot) {
  Game game(LevelBuilder().ground(30));
  const Vec3 spot(10, 0, 0);
  send_ranks(game, 60, Vec3(0), MoveTo{spot});
  game.run(15);
  std::vector<EntityId> ids(60);
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::sort(ids, {}, [&](EntityId id) { return -glm::distance(game.position(id), spot); });
  game.next = {};
  for (const EntityId id : std::span(ids).subspan(2)) game.add(&TickInput::despawns, id);
  game.run(5);
  for (const EntityId id : {ids[0], ids[1]}) EXPECT_LT(glm::distance(game.position(id), spot), 4);
}

TEST(Gathering, TwoWhoseSpotsAreTooCloseInADeadEndBothRest) {
  Game game(corridor(1.4F).wall({10, -1}, {10, 1}));
  game.spawn(0, "", 1, {8, 0, 0});
  game.order(0, MoveTo{{8, 0, 0}});
  game.spawn(1, "", 1, Vec3(0));
  game.order(1, MoveTo{{9.3F, 0, 0}});
  game.run(15);
  expect_all_say(game, 2, kArrived);
  expect_all_still(game, 2);
}

TEST(Waiting, ACrowdRestsAtAShutDoorOrAPlayerInItAndGoesOnAfterwards) {
  for (const bool is_a_player : {false, true}) {
    for (const double wait : {5, 10, 20}) {
      SCOPED_TRACE(testing::Message() << is_a_player << " for " << wait);
      Game game(doorway().part("door", !is_a_player).wall({0, -1}, {0, 1}));
      game.spawn(kPlayer, "", 2, is_a_player ? Vec3(0) : Vec3(14, 0, 14));
      send_ranks(game, 20, {-6, 0, 0}, MoveTo{{9, 0, 0}});
      game.run(wait);
      if (wait == 20 && !is_a_player) expect_all_say(game, 20, kBlocked);
      game.pose(kPlayer, {14, 0, 14});
      game.add(&TickInput::parts, {.name = "door", .enabled = false});
      game.run(25);
      expect_all_say(game, 20, kArrived);
    }
  }
}

TEST(Waiting, ARowOfPlayersOrAHeavyGuardIsGoneRoundByAnotherDoor) {
  for (const int guards : {1, 3, 4}) {
    const float half = 0.6F * static_cast<float>(guards) + 0.1F;
    Game game(LevelBuilder()
                  .ground(20)
                  .wall({0, -20}, {0, -half})
                  .wall({0, half}, {0, 12})
                  .wall({0, 14}, {0, 20}),
              {{"guard", {.mass = 1e5}}});
    for (int i = 0; i < guards; ++i) {
      game.spawn(kPlayer + i, "guard", 2, {0, 0, 1.2F * static_cast<float>(i) + 0.7F - half});
    }
    if (guards == 1) game.order(kPlayer, MoveTo{Vec3(0)});
    game.spawn(1, "", 1, {-8, 0, 0});
    game.order(1, MoveTo{{10, 0, 0}});
    EXPECT_LT(game.run_until(1, kArrived, 30), 20) << guards;
  }
}

}  // namespace
}  // namespace wary::test
