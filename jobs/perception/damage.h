#pragma once

#include "jobs/world/stimuli.h"
#include "jobs/world/world.h"

namespace wary {

// Writes a hit into each of the victim's damage_taken entries, at once.
void feel_damage(const World& world, Entity& victim, const Damage& damage);

}  // namespace wary
