#pragma once

#include "geometry/mesh.h"

namespace wary {

// A built-in outdoor level, 160 m square, in Wary's frame. It has a terrain; a lake with an island,
// a beach, a bluff and a quay; a village whose doors are parts; a tower with a ladder; and the
// areas "road", "fire" and "sanctuary".
LevelData valley();

}  // namespace wary
