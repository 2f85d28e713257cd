// Two tiles have the same points on the side that they share, so they pick the same ports there.
#include <algorithm>
#include <bit>

#include "geometry/air/bake.h"

namespace wary {
namespace {

constexpr int kSize = AirMask::kSize;

using Row = std::uint64_t;
using Side = std::array<Row, kSize>;

bool is_blank(const Side& side) { return side == Side{}; }

// Without the points that are beside a missing one.
Side eroded(const Side& side) {
  Side less{};
  for (int i = 1; i + 1 < kSize; ++i)
    less[i] = side[i - 1] & side[i + 1] & side[i] & side[i] << 1U & side[i] >> 1U;
  return less;
}

// The row and the bit of a point that is far from any missing one.
std::pair<int, int> deepest(Side side) {
  for (Side less = eroded(side); !is_blank(less); less = eroded(side)) side = less;
  const auto* row = std::ranges::find_if(side, [](Row bits) { return bits != 0; });
  return {row - side.data(), std::countr_zero(*row)};
}

// The runs of `row` that hold any of `seeds`.
Row runs_with(Row row, Row seeds) {
  Row up = row;
  Row down = row;
  seeds &= row;
  for (unsigned shift = 1; shift < kSize; shift *= 2) {
    seeds |= (up & seeds << shift) | (down & seeds >> shift);
    up &= up << shift;
    down &= down >> shift;
  }
  return seeds;
}

// Takes away all that is joined to `seeds` in that row.
void remove_opening(Side& side, int row, Row seeds) {
  const Row runs = runs_with(side[row], seeds);
  side[row] &= ~runs;
  for (const int next : {row - 1, row + 1}) {
    if (next >= 0 && next < kSize && (side[next] & runs) != 0) remove_opening(side, next, runs);
  }
}

template <class PointAt>
void add_ports(Side side, const PointAt& point_at, std::vector<Int3>& ports) {
  while (!is_blank(side)) {
    const auto [row, bit] = deepest(side);
    ports.push_back(point_at(row, bit));
    remove_opening(side, row, Row{1} << bit);
  }
}

}  // namespace

std::vector<Int3> find_ports(const AirMask& mask) {
  std::vector<Int3> ports;
  for (const int end : {0, kSize - 1}) {
    std::array<Side, 3> sides{};  // By the axis that each is square to.
    for (int i = 0; i < kSize; ++i) {
      sides[0][i] = mask.at(end, i);
      for (int x = 0; x < kSize; ++x) sides[1][i] |= (mask.at(x, i) >> end & 1U) << x;
      sides[2][i] = mask.at(i, end);
    }
    add_ports(
        sides[0], [&](int z, int y) { return Int3(end, y, z); }, ports);
    add_ports(
        sides[1], [&](int z, int x) { return Int3(x, end, z); }, ports);
    add_ports(
        sides[2], [&](int x, int y) { return Int3(x, y, end); }, ports);
  }
  return ports;
}

}  // namespace wary
