// One who runs cannot see what is at its back. It supposes that a pursuer which it last sensed
// closing in is following its trail, until it has run long enough to stop and look.
#pragma once

#include <vector>

#include "jobs/flee/situation.h"

namespace wary {

class UnseenPursuer {
 public:
  static constexpr double kLongestDoubt = 12;  // Seconds.

  // Whether a threat is worth supposing so of.
  static bool is_after(const Threat& threat, const Body& prey, Vec3 feet);

  // It is sensed at `now`, by one at `feet`. This comes before anything else.
  void sense(const Threat& sensed, EntityRef entity, Vec3 feet, double now);
  // Once a tick. After its doubt is over, the pursuer is supposed to have stopped.
  void follow(Vec3 feet, double now);

  EntityRef entity() const { return entity_; }
  const Threat& threat() const { return threat_; }
  bool is_given_up(double now) const { return now - sensed_at_ > kLongestDoubt; }
  std::size_t bytes() const { return sizeof(*this) + trail_.capacity() * sizeof(Vec3); }

 private:
  static constexpr std::size_t kMostCrumbs = 64;

  Threat threat_{};
  EntityRef entity_{};
  std::vector<Vec3> trail_;  // That it has yet to follow.
  double sensed_at_ = 0;
  double time_ = 0;
  float least_gap_ = 0;  // Metres. One that was any nearer would have been noticed.
};

}  // namespace wary
