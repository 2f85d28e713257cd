// What an entity knows, across its whole blackboard and its squad's. Mere suspicions do not count.
#pragma once

#include <optional>
#include <vector>

#include "jobs/world/world.h"

namespace wary {

// Its freshest contact with `subject`.
std::optional<TimedContact> recall(const World& world, Slot owner, Slot subject);

// Whether one of its own senses has `subject` now. A noise, a hit or a report is only news of it.
bool senses_now(const World& world, Slot owner, Slot subject);

// Its freshest contact with each enemy, nearest first, up to `most`.
std::vector<TimedContact> recall_enemies(const World& world, Slot owner, std::size_t most);

}  // namespace wary
