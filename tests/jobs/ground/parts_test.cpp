// Parts at rest are ground and walls like any other, in their own world.
#include <gtest/gtest.h>

#include "jobs/orders/navigation.h"
#include "tests/jobs/scenes.h"
#include "tests/jobs/trails.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum RouteStatus;

const Profile kWalker{.name = "npc"};

Transform placed(float angle, Vec3 offset) {
  return {{turned_left({1, 0, 0}, angle), kUp, turned_left({0, 0, 1}, angle)}, offset};
}

// Two banks, with 4 m of nothing between them.
LevelBuilder chasm() { return LevelBuilder().floor({-12, -6}, {-2, 6}).floor({2, -6}, {12, 6}); }

TEST(Parts, AHutThatIsBuiltOfThemIsEnteredAtAnyPlacing) {
  LevelBuilder level = LevelBuilder().ground(25);
  const std::array walls{Box{{-3, 0, -3}, {3, 3, -2.8F}}, Box{{-3, 0, 2.8F}, {3, 3, 3}},
                         Box{{2.8F, 0, -3}, {3, 3, 3}}, Box{{-3, 0, -3}, {-2.8F, 3, -0.75F}},
                         Box{{-3, 0, 0.75F}, {-2.8F, 3, 3}}};
  for (std::size_t i = 0; i < walls.size(); ++i) {
    level.part("wall " + std::to_string(i), false).box(walls[i].min, walls[i].max);
  }
  Dice dice(1);
  for (int placing = 0; placing < 20; ++placing) {
    const Transform hut = placed(dice.between(0, 2 * kPi), dice.in({{-8, 0, -8}, {8, 0, 8}}));
    Game game(level, {kWalker});
    game.spawn(1, "npc", 1, hut({7, 0, 1}));
    for (std::size_t i = 0; i < walls.size(); ++i) {
      game.add(&TickInput::parts, {"built " + std::to_string(i), "wall " + std::to_string(i), hut});
    }
    game.order(1, MoveTo{hut({1, 0, 0}), true});
    EXPECT_LT(game.run_until(1, kArrived, 10), 7) << placing;
    EXPECT_GT(length_of(game.trail(1)), 15) << placing;
  }
}

TEST(Parts, OneThatMovesFastStillPushesAWalkerAheadOfIt) {
  for (const float thickness : {0.1F, 2.0F}) {
    for (const float speed : {1.0F, 2.0F, 6.0F, 20.0F}) {
      Game game(LevelBuilder().ground().part("ram").box({-3 - thickness, 0, -2}, {-3, 2, 2}),
                {{.name = "npc", .body = {.radius = 0.2F}}});
      game.tick_seconds = 0.1;
      game.spawn(1, "npc", 1, {0, 0, 0});
      game.order(1, Stop());
      game.tick();
      for (float x = 0; x < 10;) {
        x += speed * 0.1F;
        game.add(&TickInput::parts, {.name = "ram", .transform = Transform{.offset = {x, 0, 0}}});
        game.tick();
        ASSERT_GT(game.position(1).x, x - 3 + 0.19F) << thickness << " m thick, at " << speed;
        ASSERT_LT(game.position(1).x, std::max(x - 3 + 0.3F, 0.01F));
      }
    }
  }
}

TEST(Parts, ABridgeCarriesRoutesWithinHalfASecondAndOnlyInItsOwnWorld) {
  const auto level = std::make_shared<const Level>(
      chasm().part("bridge", false).box({-2.5F, -0.3F, 2}, {2.5F, 0, 4}));
  const auto tiles = std::make_shared<TileStores>(level);
  const Game other(WorldSetup{.level = level, .tiles = tiles});
  Game game(WorldSetup{.level = level, .profiles = {kWalker}, .tiles = tiles});
  const Vec3 start(-10, 0, -4);
  const Vec3 goal(10, 0, -4);
  game.spawn(1, "npc", 1, start);
  game.order(1, MoveTo{goal, true});
  ASSERT_LT(game.run_until(1, kBlocked, 5), 5);

  game.add(&TickInput::parts, {.name = "bridge", .enabled = true});
  game.run(0.5);
  EXPECT_EQ(game.move(1).route, kWhole);
  EXPECT_EQ(path_in(other, start, goal).status, kPartial);
  EXPECT_LT(game.run_until(1, kArrived, 10), 7);

  game.order(1, MoveTo{start, true});
  game.run(0.2);
  game.add(&TickInput::parts, {.name = "bridge", .remove = true});
  game.run(0.5);
  EXPECT_EQ(game.move(1).route, kPartial);
  EXPECT_LT(game.run_until(1, kBlocked, 10), 5);
  EXPECT_EQ(game.position(1).y, 0);
}

TEST(Parts, ARampThatIsMovedIntoPlaceLeadsOntoARoof) {
  LevelBuilder level = LevelBuilder().ground(20).box({0, 0, -3}, {6, 2.5F, 3});
  level.part("ramp").quad({-15, 0, -1}, {-10, 2.5F, -1}, {-10, 2.5F, 1}, {-15, 0, 1});
  Game game(level, {kWalker});
  game.spawn(1, "npc", 1, {10, 0, 0});
  game.order(1, MoveTo{{3, 2.5F, 0}, true});
  for (int tick = 0; tick <= 40; ++tick) {
    game.add(&TickInput::parts, {"ramp", "", Transform{.offset = {tick / 4.0F, 0, 0}}});
    game.tick();
  }
  EXPECT_EQ(game.move(1).route, kPartial);
  game.run(0.5);
  EXPECT_EQ(game.move(1).route, kWhole);
  EXPECT_LT(game.run_until(1, kArrived, 10), 8);
  EXPECT_NEAR(game.position(1).y, 2.5F, 0.01F);
}

TEST(Parts, TheTopOfATallLiftIsGround) {
  const Game game(LevelBuilder()
                      .floor({-8, -3}, {-1, 3})
                      .floor({1, -3}, {8, 3})
                      .part("lift")
                      .box({-1, -6, -3}, {1, 0, 3}));
  EXPECT_EQ(path_in(game, {-6, 0, 0}, {6, 0, 0}).status, kWhole);
}

TEST(Parts, ADoorThatNeverRestsIsGoneRoundOrWaitedAt) {
  for (const bool has_another : {true, false}) {
    LevelBuilder level =
        LevelBuilder().ground(15).wall({0, -15}, {0, -0.7F}).wall({0, 0.7F}, {0, 8});
    level.wall({0, has_another ? 10 : 8}, {0, 15});
    Game game(level.part("door", false).box({-0.1F, 0, -1}, {0.1F, 3, 1}), {kWalker});
    game.spawn(1, "npc", 1, {-6, 0, 0});
    game.order(1, MoveTo{{6, 0, 0}});
    for (int tick = 0; tick < 35 * 25; ++tick) {
      game.add(&TickInput::parts,
               {"rattling", "door", placed(0, {tick % 2 == 0 ? 0.02F : 0, 0, 0})});
      game.tick();
    }
    EXPECT_EQ(game.move(1).state, has_another ? kArrived : kBlocked);
  }
}

TEST(Parts, TogglingADoorBakesNothing) {
  for (const bool starts_shut : {false, true}) {
    Game game(house(starts_shut), {{.name = "npc", .navmesh = true}});
    const auto store = game.simulation.navigation().tiles().find(Walker());
    game.spawn(1, "npc", 1, {2, 0, 0});
    game.order(1, MoveTo{{-10, 0, 0}, true}, Steering{});
    game.add(&TickInput::updates, {.id = 1, .speed = 0.01F});
    game.run(0.5);
    const std::uint64_t bakes = store->bake_count();
    for (int i = 1; i <= 6; ++i) {
      const bool shut = starts_shut == (i % 2 == 0);
      game.add(&TickInput::parts, {.name = "door", .enabled = shut});
      game.run(0.3);
      EXPECT_EQ(game.move(1).route, shut ? kPartial : kWhole) << i;
    }
    EXPECT_EQ(store->bake_count(), bakes) << starts_shut;
  }
}

}  // namespace
}  // namespace wary::test
