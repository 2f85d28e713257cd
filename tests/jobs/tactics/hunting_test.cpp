// Searching and taking positions; and all the orders together, on any number of threads.
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "tests/jobs/scenes.h"
#include "tests/jobs/tactics/support.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum Measure;

constexpr EntityId kQuarry = 100;
constexpr EntityId kSquad = 101;

std::vector<Profile> guards() {
  const Perceptions senses{std::make_shared<Perception>(Sight{}),
                           std::make_shared<Perception>(Hearing{})};
  return {{"guard", {}, senses}, {"bird", kBird, senses}, {"squad", {.intangible = true}}};
}

// Guards hear the quarry at `noise`, though it is at `hiding`.
Game searching(const LevelData& level, const std::vector<Vec3>& starts, Vec3 noise, Vec3 hiding,
               const std::string& profile = "guard") {
  Game game(level, guards());
  game.spawn(kSquad, "squad", 1, Vec3(0));
  game.spawn(kQuarry, "", 2, hiding);
  for (EntityId id = 0; id < starts.size(); ++id) {
    game.add(&TickInput::spawns, {id, profile, 1, starts[id], {1, 0, 0}, kSquad});
    game.order(id, Search{kQuarry, 12});
  }
  game.add(&TickInput::noises, {kQuarry, noise, 200});
  return game;
}

TEST(Searching, ItFindsOneWhoHidesAnywhereNear) {
  Dice dice(1);
  int hidden = 0;
  for (unsigned seed = 0; seed < 24; ++seed) {
    const LevelBuilder level = crates(seed % 4, 45);
    const Oracle oracle(level);
    const Vec3 noise = clear_spot(oracle, dice, 6);
    const Vec3 start = clear_spot(oracle, dice);
    Vec3 hiding = clear_spot(oracle, dice);
    while (glm::distance(hiding, noise) > 11 ||
           !oracle.raycast({start + kUp * kEyes, hiding + kUp * kEyes}) ||
           !oracle.raycast({noise + kUp * kEyes, hiding + kUp * kEyes})) {
      hiding = clear_spot(oracle, dice);
    }
    Game game = searching(level, {start}, noise, hiding, seed % 6 == 5 ? "bird" : "guard");
    const double seconds = game.run_until(0, kArrived, 90);
    EXPECT_LT(seconds, 90) << seed;
    EXPECT_EQ(count_state(game.trail(0), kNoTarget), 0) << seed;
    hidden += seconds > 1 ? 1 : 0;
    game.run(1);
    EXPECT_EQ(game.move(0).state, kArrived) << seed;
    EXPECT_LT(degrees_between(game.move(0).facing, horizontal(hiding - game.position(0))), 1);
  }
  EXPECT_GT(hidden, 15);
}

TEST(Searching, ItEndsOnceAllIsSeenAndASquadIsSooner) {
  const LevelBuilder level = crates(1, 45);
  const Oracle oracle(level);
  Dice dice(2);
  const Vec3 noise = clear_spot(oracle, dice, 4);
  std::vector<Vec3> starts;
  while (starts.size() < 3) starts.push_back(clear_spot(oracle, dice, 5));
  const Vec3 gone(0, -50, 0);
  Game alone = searching(level, {starts[0]}, noise, gone);
  Game squad = searching(level, starts, noise, gone);
  const double seconds = alone.run_until(0, kNoTarget, 120);
  ASSERT_LT(seconds, 120);
  EXPECT_LT(squad.run_until(0, kNoTarget, 120), 0.6 * seconds);
  EXPECT_EQ(count_state(alone.trail(0), kArrived), 0);

  // By the oracle, next to no ground near the noise was never in its view.
  int missed = 0;
  for (int i = 0; i < 300;) {
    const Vec3 spot = clear_spot(oracle, dice) + kUp * 0.875F;
    if (glm::distance(spot, noise) > 11) continue;
    ++i;
    missed += std::ranges::none_of(alone.trail(0), [&](const Move& move) {
      const Vec3 eye = move.position + kUp * kEyes;
      return degrees_between(move.facing, spot - eye) < 60 && !oracle.raycast({eye, spot});
    });
  }
  EXPECT_LE(missed, 3);

  alone.add(&TickInput::noises, {kQuarry, starts[1], 200});
  alone.run(0.2);
  EXPECT_EQ(alone.move(0).state, kMoving);
}

TEST(Searching, GroundThatItCannotGetToDoesNotKeepItForEver) {
  Game game = searching(house(true), {{-10, 0, 0}}, Vec3(0), Vec3(0));
  EXPECT_LT(game.run_until(0, kNoTarget, 60), 60);
}

LevelBuilder shed() { return LevelBuilder().ground(40).box({-12, 0, -12}, {-7, 3, -7}); }

TEST(Searching, ItLooksRoundASpotThatItCannotGetTo) {
  const LevelBuilder level = shed().box({-6, 0, -9}, {-4, 1.2F, -7});
  for (const Vec3 noise : {Vec3(-5, 1.2F, -8), Vec3(-9, 3, -9), Vec3(-5, 6, -4)}) {
    Game game = searching(level, {{10, 0, 0}}, noise, {-12.6F, 0, -9});
    EXPECT_LT(game.run_until(0, kArrived, 60), 60) << noise.y;
    EXPECT_EQ(count_state(game.trail(0), kNoTarget), 0) << noise.y;
  }
}

TEST(Searching, AFlyerLooksAtTheGroundBehindThings) {
  for (const Vec3 hiding : {Vec3(-12.6F, 0, -9), Vec3(-12.6F, 0, -11), Vec3(-11, 0, -12.6F)}) {
    Game game = searching(shed(), {{10, 0, 10}}, {-5, 0, -8}, hiding, "bird");
    EXPECT_LT(game.run_until(0, kArrived, 60), 60) << hiding.z;
  }
}

const PositionQuery kCover{
    .tests = {{.measure = kSeen, .max = 0}, {.measure = kRouteLength, .weight = -1}}};

TEST(TakingPositions, EachHasASpotOfItsOwnAndMovesOnWhenThatFails) {
  const LevelBuilder level = screen();
  const Oracle oracle(level);
  Game game(level);
  game.spawn(kQuarry, "", 2, {10, 0, 0});
  for (EntityId id = 0; id < 6; ++id) {
    const EntityId row = id / 2;
    game.spawn(id, "", 1, {2 + 1.1F * (id % 2), 0, 3 + 1.1F * row});
    game.order(id, TakePosition{kQuarry, kCover});
  }
  for (const Vec3 threat : {Vec3(10, 0, 0), Vec3(-12, 0, 0)}) {
    game.pose(kQuarry, threat);
    game.run(10);
    for (EntityId id = 0; id < 6; ++id) {
      const Move& move = game.move(id);
      EXPECT_EQ(move.state, kArrived) << id;
      EXPECT_TRUE(oracle.raycast({threat + kUp * kEyes, move.position + kUp})) << id;
      EXPECT_LT(degrees_between(move.facing, threat - move.position), 1);
      for (EntityId other = 0; other < id; ++other)
        EXPECT_GT(glm::distance(move.goal, game.move(other).goal), 1);
    }
    const Vec3 spot = game.move(0).goal;
    game.run(2);
    EXPECT_EQ(game.move(0).goal, spot);
  }
}

TEST(TakingPositions, ItIsCorneredUntilASpotPasses) {
  Game game(LevelBuilder().ground(15).part("screen", false).wall({0, -5}, {0, 5}),
            {{"bird", kBird}});
  game.spawn(kQuarry, "", 2, {10, 0, 0});
  game.spawn(1, "", 1, {3, 0, 6});
  game.spawn(2, "bird", 1, {3, 2, -6});
  for (const EntityId id : {1, 2}) game.order(id, TakePosition{kQuarry, kCover});
  game.run(2);
  for (const EntityId id : {1, 2}) EXPECT_EQ(game.move(id).state, kCornered);
  game.add(&TickInput::parts, {.name = "screen", .enabled = true});
  game.run(8);
  for (const EntityId id : {1, 2}) {
    EXPECT_EQ(game.move(id).state, kArrived);
    EXPECT_LT(game.position(id).x, 0);
  }
}

TEST(TakingPositions, ItKeepsAtRangeFromWhereItLastKnewOfItsTarget) {
  Game game(LevelBuilder().ground(), guards());
  game.spawn(kQuarry, "", 2, {0, -50, 0});
  game.spawn(1, "guard", 1, {20, 0, 0});
  game.order(
      1, TakePosition{kQuarry, {true, 6, 8, 1, {{.measure = kRouteLength, .weight = -1}}}, true});
  game.run(0.1);
  EXPECT_EQ(game.move(1).state, kNoTarget);
  for (const Vec3 noise : {Vec3(0), Vec3(5, 0, 0)}) {
    game.add(&TickInput::noises, {kQuarry, noise, 200});
    game.run(5);
    EXPECT_NEAR(glm::distance(game.position(1), noise), 7, 1.05F);
  }
}

TEST(TakingPositions, ItKeepsItsRangeFromAWalkingTargetWithoutStopping) {
  const PositionTest near{.measure = kRouteLength, .weight = -1};
  const PositionQuery ring{true, 8, 12, 1, {{.measure = kLineOfFire, .min = 1}, near}};
  const PositionQuery test{.tests = {{.measure = kDistanceToTarget, .min = 8, .max = 12}, near}};
  for (const PositionQuery& query : {ring, test}) {
    for (const float speed : {-3.5F, -2.0F, -1.0F, 1.0F, 2.0F, 3.5F}) {
      SCOPED_TRACE(speed);
      Game game(LevelBuilder().ground(60));
      game.spawn(kQuarry, "", 2, {10, 0, 0});
      game.spawn(1, "", 1, Vec3(0));
      game.order(1, TakePosition{kQuarry, query});
      float turned = 0;
      for (int tick = 0; tick < 350; ++tick) {
        const Vec3 facing = tick > 0 ? game.move(1).facing : Vec3(1, 0, 0);
        game.pose(kQuarry, {10 + speed * tick / 35, 0, 0});
        game.tick();
        turned += degrees_between(facing, game.move(1).facing);
      }
      EXPECT_LE(count_switches(game.trail(1), &Move::state), 4);
      EXPECT_LT(turned, 1000);  // A fast target may overtake it, and then it follows.
      EXPECT_NEAR(glm::distance(game.position(1), game.position(kQuarry)), 10, 2.2F);
      game.run(4);
      EXPECT_EQ(game.move(1).state, kArrived);
      EXPECT_NEAR(glm::distance(game.position(1), game.position(kQuarry)), 10, 2.03F);
    }
  }
}

TEST(TakingPositions, ItTakesAnotherWhenABodyStandsOnItsSpot) {
  Game game(screen());
  game.spawn(kQuarry, "", 2, {10, 0, 0});
  game.spawn(1, "", 1, {4, 0, 5});
  game.order(1, TakePosition{kQuarry, kCover});
  game.run(0.3);
  const Vec3 first = game.move(1).goal;
  ASSERT_GT(glm::distance(first, game.position(1)), 2);
  game.spawn(2, "", 1, first);
  EXPECT_LT(game.run_until(1, kArrived, 10), 10);
  EXPECT_GT(glm::distance(game.move(1).goal, first), 0.99F);
  EXPECT_CLOSE(game.position(1), game.move(1).goal, 0.03F);
}

// Every kind of order at once, about a player who runs in a circle.
std::vector<Vec3> skirmish(std::optional<std::uint32_t> budget, bool is_watched,
                           std::size_t* logged = nullptr) {
  const LevelBuilder level = crates(2, 20);
  const Oracle oracle(level);
  Dice dice(3);
  Game game(level, guards());
  game.spawn(kSquad, "squad", 1, Vec3(0));
  game.spawn(kQuarry, "", 2, {12, 0, 0});
  const std::vector<OrderKind> orders{Wander{},
                                      Patrol{{{-19, 0, -19}, {-19, 0, 19}}},
                                      Follow{kQuarry},
                                      Search{kQuarry},
                                      TakePosition{kQuarry, kCover, false, true},
                                      Chase{.entity = kQuarry, .sneak = true}};
  for (EntityId id = 0; id < 42; ++id) {
    game.add(&TickInput::spawns,
             {id, id % 7 == 0 ? "bird" : "guard", 1, clear_spot(oracle, dice), {1, 0, 0}, kSquad});
    game.add(&TickInput::orders, {id, orders[id % orders.size()]});
  }
  for (int tick = 0; tick < 200; ++tick) {
    game.pose(kQuarry, turned_left({12, 0, 0}, tick / 100.0F));
    game.next.trace_budget = budget;
    for (EntityId id = 0; is_watched && id < 42; ++id) game.add(&TickInput::debug_of, id);
    for (const DebugLog& log : game.tick().debug) *logged += log.candidates.size();
  }
  std::vector<Vec3> ends;
  for (EntityId id = 0; id < 42; ++id) {
    EXPECT_LT(
        deepest_dent(Oracle(level), id % 7 == 0 ? Body{.radius = 0.01F} : Body(), game.trail(id)),
        0.02);
    ends.push_back(game.position(id));
  }
  return ends;
}

TEST(Tactics, NeitherThreadsNorWatchingChangeAnything) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 4);
  for (const std::optional<std::uint32_t> budget : {std::optional<std::uint32_t>(), {5000}}) {
    std::size_t logged = 0;
    const auto alone = tbb::task_arena(1).execute([&] { return skirmish(budget, false); });
    EXPECT_EQ(tbb::task_arena(4).execute([&] { return skirmish(budget, true, &logged); }), alone);
    EXPECT_GT(logged, 1000U);
  }
}

TEST(Tactics, TheDearestQueriesKeepToTheBudgetAndAreAllAnswered) {
  const LevelBuilder level = crates(2);
  const Oracle oracle(level);
  Dice dice(4);
  Game game(level);
  game.spawn(kQuarry, "", 2, clear_spot(oracle, dice));
  const PositionQuery query{
      .max_distance = 25,
      .tests = {{.measure = kRouteExposure, .weight = 1}, {.measure = kLead, .weight = 1}},
      .candidates = 2000};
  for (EntityId id = 0; id < 20; ++id) {
    game.spawn(id, "", 1, clear_spot(oracle, dice));
    game.order(id, TakePosition{kQuarry, query});
  }
  std::uint64_t deferred = 0;
  for (int tick = 0; tick < 700; ++tick) {
    game.next.trace_budget = 10'000;
    const TickOutput& output = game.tick();
    ASSERT_LT(output.traces, 10'000U + 20 * 100) << tick;  // Steps never wait.
    deferred += output.plans_deferred;
  }
  EXPECT_GT(deferred, 100U);
  for (EntityId id = 0; id < 20; ++id) EXPECT_NE(game.move(id).route, RouteStatus::kNone) << id;
}

}  // namespace
}  // namespace wary::test
