#pragma once

#include "geometry/mesh.h"

namespace wary {

// The built-in level, 60 m by 42 m, in Wary's frame: four ranges of rooms round a courtyard under
// the sky, with a gallery upstairs. Its two doors are parts.
LevelData abbey();

}  // namespace wary
