#pragma once

#include "geometry/mesh.h"

namespace wary {

// The level of `wary load --mix outdoors`, 160 m square, in Wary's frame: low hills at a point a
// metre, with 12 huts and 160 trees.
LevelData countryside();

}  // namespace wary
