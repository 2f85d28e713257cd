// What the escape planner knows of a threat: how far it must walk, and what it sees.
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "jobs/flee/sightlines.h"
#include "jobs/flee/threat_map.h"
#include "tests/jobs/scenes.h"

namespace wary::test {
namespace {

TEST(ThreatMap, SearchesOnlyAsFarAsItIsAskedAndAnswersAlikeInAnyOrder) {
  const auto level = std::make_shared<const Level>(forest(12, 3).wall({3, -8}, {3, 8}));
  const auto ground = baked(level);
  const Navmesh& mesh = ground->navmesh();
  const Game game(WorldSetup{level});
  const Reach near_by{1, 1, 1};
  const Place threat = mesh.locate(Vec3(0), near_by).value();

  ThreatMap outward(mesh, threat);
  EXPECT_EQ(outward.distance_to(mesh.locate({-9, 0, 9}, near_by).value(), 5), 5);
  EXPECT_EQ(outward.take_count(), 0U);
  EXPECT_EQ(outward.distance_to(mesh.locate({4.2F, 0, 0}, near_by).value(), 5),
            5);  // Behind the wall.
  const std::uint32_t near = outward.take_count();

  std::vector<Place> places;
  for (const Polygon* polygon : polygons_of(mesh)) places.push_back({polygon, polygon->centre});
  ThreatMap shared(mesh, threat);
  std::vector<float> answers(places.size());
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 4);
  tbb::task_arena(4).execute([&] {
    tbb::parallel_for(std::size_t{0}, places.size(),
                      [&](std::size_t i) { answers[i] = shared.distance_to(places[i], 40); });
  });
  for (std::size_t i = places.size(); i-- > 0;) {
    EXPECT_EQ(outward.distance_to(places[i], 40), answers[i]);
    const float length =
        length_of(threat.point, path_in(game, threat.point, places[i].point).points);
    // Posts are its worst case: each portal keeps few of the ways past them.
    EXPECT_NEAR(answers[i], length, 0.2F * length + 0.1F) << places[i].point;
  }
  const std::uint32_t all = shared.take_count();
  EXPECT_EQ(near + outward.take_count(), all);
  EXPECT_LT(4 * near, all);
}

TEST(Sightlines, AgreeWithAWallsShadowForFewRays) {
  const Scene scene(std::make_shared<const Level>(screen()));
  Tracer tracer(scene);
  const Body body;
  Sightlines lines(tracer, {8, body.eye_height, 0}, body);
  Dice dice(1);
  for (int i = 0; i < 2000; ++i) {
    const Vec3 feet = dice.in({{-8, 0, -12}, {4, 0, 12}});
    // How far inside the wall's plane, and inside the lines from the eye past its ends.
    const float inside =
        std::min(-feet.x, (5 * (8 - feet.x) - 8 * std::abs(feet.z)) / std::hypot(5.0F, 8.0F));
    const bool seen = lines.sees(feet);
    if (std::abs(inside) > body.radius) {
      EXPECT_EQ(seen, inside < 0) << feet;
    }
  }
  EXPECT_LT(tracer.traces(), 500U);
}

}  // namespace
}  // namespace wary::test
