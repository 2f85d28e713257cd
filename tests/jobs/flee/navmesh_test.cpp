// What a navmesh covers, and how it is built.
#include <gtest/gtest.h>

#include "geometry/walk/navmesh_build.h"
#include "service/tools/games/oracle.h"
#include "tests/jobs/flee/scenes.h"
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
  NavmeshBuild build(std::make_shared<Level>(tower), Walker());
  std::vector<float> areas(150);
  for (const Polygon& polygon : build.finish().polygons())
    areas.at(std::lround(polygon.centre.y / 2)) += area_of(polygon);
  for (const float area : areas) EXPECT_NEAR(area, 9, 1);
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
  NavmeshBuild build(std::make_shared<Level>(mesh_level("dive_level.glb").load()), Walker());
  const Navmesh& mesh = build.finish();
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
        inside += mesh.locate(point, 0.01F, mesh.height_error()) ? weight : 0;
        served += mesh.locate(point) ? weight : 0;
      }
    }
  }
  std::cout << inside / whole << " is on our polygons, and " << served / whole
            << " in reach of them\n";
  EXPECT_GT(inside / whole, 0.9);
  EXPECT_GT(served / whole, 0.99);
}

TEST(Navmesh, ABuildThatIsStoppedAgainAndAgainEndsAsAnyOther) {
  const auto level = std::make_shared<const Level>(forest(12, 3));
  const auto shape_of = [](const Navmesh& mesh) {
    std::vector<Vec3> points;
    for (const Polygon& polygon : mesh.polygons()) points.push_back(polygon.centre);
    for (const Portal& portal : mesh.portals()) points.push_back(portal.left);
    return points;
  };
  NavmeshBuild build(level, Walker());
  int stops = 0;
  while (!build.is_finished()) {
    std::atomic<int> jobs = 0;
    try {
      build.finish([&] {
        if (++jobs > stops) throw std::runtime_error("stop");
      });
    } catch (const std::runtime_error&) {
      ++stops;
    }
  }
  EXPECT_EQ(stops, build.job_count());
  EXPECT_EQ(shape_of(build.mesh()), shape_of(NavmeshBuild(level, Walker()).finish()));
}

}  // namespace
}  // namespace wary::test
