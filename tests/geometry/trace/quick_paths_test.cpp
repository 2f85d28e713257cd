// The quicker ways to an answer, against the BVH and the ground probe, on real levels.
#include <gtest/gtest.h>

#include "geometry/trace/blockers.h"
#include "geometry/trace/burst.h"
#include "geometry/trace/wall_map.h"
#include "geometry/walk/gait.h"
#include "tests/support/dice.h"
#include "tests/support/real_level_cases.h"

namespace wary {
namespace {

class QuickPaths : public testing::TestWithParam<test::RealLevel> {
 protected:
  void SetUp() override { SKIP_WITHOUT(GetParam().file); }

  void load(Vec3 offset = Vec3(0)) {
    LevelData level = GetParam().load();
    for (Mesh& mesh : level.meshes) {
      for (Vec3& vertex : mesh.vertices) vertex += mesh.prefab ? Vec3(0) : offset;
    }
    scene_.emplace(std::make_shared<const Level>(std::move(level)));
    opaque_.clear();
    for (const Mesh& mesh : scene_->level().meshes()) {
      if (mesh.prefab || mesh.surface != Surface{}) continue;
      for (std::uint32_t i = 0; i < mesh.triangle_count(); ++i) opaque_.emplace_back(&mesh, i);
    }
  }

  Triangle any_triangle() {
    const auto [mesh, index] = opaque_[dice_.below(opaque_.size())];
    return mesh->triangle(index);
  }

  std::optional<Scene> scene_;
  std::vector<std::pair<const Mesh*, std::uint32_t>> opaque_;
  test::Dice dice_{3};
};

// Rays that pass by the blocker's rim, or end at its face, by anything from a micron to a metre.
TEST_P(QuickPaths, ABlockerNeverHidesWhatTheBvhShows) {
  for (const Vec3 offset : {Vec3(0), Vec3(60'000.3F, -900, 7000.7F)}) {
    load(offset);
    Blockers blockers;
    int hidden = 0;
    for (int i = 0; i < 40'000; ++i) {
      const auto [mesh, index] = opaque_[dice_.below(opaque_.size())];
      blockers.add(scene_->static_faces(), mesh - scene_->level().meshes().data(), index);
      const Triangle corners = mesh->triangle(index);
      const auto jitter = [&] { return dice_.direction() * std::pow(10.0F, dice_.between(-6, 0)); };
      const std::size_t edge = dice_.below(3);
      const Vec3 rim = glm::mix(corners[edge], corners[(edge + 1) % 3],
                                dice_.one_in(4) ? 0 : dice_.between(0, 1));
      const Vec3 through = (dice_.one_in(2) ? rim : dice_.on(corners)) + jitter();
      const Vec3 way = dice_.direction() * std::pow(10.0F, dice_.between(-3, 1));
      const Segment ray{through - way, dice_.one_in(3) ? through : through + way * 0.1F};
      if (!Shadows(scene_->static_faces(), blockers, ray.start).hide(ray.end)) continue;
      ++hidden;
      ASSERT_TRUE(scene_->blocked(ray, Channel::kSight)) << ray.start << " to " << ray.end;
    }
    EXPECT_GT(hidden, 4000);
  }
}

TEST_P(QuickPaths, TheMapOfWallsNeverHidesWhatTheBvhShows) {
  for (const Vec3 offset : {Vec3(0), Vec3(60'000.3F, -900, -7000.7F)}) {
    load(offset);
    int hidden = 0;
    for (int i = 0; i < 60'000; ++i) {
      const Triangle corners = any_triangle();
      const Vec3 rim = glm::mix(corners[0], corners[1], dice_.one_in(4) ? 0 : dice_.between(0, 1));
      const Vec3 through = (dice_.one_in(2) ? rim : dice_.on(corners)) +
                           dice_.direction() * std::pow(10.0F, dice_.between(-6, 0));
      const Vec3 way = dice_.direction() * std::pow(10.0F, dice_.between(-3, 1.5F));
      const Vec3 base = dice_.one_in(3) ? through : through + way * 0.1F;
      const std::array heights{0.0F, 0.4F, -1.0F};
      const unsigned bits = scene_->level().walls().hide(through - way, base, heights);
      for (std::size_t point = 0; point < heights.size(); ++point) {
        if ((bits >> point & 1) == 0) continue;
        ++hidden;
        const Segment ray{through - way, base + kUp * heights[point]};
        ASSERT_TRUE(scene_->blocked(ray, Channel::kSight)) << ray.start << " to " << ray.end;
        ASSERT_TRUE(scene_->blocked(ray, Channel::kSolid)) << ray.start << " to " << ray.end;
      }
    }
    if (!GetParam().map.empty()) {  // A mesh need have no upright walls.
      EXPECT_GT(hidden, 10'000);
    }
  }
}

TEST_P(QuickPaths, ABurstAgreesWithTheBvh) {
  load();
  std::vector<Vec3> ways{kUp, -kUp, {1, 0, 0}};
  while (ways.size() < 77) ways.push_back(dice_.direction());
  Burst burst(ways);
  Tracer tracer(*scene_);
  int hits = 0;
  int differences = 0;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 origin = dice_.on(any_triangle()) + dice_.direction() * dice_.between(0.05F, 2);
    const float length = dice_.between(0.1F, 4);
    const auto distances = burst.cast(tracer, origin, length);
    for (std::size_t ray = 0; ray < ways.size(); ++ray) {
      const Hit hit = scene_->raycast({origin, origin + ways[ray] * length}, Channel::kMovement);
      const bool solid = hit && !scene_->mesh(hit.mesh).surface.sky;
      hits += solid ? 1 : 0;
      const bool same =
          solid ? std::abs(distances[ray] - hit.distance) < 2e-3F : distances[ray] == kInfinity;
      differences += same ? 0 : 1;
    }
  }
  EXPECT_EQ(tracer.traces(), 2000 * ways.size());
  EXPECT_GT(hits, 20'000);
  EXPECT_LE(differences, 5);  // Rays within rounding of a rim may fall either way.
}

TEST_P(QuickPaths, LevelStridesLandWhereTheGroundProbeDoes) {
  load();
  const Gait gait{Walker{}};
  Tracer tracer(*scene_);
  int level = 0;
  for (int i = 0; i < 20'000; ++i) {
    const Triangle corners = any_triangle();
    const Vec3 spot = dice_.one_in(3) ? corners[0] : dice_.on(corners);
    const Vec3 feet(spot.x, corners[0].y, spot.z);
    const Vec3 step = (dice_.one_in(3) ? Vec3(1, 0, 0) : dice_.heading()) * gait.stride();
    const auto faces = tracer.faces_near(gait.surroundings({feet, feet + step * 16.0F}));
    const int strides = gait.level_strides(faces, feet, step, 16);
    for (int stride = 1; stride <= strides; ++stride, ++level) {
      const Vec3 landing = feet + step * static_cast<float>(stride);
      ASSERT_EQ(gait.ground(faces, landing, gait.rise(), gait.drop()), feet.y) << landing;
    }
  }
  EXPECT_GT(level, 2000);
}

INSTANTIATE_TEST_SUITE_P(Levels, QuickPaths,
                         testing::Values(test::freedoom("MAP01"), test::freedoom("MAP12"),
                                         test::mesh_level("dungeon.obj"),
                                         test::mesh_level("dive_level.glb")),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace wary
