#include "jobs/world/point_tree.h"

#include <functional>

#include <tbb/parallel_invoke.h>

#include "jobs/world/bytes.h"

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
  std::erase_if(points_, std::mem_fn(&Point::removed));
  put_in_order(points_, kFan);
  count_when_built_ = points_.size();
  size_when_built_ = fit_boxes();
}

void PointTree::refit() {
  if (points_.size() > count_when_fitted_) {
    const auto newcomers = points_.begin() + static_cast<std::ptrdiff_t>(count_when_built_);
    points_.erase(std::remove_if(newcomers, points_.end(), std::mem_fn(&Point::removed)),
                  points_.end());
    if (points_.size() - count_when_built_ > points_.size() / 32) return rebuild();
    // The first few fill up the last of the built leaves.
    const std::size_t first =
        std::min((count_when_built_ + kFan - 1) / kFan * kFan, points_.size());
    put_in_order(std::span(points_).subspan(first), kFan);
  }
  // As points wander from their leaf mates the boxes swell, and searches open more of them.
  if (fit_boxes() > 1.5F * size_when_built_ || gaps_ > points_.size() / 16) rebuild();
}

void PointTree::mark(std::vector<Marks> leaves) {
  marks_.clear();
  marks_.push_back(std::move(leaves));
  while (marks_.size() < tree_.levels().size()) {
    const std::vector<Marks>& below = marks_.back();
    std::vector<Marks> above((below.size() + kFan - 1) / kFan);
    for (std::size_t i = 0; i < below.size(); ++i) above[i / kFan] |= below[i];
    marks_.push_back(std::move(above));
  }
}

std::size_t PointTree::bytes() const {
  std::size_t sum = bytes_of(points_, leaves_, leaf_boxes_);
  for (const auto& level : tree_.levels()) sum += bytes_of(level);
  for (const auto& level : marks_) sum += bytes_of(level);
  return sum;
}

// Returns the sum of the leaves' sides.
float PointTree::fit_boxes() {
  leaves_.resize((points_.size() + kFan - 1) / kFan);
  leaf_boxes_.resize(leaves_.size());
  trim(points_, leaves_, leaf_boxes_);
  if (!leaves_.empty()) leaves_.back() = {kInfinity, kInfinity, kInfinity};
  count_when_fitted_ = points_.size();
  gaps_ = 0;
  marks_.clear();
  float total_size = 0;
  for (std::size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
    Box box;
    for (std::size_t i = leaf * kFan; i < std::min(points_.size(), (leaf + 1) * kFan); ++i) {
      leaves_[leaf].set(i % kFan, points_[i].position);
      if (points_[i].removed()) {
        ++gaps_;
      } else {
        box.add(points_[i].position);
      }
    }
    leaf_boxes_[leaf].box = box;
    if (box.min.x <= box.max.x) total_size += glm::dot(box.size(), Vec3(1));
  }
  tree_.fit(leaf_boxes_);
  return total_size;
}

}  // namespace wary
