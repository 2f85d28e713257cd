#include "jobs/steering/sphere_average.h"

#include <gtest/gtest.h>

#include "service/tools/games/oracle.h"
#include "tests/support/dice.h"
#include "tests/support/level_builder.h"

namespace wary {
namespace {

using test::LevelBuilder;

SphereAverage average_in(const LevelData& level, const Avoidance& avoidance,
                         Vec3 origin = Vec3(0)) {
  const Scene scene(std::make_shared<Level>(level));
  Tracer tracer(scene);
  const SphereAverage average = average_sphere(tracer, origin, avoidance);
  EXPECT_EQ(tracer.traces(), avoidance.slices * avoidance.divisions);
  return average;
}

LevelBuilder wall_at(float x, Surface surface = {}) {
  return LevelBuilder().mesh("wall", surface).wall({x, -50}, {x, 50}, 100, -50);
}

TEST(SphereAverage, IsExactlyZeroInOpenAirAndUnderSky) {
  for (const std::uint32_t slices : {1, 3, 8}) {
    for (const LevelBuilder& level :
         {wall_at(9), wall_at(1, {.sky = true}), wall_at(1, {.walk_through = true})}) {
      const SphereAverage average = average_in(level, {.slices = slices});
      EXPECT_FALSE(average.found);
      EXPECT_EQ(average.target, Vec3(0));
      EXPECT_EQ(average.mean_hit_distance, 0);
    }
  }
  EXPECT_TRUE(average_in(wall_at(0.5F, {.see_through = true}), {}).found);
}

TEST(SphereAverage, TendsToTheClosedFormBesideAWallOrAFloor) {
  for (const float distance : {2.0F, 5.0F}) {
    for (const float share : {0.1F, 0.25F, 0.5F, 0.75F}) {
      const float d = share * distance;
      const float offset = square(distance - d) / (4 * distance);
      const Avoidance fine{distance, 32, 32};
      EXPECT_CLOSE(average_in(wall_at(d), fine).target, Vec3(-offset, 0, 0), 0.001 * distance);
      const SphereAverage over_floor = average_in(LevelBuilder().floor({-9, -9}, {9, 9}, -d), fine);
      EXPECT_CLOSE(over_floor.target, Vec3(0, offset, 0), 0.001 * distance);
      EXPECT_NEAR(over_floor.mean_hit_distance, d * std::log(1 / share) / (1 - share),
                  0.02 * distance);
      EXPECT_CLOSE(average_in(wall_at(d), {distance}).target, Vec3(-offset, 0, 0),
                   0.015 * distance);
    }
  }
}

TEST(SphereAverage, EqualsTheMeanOfBruteForceEndPoints) {
  test::Dice dice(3);
  for (int round = 0; round < 40; ++round) {
    LevelBuilder level;
    for (int i = 0; i < 6; ++i) {
      const Vec3 corner = dice.in({Vec3(-3), Vec3(2)});
      level.box(corner, corner + dice.in({Vec3(0.2F), Vec3(2)}));
    }
    const Avoidance avoidance{3, static_cast<std::uint32_t>(2 + dice.below(11)),
                              static_cast<std::uint32_t>(1 + dice.below(9))};
    const Oracle oracle(level);
    Vec3 sum{0};
    for (std::uint32_t i = 0; i < avoidance.slices; ++i) {
      for (std::uint32_t j = 0; j < avoidance.divisions; ++j) {
        const float azimuth = 2 * kPi * i / avoidance.slices;
        const float elevation = std::asin((2.0F * j + 1) / avoidance.divisions - 1);
        const Vec3 way{std::cos(azimuth) * std::cos(elevation), std::sin(elevation),
                       std::sin(azimuth) * std::cos(elevation)};
        sum += way * static_cast<float>(oracle.raycast({Vec3(0), way * 3.0F}).value_or(3));
      }
    }
    EXPECT_CLOSE(average_in(level, avoidance).target,
                 sum / static_cast<float>(avoidance.slices * avoidance.divisions), 1e-4);
  }
}

TEST(SphereAverage, MagnitudeThresholdAndMinimumDistanceActAsDocumented) {
  const SphereAverage plain = average_in(wall_at(0.5F), {});
  ASSERT_TRUE(plain.found);
  EXPECT_CLOSE(average_in(wall_at(0.5F), {.magnitude = 3}).target, plain.target * 3.0F, 1e-5);
  EXPECT_CLOSE(average_in(wall_at(0.5F), {.magnitude = 3, .dynamic_magnitude = true}).target,
               plain.target * (3 - plain.mean_hit_distance), 1e-5);
  EXPECT_TRUE(average_in(wall_at(0.5F), {.threshold = -plain.target.x - 0.01F}).found);
  EXPECT_FALSE(average_in(wall_at(0.5F), {.threshold = -plain.target.x + 0.01F}).found);
  EXPECT_TRUE(average_in(wall_at(0.5F), {.min_distance = 0.49F}).found);
  EXPECT_FALSE(average_in(wall_at(0.5F), {.min_distance = 0.52F}).found);
}

TEST(SphereAverage, OneDivisionIsAFlatRing) {
  EXPECT_EQ(average_in(LevelBuilder().floor({-9, -9}, {9, 9}, -0.1F), {.divisions = 1}).target,
            Vec3(0));
}

}  // namespace
}  // namespace wary
