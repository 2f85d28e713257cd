// Parts that move take walkers with them: those who stand on them, and those whom they run into.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "jobs/tick/phases.h"

namespace wary {

// Where the parts that a tick names were. Absent: it has been removed since.
using PartsBefore = absl::flat_hash_map<PartId, std::optional<Transform>>;

// While the parts are still where they were,
void find_riders(TickState& state);
// and once they have moved.
void move_with_parts(TickState& state, const PartsBefore& before);

}  // namespace wary
