// A picture's water and zones.
#pragma once

#include "service/tools/picture/outlines.h"

namespace wary {

// Those that reach below `below`. Returns a key for the water, and one for each area.
std::vector<Key> draw_volumes(const Volumes& volumes, float below, const Relief& relief,
                              const Projection& projection, Canvas& canvas);

}  // namespace wary
