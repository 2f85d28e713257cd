// Rays and sweeps on real levels, against brute force and against Bullet.
#include <map>

#include <btBulletCollisionCommon.h>
#include <gtest/gtest.h>

#include "geometry/trace/sweep.h"
#include "geometry/trace/tracer.h"
#include "service/tools/games/oracle.h"
#include "tests/support/dice.h"
#include "tests/support/real_level_cases.h"

namespace wary {
namespace {

class Bullet {
 public:
  explicit Bullet(const std::vector<Triangle>& triangles) {
    for (const Triangle& each : triangles) mesh_.addTriangle(to(each[0]), to(each[1]), to(each[2]));
    shape_.emplace(&mesh_, true);
    object_.setCollisionShape(&*shape_);
  }

  float raycast(const Segment& ray) {
    btCollisionWorld::ClosestRayResultCallback result(to(ray.start), to(ray.end));
    btCollisionWorld::rayTestSingle(at(ray.start), at(ray.end), &object_, &*shape_, at(Vec3(0)),
                                    result);
    return result.m_closestHitFraction * glm::distance(ray.start, ray.end);
  }

  float sweep(const Capsule& capsule, const Segment& path) {
    const btCapsuleShape body(capsule.radius, capsule.height - 2 * capsule.radius);
    const Vec3 start = path.start + kUp * (capsule.height / 2);
    const Vec3 end = path.end + kUp * (capsule.height / 2);
    btCollisionWorld::ClosestConvexResultCallback result(to(start), to(end));
    btCollisionWorld::objectQuerySingle(&body, at(start), at(end), &object_, &*shape_, at(Vec3(0)),
                                        result, 0);
    return result.m_closestHitFraction * glm::distance(start, end);
  }

 private:
  static btVector3 to(Vec3 v) { return {v.x, v.y, v.z}; }
  static btTransform at(Vec3 v) { return btTransform(btQuaternion::getIdentity(), to(v)); }

  btTriangleMesh mesh_;
  std::optional<btBvhTriangleMeshShape> shape_;
  btCollisionObject object_;
};

Vec3 normal_of(const Triangle& triangle) {
  return glm::normalize(
      glm::cross(glm::dvec3(triangle[1] - triangle[0]), glm::dvec3(triangle[2] - triangle[0])));
}

class RealTraces : public testing::TestWithParam<test::RealLevel> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT(GetParam().file);
    LevelData level = GetParam().load();
    for (std::size_t i = 0; i < level.parts.size(); i += 2) level.parts[i].enabled = true;
    oracle.emplace(level);
    scene.emplace(std::make_shared<Level>(level));
  }

  // Starts a little way from some triangle, where traces have plenty to meet.
  Segment random_path(float off, float length) {
    const auto& triangles = oracle->triangles();
    const Vec3 start = dice.on(triangles[dice.below(triangles.size())]) +
                       dice.direction() * dice.between(0.1F, off);
    return {start, start + dice.direction() * dice.between(0.1F, length)};
  }

  double clearance(const Capsule& capsule, Vec3 feet) const {
    return oracle->clearance(feet + kUp * capsule.radius,
                             feet + kUp * (capsule.height - capsule.radius), capsule.radius + 0.1) -
           capsule.radius;
  }

  test::Dice dice{7};
  std::optional<Oracle> oracle;
  std::optional<Scene> scene;
};

TEST_P(RealTraces, RaysAgreeWithBruteForceAndBullet) {
  std::vector<Segment> rays;
  rays.reserve(3000);
  for (int i = 0; i < 3000; ++i) rays.push_back(random_path(2, 30));
  std::vector<Hit> packed(rays.size());
  std::array<bool, 3000> blocked{};
  scene->raycast(rays, Channel::kMovement, packed);
  scene->blocked(rays, Channel::kMovement, blocked);

  Bullet bullet(oracle->triangles());
  int hits = 0;
  int unlike_bullet = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const double length = glm::distance(rays[i].start, rays[i].end);
    const Hit hit = scene->raycast(rays[i], Channel::kMovement);
    // On an edge, either answer is right.
    EXPECT_GE(hit.distance, oracle->raycast(rays[i], 1e-4).value_or(length) - 2e-3) << i;
    EXPECT_LE(hit.distance, oracle->raycast(rays[i], -1e-4).value_or(length) + 2e-3) << i;
    EXPECT_NEAR(packed[i].distance, hit.distance, 1e-3) << i;
    EXPECT_EQ(blocked[i], static_cast<bool>(hit)) << i;
    EXPECT_EQ(scene->blocked(rays[i], Channel::kMovement), static_cast<bool>(hit)) << i;
    unlike_bullet += std::abs(bullet.raycast(rays[i]) - hit.distance) > 0.005F ? 1 : 0;
    hits += hit ? 1 : 0;
  }
  EXPECT_GT(hits, 600);
  EXPECT_LE(unlike_bullet, 3);  // Its triangles are a little larger than they should be.
}

TEST_P(RealTraces, SweepsAgreeWithBruteForceAndBullet) {
  Tracer tracer(*scene);
  Bullet bullet(oracle->triangles());
  int hits = 0;
  int unlike_bullet = 0;
  for (int swept = 0; swept < 400;) {
    const float radius = dice.between(0.1F, 0.7F);
    const Capsule capsule{radius, 2 * radius + (dice.one_in(3) ? 0 : dice.between(0, 1))};
    const Segment path = random_path(2, 9);
    if (clearance(capsule, path.start) < 0.02) continue;
    ++swept;
    const Hit hit = tracer.sweep(capsule, path);
    const Vec3 direction = glm::normalize(path.end - path.start);
    // It touches nothing before it stops, and something when it does.
    for (float along = 0; along < hit.distance;) {
      const double gap = clearance(capsule, path.start + direction * along);
      ASSERT_GT(gap, -2 * kGraze) << path.start << " to " << path.end;
      along += std::max(static_cast<float>(gap), 0.02F);
    }
    if (hit) {
      ++hits;
      const Vec3 stop = path.start + direction * hit.distance;
      EXPECT_NEAR(clearance(capsule, stop), 0, 2 * kGraze) << path.start << " to " << path.end;
      EXPECT_NEAR(clearance(capsule, stop + hit.normal * 0.002F), 0.002, 0.004);
      EXPECT_LT(glm::dot(hit.normal, direction), 0);
    }
    // Bullet stops anywhere within a small gap, which is a long way along a glancing path.
    const float closing = hit ? -glm::dot(hit.normal, direction) : 1;
    unlike_bullet += std::abs(bullet.sweep(capsule, path) - hit.distance) * closing > 0.01F ? 1 : 0;
  }
  EXPECT_GT(hits, 80);
  EXPECT_LE(unlike_bullet, 4);
}

TEST_P(RealTraces, NoRayLeaksThroughASharedEdge) {
  using Corner = std::array<float, 3>;
  std::map<std::pair<Corner, Corner>, const Triangle*> seen;
  std::vector<Segment> rays;
  for (const Triangle& triangle : oracle->triangles()) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 a = triangle[i];
      const Vec3 b = triangle[(i + 1) % 3];
      const auto [twin, first] =
          seen.try_emplace(std::minmax(Corner{a.x, a.y, a.z}, Corner{b.x, b.y, b.z}), &triangle);
      if (first || glm::distance(a, b) < 0.05F) continue;
      // From inside the angle that the two make, and only where they are not folded flat together.
      const auto wing = [&](const Triangle& side) {
        const Vec3 out = glm::cross(normal_of(side), glm::normalize(b - a));
        const float height = glm::dot(out, side[0] + side[1] + side[2] - 3.0F * a);
        return std::abs(height) < 0.02F ? Vec3(0) : out * glm::sign(height);
      };
      const Vec3 left = wing(triangle);
      const Vec3 right = wing(*twin->second);
      if (left == Vec3(0) || right == Vec3(0) || glm::dot(left, right) > 0.5F) continue;
      const Vec3 inward =
          glm::length(left + right) > 0.1F ? glm::normalize(left + right) : normal_of(triangle);
      const Vec3 from = inward + dice.direction() * 0.2F;
      const Vec3 on_edge = glm::mix(a, b, dice.between(0.1F, 0.9F));
      rays.push_back({on_edge + from * 0.25F, on_edge - from * 0.25F});
    }
  }
  ASSERT_GT(rays.size(), 500U);
  std::vector<Hit> packed(rays.size());
  scene->raycast(rays, Channel::kMovement, packed);
  EXPECT_EQ(std::count_if(packed.begin(), packed.end(), [](const Hit& hit) { return !hit; }), 0);
  EXPECT_EQ(
      std::count_if(rays.begin(), rays.end(),
                    [&](const Segment& ray) { return !scene->blocked(ray, Channel::kMovement); }),
      0)
      << "of " << rays.size();
}

INSTANTIATE_TEST_SUITE_P(Levels, RealTraces,
                         testing::Values(test::freedoom("MAP12"), test::freedoom("E1M1"),
                                         test::mesh_level("dungeon.obj"),
                                         test::mesh_level("dive_level.glb"),
                                         test::mesh_level("truck_town/town_model.gltf")),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace wary
