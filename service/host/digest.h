#pragma once

#include <string>

#include "geometry/mesh.h"

namespace wary {

// SHA-256, in hex, of a level's frame, triangles, flags and parts. It does not depend on the order
// of meshes or parts, or on how triangles share vertices, so neither on how an upload was cut up.
std::string level_digest(const LevelData& level);

}  // namespace wary
