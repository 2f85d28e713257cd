// The tiles of a whole level, a few at a time. Empty stretches cost nothing, however wide.
#pragma once

#include "geometry/ground/furniture.h"
#include "geometry/ground/tile.h"

namespace wary {

class LevelTiles {
 public:
  // A level with more has its plainest stretches left out, and then whatever is still too many.
  static constexpr std::size_t kMost = 1U << 18U;

  // The level outlives it.
  LevelTiles(const Level& level, const Tiling& tiling, const Box& bounds);

  bool is_vast() const { return is_vast_; }
  // Appends those of the next square of tiles. False once there are no more.
  bool list_more(const Arrangement& parts, std::vector<TileKey>& keys);

 private:
  const Level* level_;
  Tiling tiling_;
  std::vector<TileRange> ranges_;  // Still to be looked at.
  bool is_vast_ = false;
  std::size_t listed_ = 0;
};

// All of them at once.
std::vector<TileKey> tiles_of(const Level& level, const Tiling& tiling, const Arrangement& parts);

}  // namespace wary
