// Choosing a way round something that a body has run into.
#pragma once

#include "jobs/steering/look_ahead.h"

namespace wary {

// Tries ever wider angles off the line to `goal`, on each side, and for flyers over and under.
// `kept` is left only when it is shut, or when another side plainly leads past the obstacle.
// Against a body, which is small, `scout` is false and the narrowest free angle wins.
std::optional<ClearHeading> find_detour(const Moment& moment, Vec3 feet, Vec3 goal, Flank kept,
                                        bool scout);

// How far a direction must be free to be worth turning to.
float probe_length(const Moment& moment);

}  // namespace wary
