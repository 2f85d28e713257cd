#include "geometry/ground/level_tiles.h"

namespace wary {
namespace {

constexpr double kSquare = 64;  // Tiles that are looked at one by one.
constexpr double kPlainStretch = 256;
constexpr std::size_t kPlainFaces = 16;

}  // namespace

LevelTiles::LevelTiles(const Level& level, const Tiling& tiling, const Box& bounds)
    : level_(&level), tiling_(tiling) {
  if (bounds.empty()) return;
  ranges_.push_back(tiling.keys_in(bounds));
  is_vast_ = ranges_[0].count() > kMost;
}

bool LevelTiles::list_more(const Arrangement& parts, std::vector<TileKey>& keys) {
  const auto has_more_than = [&](std::size_t faces, const TileRange& range) {
    const Box column = tiling_.column(range);
    const auto found = level_->static_faces().overlapping_at_most(column, 4 * kPlainFaces);
    return !found || found->size() > faces || parts.has_part_in(column);
  };
  while (!ranges_.empty() && listed_ < kMost) {
    TileRange range = ranges_.back();
    ranges_.pop_back();
    if (range.count() <= kSquare) {
      range.for_each([&](TileKey key) {
        if (!has_more_than(0, {key, key})) return;
        keys.push_back(key);
        ++listed_;
      });
      return true;
    }
    if (!has_more_than(is_vast_ && range.count() > kPlainStretch ? kPlainFaces : 0, range))
      continue;
    const auto axis =
        range.high.x - range.low.x > range.high.z - range.low.z ? &TileKey::x : &TileKey::z;
    TileRange first = range;
    first.high.*axis = range.low.*axis + (range.high.*axis - range.low.*axis) / 2;
    range.low.*axis = first.high.*axis + 1;
    ranges_.insert(ranges_.end(), {range, first});
  }
  return false;
}

std::vector<TileKey> tiles_of(const Level& level, const Tiling& tiling, const Arrangement& parts) {
  Box bounds = level.static_faces().bounds();
  bounds.add(parts.bounds());
  LevelTiles tiles(level, tiling, bounds);
  std::vector<TileKey> keys;
  while (tiles.list_more(parts, keys)) {
  }
  return keys;
}

}  // namespace wary
