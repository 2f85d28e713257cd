#pragma once

#include "jobs/world/world.h"

namespace wary {

// The middle of those in its squad, itself included, who are within `range` and on its own side of
// the threat. So a threat among them splits them, and one that is farther off lets them gather.
// Nothing if it is alone.
std::optional<Vec3> middle_of_herd(const World& world, Slot npc, Vec3 threat, float range);

}  // namespace wary
