// A field of view.
#pragma once

#include <utility>

#include "jobs/senses/eye.h"
#include "jobs/world/sieve.h"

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

  // Holds the centres of the bodies that it may hold, if none reaches over `extent` from its own.
  Funnel funnel(float extent) const {
    return half_.cos > 0 ? Funnel{axis_, half_.cos, half_.sin, extent} : Funnel();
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
