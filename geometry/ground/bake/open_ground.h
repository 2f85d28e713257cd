// Most of an outdoor level is ground with nothing on it, which needs no lattice.
#pragma once

#include "geometry/ground/bake/shapes.h"

namespace wary::bake {

// A square for each floor, if the site has nothing but whole floors that are well apart.
std::optional<std::vector<Shape>> open_ground(Site& site);

}  // namespace wary::bake
