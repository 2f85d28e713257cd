// Faces with any number of corners, convex or not.
#pragma once

#include <cstdint>
#include <span>

#include "geometry/import/model.h"

namespace wary::importer {

// Adds to `shape` the n - 2 triangles that fill n `corners`, which number its vertices.
void add_polygon(std::span<const std::uint32_t> corners, Shape& shape);

}  // namespace wary::importer
