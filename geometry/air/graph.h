// The air that one search has come to, as numbered cells. A block of the octree with nothing in it
// is one cell however large it is, so only the tiles that surfaces pass through are ever baked.
//
// It knows nothing of goals or costs. It keeps the tiles that it has seen, whatever becomes of the
// world's parts.
#pragma once

#include <deque>

#include "geometry/air/air.h"
#include "geometry/air/surfaces.h"

namespace wary {

using AirCellId = std::uint32_t;

// What a block turned out to be.
struct AirRegion {
  AirBlock block;                       // An empty one may be a larger block than was asked for.
  std::shared_ptr<const AirTile> tile;  // Null, unless it is one with something in it.
  AirCellId first_cell = 0;
  std::uint32_t cell_count = 0;

  bool is_split() const { return !tile && cell_count == 0; }  // Its children say more.
};

struct AirCell {
  AirSpan span;
  const AirRegion* region;
};

// How a body gets from anywhere to a cell.
struct AirApproach {
  Vec3 point;                  // That it can fly straight to, in the first nook or else the cell.
  std::vector<AirSpan> nooks;  // On the way.
  AirCellId cell;
};

class AirGraph {
 public:
  // Both outlive it.
  AirGraph(const Air& air, Surfaces& surfaces) : air_(air), surfaces_(surfaces) {}

  const AirLattice& lattice() const { return air_.lattice(); }
  const AirCell& cell(AirCellId id) const { return cells_[id]; }
  std::size_t cell_count() const { return cells_.size(); }
  std::size_t tile_count() const { return tile_count_; }
  std::size_t bytes() const;

  // Null if it is a tile that the air lacks, and now wants.
  const AirRegion* survey(const AirBlock& block);

  // Null unless it has been.
  const AirRegion* surveyed(const AirBlock& block) const;
  // Needs no bake.
  bool is_empty(const AirBlock& block);

  // Finds the nearest box within four radii that `capsule` can fly straight to from `feet`, if
  // there is one. False if it must wait for tiles.
  bool approach(const Capsule& capsule, Vec3 feet, std::optional<AirApproach>& found);
  // From the nearest place to `point` that is in the cell, or in a nook that leads to it.
  AirApproach nearest_by(AirCellId cell, Vec3 point) const;

  // Calls `to_cell(id)` for each cell beside it in its own tile, and `to_block(block)` for each
  // block that it opens on to.
  template <class ToCell, class ToBlock>
  void for_each_way_from(AirCellId id, const ToCell& to_cell, const ToBlock& to_block) const {
    const auto& [span, region] = cells_[id];
    if (region->tile) {
      for (const std::uint32_t box : region->tile->cells_beside(id - region->first_cell))
        to_cell(region->first_cell + box);
    }
    const auto [at, level] = region->block;
    const AirSpan whole = region->block.span();
    for (int axis = 0; axis < 3; ++axis) {
      Int3 step(0);
      step[axis] = 1;
      if (span.min[axis] == whole.min[axis]) to_block(AirBlock{at - step, level});
      if (span.max[axis] == whole.max[axis]) to_block(AirBlock{at + step, level});
    }
  }

 private:
  // A cell or a nook.
  struct Spot {
    const AirRegion* region;
    std::uint32_t box;
    Vec3 point;
    float distance;
  };

  const AirRegion* add(const AirBlock& block, std::shared_ptr<const AirTile> tile, bool is_empty);
  void add_spots(const AirRegion& region, Vec3 near, float reach, std::vector<Spot>& spots) const;
  static AirApproach approach_by(const Spot& spot);

  const Air& air_;
  Surfaces& surfaces_;
  absl::flat_hash_map<AirBlock, const AirRegion*> surveyed_;
  absl::flat_hash_map<AirBlock, bool> emptiness_;
  std::deque<AirRegion> regions_;
  std::vector<AirCell> cells_;
  std::size_t tile_count_ = 0;
  std::size_t own_bytes_ = 0;  // Of the tiles that the air does not have.
};

inline Vec3 nearest_in(const Box& box, Vec3 point) { return glm::clamp(point, box.min, box.max); }

// About where the shortest way from `from` to `to` passes through `portal`.
inline Vec3 crossing(const Box& portal, Vec3 from, Vec3 to) {
  const float before = glm::distance(from, nearest_in(portal, from));
  const float after = glm::distance(to, nearest_in(portal, to));
  return before > 0 ? nearest_in(portal, glm::mix(from, to, before / (before + after))) : from;
}

}  // namespace wary
