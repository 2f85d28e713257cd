#include "jobs/world/point_tree.h"

#include <tbb/parallel_invoke.h>

namespace wary {
namespace {

// Splits across the longest side at a power of two, so that every run that becomes a leaf or a node
// is compact.
void put_in_order(std::span<PointTree::Point> points, std::size_t leaf_size) {
  if (points.size() <= leaf_size) return;
  Box bounds;
  for (const auto& point : points) bounds.add(point.position);
  const Vec3 size = bounds.size();
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.z >= size.y ? 2 : 1);
  const std::size_t half = std::bit_ceil(points.size()) / 2;
  std::nth_element(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(half), points.end(),
                   [axis](const auto& a, const auto& b) {
                     const float at_a = a.position[axis];
                     const float at_b = b.position[axis];
                     return at_a != at_b ? at_a < at_b : a.rank < b.rank;
                   });
  const auto low = [&] { put_in_order(points.first(half), leaf_size); };
  const auto high = [&] { put_in_order(points.subspan(half), leaf_size); };
  if (points.size() > 1024) return tbb::parallel_invoke(low, high);
  low();
  high();
}

}  // namespace

void PointTree::rebuild() {
  put_in_order(points_, kFan);
  size_when_built_ = fit_boxes();
}

void PointTree::refit() {
  // As points wander from their leaf mates the boxes swell, and searches open more of them.
  if (fit_boxes() > 1.5F * size_when_built_) rebuild();
}

// Returns the sum of the leaves' sides.
float PointTree::fit_boxes() {
  constexpr Lanes kFar{kInfinity, kInfinity, kInfinity, kInfinity,
                       kInfinity, kInfinity, kInfinity, kInfinity};
  constexpr Leaf kUnused{kFar, kFar, kFar};
  const auto groups = [](std::size_t count) { return (count + kFan - 1) / kFan; };
  const auto set = [](Leaf& leaf, std::size_t lane, Vec3 point) {
    leaf.x[lane] = point.x;
    leaf.y[lane] = point.y;
    leaf.z[lane] = point.z;
  };

  thread_local std::vector<Box> boxes;
  leaves_.assign(groups(points_.size()), kUnused);
  boxes.resize(leaves_.size());
  float total_size = 0;
  for (std::size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
    Box box;
    for (std::size_t i = leaf * kFan; i < std::min(points_.size(), (leaf + 1) * kFan); ++i) {
      set(leaves_[leaf], i % kFan, points_[i].position);
      box.add(points_[i].position);
    }
    boxes[leaf] = box;
    total_size += glm::dot(box.size(), Vec3(1));
  }

  std::size_t depth = 0;
  do {
    if (depth == levels_.size()) levels_.emplace_back();
    std::vector<Node>& nodes = levels_[depth++];
    nodes.assign(groups(boxes.size()), {kUnused, kUnused});
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Box child = boxes[i];
      set(nodes[i / kFan].min, i % kFan, child.min);
      set(nodes[i / kFan].max, i % kFan, child.max);
      if (i % kFan == 0) boxes[i / kFan] = {};
      boxes[i / kFan].add(child);
    }
    boxes.resize(nodes.size());
  } while (boxes.size() > 1);
  levels_.resize(depth);
  return total_size;
}

}  // namespace wary
