// A terrain answers as the same ground does when it is given as triangles.
#include <algorithm>
#include <bit>

#include <gtest/gtest.h>

#include "geometry/trace/burst.h"
#include "geometry/walk/walk.h"
#include "tests/support/dice.h"
#include "tests/support/level_builder.h"
#include "tests/support/terrains.h"

namespace wary::test {
namespace {

constexpr float kClose = 2e-3F;

// Up to twelve terrains that may overlap, smooth or jagged, with holes, and a hut; in any frame.
LevelData landscape(Dice& dice) {
  const std::array frames{kGodotFrame, kUnityFrame, kUnrealFrame, kDoomFrame, Frame{UpAxis::kZ}};
  const Frame frame = frames[dice.below(frames.size())];
  LevelData level = converted(LevelBuilder().mesh("hut").box({2, -9, 2}, {6, 9, 5}), frame);
  for (std::size_t left = dice.one_in(3) ? 2 + dice.below(11) : 1; left > 0; --left) {
    const auto samples = [&] { return 2 + dice.below(dice.one_in(8) ? 330 : 40); };
    Terrain terrain = hills(samples(), samples(), dice.between(0.3F, 2), dice.between(0, 3));
    const float jags = dice.one_in(3) ? 3 : 0;
    const std::size_t rarity_of_holes = dice.one_in(2) ? 25 : 10'000;
    for (float& height : terrain.heights) {
      height = frame.length_out(height + dice.between(0, jags));
      if (dice.one_in(rarity_of_holes)) height = std::numeric_limits<float>::quiet_NaN();
    }
    terrain.name += std::to_string(left);
    terrain.spacing = frame.length_out(terrain.spacing);
    terrain.origin = frame.point_out(dice.in({{-30, -5, -30}, {30, 5, 30}}));
    terrain.other_diagonal = dice.one_in(2);
    level.terrains.push_back(std::move(terrain));
  }
  return level;
}

class TerrainOrTriangles : public testing::TestWithParam<unsigned> {
 protected:
  // Within a few metres of the ground.
  Vec3 spot() {
    const auto meshes = triangles_.level().meshes();
    const Mesh& mesh = meshes[dice_.below(meshes.size())];
    if (mesh.indices.empty()) return spot();
    return dice_.on(mesh.triangle(dice_.below(mesh.triangle_count()))) +
           dice_.in({Vec3(-2), Vec3(3)});
  }

  Segment ray() {
    const Vec3 start = spot();
    const std::array ends{spot(),
                          start + dice_.direction() * dice_.between(0, 6),
                          start - kUp * 50.0F,
                          start + Vec3(300, 0, 0),
                          start - Vec3(0, 2, 40),
                          start + dice_.direction() * 900.0F};
    const Vec3 end = ends[dice_.below(ends.size())];
    return dice_.one_in(2) ? Segment{start, end} : Segment{end, start};
  }

  // Rounding decides a trace that grazes an edge, so a few may differ.
  bool agree(const Hit& ours, const Hit& theirs) const {
    if (!ours || !theirs) return !ours && !theirs;
    return std::abs(ours.distance - theirs.distance) < kClose * (1 + theirs.distance / 50) &&
           glm::distance(ours.normal, theirs.normal) < 0.01F &&
           terrain_.mesh(ours.mesh).name == triangles_.mesh(theirs.mesh).name;
  }

  Dice dice_{GetParam()};
  const LevelData data_ = landscape(dice_);
  const Scene terrain_{std::make_shared<const Level>(data_)};
  const Scene triangles_{std::make_shared<const Level>(as_triangles(data_))};
};

TEST_P(TerrainOrTriangles, HaveTheSameExtent) {
  const Extent ours = terrain_.level().extent();
  const Extent theirs = triangles_.level().extent();
  EXPECT_EQ(ours.triangles, theirs.triangles);
  EXPECT_CLOSE(ours.bounds.min, theirs.bounds.min, kClose);
  EXPECT_CLOSE(ours.bounds.max, theirs.bounds.max, kClose);
}

TEST_P(TerrainOrTriangles, RaysHitTheSame) {
  constexpr std::size_t kRays = 4000;
  std::vector<Segment> rays(kRays);
  std::ranges::generate(rays, [&] { return ray(); });
  std::vector<Hit> hits(kRays);
  std::array<bool, kRays> blocked{};
  terrain_.raycast(rays, Channel::kSight, hits);
  terrain_.blocked(rays, Channel::kSight, blocked);

  int met = 0;
  int differing = 0;
  for (std::size_t i = 0; i < kRays; ++i) {
    const Hit hit = terrain_.raycast(rays[i], Channel::kSight);
    const bool stopped = static_cast<bool>(hit);
    ASSERT_TRUE(agree(hits[i], hit));
    ASSERT_EQ(blocked[i], stopped);
    ASSERT_EQ(terrain_.blocked(rays[i], Channel::kSolid), stopped);
    ASSERT_EQ(terrain_.obstruction(rays[i]).blocked, stopped);
    met += stopped;
    differing += !agree(hit, triangles_.raycast(rays[i], Channel::kSight)) ||
                 !agree(terrain_.raycast(rays[i], Channel::kMovement, 0.3F),
                        triangles_.raycast(rays[i], Channel::kMovement, 0.3F));
  }
  EXPECT_GT(met, kRays / 20);
  EXPECT_LE(differing, 4);
}

TEST_P(TerrainOrTriangles, ABoxHoldsTheFacesThatBruteForceFinds) {
  const FaceTree& faces = terrain_.static_faces();
  std::vector<Face> all;
  faces.gather({Vec3(-1e6F), Vec3(1e6F)}, all);
  ASSERT_EQ(all.size(), triangles_.level().extent().triangles);
  const auto sorted_corners = [](const std::vector<Face>& list) {
    std::vector<std::array<float, 9>> corners;
    corners.reserve(list.size());
    for (const Face& face : list) {
      corners.push_back(std::bit_cast<std::array<float, 9>>(face.corners));
    }
    std::ranges::sort(corners);
    return corners;
  };
  for (int i = 0; i < 60; ++i) {
    const Vec3 corner = dice_.one_in(3) ? all[dice_.below(all.size())].corners[0] : spot();
    const Box box =
        box_around(corner, corner + dice_.direction() * (dice_.one_in(5) ? 90.0F : 3.0F));
    std::vector<Face> expected;
    std::ranges::copy_if(all, std::back_inserter(expected),
                         [&](const Face& face) { return face.bounds.overlaps(box); });
    std::vector<Face> gathered;
    std::vector<Face> fetched;
    faces.gather(box, gathered);
    faces.fetch(faces.overlapping(box), fetched);
    ASSERT_EQ(sorted_corners(gathered), sorted_corners(expected));
    ASSERT_EQ(sorted_corners(fetched), sorted_corners(expected));
    if (!expected.empty()) {
      ASSERT_FALSE(faces.overlapping_at_most(box, expected.size() - 1));
    }
  }
}

TEST_P(TerrainOrTriangles, BodiesMeetTheSame) {
  Tracer ours(terrain_);
  Tracer theirs(triangles_);
  std::vector<Vec3> ways(40);
  std::ranges::generate(ways, [&] { return dice_.direction(); });
  Burst our_burst(ways);
  Burst their_burst(ways);
  const Walker walker;
  int met = 0;
  int differing = 0;
  for (int i = 0; i < 300; ++i) {
    const Vec3 start = spot();
    const Segment path{start, start + dice_.direction() * 8.0F};
    const Hit hit = ours.sweep(walker.capsule, path);
    met += static_cast<bool>(hit);
    differing += std::abs(hit.distance - theirs.sweep(walker.capsule, path).distance) > 0.01F;

    const float reach = dice_.between(1, 9);
    differing +=
        !std::ranges::equal(our_burst.cast(ours, start, reach),
                            their_burst.cast(theirs, start, reach), [&](float a, float b) {
                              return std::abs(std::min(a, reach) - std::min(b, reach)) < 0.01F;
                            });

    const std::optional<Vec3> feet = ground_near(ours, walker, start, 5, 5);
    const std::optional<Vec3> expected = ground_near(theirs, walker, start, 5, 5);
    differing += glm::distance(feet.value_or(Vec3(0)), expected.value_or(Vec3(0))) > kClose;
    if (!feet) continue;
    const Vec3 offset = dice_.heading() * 4.0F;
    differing += glm::distance(walk(ours, walker, *feet, offset).feet,
                               walk(theirs, walker, *feet, offset).feet) > 0.02F;
  }
  EXPECT_GT(met, 20);
  EXPECT_LE(differing, 3);
}

INSTANTIATE_TEST_SUITE_P(Seeds, TerrainOrTriangles, testing::Range(0U, 24U));

// Two tiles that share a row, at a spacing that floats do not hold exactly.
TEST(Terrain, NoRaySlipsThroughAnEdgeACornerOrASeam) {
  const Terrain whole = hills(40, 41, 0.7F);
  LevelData level{.terrains = {whole, whole}};
  level.terrains[0].heights.resize(std::size_t{40} * 21);
  level.terrains[1].heights.erase(level.terrains[1].heights.begin(),
                                  level.terrains[1].heights.begin() + 800);
  level.terrains[1].name = "beyond";
  level.terrains[1].origin.z = 14.00001F;
  const Scene scene(std::make_shared<const Level>(level));
  Dice dice(1);
  for (int i = 0; i < 50'000; ++i) {
    const glm::ivec2 sample(3 + dice.below(33), dice.one_in(3) ? 20 : 3 + dice.below(33));
    const glm::ivec2 next = sample + glm::ivec2(dice.below(2), dice.below(2));
    const Vec3 aim = glm::mix(whole.point(sample), whole.point(next), dice.between(0, 1));
    const Vec3 way = kUp + dice.heading() * (dice.one_in(3) ? 0.0F : 1.0F);
    ASSERT_TRUE(scene.blocked({aim + way, aim - way}, Channel::kSight)) << aim;
  }
}

TEST(Terrain, ARayThatLiesInFlatGroundOrHasNoLengthHitsNothing) {
  const Scene scene(std::make_shared<const Level>(LevelData{.terrains = {hills(9, 9, 1, 0)}}));
  EXPECT_FALSE(scene.blocked({{1, 0, 1}, {7, 0, 5}}, Channel::kSight));
  EXPECT_FALSE(scene.blocked({{1, 0, 1}, {1, 0, 1}}, Channel::kSight));
  EXPECT_EQ(scene.raycast({{8, 2, 8}, {8, -2, 8}}, Channel::kSight).distance, 2);
  EXPECT_EQ(scene.raycast({{0, -2, 0}, {0, 2, 0}}, Channel::kSight).normal, -kUp);
}

TEST(Terrain, ItsOwnTrianglesFaceUpInEveryFrame) {
  for (const Frame& frame : {kGodotFrame, kUnityFrame, kUnrealFrame, kDoomFrame}) {
    Terrain terrain = converted(hills(8, 6), kWaryFrame, frame);
    dig(terrain, {3, 3}, {3, 3});
    const Mesh mesh = triangulated(terrain, frame.up);
    EXPECT_EQ(mesh.triangle_count(), 2 * 7 * 5 - 6);
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      const auto [a, b, c] = mesh.triangle(i);
      EXPECT_GT(frame.direction_in(glm::cross(b - a, c - a)).y, 0);
    }
    EXPECT_EQ(triangulated(terrain, frame.up, 4).triangle_count(), 8);
  }
}

}  // namespace
}  // namespace wary::test
