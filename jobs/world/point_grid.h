// Finds the points in a short reach without a search: they are sorted into the squares of a map, so
// that each row of squares is one run of memory. The map wraps round, so a world of any size fits.
//
// It does not bound its cost in a crowd, as PointTree does. It gives up there.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/lanes.h"

namespace wary {

class PointGrid {
 public:
  // `for_each(visit)` calls `visit(position, item)` for up to `most` points, and is called twice.
  template <class ForEach>
  void fill(std::size_t most, ForEach for_each) {
    make_room(most);
    for_each([&](Vec3 position, std::uint32_t /*item*/) { ++starts_[square_of(position)]; });
    for (std::size_t square = 1; square < starts_.size(); ++square) {
      starts_[square] += starts_[square - 1];
    }
    for_each([&](Vec3 position, std::uint32_t item) {
      points_[--starts_[square_of(position)]] = {position, item};
    });
  }

  static constexpr std::size_t kMostLookedAt = 96;
  using Buffer = std::array<std::uint32_t, kMostLookedAt>;

  // The items within `reach` of `centre`, in no order, in `buffer`. Nothing if it was never filled,
  // or if that would take more than a few rows or kMostLookedAt points. Any thread may call it.
  std::optional<std::span<const std::uint32_t>> within(Vec3 centre, float reach,
                                                       Buffer& buffer) const;

  // Ask for what within() will read: the first some time ahead, and the second a little later.
  void prefetch_squares(Vec3 centre) const;
  void prefetch_points(Vec3 centre) const;

 private:
  struct Point {
    Vec3 position;
    std::uint32_t item;
  };

  // A square is 4 m wide. The offset makes every coordinate positive, so a cast rounds it down.
  static std::uint32_t line_of(float coordinate) {
    return static_cast<std::uint32_t>(coordinate * 0.25 + 0x4000'0000);
  }
  std::uint32_t square_of(Vec3 point) const {
    return (line_of(point.z) & (side_ - 1)) * side_ + (line_of(point.x) & (side_ - 1));
  }
  void make_room(std::size_t points);

  std::uint32_t side_ = 0;             // In squares; a power of two.
  std::vector<std::uint32_t> starts_;  // By square, and one more for the end.
  std::vector<Point> points_;
};

}  // namespace wary
