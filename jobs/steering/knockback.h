// Velocity that a hit gave a body, and that dies away step by step.
#pragma once

#include "jobs/steering/locomotion.h"

namespace wary {

class Knockback {
 public:
  void add(Vec3 impulse, float most_speed);

  float speed() const { return glm::length(velocity_); }

  // Moves `feet`. Returns whether that slammed the body into a wall.
  bool drift(const Moment& moment, Vec3& feet);

 private:
  Vec3 velocity_{0};
};

}  // namespace wary
