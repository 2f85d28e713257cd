// Finds where a walker can jump: up, down and across, square to each side of the ground.
#pragma once

#include "geometry/ground/bake/site.h"

namespace wary::bake {

// Adds them to the drops of a tile that is sealed, and must be again.
Chore find_jumps(Site& site, Tile& tile);

}  // namespace wary::bake
