#pragma once

#include "jobs/world/orders.h"

namespace wary {

// Where a fleeing NPC goes next, in a straight line.
struct FleePlan {
  MoveState state = MoveState::kCornered;  // Or kMoving, kToCover, kHidden.
  Vec3 goal{0};                            // Where it stands, when hidden or cornered.
};

}  // namespace wary
