// Seeded randomness for property tests, and a way to print vectors when they fail.
#pragma once

#include <ostream>
#include <random>

#include "geometry/mesh.h"

namespace wary::test {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  float between(float low, float high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }

  Vec3 in(const Box& box) {
    return {between(box.min.x, box.max.x), between(box.min.y, box.max.y),
            between(box.min.z, box.max.z)};
  }
  Vec3 heading() { return turned_left({1, 0, 0}, between(0, 2 * kPi)); }
  Vec3 direction() {
    const float y = between(-1, 1);
    return heading() * std::sqrt(1 - y * y) + kUp * y;
  }
  Vec3 on(const Triangle& triangle) {
    const float reach = std::sqrt(between(0, 1));
    return glm::mix(triangle[0], glm::mix(triangle[1], triangle[2], between(0, 1)), reach);
  }

 private:
  std::mt19937 engine_;
};

}  // namespace wary::test

namespace glm {
inline std::ostream& operator<<(std::ostream& out, const vec3& v) {
  return out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}
}  // namespace glm

#define EXPECT_CLOSE(a, b, tolerance) \
  EXPECT_LE(glm::distance(a, b), tolerance) << (a) << " is not near " << (b)
