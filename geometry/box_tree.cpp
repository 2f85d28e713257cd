#include "geometry/box_tree.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "geometry/box_search.h"

namespace wary {
namespace {

constexpr std::size_t kFan = Lanes::kCount;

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

std::optional<BoxTree::Places> BoxTree::overlapping_at_most(const Box& box,
                                                            std::size_t most) const {
  thread_local std::vector<std::uint32_t> queue(256);
  return empty() ? Places() : search_boxes(levels_, box, most, queue);
}

}  // namespace wary
