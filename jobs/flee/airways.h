// What both of a flyer's searches ask: where it can fly, doors included; where walkers cannot reach
// it; and the plan that a chain of flights makes.
#pragma once

#include "jobs/flee/plan.h"

namespace wary {

class Airways {
 public:
  static constexpr std::uint32_t kMostTracesAFlight = 4;
  static constexpr float kDoorMetres = 2;  // That a shut door counts as, as it does on foot.

  struct Flight : Progress {
    bool takes_a_door = false;
  };

  explicit Airways(const Situation& situation);

  // Straight, until the level stops it. A door that it can open does not.
  Flight fly(Vec3 feet, Vec3 offset) const;
  bool opens(const Hit& hit) const;

  // Whether height is any help against that threat.
  bool can_rise_above(const Threat& threat) const;
  // Metres above the ground, for the threat of that kind that reaches highest. 0 if there is none.
  float walkers_reach() const { return walkers_reach_; }
  // Whether no threat of that kind could touch it there, even by jumping from the ground below.
  // False if there is none. One trace at most.
  bool is_aloft(Vec3 feet) const;

  // `points` end at the goal, and leave out where it is.
  FleePlan plan(MoveState state, std::vector<Vec3> points) const;

 private:
  const Situation& situation_;
  const Locomotion legs_;
  float walkers_reach_ = 0;
};

// The run that best keeps ahead of the threats, or that rises out of their reach. Nothing if every
// run is soon caught.
std::optional<FleePlan> dodge_by_air(const Situation& situation, const Airways& airways,
                                     Random& random);
std::uint32_t most_traces_to_dodge_by_air();

// The way to cover, or else to more distance and room, from threats that stay where they are.
// Nothing if it finds neither. With `keeps_aloft`, it goes only where walkers cannot reach it.
std::optional<FleePlan> hide_by_air(const Situation& situation, const Airways& airways,
                                    bool keeps_aloft, Random& random);
std::uint32_t most_traces_to_hide_by_air(std::size_t threats);

}  // namespace wary
