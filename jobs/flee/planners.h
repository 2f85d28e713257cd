// The ways of putting distance between an NPC and its threats. A planner is a Planner value in
// world/settings.h, a function here with a file of its own, and a case in plan.cpp.
#pragma once

#include "jobs/flee/situation.h"
#include "jobs/world/random.h"

namespace wary {

// Of random spots within the run radius, and the goal that it has, the reachable one farthest from
// the threats. Before it gives up it tries a fan of directions, so that an unlucky draw is never
// taken for a dead end.
std::optional<Vec3> run_to_sample(const Situation& situation, Random& random,
                                  std::optional<Vec3> goal);
inline constexpr std::uint32_t kMostTracesInFan = 64;

// Directly away, the run radius far or as far as is clear.
std::optional<Vec3> run_straight(const Situation& situation);

}  // namespace wary
