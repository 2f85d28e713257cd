// A level's solid, opaque, upright walls, as rectangles on a plan. Indoors, most sight rays end at
// one, and finding it here answers every ray to one body for less than one ray through the BVH.
//
// A ray counts as stopped only if it passes inside a wall by far more than any rounding, so the BVH
// would have said the same. Walls that are left out only leave more to the BVH.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/lanes.h"
#include "geometry/mesh.h"
#include "geometry/trace/hit.h"
#include "geometry/trace/kernels.h"

namespace wary {

class WallMap {
 public:
  WallMap() = default;
  // Of the meshes at `ids`.
  WallMap(std::span<const Mesh> meshes, std::span<const MeshId> ids);

  // Points one above another, by their heights over `base`. Bit i of the answer is set if a wall is
  // sure to stand between `eye` and point i.
  unsigned hide(Vec3 eye, Vec3 base, std::span<const float> heights) const;

  // Asks for the walls that hide() will try first.
  void prefetch_round(Vec3 eye) const;

  std::size_t bytes() const {
    return starts_.capacity() * sizeof(std::uint32_t) + blocks_.capacity() * sizeof(WallBlock);
  }

 private:
  // Calls `visit(slot)` for the cells along a line in plan, until it returns true or `most` are
  // done.
  template <class Visit>
  void march(glm::vec2 from, glm::vec2 to, int most, Visit visit) const;

  // Cells lie row after row, and wrap round if there are too many, so some may share a slot.
  std::uint32_t cells_a_row_ = 0;
  std::vector<std::uint32_t> starts_;  // In `blocks_`, by slot; and the end.
  std::vector<WallBlock> blocks_;
};

}  // namespace wary
