// The escape planner: whole routes, on the navmesh or through the air. docs/escape.md has the
// ideas.
#pragma once

#include "jobs/flee/plan.h"

namespace wary {

class Navmesh;

// The ground that a walker there needs charted.
Box escape_ground(const Navmesh& navmesh, Vec3 feet, const FleeSettings& settings);
// Nothing if the NPC is off the navmesh. Needs `situation.maps`.
std::optional<FleePlan> escape_on_foot(const Situation& situation);
std::uint32_t most_traces_on_foot(std::size_t threats);

// Nothing if it finds no way that gains distance or cover.
std::optional<FleePlan> escape_by_air(const Situation& situation, Random& random);
std::uint32_t most_traces_by_air(std::size_t threats);

}  // namespace wary
