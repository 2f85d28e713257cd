// Finds the points nearest to a place, at a bounded cost however they crowd.
//
// Points are put in k-d order and packed eight to a leaf, under a BoxTree; so moving them only
// changes the boxes. A removed point leaves a gap and newcomers get leaves of their own at the end,
// so that neither stretches a box. Any number of threads may search at once.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "geometry/box_tree.h"

namespace wary {

struct Neighbour {
  float distance_squared;
  std::uint32_t item;
  std::uint64_t rank;  // Breaks ties: the lower is nearer.

  bool operator<(const Neighbour& other) const {
    return distance_squared != other.distance_squared ? distance_squared < other.distance_squared
                                                      : rank < other.rank;
  }
};

class PointTree {
 public:
  struct Point {
    static constexpr std::uint32_t kRemoved = ~0U;

    Vec3 position;
    std::uint32_t item;
    std::uint64_t rank;

    void remove() { *this = {Vec3(kInfinity), kRemoved, 0}; }
    bool removed() const { return item == kRemoved; }
  };

  struct NoSieve {
    unsigned operator()(const PointLanes& /*points*/) const { return ~0U; }
  };

  // Move, remove() or append points, and call refit(); after any other change, call rebuild().
  std::vector<Point>& points() { return points_; }
  const std::vector<Point>& points() const { return points_; }
  void rebuild();
  void refit();

  // Appends, in no order, the nearest `most` points within `radius` for which
  // `accept(item, distance_squared)` holds. In a pile of thousands it gives up, having looked in
  // the nearest 96 + 2 * `most` leaves. `accept` must not search a tree itself.
  // `sieve(points)` may rule out, eight at a time, some that `accept` would.
  template <class Accept, class Sieve = NoSieve>
  void nearest(Vec3 centre, float radius, std::size_t most, Accept accept,
               std::vector<Neighbour>& found, Sieve sieve = {}) const {
    if (points_.empty() || most == 0) return;
    // Finite, to leave out the unused lanes.
    const float reach_squared = std::min(square(radius), std::numeric_limits<float>::max());
    Search<Accept, Sieve> search{*this,  centre, reach_squared, most,
                                 accept, sieve,  found,         found.size()};
    // Most searches touch few leaves, and are quickest taking them as they come.
    const Box around = Box{centre, centre}.grown(Vec3(std::sqrt(reach_squared) * 1.001F + 0.02F));
    if (const auto leaves = tree_.overlapping_at_most(around, 32 + most / 2)) {
      for (const std::uint32_t leaf : *leaves) search.visit_leaf(leaf);
    } else {
      search.visit_nearest_first();
    }
    search.keep_nearest();
  }

 private:
  static constexpr std::size_t kFan = Lanes::kCount;

  template <class Accept, class Sieve>
  struct Search;

  float fit_boxes();

  std::vector<Point> points_;
  std::vector<PointLanes> leaves_;  // Unused lanes are infinitely far away.
  std::vector<BoxTree::Item> leaf_boxes_;
  BoxTree tree_;
  float size_when_built_ = 0;
  std::size_t count_when_built_ = 0;
  std::size_t count_when_fitted_ = 0;
  std::size_t gaps_ = 0;
};

template <class Accept, class Sieve>
struct PointTree::Search {
  const PointTree& owner;
  const Vec3 centre;
  float reach_squared;
  const std::size_t most;
  Accept& accept;
  Sieve& sieve;
  std::vector<Neighbour>& found;
  const std::size_t first;  // Where this search's part of `found` starts.

  void visit_nearest_first() {
    // Its distance squared, its height above the leaves, and its index.
    using Branch = std::tuple<float, std::uint32_t, std::uint32_t>;
    const auto levels = owner.tree_.levels();
    std::priority_queue<Branch, std::vector<Branch>, std::greater<>> branches;
    branches.emplace(0, levels.size(), 0);
    for (std::size_t leaves_left = 96 + 2 * most; leaves_left > 0 && !branches.empty();) {
      const auto [distance_squared, height, index] = branches.top();
      if (distance_squared > reach_squared) return;
      branches.pop();
      if (height == 0) {
        visit_leaf(index);
        --leaves_left;
        continue;
      }
      const Lanes distances = levels[height - 1][index].distance_squared(centre);
      for (unsigned lanes = (distances <= reach_squared).bits(); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        branches.emplace(distances[lane], height - 1, index * kFan + lane);
      }
    }
  }

  void visit_leaf(std::size_t index) {
    const PointLanes& leaf = owner.leaves_[index];
    const Lanes distances = leaf.distance_squared(centre);
    for (unsigned lanes = (distances <= reach_squared).bits() & sieve(leaf); lanes != 0;
         lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Point& point = owner.points_[index * kFan + lane];
      if (accept(point.item, distances[lane])) {
        found.push_back({distances[lane], point.item, point.rank});
      }
    }
    if (found.size() - first >= 2 * most) keep_nearest();
  }

  void keep_nearest() {
    if (found.size() - first <= most) return;
    const auto last = found.begin() + static_cast<std::ptrdiff_t>(first + most - 1);
    std::nth_element(found.begin() + static_cast<std::ptrdiff_t>(first), last, found.end());
    reach_squared = last->distance_squared;
    found.resize(first + most);
  }
};

}  // namespace wary
