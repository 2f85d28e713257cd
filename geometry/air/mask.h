// Which of a tile's points a flyer fits at. It is tried a twentieth larger than it is, which is
// enough for it to fit anywhere between neighbouring points as well.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/air/lattice.h"
#include "geometry/effort.h"
#include "geometry/mesh.h"

namespace wary {

class AirMask {
 public:
  static constexpr int kSize = AirBlock::kTileSteps + 1;
  using Column = std::uint64_t;  // Bit y: that point is free.

  AirMask() { columns_.fill(~Column{0}); }

  // From `low` to `high`, which are within a column and in order.
  static Column run(int low, int high) { return ~Column{0} << low & ~Column{0} >> (63 - high); }

  Column& at(int x, int z) { return columns_[z * kSize + x]; }
  Column at(int x, int z) const { return columns_[z * kSize + x]; }

  // Clears the points at which the body would touch it. Tiles agree on the points that they share.
  Effort carve(const Triangle& triangle, const AirLattice& lattice, Int3 tile);

 private:
  std::array<Column, std::size_t{kSize} * kSize> columns_;
};

}  // namespace wary
