// What stops a flyer's route: the level, and the water and the parts at rest at one moment. It owes
// nothing to the world, which may tick on. One thread at a time may use it.
#pragma once

#include <optional>
#include <utility>

#include "geometry/air/fences.h"
#include "geometry/air/tile.h"
#include "geometry/effort.h"
#include "geometry/ground/furniture.h"

namespace wary {

// The parts in `box`, without the doors that are open; and the water's boundary.
Furnishing solid_parts_in(const Arrangement& parts, const Box& box);
// Appends the faces in `box`: the level's own, and those of such parts.
void gather_solids(const Level& level, const Furnishing& parts, const Box& box,
                   std::vector<Face>& faces);

class Surfaces {
 public:
  // The level outlives it.
  Surfaces(const Level& level, Arrangement parts) : level_(&level), parts_(std::move(parts)) {}

  Box bounds() const;
  const Waters& waters() const { return parts_.waters(); }

  // True only if nothing is in `box`, and then also for any box within. Its cost is bounded.
  bool is_empty(const Box& box);
  // Whether the capsule's feet can follow `path`, by the rules of sweep_faces().
  bool is_clear(const Capsule& capsule, const Segment& path);
  bool fits(const Capsule& capsule, Vec3 feet) { return !push_on(capsule, feet); }
  // `feet`, or if the capsule is sunk into something there, where it comes free.
  std::optional<Vec3> ease_out(const Capsule& capsule, Vec3 feet);

  // From now on these are solid too.
  void put_up(Fences fences) { fences_ = std::move(fences); }
  // A tile with a fence in it is this search's alone, and is baked here. Null for any other.
  std::shared_ptr<const AirTile> bake_if_fenced(const AirLattice& lattice, Int3 at);

  // Since this was last asked.
  Effort take_effort() { return std::exchange(effort_, 0); }

 private:
  std::span<const Face> faces_in(const Box& box);
  std::optional<Vec3> push_on(const Capsule& capsule, Vec3 feet);

  const Level* level_;
  Arrangement parts_;
  Fences fences_;
  std::vector<Face> faces_;
  Effort effort_ = 0;
};

}  // namespace wary
