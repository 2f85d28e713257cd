// Doors on flyers' routes. The search takes those that a flyer may ask for to be open, and they are
// found on its route afterwards.
#pragma once

#include "geometry/ground/furniture.h"
#include "geometry/ground/passage.h"

namespace wary {

// Which doors a flyer counts on.
struct DoorKeys {
  Arrangement applied_to(Arrangement parts) const {
    return opens_doors ? parts.with_doors_open(shunned) : std::move(parts);
  }

  bool opens_doors = false;
  std::vector<std::string> shunned;  // In order of name.

  auto operator<=>(const DoorKeys&) const = default;
};

// The shut doors that a capsule comes to along `points`, in order, up to `most`. The start of each
// is made one of the points, though never the first.
std::vector<Passage> doors_along(const Level& level, const Arrangement& parts,
                                 const Capsule& capsule, std::vector<Vec3>& points,
                                 std::size_t most = ~std::size_t{0});

}  // namespace wary
