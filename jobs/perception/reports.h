// Entries that the game writes itself, for senses of its own.
#pragma once

#include "jobs/world/stimuli.h"
#include "jobs/world/world.h"

namespace wary {

// `entry` is the owner's, has no perception, and keeps its newest kMaxCandidates subjects.
void file_report(const World& world, Entry& entry, const Report& report);

// Once a tick, after the reports: lets old ones lapse, and follows subjects that change sides.
void age_reports(const World& world, const Entity& owner, Entry& entry);

}  // namespace wary
