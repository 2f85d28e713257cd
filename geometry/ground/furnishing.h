// The parts and the water that one tile is baked with.
#pragma once

#include <optional>
#include <vector>

#include "geometry/trace/level.h"

namespace wary {

// A part as it stands.
struct Placement {
  std::shared_ptr<const Prefab> prefab;
  Transform transform;
};

// A part that is only ever a wall: an upright slab, which the game switches on and off. It is not
// baked as a solid. The polygons in its way are marked instead, and are shut while it is enabled.
struct Gate {
  Vec2 centre;
  Vec2 along;      // Unit length.
  Vec2 half_size;  // Along it, and through it.
  float bottom;
  float top;
};

// The gate that the part makes, if it has that shape. A door of any shape makes the box round it.
std::optional<Gate> gate_of(const Placement& part, bool is_a_door);

struct Furnishing {
  static constexpr std::size_t kMostGates = 64;

  std::vector<Placement> solids;
  std::vector<Gate> gates;
  std::vector<PartId> gate_parts;
  std::vector<std::shared_ptr<const std::string>> doors;  // By gate: its name, if it is a door.
  std::vector<Face> loose_faces;                          // Of no mesh, such as the water's.

  bool empty() const { return solids.empty() && gates.empty() && loose_faces.empty(); }
  // Alike in every process for the same solids, gates and faces, and 0 for none.
  std::uint64_t fingerprint() const;
  // Appends the faces in `box`: the level's own, the solids' and the loose ones.
  void gather(const Level& level, const Box& box, std::vector<Face>& faces) const;
};

}  // namespace wary
