// Small pieces of ground that are entered only by links, jumps and drops: a ledge, a stepping
// stone, the top of a lift. Crowds cannot pass each other there, so they take turns.
#pragma once

#include <span>
#include <vector>

#include "geometry/vec.h"

namespace wary {

class Navmesh;

struct Landing {
  bool holds(Vec3 feet) const { return bounds.contains({feet, feet}); }
  // Where one who goes by these corners to `goal` first is after it has left; or else the goal.
  Vec3 beyond(Vec3 feet, std::span<const Vec3> corners, Vec3 goal) const;
  // Whether one who is bound for `point` from it goes against the route that it was found for.
  bool is_oncoming(Vec3 point) const {
    return length_squared(point - before) < length_squared(point - after);
  }

  Box bounds;  // Of the feet of those who are on it.
  int room;    // For so many on their way.
  // The route's last corner short of it, and its first beyond.
  Vec3 before;
  Vec3 after;
};

bool is_on_a_landing(const Navmesh& navmesh, Vec3 feet);
// The unbroken run of them, if any, that a route comes to from its first corner.
std::vector<Landing> landings_along(const Navmesh& navmesh, std::span<const Vec3> corners,
                                    Vec3 goal);

}  // namespace wary
