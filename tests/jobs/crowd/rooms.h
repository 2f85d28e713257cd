// Generated crowds: a grid of rooms with doors of any width, and bodies of mixed sizes and speeds,
// each of which has a route to a spot of its own.
#pragma once

#include "service/tools/games/crowd_scenes.h"

namespace wary::test {

CrowdScene rooms(unsigned seed);

// `each_way` NPCs on each side of a door, who swap sides.
CrowdScene two_way_door(float width, int each_way);

}  // namespace wary::test
