#pragma once

#include "geometry/ground/bake/shapes.h"

namespace wary::bake {

// Cuts out the ground on which the site's gate `index` would be in a body's way, and marks it.
void mark_gate(Site& site, std::size_t index, std::vector<Shape>& shapes);

}  // namespace wary::bake
