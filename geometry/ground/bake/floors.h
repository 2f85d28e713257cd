// A step on uneven ground needs its height. Searching the level's faces for that costs several
// times as much as the step, so a polygon keeps those under it, if they are few.
#pragma once

#include "geometry/ground/bake/site.h"
#include "geometry/ground/tile.h"

namespace wary::bake {

// For a sealed tile, which must then be sealed again.
void keep_floors(const Level& level, const Furnishing& furnishing, Site& site, Tile& tile);

}  // namespace wary::bake
