// The convex hull that Godot's -convcol hint asks for.
#pragma once

#include "geometry/import/model.h"

namespace wary::importer {

// Its faces look outwards. A shape that is flat or not finite comes back as it is.
Shape convex_hull(Shape shape);

}  // namespace wary::importer
