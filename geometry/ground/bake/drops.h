// The ledges that the walker can step off, each tried with its exact capsule.
#pragma once

#include "geometry/ground/bake/site.h"

namespace wary::bake {

// `tile` is sealed, and must be sealed again after this.
Chore find_drops(Site& site, Tile& tile);

}  // namespace wary::bake
