// NPCs that a game, a flood or a drain has left where they cannot live.
#pragma once

#include "jobs/tick/mover.h"

namespace wary {

// Where a walker that is deep under water has risen to after `seconds`, or a fish that is out of it
// has fallen to. Nothing for any other body, which is free to steer.
std::optional<Vec3> drift_to_its_element(Tracer& tracer, const Body& body, Vec3 feet,
                                         float seconds);

// After its move. A walker that is where it may not be goes on as one that may, at a great cost.
void mind_stranding(const Body& own, Mover& mover, Tracer& tracer);

}  // namespace wary
