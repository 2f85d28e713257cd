#include "geometry/trace/waters.h"

#include <algorithm>

#include "geometry/cuboid_outline.h"

namespace wary {
namespace {

using Outline = std::vector<Vec3>;  // Convex.

constexpr MeshId kAnyMesh = 0;        // No hit on these faces is shown to anyone.
constexpr float kLeastTop = 0.7F;     // The upward part of its normal.
constexpr float kDeepest = 2e6F;      // Metres.
constexpr float kLeastPiece = 1e-3F;  // Metres across.

// Leaves in `piece` where `depth` is positive, and returns the rest.
template <class Depth>
Outline split(Outline& piece, const Depth& depth) {
  Outline inside;
  Outline outside;
  for (std::size_t i = 0; i < piece.size(); ++i) {
    const Vec3 next = piece[(i + 1) % piece.size()];
    const float here = depth(piece[i]);
    const float there = depth(next);
    (here > 0 ? inside : outside).push_back(piece[i]);
    if ((here > 0) == (there > 0)) continue;
    const Vec3 crossing = piece[i] + (next - piece[i]) * (here / (here - there));
    inside.push_back(crossing);
    outside.push_back(crossing);
  }
  piece = std::move(inside);
  return outside;
}

// Takes from `pieces` all that has `box` just beyond it, by `out`.
void cut_away(std::vector<Outline>& pieces, Vec3 out, const Cuboid& box) {
  std::vector<Outline> kept;
  for (const Outline& piece : pieces) {
    const std::size_t kept_before = kept.size();
    Outline covered = piece;
    for (int side = 0; side < Cuboid::kSides && !covered.empty(); ++side) {
      Outline rest = split(covered, [&](Vec3 at) { return box.depth_behind(side, at + out); });
      if (rest.size() > 2) kept.push_back(std::move(rest));
    }
    if (!covered.empty()) continue;
    kept.resize(kept_before);
    kept.push_back(piece);
  }
  pieces = std::move(kept);
}

bool is_a_sliver(const Triangle& corners) {
  const auto [a, b, c] = corners;
  const float longest = std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
  return glm::length(glm::cross(b - a, c - a)) <= kLeastPiece * longest;
}

}  // namespace

void Waters::Filed::file() {
  std::vector<BoxTree::Item> items;
  items.reserve(faces.size());
  for (std::uint32_t i = 0; i < faces.size(); ++i) items.push_back({faces[i].bounds, i});
  BoxTree::put_in_order(items);
  tree.fit(items);
  const std::vector<Face> unsorted = faces;
  for (std::size_t i = 0; i < items.size(); ++i) faces[i] = unsorted[items[i].id];
}

void Waters::Filed::gather(const Box& box, std::vector<Face>& out) const {
  if (faces.empty()) return;
  for (const std::uint32_t place : tree.overlapping(box)) out.push_back(faces[place]);
}

Waters::Waters(std::vector<Cuboid> boxes) {
  std::vector<BoxTree::Item> items;
  items.reserve(boxes.size());
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    items.push_back({boxes[i].bounds().grown(Vec3(kSeam)), i});
    bounds_.add(items.back().box);
  }
  BoxTree::put_in_order(items);
  tree_.fit(items);
  for (const BoxTree::Item& item : items) boxes_.push_back(boxes[item.id]);

  for (std::uint32_t place = 0; place < boxes_.size(); ++place) {
    const BoxTree::Places found = tree_.overlapping(items[place].box);
    std::vector<std::uint32_t> neighbours(found.begin(), found.end());
    std::erase(neighbours, place);
    add_sides(boxes_[place], neighbours);
  }
  tops_.file();
  boundary_.file();
}

void Waters::add_sides(const Cuboid& box, std::span<const std::uint32_t> neighbours) {
  for (int side = 0; side < Cuboid::kSides; ++side) {
    const Vec3 normal = box.normal(side);
    const std::array whole = outline_of(box, side);
    std::vector<Outline> pieces{{whole.begin(), whole.end()}};
    for (const std::uint32_t other : neighbours) cut_away(pieces, normal * kSeam, boxes_[other]);
    for (const Outline& piece : pieces) {
      for (std::size_t i = 2; i < piece.size(); ++i) {
        const Triangle corners{piece[0], piece[i - 1], piece[i]};
        if (is_a_sliver(corners)) continue;
        boundary_.faces.emplace_back(corners, kAnyMesh, false);
        if (normal.y < kLeastTop) continue;
        Face& top = tops_.faces.emplace_back(corners, kAnyMesh, true, kDeepWater);
        top.bounds.min.y -= depth_under((corners[0] + corners[1] + corners[2]) / 3.0F);
      }
    }
  }
}

// Down through one box after another.
float Waters::depth_under(Vec3 surface) const {
  const Vec3 abyss = surface - kUp * kDeepest;
  std::vector<std::pair<float, float>> spans;
  for (const std::uint32_t place : tree_.overlapping(box_around(surface, abyss))) {
    const auto inside = boxes_[place].clip(surface, abyss);
    if (inside) spans.emplace_back(inside->from * kDeepest, inside->to * kDeepest);
  }
  std::ranges::sort(spans);
  float depth = 0;
  for (const auto& [from, to] : spans) {
    if (from <= depth + kSeam) depth = std::max(depth, to);
  }
  return depth;
}

std::size_t Waters::bytes() const {
  constexpr std::size_t kInATree = 32;
  return boxes_.size() * (sizeof(Cuboid) + kInATree) +
         (tops_.faces.size() + boundary_.faces.size()) * (sizeof(Face) + kInATree);
}

void Waters::gather_tops(const Box& box, std::vector<Face>& faces) const {
  tops_.gather(box, faces);
}

void Waters::gather_boundary(const Box& box, std::vector<Face>& faces) const {
  boundary_.gather(box, faces);
}

bool Waters::contains(Vec3 point) const {
  return !empty() &&
         std::ranges::any_of(tree_.overlapping({point, point}), [&](std::uint32_t place) {
           return boxes_[place].widened(kSeam / 2, 0, 0).contains(point);
         });
}

std::optional<float> Waters::surface_over(Vec3 point) const {
  if (!contains(point)) return std::nullopt;
  for (float rise = 1; rise > 0;) {
    rise = 0;
    const Vec3 above = point + kUp * kSeam;
    for (const std::uint32_t place : tree_.overlapping({above, above})) {
      const auto inside = boxes_[place].clip(above, above + kUp * kDeepest);
      if (inside && inside->from == 0) rise = std::max(rise, kSeam + inside->to * kDeepest);
    }
    if (point.y + rise == point.y) break;
    point.y += rise;
  }
  return point.y;
}

}  // namespace wary
