// What the escape planner knows of a threat: how far it must walk, and what it sees.
#include <set>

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
  }
  const std::uint32_t all = shared.take_count();
  EXPECT_EQ(near + outward.take_count(), all);
  EXPECT_LT(4 * near, all);
}

// Dijkstra's search over the corners that see each other.
class Corners {
 public:
  Corners(const Navmesh& mesh, const Place& start) : mesh_(mesh), places_{start} {
    std::set<std::pair<float, float>> known;
    for (const Polygon* polygon : polygons_of(mesh)) {
      for (const Side& side : polygon->sides()) {
        if (side.is_open() || side.start.y > 1 || !known.emplace(side.start.x, side.start.z).second)
          continue;
        const Vec3 along =
            glm::normalize(polygon->corner(&side - polygon->first_side + 1) - side.start);
        const auto place = mesh.locate(
            side.start + Vec3(-along.z, 0, along.x) * 0.01F - along * 0.01F, {0.1F, 1, 1});
        if (place) places_.push_back(*place);
      }
    }
    metres_.assign(places_.size(), kInfinity);
    metres_[0] = 0;
    std::vector<bool> done(places_.size());
    for (;;) {
      std::size_t next = places_.size();
      for (std::size_t i = 0; i < places_.size(); ++i)
        if (!done[i] && (next == places_.size() || metres_[i] < metres_[next])) next = i;
      if (next == places_.size()) break;
      done[next] = true;
      for (std::size_t i = 0; i < places_.size(); ++i) relax(next, places_[i].point, metres_[i]);
    }
  }
  float metres_to(Vec3 point) const {
    float least = kInfinity;
    for (std::size_t i = 0; i < places_.size(); ++i) relax(i, point, least);
    return least;
  }

 private:
  void relax(std::size_t from, Vec3 to, float& least) const {
    const Vec3 leg = to - places_[from].point;
    const float metres = metres_[from] + glm::length(leg);
    if (metres < least && mesh_.walk_roughly(places_[from], leg).end == Stroll::End::kComplete)
      least = metres;
  }
  const Navmesh& mesh_;
  std::vector<Place> places_;
  std::vector<float> metres_;
};

LevelBuilder scattered(int count, float largest) {
  Dice dice(count);
  LevelBuilder level = LevelBuilder().ground(20);
  for (int i = 0; i < count; ++i) {
    const Vec3 middle = dice.in({{-19, 0, -19}, {19, 0, 19}});
    const Vec3 half(dice.between(0.1F, largest), 0, dice.between(0.1F, largest));
    if (glm::length(middle) > 4) level.box(middle - half, middle + half + kUp * 3.0F);
  }
  return level;
}

TEST(ThreatMap, NeverTakesAWayToBeLongerThanItIs) {
  // The last has more ways than a map has room for.
  for (const LevelData& data : std::vector<LevelData>{forest(15, 3).wall({3, -8}, {3, 8}),
                                                      scattered(40, 2), scattered(200, 0.2F)}) {
    const auto level = std::make_shared<const Level>(data);
    const auto ground = baked(level);
    const Navmesh& mesh = ground->navmesh();
    const Place threat = mesh.locate({0.3F, 0, 0.2F}, {1, 1, 1}).value();
    const Corners exact(mesh, threat);
    ThreatMap map(mesh, threat);
    Dice dice(1);
    int asked = 0;
    float metres = 0;
    float shortfall = 0;
    while (asked < 500) {
      const Vec3 spot = dice.in({{-20, 0, -20}, {20, 0, 20}});
      const auto place = mesh.locate(spot, {0.1F, 0.5F, 0.5F});
      const float length = place && place->point == spot ? exact.metres_to(spot) : kInfinity;
      if (length == kInfinity) continue;
      const float distance = map.distance_to(*place, 60);
      EXPECT_LT(distance, length + 0.2F) << spot;
      metres += length;
      shortfall += length - distance;
      ++asked;
    }
    EXPECT_LT(shortfall, 0.05F * metres);
  }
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
