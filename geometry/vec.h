// Vectors, boxes and placements. Inside Wary, Y is up, axes are right-handed and lengths are
// metres; frame.h converts to and from a game's own.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace wary {

using Vec3 = glm::vec3;
using Vec2 = glm::vec2;  // A point seen from above: x and z.

inline constexpr Vec3 kUp{0, 1, 0};
inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

constexpr float radians(float degrees) { return degrees * (kPi / 180); }
constexpr float square(float x) { return x * x; }

inline float length_squared(Vec3 v) { return glm::dot(v, v); }
inline Vec3 horizontal(Vec3 v) { return {v.x, 0, v.z}; }
inline bool is_finite(Vec3 v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

// The unit vector along `v`, or `fallback` when `v` is too short to point anywhere.
inline Vec3 direction_or(Vec3 v, Vec3 fallback) {
  const float length = glm::length(v);
  return length > 1e-6F ? v / length : fallback;
}

// `v` turned about the up axis, to the left for a positive `angle` (radians).
inline Vec3 turned_left(Vec3 v, float angle) {
  const float cos = std::cos(angle);
  const float sin = std::sin(angle);
  return {v.x * cos + v.z * sin, v.y, v.z * cos - v.x * sin};
}

// The horizontal unit vector to the left of someone who looks along `forward`.
inline Vec3 left_of(Vec3 forward) { return direction_or({forward.z, 0, -forward.x}, {1, 0, 0}); }

inline Vec2 flat(Vec3 point) { return {point.x, point.z}; }
inline Vec3 at_height(Vec2 point, float y) { return {point.x, y, point.y}; }
// On a plan, "left" is where this is positive.
inline float turn(Vec2 from, Vec2 to) { return from.x * to.y - from.y * to.x; }

// How far from `a` to `b`, from 0 to 1, the point nearest to `point` is.
inline float nearest_along(Vec2 a, Vec2 b, Vec2 point) {
  const float length = glm::dot(b - a, b - a);
  return length > 0 ? glm::clamp(glm::dot(point - a, b - a) / length, 0.0F, 1.0F) : 0;
}
inline float distance_to_line(Vec2 a, Vec2 b, Vec2 point) {
  return glm::distance(a + (b - a) * nearest_along(a, b, point), point);
}

// An axis-aligned box, empty until something is added.
struct Box {
  Vec3 min{kInfinity};
  Vec3 max{-kInfinity};

  bool empty() const { return min.x > max.x; }
  Vec3 centre() const { return (min + max) * 0.5F; }
  Vec3 size() const { return max - min; }
  Box grown(Vec3 margin) const { return {min - margin, max + margin}; }

  void add(Vec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  void add(const Box& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  bool overlaps(const Box& other) const {
    return min.x <= other.max.x && max.x >= other.min.x && min.z <= other.max.z &&
           max.z >= other.min.z && min.y <= other.max.y && max.y >= other.min.y;
  }
  bool contains(const Box& other) const {
    return min.x <= other.min.x && max.x >= other.max.x && min.z <= other.min.z &&
           max.z >= other.max.z && min.y <= other.min.y && max.y >= other.max.y;
  }
};

inline Box box_around(Vec3 a, Vec3 b) { return {glm::min(a, b), glm::max(a, b)}; }

// An affine placement: turn, scale or shear by `linear`, then move by `offset`.
struct Transform {
  glm::mat3 linear{1};
  Vec3 offset{0};

  Vec3 operator()(Vec3 point) const { return linear * point + offset; }
  bool operator==(const Transform&) const = default;

  // The smallest box around where `box` goes.
  Box operator()(const Box& box) const {
    const glm::mat3 spread(glm::abs(linear[0]), glm::abs(linear[1]), glm::abs(linear[2]));
    const Vec3 centre = (*this)(box.centre());
    return Box{centre, centre}.grown(spread * box.size() * 0.5F);
  }

  Transform inverse() const {
    const glm::mat3 undone = glm::inverse(linear);
    return {undone, -(undone * offset)};
  }
};

}  // namespace wary
