// What a navmesh covers, and how it is built.
#include <gtest/gtest.h>

#include "geometry/ground/tile_file.h"
#include "service/tools/games/oracle.h"
#include "tests/jobs/scenes.h"
#include "tests/support/real_level_cases.h"

namespace wary::test {
namespace {

using enum RouteStatus;

TEST(Navmesh, CoversGroundFarAboveAKillPlaneOrTheFootOfAHillside) {
  for (const float depth : {100.0F, 260.0F, 20'000.0F}) {
    const Game game(screen().floor({-15, -15}, {15, 15}, -depth));
    EXPECT_EQ(path_in(game, {-5, 0, 0}, {5, 0, 0}).status, kWhole) << depth;
    EXPECT_EQ(path_in(game, {-5, -depth, 0}, {5, -depth, 0}).status, kWhole) << depth;
  }
  const Game hill(LevelBuilder().quad({0, 0, 0}, {600, 400, 0}, {600, 400, 3}, {0, 0, 3}));
  EXPECT_EQ(path_in(hill, {3, 2, 1.5F}, {597, 398, 1.5F}).status, kWhole);
}

TEST(Navmesh, CoversEveryFloorOfATowerOnce) {
  LevelBuilder tower;
  for (int i = 0; i < 150; ++i) tower.floor({0, 0}, {4, 4}, 2.0F * i);
  const auto ground = baked(std::make_shared<Level>(tower));
  std::vector<float> areas(150);
  for (const Polygon* polygon : polygons_of(ground->navmesh()))
    areas.at(std::lround(polygon->centre.y / 2)) += polygon->area();
  for (const float area : areas) EXPECT_NEAR(area, 15.4, 0.6);
}

TEST(Navmesh, JoinsASpiralRampFromBottomToTop) {
  Dice dice(1);
  for (int i = 0; i < 6; ++i) {
    const Body body{.height = dice.between(1, 2)};
    const int steps = static_cast<int>(dice.between(10, 20));  // In a turn.
    const float rise = dice.between(5, 7) / steps;
    const float phase = dice.between(0, 2 * kPi);
    const auto at = [&](int step, float radius) {
      return turned_left({radius, 0, 0}, phase + 2 * kPi * step / steps) + kUp * (rise * step);
    };
    LevelBuilder spiral;
    const int count = static_cast<int>(280 / rise);
    for (int step = 0; step < count; ++step)
      spiral.quad(at(step, 2), at(step, 4.5F), at(step + 1, 4.5F), at(step + 1, 2));
    const Vec3 shift = dice.in({Vec3(-300), Vec3(300)});
    const auto path =
        path_in(Game(spiral.shift(shift)), shift + at(2, 3.2F), shift + at(count - 2, 3.2F), body);
    EXPECT_EQ(path.status, kWhole) << i << ": it ends at " << path.points.back() - shift;
  }
}

TEST(Navmesh, CoversWhatDivesAuthorsCallWalkable) {
  SKIP_WITHOUT(shared_level("dive_level.glb"));
  const auto ground = baked(std::make_shared<Level>(mesh_level("dive_level.glb").load()));
  const Navmesh& mesh = ground->navmesh();
  const Oracle theirs(mesh_level("dive_navmesh.glb").load());
  double whole = 0;
  double inside = 0;
  double served = 0;
  for (const auto& [a, b, c] : theirs.triangles()) {
    constexpr int kSteps = 12;
    for (int i = 0; i < kSteps; ++i) {
      for (int j = 0; i + j < kSteps; ++j) {
        const Vec3 point = a + ((b - a) * (i + 0.33F) + (c - a) * (j + 0.33F)) / float{kSteps};
        const double weight = glm::length(glm::cross(b - a, c - a));
        whole += weight;
        inside += mesh.locate(point, {0.01F, 1, 1}) ? weight : 0;
        served += mesh.locate(point, {1, 1, 1}) ? weight : 0;
      }
    }
  }
  std::cout << inside / whole << " is on our polygons, and " << served / whole
            << " in reach of them\n";
  EXPECT_GT(inside / whole, 0.9);
  EXPECT_GT(served / whole, 0.99);
}

TEST(Navmesh, ABakeThatIsTakenUpAgainAndAgainEndsAsAnyOther) {
  const auto level = std::make_shared<const Level>(forest(12, 3));
  TileStore whole(level, Walker());
  const Effort effort = whole.finish({0, 0}, {})->effort;
  TileStore piecemeal(level, Walker());
  std::shared_ptr<TileStore::Bake> bake;
  Effort paid = 0;
  while (!piecemeal.advance({0, 0}, {}, paid, bake).finished) ++paid;
  EXPECT_EQ(paid, effort);
  EXPECT_EQ(pack_tiles(piecemeal), pack_tiles(whole));

  // One that finds the work done waits just as long.
  std::shared_ptr<TileStore::Bake> none;
  EXPECT_FALSE(whole.advance({0, 0}, {}, effort - 1, none).finished);
  EXPECT_TRUE(whole.advance({0, 0}, {}, effort, none).finished);
  EXPECT_EQ(whole.bake_count(), 1U);
}

}  // namespace
}  // namespace wary::test
