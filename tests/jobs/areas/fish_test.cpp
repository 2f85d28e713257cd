// Fish, flyers over water, and the boundary that keeps them apart.
#include <gtest/gtest.h>

#include "geometry/trace/sweep.h"
#include "tests/jobs/areas/support.h"

namespace wary::test {
namespace {

using enum MoveState;

TEST(Waters, TheBoundaryIsThatOfTheUnionOfTheBoxes) {
  Dice dice(1);
  int crossings = 0;
  for (int scene = 0; scene < 30; ++scene) {
    std::vector<Transform> boxes;
    std::vector<Cuboid> shapes;
    for (int i = 0; i < 6; ++i) {
      const Vec3 centre = dice.in({Vec3(-4), Vec3(4)});
      const Box box = Box{centre, centre}.grown(dice.in({Vec3(1), Vec3(5)}));
      shapes.emplace_back(boxes.emplace_back(filling(box, dice.between(0, 3))));
    }
    const Waters waters(shapes);
    std::vector<Face> faces;
    waters.gather_boundary({Vec3(-99), Vec3(99)}, faces);
    // Metres inside the union at the least, or outside it if that is negative.
    const auto depth = [&](Vec3 point) {
      float most = -kInfinity;
      for (const Transform& box : boxes) {
        const float y = point.y - box.offset.y;
        most = std::max(most, std::min({depth_in(box, point), y, box.linear[1].y - y}));
      }
      return most;
    };
    for (int i = 0; i < 300; ++i) {
      const Vec3 from = dice.in({Vec3(-8), Vec3(8)});
      const Vec3 to = from + dice.direction() * 2.0F;
      float least = kInfinity;
      float most = -kInfinity;
      for (int step = 0; step <= 100; ++step) {
        least = std::min(least, depth(glm::mix(from, to, step / 100.0F)));
        most = std::max(most, depth(glm::mix(from, to, step / 100.0F)));
      }
      const bool hits = static_cast<bool>(sweep_faces(faces, {0.005F, 0.01F}, {from, to}));
      if (least > 0.05F || most < -0.05F) {
        ASSERT_FALSE(hits) << from << to;
        ASSERT_EQ(waters.contains(from), least > 0);
      } else if (depth(from) * depth(to) < 0 &&
                 std::min(std::abs(depth(from)), std::abs(depth(to))) > 0.3F) {
        ASSERT_TRUE(hits) << from << to;
        ++crossings;
      }
    }
  }
  EXPECT_GT(crossings, 300);
}

// Three boxes that make a U in the open air, so that only the water holds a fish.
const std::array<Box, 3> kCanal{
    {{{0, 0, 0}, {20, 3, 3}}, {{20, 1, 0}, {23, 3, 13}}, {{0, 0, 10}, {21, 3, 13}}}};

LevelData canal() {
  LevelData level = LevelBuilder().floor({-30, -30}, {50, 50}, -2);
  for (const Box& box : kCanal)
    level.volumes.push_back(water(std::to_string(level.volumes.size()), box));
  return level;
}

bool is_in_the_canal(Vec3 point) {
  return std::ranges::any_of(kCanal, [&](const Box& box) {
    return box.grown(Vec3(0.005F)).contains({point, point});
  });
}

void expect_wet_throughout(std::span<const Move> trail) {
  for (const Move& move : trail) {
    for (const Vec3 part : {Vec3(0), Vec3(0, 0.3F, 0), Vec3(0.2F, 0.15F, 0), Vec3(-0.2F, 0.15F, 0),
                            Vec3(0, 0.15F, 0.2F), Vec3(0, 0.15F, -0.2F)}) {
      ASSERT_TRUE(is_in_the_canal(move.position + part)) << move.position;
    }
  }
}

TEST(Fish, FollowsTheWaterFromBoxToBox) {
  Game game(canal(), creatures());
  game.spawn(1, "fish", 0, {2, 0.5F, 1});
  game.order(1, MoveTo{{2, 0.5F, 12}});
  ASSERT_LT(game.run_until(1, kArrived, 20), 14);
  expect_wet_throughout(game.trail(1));
}

TEST(Fish, StaysInWhateverItIsToldOrHitWith) {
  Dice dice(3);
  Game game(canal(), creatures());
  game.spawn(100, "wolf", 1, {10, -2, -1});
  for (EntityId id = 0; id < 24; ++id) {
    game.spawn(id, "fish", 0, dice.in(kCanal[0].grown(Vec3(-0.5F))));
    const FleeSettings settings{.planner = id % 8 < 4 ? Planner::kEscape : Planner::kSample,
                                .corners = CornerSearch(),
                                .hide_plane_distance = 9};
    if (id % 4 == 0) game.order(id, Chase{100});
    if (id % 4 == 1) game.order(id, Flee{{100}, {}, false, settings});
    if (id % 4 > 1)
      game.order(id, MoveTo{dice.in({Vec3(-9), Vec3(30)}), id % 4 == 2},
                 Steering{.avoidance = Avoidance()});
  }
  for (int second = 0; second < 10; ++second) {
    game.add(&TickInput::damages, {.victim = dice.below(24), .impulse = dice.direction() * 30.0F});
    game.run(1);
  }
  for (EntityId id = 0; id < 24; ++id) expect_wet_throughout(game.trail(id));
  EXPECT_GT(glm::distance(game.position(1), game.position(100)), 4);
}

TEST(Fish, DivesFromTheSurfaceAndLiesStillOnLand) {
  Game game(lake(), creatures());
  game.spawn(1, "fish", 0, {0, 0, 0});
  game.spawn(2, "fish", 0, {25, 3, 0});
  for (const EntityId id : {1, 2}) game.order(id, MoveTo{{3, -3, 3}});
  EXPECT_LT(game.run_until(1, kArrived, 4), 4);
  game.run(3);
  EXPECT_CLOSE(game.position(2), Vec3(25, 0.3F, 0), 0.02F);
  EXPECT_EQ(game.move(2).state, kBlocked);
  EXPECT_EQ(path_for(game, "fish", {25, 0.3F, 0}, {3, -3, 3}).status, RouteStatus::kOffNavmesh);
  EXPECT_EQ(path_for(game, "fish", {3, -3, 3}, {25, 0.3F, 0}).status, RouteStatus::kPartial);
}

TEST(Flyer, KeepsOutOfWaterAndComesUpIfItIsPutIn) {
  Game game(canal(), creatures());
  game.spawn(1, "bird", 0, {10, 1.5F, -5});
  game.spawn(2, "bird", 0, {5, 1, 1});
  game.order(1, MoveTo{{10, 1.5F, 18}});
  game.order(2, MoveTo{{5, 1, 7}});
  ASSERT_LT(game.run_until(1, kArrived, 9), 9);
  EXPECT_EQ(game.move(2).state, kArrived);
  for (const EntityId id : {1, 2}) {
    for (const Move& move : game.trail(id))
      ASSERT_FALSE(is_in_the_canal(move.position + 0.15F * kUp));
  }
}

}  // namespace
}  // namespace wary::test
