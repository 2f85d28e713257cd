// The escapes of flyers and fish.
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "jobs/flee/plan.h"
#include "service/tools/games/abbey.h"
#include "service/tools/games/arena.h"
#include "tests/jobs/areas/support.h"
#include "tests/jobs/scenes.h"

namespace wary::test {
namespace {

using enum MoveState;

constexpr EntityId kHunter = 0;
constexpr EntityId kPrey = 1;
const Body kFlyer{.flies = true};
const Body kBird{.radius = 0.2F, .height = 0.4F, .eye_height = 0.3F, .flies = true};

Game hunt(const LevelData& level, const Body& prey, Vec3 prey_at, const Body& hunter,
          Vec3 hunter_at, std::uint64_t seed = 1) {
  Game game(level, {{.name = "prey", .body = prey}, {.name = "hunter", .body = hunter}}, seed);
  game.spawn(kPrey, "prey", 1, prey_at);
  game.spawn(kHunter, "hunter", 2, hunter_at);
  game.order(kPrey, Flee{{kHunter}});
  game.order(kHunter, Chase{kPrey}, Steering{.angle_limit = 0, .arrive_distance = 0});
  return game;
}

// Metres between the two bodies, at the least, with the hunter as tall as it can jump.
float least_gap(Game& game, const Body& prey, const Body& hunter, double seconds) {
  float least = kInfinity;
  for (int tick = 0; tick < seconds / game.tick_seconds; ++tick) {
    game.tick();
    const Vec3 apart = game.position(kPrey) - game.position(kHunter);
    least = std::min(
        least, std::max({glm::length(flat(apart)) - prey.radius - hunter.radius,
                         apart.y - hunter.height - hunter.jump_height, -apart.y - prey.height}));
  }
  return least;
}

TEST(Flock, KeepsTogether) {
  for (const bool hunter_flies : {false, true}) {
    Game game(LevelBuilder().ground(300),
              {{.name = "bird", .body = kBird},
               {.name = "hunter", .body = {.speed = 3.6F, .flies = hunter_flies}}});
    game.spawn(50, "", 1, {0, 0, 250});
    game.spawn(100, "hunter", 2, {-8, 0.1F, 0});
    constexpr EntityId kBirds = 15;
    for (EntityId id = 0; id < kBirds; ++id) {
      const EntityId row = id / 3;
      game.spawn(id, "bird", 1, Vec3(id % 3, 0.5F, row - 2.0F));
      game.add(&TickInput::updates, {.id = id, .squad = 50});
      game.order(id, Flee{{100}});
    }
    game.order(100, Chase{7});
    game.run(20);
    Box flock;
    for (EntityId id = 0; id < kBirds; ++id) flock.add(game.position(id));
    EXPECT_LT(glm::length(flock.size()), 30) << hunter_flies;
    EXPECT_GT(glm::length(flock.centre()), 20) << hunter_flies;
  }
}

LevelBuilder hall(float half_size, float height) {
  return LevelBuilder().box({-half_size, 0, -half_size}, {half_size, height, half_size});
}

TEST(FlyersEscape, LeadsAFlyingPursuerRoundAClosedHall) {
  const Body hunter{.speed = 3.6F, .flies = true};
  Dice dice(1);
  for (int run = 0; run < 8; ++run) {
    const Vec3 side = dice.heading();
    Game game =
        hunt(hall(8, 3), kFlyer, side * 2.0F + kUp * 0.5F, hunter, side * -5.0F + kUp * 0.5F, run);
    EXPECT_GT(least_gap(game, kFlyer, hunter, 20), 0.05F) << run;
  }
}

TEST(FlyersEscape, PassesUpABlindAlleyThatLeadsStraightAway) {
  LevelBuilder level = LevelBuilder().ground(30).floor({-30, -30}, {30, 30}, 3);
  level.wall({-8, -8}, {8, -8}).wall({-8, 8}, {8, 8}).wall({-8, -8}, {-8, 8});
  level.wall({8, -8}, {8, -1.2F}).wall({8, 1.2F}, {8, 8});
  level.wall({8, -1.2F}, {22, -1.2F}).wall({8, 1.2F}, {22, 1.2F}).wall({22, -2}, {22, 2});
  const Body hunter{.speed = 3.6F, .flies = true};
  for (int run = 0; run < 4; ++run) {
    Game game = hunt(level, kFlyer, {1, 0.5F, 0}, hunter, {-6, 0.5F, 0}, run);
    EXPECT_GT(least_gap(game, kFlyer, hunter, 15), 0.05F) << run;
    EXPECT_LT(bounds_of(game.trail(kPrey)).max.x, 9) << run;
  }
}

TEST(FlyersEscape, RisesOutOfAFasterWalkersReachAndStaysThere) {
  Dice dice(2);
  for (const Body& prey : {kFlyer, kBird}) {
    for (const float jump : {0.0F, 1.5F}) {
      const Body wolf{.speed = 6, .jump_height = jump};
      for (int run = 0; run < 4; ++run) {
        const Vec3 side = dice.heading();
        const float ceiling = wolf.height + jump + prey.height + 0.7F;
        Game game = hunt(hall(6, ceiling), prey, side * 4.0F + kUp * 0.1F, wolf, side * -5.0F, run);
        EXPECT_GT(least_gap(game, prey, wolf, 12), 0.1F)
            << prey.radius << ' ' << jump << ' ' << run;
        const auto later = std::span(game.trail(kPrey)).subspan(70);
        EXPECT_GT(bounds_of(later).min.y, wolf.height + jump);
      }
    }
  }
}

TEST(FlyersEscape, LeavesALowRoomForTheSkyWhenAWalkerComes) {
  // A shed that is open to the east.
  LevelBuilder level = LevelBuilder().ground(30).floor({-10, -3}, {4, 3}, 2.2F);
  level.wall({-10, -3}, {4, -3}, 2.2F).wall({-10, 3}, {4, 3}, 2.2F).wall({-10, -3}, {-10, 3}, 2.2F);
  const Body wolf{.speed = 5};
  Game game = hunt(level, kFlyer, {-1, 0.2F, 0}, wolf, {-9, 0, 0});
  EXPECT_GT(least_gap(game, kFlyer, wolf, 8), 0.1F);
  EXPECT_GT(game.position(kPrey).y, wolf.height);
}

TEST(FlyersEscape, FromAloftItStillHidesFromAWalkerThatStands) {
  const LevelData level = LevelBuilder().ground(20).wall({0, -4}, {0, 4}, 8);
  const Vec3 eyes(6, 1.575F, 3);
  Game game = hunt(level, kBird, {2, 4, 5}, {}, {6, 0, 3});
  game.order(kHunter, Stop());
  ASSERT_LT(game.run_until(kPrey, kHidden, 8), 5);
  EXPECT_TRUE(Oracle(level, Channel::kSight).raycast({eyes, game.position(kPrey) + kUp * 0.2F}));
}

// A blind corridor, with a shut door at x = 0 that leads to a hall.
LevelData corridor() {
  LevelBuilder builder = LevelBuilder().ground(20).floor({-20, -20}, {20, 20}, 3);
  builder.wall({-14, -1.5F}, {0, -1.5F}).wall({-14, 1.5F}, {0, 1.5F}).wall({-14, -2}, {-14, 2});
  builder.wall({0, -20}, {0, -1}).wall({0, 1}, {0, 20});
  LevelData level = builder.part("door").box({-0.05F, 0, -1}, {0.05F, 3, 1});
  level.parts[0].door = true;
  return level;
}

TEST(FlyersEscape, TakesADoorOnlyIfItOpensDoors) {
  for (const float hunters_speed : {0.0F, 2.5F}) {
    for (const bool opens : {false, true}) {
      Game game = hunt(corridor(), {.flies = true, .opens_doors = opens}, {-5, 0.5F, 0},
                       {.speed = hunters_speed, .flies = true}, {-13, 0.5F, 0});
      bool asked = false;
      for (int tick = 0; tick < 140; ++tick) {
        for (const CrossingNews& crossing : game.tick().moves.crossings) {
          EXPECT_EQ(crossing.name, "door");
          EXPECT_EQ(game.move(kPrey).state, kWaiting);
          asked = true;
          game.add(&TickInput::parts, {.name = "door", .enabled = false});
        }
      }
      EXPECT_EQ(asked, opens) << hunters_speed;
      EXPECT_EQ(game.position(kPrey).x > 0, opens) << hunters_speed;
    }
  }
}

TEST(FlyersEscape, AChasedOneKeepsToItsLeash) {
  const Body hunter{.speed = 3.4F, .flies = true};
  const Vec3 home(0, 20, 0);
  Game game = hunt(LevelBuilder().ground(), kFlyer, home, hunter, home + Vec3(7, 0, 0));
  game.order(kPrey, Flee{.entities = {kHunter}, .leash = Leash{home, 9}});
  EXPECT_GT(least_gap(game, kFlyer, hunter, 20), 0.05F);
  for (const Move& move : game.trail(kPrey)) ASSERT_LT(glm::distance(move.position, home), 9.3F);
}

TEST(FlyersEscape, AFishOutswimsAnotherAndStaysInThePond) {
  const Box pond{{-7, 0, -7}, {7, 2, 7}};
  LevelData level = LevelBuilder().floor({-30, -30}, {30, 30}, -2);
  level.volumes.push_back(water("pond", pond));
  Body fish = kBird;
  fish.swims = Swimming::kOnly;
  Body pike = fish;
  pike.speed = 3.6F;
  Game game = hunt(level, fish, {2, 1, 0}, pike, {-4, 1, 1});
  EXPECT_GT(least_gap(game, fish, pike, 20), 0.05F);
  EXPECT_TRUE(pond.contains(bounds_of(game.trail(kPrey))));
}

TEST(FlyersEscape, APlanKeepsWithinItsTraces) {
  const Scene scene(std::make_shared<const Level>(forest(12, 1.7F).floor({-12, -12}, {12, 12}, 3)));
  const FleeSettings settings;
  Dice dice(3);
  for (int run = 0; run < 60; ++run) {
    Tracer tracer(scene);
    const Locomotion legs(tracer, kFlyer);
    const Vec3 feet = legs.ease_out(dice.in({{-9, 0.2F, -9}, {9, 1, 9}}));
    std::vector<Threat> threats;
    for (int i = 0; i <= run % 5; ++i) {
      const Vec3 way = dice.heading();
      threats.push_back(
          {feet - way * 8.0F, {.flies = i % 2 == 0}, way * (run % 2 == 0 ? 0 : 3.0F)});
    }
    const std::uint64_t before = tracer.traces();
    plan_flee({legs, feet, threats, settings, 1}, Random(run, 0, 0));
    EXPECT_LE(tracer.traces() - before, most_traces(settings, kFlyer, threats.size()));
  }
}

TEST(FlyersEscape, FewAreCaughtInTheAbbeyOnAnyNumberOfThreads) {
  const SurveyedLevel level(abbey());
  const Arena arena(level.scene.shared_level(), level.floor, {.starts = 20, .flyers = true});
  const tbb::global_control workers(tbb::global_control::max_allowed_parallelism, 4);
  const auto play = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return arena.play(Planner::kEscape); });
  };
  const Score score = play(1);
  EXPECT_LT(score.caught, 0.1);
  EXPECT_EQ(score.violations, 0);
  EXPECT_EQ(score.stuck, 0);
  const Score again = play(4);
  for (std::size_t i = 0; i < score.hunts.size(); ++i) {
    EXPECT_EQ(score.hunts[i].npc_trail, again.hunts[i].npc_trail) << i;
  }
}

}  // namespace
}  // namespace wary::test
