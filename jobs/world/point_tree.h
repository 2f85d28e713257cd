// Finds the points nearest to a place, at a bounded cost however they crowd.
//
// Points are put in k-d order and packed eight to a leaf, leaves eight to a node, and so on up. The
// tree needs no pointers, each visit tests eight boxes at once, and moving points only changes the
// boxes. Any number of threads may search at once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "geometry/vec.h"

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
    Vec3 position;
    std::uint32_t item;
    std::uint64_t rank;
  };

  // Change these, then call rebuild(); or move them only, and call refit().
  std::vector<Point>& points() { return points_; }
  const std::vector<Point>& points() const { return points_; }
  void rebuild();
  void refit();

  // Appends, in no order, the nearest `most` points within `radius` for which
  // `accept(item, distance_squared)` holds. In a pile of thousands it gives up, having looked in
  // the nearest 64 + `most` leaves.
  template <class Accept>
  void nearest(Vec3 centre, float radius, std::size_t most, Accept accept,
               std::vector<Neighbour>& found) const {
    if (points_.empty() || most == 0) return;
    // Finite, to leave out the unused lanes.
    const float reach_squared = std::min(square(radius), std::numeric_limits<float>::max());
    Search<Accept> search{*this, centre, reach_squared, most, accept, found, found.size()};
    search.visit(levels_.size() - 1, 0);
    search.visit_postponed();
    search.keep_nearest();
  }

 private:
  static constexpr std::size_t kFan = 8;
  using Lanes = std::array<float, kFan>;

  // Unused lanes are infinitely far away.
  struct Leaf {
    Lanes x, y, z;
  };
  struct Node {
    Leaf min, max;
  };

  template <class Accept>
  struct Search;

  float fit_boxes();

  std::vector<Point> points_;
  std::vector<Leaf> leaves_;
  std::vector<std::vector<Node>> levels_;  // The first is over the leaves; the last is the root.
  float size_when_built_ = 0;
};

// Depth first is quickest, and ends most searches. But a crowd could use up all of a search's
// leaves in one branch, with nearer points in the next; so a long one goes on strictly nearest
// first.
template <class Accept>
struct PointTree::Search {
  // Its distance squared, its height above the leaves, and its index.
  using Branch = std::tuple<float, std::uint32_t, std::uint32_t>;

  const PointTree& tree;
  const Vec3 centre;
  float reach_squared;
  const std::size_t most;
  Accept& accept;
  std::vector<Neighbour>& found;
  const std::size_t first;  // Where this search's part of `found` starts.
  std::ptrdiff_t depth_first_leaves = 32 + most;
  std::priority_queue<Branch, std::vector<Branch>, std::greater<>> postponed{};

  unsigned lanes_in_reach(const Lanes& distances) const {
    unsigned lanes = 0;
    for (std::size_t i = 0; i < kFan; ++i) lanes |= unsigned{distances[i] <= reach_squared} << i;
    return lanes;
  }

  void visit(std::size_t level, std::size_t index) {
    const Node& node = tree.levels_[level][index];
    const auto outside = [](float min, float max, float at) {
      return square(std::min(std::max(at, min), max) - at);
    };
    Lanes distances;
    for (std::size_t i = 0; i < kFan; ++i) {
      distances[i] = outside(node.min.x[i], node.max.x[i], centre.x) +
                     outside(node.min.y[i], node.max.y[i], centre.y) +
                     outside(node.min.z[i], node.max.z[i], centre.z);
    }
    for (unsigned lanes = lanes_in_reach(distances); lanes != 0;) {
      int next = std::countr_zero(lanes);
      for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
        const int other = std::countr_zero(rest);
        next = distances[other] < distances[next] ? other : next;
      }
      if (distances[next] > reach_squared) return;
      lanes &= ~(1U << next);
      if (depth_first_leaves > 0) {
        level == 0 ? visit_leaf(index * kFan + next) : visit(level - 1, index * kFan + next);
      } else {
        postponed.emplace(distances[next], level, index * kFan + next);
      }
    }
  }

  void visit_postponed() {
    for (std::size_t leaves_left = 64 + most; leaves_left > 0 && !postponed.empty();) {
      const auto [distance_squared, height, index] = postponed.top();
      if (distance_squared > reach_squared) return;
      postponed.pop();
      leaves_left -= height == 0 ? 1 : 0;
      height == 0 ? visit_leaf(index) : visit(height - 1, index);
    }
  }

  void visit_leaf(std::size_t index) {
    --depth_first_leaves;
    const Leaf& leaf = tree.leaves_[index];
    Lanes distances;
    for (std::size_t i = 0; i < kFan; ++i) {
      distances[i] = square(leaf.x[i] - centre.x) + square(leaf.y[i] - centre.y) +
                     square(leaf.z[i] - centre.z);
    }
    for (unsigned lanes = lanes_in_reach(distances); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Point& point = tree.points_[index * kFan + lane];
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
