// One who runs cannot see what is at its back. It supposes that a pursuer which it last sensed
// closing in is following its trail, until it has run long enough to stop and look.
#pragma once

#include <vector>

#include "jobs/flee/situation.h"

namespace wary {

class UnseenPursuer {
 public:
  static constexpr double kLongestDoubt = 12;  // Seconds.

  // It was sensed at `now`, by one at `feet`.
  UnseenPursuer(const Threat& sensed, EntityRef entity, Vec3 feet, double now)
      : threat_(sensed),
        entity_(entity),
        trail_{feet},
        sensed_at_(now),
        time_(now),
        least_gap_(glm::distance(sensed.feet, feet) / 2) {}

  EntityRef entity() const { return entity_; }
  const Threat& threat() const { return threat_; }
  std::size_t bytes() const { return sizeof(*this) + trail_.capacity() * sizeof(Vec3); }

  // Once a tick. After its doubt is over, the pursuer is supposed to have stopped.
  void follow(Vec3 feet, double now);
  bool is_given_up(double now) const { return now - sensed_at_ > kLongestDoubt; }

 private:
  static constexpr std::size_t kMostCrumbs = 64;

  Threat threat_;
  EntityRef entity_;
  std::vector<Vec3> trail_;  // That it has yet to follow.
  double sensed_at_;
  double time_;
  float least_gap_;  // Metres. One that was any nearer would have been noticed.
};

}  // namespace wary
