// A level's size changes no answer, baking follows use, and long searches hold up no short ones.
#include <gtest/gtest.h>

#include "jobs/orders/navigation.h"
#include "tests/jobs/scenes.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum RouteStatus;

// A wall across all the ground near the origin, with a doorway of 1.5 m.
LevelBuilder doorway() {
  return LevelBuilder().ground(20).wall({0, -20}, {0, 3}).wall({0, 4.5F}, {0, 20});
}

TEST(Scale, AFarBoxChangesNoRoute) {
  const auto alone = path_in(Game(doorway()), {-5, 0, -5}, {5, 0, -5});
  ASSERT_EQ(alone.status, kWhole);
  for (const float far : {2000.0F, 8000.0F, 90'000.0F}) {
    const LevelData level = doorway().box({far, 0, far}, {far + 1, 1, far + 1});
    const Game game(level, {{.name = "npc", .navmesh = true}});
    EXPECT_EQ(path_in(game, {-5, 0, -5}, {5, 0, -5}).points, alone.points) << far;
  }
}

TEST(Scale, AHundredSizesOfBodyAllGetRoutesAndNearOnesShare) {
  Game game(doorway());
  for (EntityId id = 0; id < 100; ++id) {
    const std::string name = std::to_string(id);
    game.add(&TickInput::profiles, {name, {.radius = 0.3F + 0.003F * id, .intangible = true}});
    game.spawn(id, name, 1, {-5, 0, -5});
    game.order(id, MoveTo{{5, 0, -5}, true});
  }
  game.run(10);
  for (EntityId id = 0; id < 100; ++id) {
    EXPECT_EQ(game.move(id).state, kArrived) << id;
    EXPECT_EQ(game.move(id).route, kWhole) << id;
  }
  EXPECT_LT(game.simulation.navigation().tiles().all().size(), 60U);
}

TEST(Scale, OnlyTheGroundThatIsUsedIsBaked) {
  Game game(LevelBuilder().ground(4000).wall({50, -10}, {50, 10}), {{"npc"}});
  game.spawn(1, "npc", 1, Vec3(0));
  game.run(1);
  EXPECT_TRUE(game.simulation.navigation().tiles().all().empty());
  game.order(1, MoveTo{{100, 0, 0}, true});
  game.run(0.2);
  EXPECT_EQ(game.move(1).route, kWhole);
  EXPECT_LT(game.simulation.navigation().tiles().find(Walker())->tile_count(), 100U);
}

TEST(Scale, AShortSearchIsDoneOnItsFirstTickAmongManyLongOnes) {
  Game game(forest(64, 2).wall({-64, -60}, {60, -60}).wall({60, -60}, {60, 60}),
            {{.name = "npc", .body = {.intangible = true}, .navmesh = true}});
  constexpr EntityId kLong = 40;
  for (EntityId id = 0; id <= kLong; ++id) game.spawn(id, "npc", 1, {-60, 0, -54.0F + 2 * id});
  for (EntityId id = 0; id < kLong; ++id) game.order(id, MoveTo{{-60, 0, -62}, true});
  game.run(0.2);
  game.order(kLong, MoveTo{{-50, 0, 30}, true});
  EXPECT_GT(game.tick().deferred, kLong / 2);
  EXPECT_EQ(game.move(kLong).route, kWhole);
  game.run(15);
  for (EntityId id = 0; id < kLong; ++id) EXPECT_EQ(game.move(id).route, kWhole) << id;
}

}  // namespace
}  // namespace wary::test
