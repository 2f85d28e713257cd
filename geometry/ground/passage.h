// The parts of a route that are not simply walked, and who may take them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/area.h"
#include "geometry/vec.h"

namespace wary {

class AreaRules;
class Exposure;
class Zones;

struct Passage {
  enum class Kind : std::uint8_t { kDoor, kJump, kLink };

  Kind kind;
  // Shared with the door or the link, so that it tells them apart too. Null for a jump.
  std::shared_ptr<const std::string> name;
  Vec3 start{0};                 // A corner of the route.
  Vec3 end{0};                   // The next corner, but for a door.
  float level = 0;               // Of a jump.
  std::optional<float> seconds;  // Of a link that Wary takes it across.

  bool operator==(const Passage&) const = default;
};

// A search leaves out the passages that its walker cannot take, and prices the rest by these.
struct Abilities {
  bool opens_doors = false;
  bool waits_at_links = true;  // For the game to take it across.
  float speed = 4;
  // A navmesh has the jumps of its own size of walker. These may rule some out.
  float jump_height = kInfinity;
  float jump_distance = kInfinity;
  std::vector<std::string> shunned;  // Doors and links that it takes only if there is no other way.

  std::shared_ptr<const AreaRules> areas;  // Null if it has none.
  std::shared_ptr<const Zones> zones;      // With `areas`, for a route. Other floods need none.
  AreaMask barred = 0;                 // Of the ground that the navmesh has. It may leave these.
  std::shared_ptr<Exposure> exposure;  // Null, but for one search for a route out of sight.

  auto operator<=>(const Abilities&) const = default;
};

}  // namespace wary
