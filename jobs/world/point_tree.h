// Finds the points near a place, at a bounded cost however they crowd.
//
// Points are put in k-d order and packed eight to a leaf, under a BoxTree; so moving them only
// changes the boxes. A removed point leaves a gap and newcomers get leaves of their own at the end,
// so that neither stretches a box. Any number of threads may search at once.
//
// A search names a point by its place in points(). No callback may search a tree itself.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "geometry/box_tree.h"
#include "jobs/world/sieve.h"

namespace wary {

struct Neighbour {
  float distance_squared;
  std::uint32_t place;
  std::uint64_t rank;  // Breaks ties: the lower is nearer.

  bool operator<(const Neighbour& other) const {
    return distance_squared != other.distance_squared ? distance_squared < other.distance_squared
                                                      : rank < other.rank;
  }
};

class PointTree {
 public:
  static constexpr std::size_t kFan = Lanes::kCount;

  struct Point {
    static constexpr std::uint32_t kRemoved = ~0U;

    Vec3 position;
    std::uint32_t item;
    std::uint64_t rank;

    void remove() { *this = {Vec3(kInfinity), kRemoved, 0}; }
    bool removed() const { return item == kRemoved; }
  };

  // A set of kinds of point, so that a search for some passes over any number of the others.
  using Marks = std::uint64_t;
  static constexpr Marks kEveryMark = ~Marks{0};

  // Move, remove() or append points, and call refit(); after any other change, call rebuild().
  std::vector<Point>& points() { return points_; }
  const std::vector<Point>& points() const { return points_; }
  void rebuild();
  void refit();
  // After either: the marks in each leaf. Until then, every leaf has them all.
  void mark(std::vector<Marks> leaves);

  // The leaves that may hold points in `box`, in order; or nothing, if there are over `most`. Valid
  // until this thread's next search.
  std::optional<BoxTree::Places> leaves_in(const Box& box, std::size_t most) const {
    return tree_.overlapping_at_most(box, most);
  }

  // A search for `most` points takes up to this many as they come. Past that, it takes the nearest.
  static std::size_t few_leaves(std::size_t most) { return 32 + most / 2; }
  std::span<const PointLanes> leaves() const { return leaves_; }
  // As BoxTree's, whose items are the leaves.
  std::span<const std::vector<BoxLanes>> levels() const { return tree_.levels(); }

  // Calls `visit(place, distance_squared)` for the leaf's points that are in `sieve`, were its
  // radius this.
  template <class Visit>
  void visit_leaf(std::size_t leaf, const Sieve& sieve, float radius_squared,
                  const Visit& visit) const {
    const Lanes distances = leaves_[leaf].distance_squared(sieve.centre);
    unsigned lanes = (distances <= radius_squared).bits();
    if (lanes != 0) lanes &= in_funnel(leaves_[leaf], sieve);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      visit(static_cast<std::uint32_t>(leaf * kFan + lane), distances[lane]);
    }
  }

  // Appends, in no order, the nearest `most` points in `sieve` for which
  // `accept(place, distance_squared)` holds; it holds for none without one of `wanted`. In a pile
  // of thousands it gives up, having looked in the nearest 96 + 2 * `most` leaves with such a mark.
  // Returns whether those are all the points that it would accept.
  template <class Accept>
  bool nearest(const Sieve& sieve, std::size_t most, const Accept& accept,
               std::vector<Neighbour>& found, Marks wanted = kEveryMark) const;

  std::size_t bytes() const;

 private:
  // Calls `visit(leaf)` while `radius_squared` reaches more. Returns whether it came to their end.
  template <class Visit>
  bool for_nearest_leaves(Vec3 centre, const float& radius_squared, Marks wanted, std::size_t most,
                          const Visit& visit) const;
  float fit_boxes();

  std::vector<Point> points_;
  std::vector<PointLanes> leaves_;  // Unused lanes are infinitely far away.
  std::vector<BoxTree::Item> leaf_boxes_;
  BoxTree tree_;
  std::vector<std::vector<Marks>> marks_;  // By height above the leaves. May be empty.
  float size_when_built_ = 0;
  std::size_t count_when_built_ = 0;
  std::size_t count_when_fitted_ = 0;
  std::size_t gaps_ = 0;
};

template <class Visit>
bool PointTree::for_nearest_leaves(Vec3 centre, const float& radius_squared, Marks wanted,
                                   std::size_t most, const Visit& visit) const {
  // Its distance squared, its height above the leaves, and its index.
  using Branch = std::tuple<float, std::uint32_t, std::uint32_t>;
  const auto levels = tree_.levels();
  std::priority_queue<Branch, std::vector<Branch>, std::greater<>> branches;
  branches.emplace(0, levels.size(), 0);
  while (!branches.empty()) {
    const auto [distance_squared, height, index] = branches.top();
    if (distance_squared > radius_squared) break;
    branches.pop();
    if (height == 0) {
      if (most-- == 0) return false;
      visit(index);
      continue;
    }
    const Lanes distances = levels[height - 1][index].distance_squared(centre);
    for (unsigned lanes = (distances <= radius_squared).bits(); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const std::uint32_t child = index * kFan + lane;
      if (marks_.empty() || (marks_[height - 1][child] & wanted) != 0) {
        branches.emplace(distances[lane], height - 1, child);
      }
    }
  }
  return true;
}

template <class Accept>
bool PointTree::nearest(const Sieve& sieve, std::size_t most, const Accept& accept,
                        std::vector<Neighbour>& found, Marks wanted) const {
  if (points_.empty() || most == 0) return points_.empty();
  const std::size_t first = found.size();
  float radius_squared = sieve.radius_squared();
  bool all = true;
  const auto keep_nearest = [&] {
    const auto begin = found.begin() + static_cast<std::ptrdiff_t>(first);
    const auto last = begin + static_cast<std::ptrdiff_t>(most - 1);
    std::nth_element(begin, last, found.end());
    radius_squared = last->distance_squared;
    found.resize(first + most);
    all = false;
  };
  const auto take = [&](std::uint32_t place, float distance_squared) {
    if (accept(place, distance_squared)) {
      found.push_back({distance_squared, place, points_[place].rank});
    }
  };
  const auto search_leaf = [&](std::uint32_t leaf) {
    visit_leaf(leaf, sieve, radius_squared, take);
    if (found.size() - first > 2 * most) keep_nearest();
  };
  // Most searches touch few leaves, and are quickest taking them as they come.
  if (const auto leaves = leaves_in(sieve.bounds(), few_leaves(most))) {
    std::for_each(leaves->begin(), leaves->end(), search_leaf);
  } else if (!for_nearest_leaves(sieve.centre, radius_squared, wanted, 96 + 2 * most,
                                 search_leaf)) {
    all = false;
  }
  if (found.size() - first > most) keep_nearest();
  return all;
}

}  // namespace wary
