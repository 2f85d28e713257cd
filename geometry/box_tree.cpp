#include "geometry/box_tree.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace wary {
namespace {

constexpr std::size_t kFan = Lanes::kCount;
constexpr std::size_t kNodesInCache = 512;  // A level this small needs no prefetching.

// The six numbers of a box: its minimum, then its maximum.
float side_of(const Box& box, int side) { return side < 3 ? box.min[side] : box.max[side - 3]; }

// Splitting by whichever side varies most, and not by centres, also parts long boxes from short
// ones.
int most_varied_side(std::span<const BoxTree::Item> items) {
  constexpr std::size_t kSamples = 32;
  Box minima;
  Box maxima;
  for (std::size_t i = 0; i < items.size(); i += items.size() / kSamples | 1) {
    minima.add(items[i].box.min);
    maxima.add(items[i].box.max);
  }
  const Box spreads{minima.size(), maxima.size()};
  int widest = 0;
  for (int side = 1; side < 6; ++side) {
    if (side_of(spreads, side) > side_of(spreads, widest)) widest = side;
  }
  return widest;
}

}  // namespace

void BoxTree::put_in_order(std::span<Item> items) {
  if (items.size() <= kFan) return;
  const int side = most_varied_side(items);
  const std::size_t half = std::bit_ceil(items.size()) / 2;
  const auto split_by = [&](Vec3 Box::*corner, int axis) {
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                     [=](const Item& a, const Item& b) {
                       return (&(a.box.*corner).x)[axis] < (&(b.box.*corner).x)[axis];
                     });
  };
  split_by(side < 3 ? &Box::min : &Box::max, side % 3);
  put_in_order(items.first(half));
  put_in_order(items.subspan(half));
}

void BoxTree::fit(std::span<const Item> items) {
  std::size_t depth = 0;
  for (std::size_t count = items.size(); count > (depth == 0 ? 0 : 1); ++depth) {
    count = (count + kFan - 1) / kFan;
    if (depth == levels_.size()) levels_.emplace_back();
    levels_[depth].resize(count);
    levels_[depth].back() = {};
  }
  levels_.resize(depth);

  // Each node's box goes to its parent as its last child is set.
  std::vector<Box> open(depth);
  for (std::size_t i = 0; i < items.size(); ++i) {
    Box box = items[i].box;
    for (std::size_t level = 0, place = i; level < depth; ++level, place /= kFan) {
      levels_[level][place / kFan].set(place % kFan, box);
      open[level].add(box);
      if (place % kFan != kFan - 1 && i + 1 < items.size()) break;
      box = std::exchange(open[level], {});
    }
  }
}

// Breadth first, so that a whole level's nodes are on their way from memory at once.
std::optional<BoxTree::Places> BoxTree::overlapping_at_most(const Box& box,
                                                            std::size_t most) const {
  thread_local std::vector<std::uint32_t> queue(256);
  if (empty()) return Places();
  const Box wanted = box;  // A copy stays in registers while the queue is written.
  std::uint32_t* places = queue.data();
  std::size_t next = 0;
  std::size_t end = 1;
  places[0] = 0;
  for (std::size_t level = levels_.size(); level-- > 0;) {
    if (const std::size_t needed = end + kFan * (end - next); needed > queue.size()) {
      queue.resize(2 * needed);
      places = queue.data();
    }
    const BoxLanes* nodes = levels_[level].data();
    if (levels_[level].size() > kNodesInCache) {
      for (std::size_t i = next; i < end; ++i) prefetch(nodes + places[i]);
    }
    std::uint32_t* children = places + end;
    for (; next < end; ++next) {
      children = list_lanes(nodes[places[next]].overlapping(wanted), places[next] * kFan, children);
    }
    end = children - places;
    if (end - next > most) return std::nullopt;
    if (end == next) break;
  }
  return Places(places + next, end - next);
}

}  // namespace wary
