#include "geometry/trace/wall_map.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <tuple>

namespace wary {
namespace {

constexpr float kCell = 4;            // Metres.
constexpr float kLowestWall = 0.75F;  // Lower ones seldom hide anybody.
constexpr std::size_t kWallsASlot = 2 * WallBlock::kCount;
constexpr int kCellsAWall = 32;
constexpr int kCellsARay = 12;

// What lies between two upright lines, from one chord up to another. A triangle is one whose chords
// meet at a post.
struct Panel {
  glm::vec2 post, other_post;
  glm::vec2 low, high;  // Heights at each post.

  auto footprint() const { return std::tie(post.x, post.y, other_post.x, other_post.y); }
  float bottom() const { return std::max(low.x, low.y); }
  float top() const { return std::min(high.x, high.y); }
};

std::optional<Panel> panel_of(const Triangle& corners) {
  const auto plan = [](Vec3 point) { return glm::vec2(point.x, point.z); };
  for (int i = 0; i < 3; ++i) {
    const Vec3 apex = corners[i];
    const Vec3 a = corners[(i + 1) % 3];
    const Vec3 b = corners[(i + 2) % 3];
    if (plan(a) != plan(b) || plan(a) == plan(apex)) continue;
    const auto [low, high] = std::minmax(a.y, b.y);
    if (std::pair(a.x, a.z) < std::pair(apex.x, apex.z)) {
      return Panel{plan(a), plan(apex), {low, apex.y}, {high, apex.y}};
    }
    return Panel{plan(apex), plan(a), {apex.y, low}, {apex.y, high}};
  }
  return std::nullopt;
}

// Upright triangles between the same two posts join from the bottom up, wherever they leave no gap.
std::vector<Panel> find_walls(std::span<const Mesh> meshes, std::span<const MeshId> ids) {
  std::vector<Panel> panels;
  for (const MeshId id : ids) {
    if (meshes[id].surface != Surface{}) continue;
    for (std::uint32_t i = 0; i < meshes[id].triangle_count(); ++i) {
      if (const auto panel = panel_of(meshes[id].triangle(i))) panels.push_back(*panel);
    }
  }
  std::sort(panels.begin(), panels.end(), [](const Panel& a, const Panel& b) {
    return std::tuple(a.footprint(), a.low.x + a.low.y) <
           std::tuple(b.footprint(), b.low.x + b.low.y);
  });
  auto end = panels.begin();
  for (auto next = panels.begin(); next != panels.end();) {
    Panel wall = *next++;
    for (; next != panels.end() && next->footprint() == wall.footprint() &&
           glm::all(glm::lessThanEqual(next->low, wall.high));
         ++next) {
      if (glm::all(glm::lessThanEqual(wall.high, next->high))) wall.high = next->high;
    }
    if (wall.top() - wall.bottom() >= kLowestWall) *end++ = wall;
  }
  panels.erase(end, panels.end());
  return panels;
}

// From a corner that makes both positive, so that truncation gives the cell.
glm::dvec2 in_cells(glm::vec2 point) { return glm::dvec2(point) / double{kCell} + double{1 << 20}; }

// How much it is likely to hide within one cell.
float worth_of(const Panel& wall) {
  return std::min(glm::distance(wall.post, wall.other_post), kCell) *
         std::min(wall.top() - wall.bottom(), 3.0F);
}

}  // namespace

template <class Visit>
void WallMap::march(glm::vec2 from, glm::vec2 to, int most, Visit visit) const {
  const glm::dvec2 start = in_cells(from);
  const glm::dvec2 end = in_cells(to);
  const glm::ivec2 first(start);
  const glm::ivec2 crossings = glm::abs(glm::ivec2(end) - first);
  const glm::bvec2 backward = glm::lessThan(end, start);
  // The share of the line that crosses a cell, and that at which it next enters one, on each axis.
  const glm::dvec2 stride = 1.0 / (glm::abs(end - start) + 1e-12);
  glm::dvec2 next = stride * glm::abs(glm::dvec2(first) + glm::dvec2(glm::not_(backward)) - start);
  const std::uint32_t across = backward.x ? -1U : 1U;
  const std::uint32_t along = backward.y ? -cells_a_row_ : cells_a_row_;

  std::uint32_t cell = first.x + first.y * cells_a_row_;
  for (int left = std::min(most, 1 + crossings.x + crossings.y); left > 0; --left) {
    if (visit(cell & (starts_.size() - 2))) return;
    const bool sideways = next.x < next.y;
    cell += sideways ? across : along;
    next += stride * glm::dvec2(sideways, !sideways);
  }
}

WallMap::WallMap(std::span<const Mesh> meshes, std::span<const MeshId> ids) {
  std::vector<Panel> walls = find_walls(meshes, ids);
  if (walls.empty()) return;
  std::stable_sort(walls.begin(), walls.end(),
                   [](const Panel& a, const Panel& b) { return worth_of(a) > worth_of(b); });
  Box bounds;
  for (const Panel& wall : walls) bounds.add(Box{Vec3(wall.post.x), Vec3(wall.other_post.x)});
  cells_a_row_ = static_cast<std::uint32_t>(bounds.size().x / kCell + 2) | 1;
  const std::size_t slots = std::bit_floor(std::max<std::size_t>(walls.size() / 2, 256));
  starts_.resize(slots + 1);

  // Once to count, and again to fill.
  std::vector<std::uint8_t> counts;
  const auto file = [&](auto place) {
    counts.assign(slots, 0);
    for (const Panel& wall : walls) {
      march(wall.post, wall.other_post, kCellsAWall, [&](std::uint32_t slot) {
        if (counts[slot] < kWallsASlot) place(wall, slot, counts[slot]++);
        return false;
      });
    }
  };
  file([](const Panel&, std::uint32_t, std::size_t) {});
  for (std::size_t slot = 0; slot < slots; ++slot) {
    starts_[slot + 1] = starts_[slot] + (counts[slot] + WallBlock::kCount - 1) / WallBlock::kCount;
  }
  blocks_.resize(starts_.back());
  file([&](const Panel& wall, std::uint32_t slot, std::size_t place) {
    WallBlock& block = blocks_[starts_[slot] + place / WallBlock::kCount];
    const std::size_t lane = place % WallBlock::kCount;
    block.x[lane] = wall.post.x;
    block.z[lane] = wall.post.y;
    block.other_x[lane] = wall.other_post.x;
    block.other_z[lane] = wall.other_post.y;
    block.low[lane] = wall.bottom();
    block.high[lane] = wall.top();
  });
}

void WallMap::prefetch_round(Vec3 eye) const {
  if (blocks_.empty()) return;
  const glm::ivec2 cell(in_cells({eye.x, eye.z}));
  const std::size_t slots = starts_.size() - 1;
  for (int row = cell.y - 1; row <= cell.y + 1; ++row) {
    const std::size_t slot = (cell.x - 1 + row * cells_a_row_) & (slots - 1);
    prefetch(blocks_.data() + starts_[slot], starts_[std::min(slot + 3, slots)] - starts_[slot]);
  }
}

unsigned WallMap::hide(Vec3 eye, Vec3 base, std::span<const float> heights) const {
  if (blocks_.empty()) return 0;
  const unsigned all = (1U << heights.size()) - 1;
  unsigned hidden = 0;
  march({eye.x, eye.z}, {base.x, base.z}, kCellsARay, [&](std::uint32_t slot) {
    const std::span walls(blocks_.data() + starts_[slot], blocks_.data() + starts_[slot + 1]);
    if (!walls.empty()) hidden |= hide_behind(walls, eye, base, heights);
    return hidden == all;
  });
  return hidden;
}

}  // namespace wary
