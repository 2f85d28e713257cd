// Picking where a fleeing NPC goes next: a floor or ceiling to hide at, else a corner, else away.
#pragma once

#include "jobs/flee/situation.h"
#include "jobs/world/random.h"

namespace wary {

// The goal is one straight move away.
struct FleePlan {
  MoveState state = MoveState::kCornered;  // Or kMoving, kToCover, kHidden.
  Vec3 goal{0};                            // Where it stands, when hidden or cornered.
};

// What an NPC's last plan leaves to its next.
struct Hindsight {
  std::optional<Vec3> goal;  // Not reached yet, and still in the running.
  bool shun_cover = false;   // It could not get to the last.
  bool gives_up = false;     // Plan after plan has got it nowhere.
};

FleePlan plan_flee(const Situation& situation, Random random, const Hindsight& hindsight = {});

// The most traces that a plan can take.
std::uint32_t most_traces(const FleeSettings& settings, const Body& body, std::size_t threats);

}  // namespace wary
