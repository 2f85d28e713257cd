// NPCs on a terrain, and among prefabs that ticks add.
#include <gtest/gtest.h>

#include "jobs/orders/navigation.h"
#include "tests/jobs/scenes.h"
#include "tests/support/terrains.h"

namespace wary::test {
namespace {

const Profile kWalker{.name = "npc"};

// 64 m of hills, with a pit 12 m wide in the middle and a hut beside it.
LevelData moor() {
  LevelData level = LevelBuilder().mesh("hut").box({44, -5, 20}, {52, 18, 28});
  dig(level.terrains.emplace_back(hills(65, 65)), {27, 27}, {37, 37});
  return level;
}

Vec3 on_ground(const Game& game, Vec2 place) {
  Tracer tracer(game.simulation.scene());
  return ground_near(tracer, Walker(), at_height(place, 0), 15, 15).value();
}

TEST(Terrain, RoutesAreThoseOnTheSameTriangles) {
  const Game ours(moor());
  const Game theirs(as_triangles(moor()));
  Dice dice(1);
  for (int i = 0; i < 40; ++i) {
    const Vec3 start = on_ground(ours, {dice.between(2, 22), dice.between(2, 62)});
    const Vec3 goal = on_ground(ours, {dice.between(54, 62), dice.between(2, 62)});
    const query::FoundPath path = path_in(ours, start, goal);
    EXPECT_EQ(path.status, RouteStatus::kWhole);
    EXPECT_NEAR(length_of(start, path.points),
                length_of(start, path_in(theirs, start, goal).points), 0.05);
  }
}

TEST(Terrain, WalkersGoRoundAHoleAndFleeWithTheirFeetOnTheGround) {
  Game game(moor(), {kWalker});
  game.spawn(1, "npc", 1, on_ground(game, {10, 32}));
  game.spawn(2, "npc", 2, on_ground(game, {23, 32}));
  game.order(1, MoveTo{on_ground(game, {60, 32}), true});
  game.order(2, Flee{.entities = {1}});
  EXPECT_LT(game.run_until(1, MoveState::kArrived, 30), 20);
  EXPECT_GT(glm::distance(game.position(2), game.trail(2).front().position), 5);
  for (const EntityId npc : {1, 2}) {
    for (const Move& move : game.trail(npc)) {
      ASSERT_NEAR(move.position.y, on_ground(game, flat(move.position)).y, 0.3) << move.position;
    }
  }
}

Mesh plank(float from_z, float to_z) {
  return LevelBuilder()
      .mesh("plank")
      .box({-2.5F, -0.3F, from_z}, {2.5F, 0, to_z})
      .data()
      .meshes.back();
}

// Worlds share tiles, and these two give one id and one placing to different shapes.
TEST(Prefabs, RoutesFollowEachWorldsOwnShapeAndItsReplacement) {
  const auto level = std::make_shared<const Level>(
      LevelBuilder().floor({-12, -6}, {-2, 6}).floor({2, -6}, {12, 6}));
  const WorldSetup setup{
      .level = level, .profiles = {kWalker}, .tiles = std::make_shared<TileStores>(level)};
  const auto crosses_at = [](Game& game, float from_z, float to_z) {
    game.add(&TickInput::prefabs, plank(from_z, to_z));
    if (game.simulation.scene().part_count() == 0) {
      game.add(&TickInput::parts, {"bridge", "plank"});
      game.spawn(1, "npc", 1, {-8, 0, 0});
    }
    game.run(0.5);
    game.order(1, MoveTo{{game.position(1).x < 0 ? 8 : -8, 0, 0}, true});
    EXPECT_LT(game.run_until(1, MoveState::kArrived, 15), 15);
    const auto is_over_it = [](const Move& move) { return std::abs(move.position.x) < 0.5F; };
    const auto& trail = game.trail(1);
    const auto last = std::find_if(trail.rbegin(), trail.rend(), is_over_it);
    return last == trail.rend() ? kInfinity : last->position.z;
  };
  Game first(setup);
  Game second(setup);
  EXPECT_NEAR(crosses_at(first, 3, 5), 4, 1.01);
  EXPECT_NEAR(crosses_at(second, -5, -3), -4, 1.01);
  EXPECT_NEAR(crosses_at(first, -5, -3), -4, 1.01);
}

}  // namespace
}  // namespace wary::test
