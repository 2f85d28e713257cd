// What a chased flyer expects of its threats. Each makes for a spot a little ahead of it, at the
// speed that it has now. One that has lost sight of it first goes to where it saw it last.
#pragma once

#include <array>

#include "jobs/flee/airways.h"

namespace wary {

class AirPursuit {
 public:
  static constexpr std::size_t kMostPursuers = 3;  // Other threats are only kept away from.

  // All places are bodies' centres.
  struct Pursuer {
    Vec3 at{0};
    Vec3 last_seen{0};
    bool sees = true;
  };
  using Pursuers = std::array<Pursuer, kMostPursuers>;

  // Metres between the NPC's body and the nearest threat's.
  struct Gaps {
    float least = kInfinity;
    float last = kInfinity;
  };

  AirPursuit(const Situation& situation, const Airways& airways);

  // Whether every threat that moves is one that it can rise above.
  bool is_on_foot() const { return is_on_foot_; }

  const Pursuers& start() const { return start_; }
  // One trace for each.
  void look(Pursuers& pursuers, Vec3 prey) const;
  // Moves them on while the NPC makes a flight that takes as long as `metres` would.
  Gaps follow(Pursuers& pursuers, const Segment& flight, float metres, bool is_aloft) const;

 private:
  struct Rival {
    float gap_at(Vec3 apart) const {
      return std::max(glm::length(flat(apart)) - reach.x, std::abs(apart.y * axes.y) - reach.y);
    }

    Vec3 centre;
    float pace;  // Its speed over the NPC's.
    Vec2 reach;  // Between centres that touch: to the side, and up.
    // 1 for each axis that counts. Until the NPC is aloft, a walker may find a way up to it.
    Vec3 axes;
  };

  Tracer& tracer_;
  float longest_lead_;         // Metres.
  std::vector<Rival> rivals_;  // The soonest to come first.
  std::size_t pursuers_ = 0;
  Pursuers start_;
  bool is_on_foot_ = true;
};

}  // namespace wary
