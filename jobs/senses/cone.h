// A field of view.
#pragma once

#include <utility>

#include "geometry/lanes.h"
#include "jobs/senses/eye.h"

namespace wary {

class Cone {
 public:
  // `degrees` is the full angle about `axis`, which has unit length.
  Cone(Vec3 apex, Vec3 axis, float degrees)
      : apex_(apex),
        axis_(axis),
        half_(half_of(degrees)),
        limit_(degrees < 360 ? signed_square(half_.cos) : -2) {}

  // One point inside is enough: up close, most of a body that fills the view is outside the cone.
  bool holds(const Body& body, Vec3 feet, std::uint32_t points) const {
    for (std::uint32_t i = 0; i < points; ++i) {
      const Vec3 offset = body_point(i, body, feet, apex_) - apex_;
      if (signed_square(glm::dot(offset, axis_)) >= limit_ * length_squared(offset)) return true;
    }
    return false;
  }

  // Rules out the bodies whose centres are over `extent` outside it. A point at `along` and `aside`
  // from the axis is aside * cos - along * sin outside.
  unsigned may_hold(const PointLanes& centres, float extent) const {
    if (half_.cos <= 0) return ~0U;
    const PointLanes offset = centres - PointLanes::all(apex_);
    const Lanes along = dot(offset, PointLanes::all(axis_));
    const Lanes allowed = along * half_.sin + extent;
    const Lanes aside_squared = dot(offset, offset) * 0.9999F - along * along;
    return ((0 <= allowed) & (aside_squared * square(half_.cos) <= allowed * allowed)).bits();
  }

 private:
  struct Angle {
    float cos;
    float sin;
  };

  // One NPC after another asks for the same.
  static Angle half_of(float degrees) {
    thread_local float last = -1;
    thread_local Angle half;
    if (std::exchange(last, degrees) != degrees) {
      half = {std::cos(radians(degrees / 2)), std::sin(radians(degrees / 2))};
    }
    return half;
  }

  // Compares as x does, with no root taken.
  static float signed_square(float x) { return x * std::abs(x); }

  Vec3 apex_;
  Vec3 axis_;
  Angle half_;
  float limit_;
};

}  // namespace wary
