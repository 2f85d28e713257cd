#include "jobs/world/point_grid.h"

namespace wary {
namespace {

constexpr std::uint32_t kLeastSide = 8;
constexpr float kLongestReach = 12;  // Metres: it spans fewer than kLeastSide squares.

}  // namespace

void PointGrid::make_room(std::size_t points) {
  side_ = kLeastSide;
  while (std::size_t{side_} * side_ < points) side_ *= 2;
  starts_.assign(std::size_t{side_} * side_ + 1, 0);
  points_.resize(points);
}

std::optional<std::span<const std::uint32_t>> PointGrid::within(Vec3 centre, float reach,
                                                                Buffer& buffer) const {
  if (side_ == 0 || reach > kLongestReach) return std::nullopt;
  std::size_t found = 0;
  std::size_t looked_at = 0;
  const auto look_in = [&](std::uint32_t first_square, std::uint32_t last_square) {
    const std::span run(points_.data() + starts_[first_square],
                        points_.data() + starts_[last_square + 1]);
    looked_at += run.size();
    if (looked_at > kMostLookedAt) return;
    for (const Point& point : run) {
      buffer[found] = point.item;
      found += length_squared(point.position - centre) <= square(reach) ? 1 : 0;
    }
  };

  const std::uint32_t west = line_of(centre.x - reach) & (side_ - 1);
  const std::uint32_t east = line_of(centre.x + reach) & (side_ - 1);
  const std::uint32_t last_line = line_of(centre.z + reach);
  for (std::uint32_t line = line_of(centre.z - reach); line <= last_line; ++line) {
    const std::uint32_t row = (line & (side_ - 1)) * side_;
    if (west > east) look_in(row + west, row + side_ - 1);
    look_in(west > east ? row : row + west, row + east);
  }
  if (looked_at > kMostLookedAt) return std::nullopt;
  return std::span(buffer).first(found);
}

void PointGrid::prefetch_squares(Vec3 centre) const {
  if (side_ == 0) return;
  for (const float row : {-4, 0, 4})
    __builtin_prefetch(&starts_[square_of(centre + Vec3(0, 0, row))]);
}

void PointGrid::prefetch_points(Vec3 centre) const {
  if (side_ == 0) return;
  for (const float row : {-4, 0, 4}) {
    const Point* first = points_.data() + starts_[square_of(centre + Vec3(-4, 0, row))];
    __builtin_prefetch(first);
    __builtin_prefetch(reinterpret_cast<const char*>(first) + 64);
  }
}

}  // namespace wary
