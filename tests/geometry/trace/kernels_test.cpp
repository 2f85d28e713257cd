#include "geometry/trace/kernels.h"

#include <algorithm>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "tests/support/dice.h"

namespace wary {
namespace {

struct Answers {
  std::vector<unsigned> hidden;
  std::vector<float> distances;

  bool operator==(const Answers&) const = default;
};

Answers answers() {
  test::Dice dice(1);
  const Box room{Vec3(-10), Vec3(10)};
  Answers out;
  for (int round = 0; round < 300; ++round) {
    std::array<WallBlock, 2> walls;
    std::array<RayBlock, 2> rays;
    for (std::size_t i = 0; i < 2 * RayBlock::kCount; ++i) {
      WallBlock& wall = walls.at(i % 2);
      for (auto* column : {&wall.x, &wall.z, &wall.other_x, &wall.other_z, &wall.low, &wall.high}) {
        column->at(i / 4) = dice.between(-10, 10);
      }
      RayBlock& ray = rays.at(i % 2);
      for (auto* column : {&ray.x, &ray.y, &ray.z}) column->at(i / 2) = dice.between(-1, 1);
    }
    const Vec3 eye = dice.in(room);
    out.hidden.push_back(hide_behind(walls, eye, dice.in(room), std::array{0.0F, 1.0F, 2.0F}));

    std::array<Pyramid, 5> faces;
    for (Pyramid& face : faces) {
      face = {{dice.direction(), dice.direction(), dice.direction()}, dice.direction(), 1};
    }
    const std::size_t first = out.distances.size();
    out.distances.resize(first + 2 * RayBlock::kCount);
    cast_at(faces, rays, &out.distances[first]);
  }
  return out;
}

// quick_paths_test.cpp holds the widest to the BVH.
TEST(Kernels, GiveTheSameBitsOnEveryVectorUnit) {
  const Answers widest = answers();
  EXPECT_GT(std::ranges::count(widest.hidden, 7U), 30);
  EXPECT_GT(std::ranges::count(widest.hidden, 0U), 30);
  EXPECT_GT(std::ranges::count_if(widest.distances, [](float each) { return each < 100; }), 1000);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(answers() == widest) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace wary
