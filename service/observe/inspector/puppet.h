#pragma once

#include <functional>

#include "geometry/vec.h"
#include "jobs/world/ids.h"

namespace wary {

// An entity that the inspector's page may drag, because the game runs in the server's process.
struct Puppet {
  EntityId id = 0;
  std::function<void(Vec3 feet)> drag;  // In Wary's frame. Called from any thread.
};

}  // namespace wary
