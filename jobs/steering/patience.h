// Steering is local, so a goal on a crate, in a shut room or in the middle of a crowd would have a
// body circle or pace for ever. This says when it has tried for long enough.
#pragma once

#include "geometry/vec.h"

namespace wary {

class Patience {
 public:
  // After each move. Getting nearer than ever, or a goal that moves, starts it afresh.
  void went(Vec3 from, Vec3 to, Vec3 goal, float body_radius) {
    const float distance = glm::distance(to, goal);
    if (glm::distance(goal, goal_) > 2 * body_radius || distance < nearest_ - body_radius) {
      *this = {};
      goal_ = goal;
      nearest_ = distance;
      return;
    }
    const Vec3 before = horizontal(from - goal);
    const Vec3 after = horizontal(to - goal);
    circled_ += std::atan2(glm::cross(before, after).y, glm::dot(before, after));
    wandered_ += glm::distance(from, to);
    // A crowd around the goal is no larger than its distance from the goal.
    const float enough = among_bodies_ ? 8 * body_radius + nearest_ : kLongestSearch * body_radius;
    spent_ = spent_ || wandered_ > enough || std::abs(circled_) > kMostOfALap;
  }

  void met_standing_body() { among_bodies_ = true; }
  bool spent() const { return spent_; }

 private:
  static constexpr float kLongestSearch = 100;  // Body radii.
  static constexpr float kMostOfALap = radians(300);

  Vec3 goal_{kInfinity};
  float nearest_ = 0;
  float wandered_ = 0;  // Metres since then.
  float circled_ = 0;   // Radians round the goal since then.
  bool among_bodies_ = false;
  bool spent_ = false;
};

}  // namespace wary
