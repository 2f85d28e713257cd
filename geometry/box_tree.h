// Boxes packed eight to a node, and those nodes eight to a node, up to one root. It has no
// pointers: the children of node n are nodes 8n to 8n + 7 of the level below. Any number of threads
// may search.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/lanes.h"

namespace wary {

class BoxTree {
 public:
  struct Item {
    Box box;
    std::uint32_t id;
  };

  // Sorts `items` so that each run of 8, 64, 512... is compact. Equal inputs sort equally.
  static void put_in_order(std::span<Item> items);

  // Item i of these is at place i. Reuses the memory that it has.
  void fit(std::span<const Item> items);

  bool empty() const { return levels_.empty(); }
  // The first level holds the items; the last is the root.
  std::span<const std::vector<BoxLanes>> levels() const { return levels_; }

  // The places of the items that overlap `box`, in order. Valid until this thread's next search.
  using Places = std::span<const std::uint32_t>;
  Places overlapping(const Box& box) const { return *overlapping_at_most(box, ~std::size_t{0}); }
  // The same, but it gives up as soon as more than `most` boxes of one level overlap.
  std::optional<Places> overlapping_at_most(const Box& box, std::size_t most) const;

 private:
  std::vector<std::vector<BoxLanes>> levels_;
};

}  // namespace wary
