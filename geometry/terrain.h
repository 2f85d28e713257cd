// Ground as a grid of heights. It stands for two triangles a cell, in a fiftieth of their memory.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "geometry/frame.h"

namespace wary {

struct Mesh;

// Metres. A body's every step looks at all the cells under it.
inline constexpr float kFinestTerrainSpacing = 0.05F;

// Columns advance along +X, and rows along the other horizontal axis of the level's frame.
struct Terrain {
  std::string name;  // Unique among its level's meshes and terrains; UTF-8.
  Vec3 origin{0};    // Where the first sample is, at height 0.
  float spacing = 1;
  std::uint32_t columns = 0;
  std::vector<float> heights;   // Row after row. A triangle with a NaN for a corner is a hole.
  bool other_diagonal = false;  // Cells are split from (1, 0) to (0, 1), not (0, 0) to (1, 1).

  std::uint32_t rows() const { return columns == 0 ? 0 : heights.size() / columns; }

  // Samples are named by (column, row).
  float height(glm::ivec2 sample) const {
    return heights[std::size_t{columns} * sample.y + sample.x];
  }
  Vec3 point(glm::ivec2 sample, UpAxis up = UpAxis::kY) const {
    const Vec2 along = Vec2(sample) * spacing;
    if (up == UpAxis::kY) return origin + Vec3(along.x, height(sample), along.y);
    return origin + Vec3(along.x, along.y, height(sample));
  }

  // The corners of each half of a cell, from its first sample. With Y up, they face up.
  using Half = std::array<glm::ivec2, 3>;
  const std::array<Half, 2>& halves() const { return kHalves[other_diagonal ? 1 : 0]; }

 private:
  static constexpr std::array<std::array<Half, 2>, 2> kHalves{{
      {{{{{0, 0}, {0, 1}, {1, 1}}}, {{{0, 0}, {1, 1}, {1, 0}}}}},
      {{{{{0, 0}, {0, 1}, {1, 0}}}, {{{1, 0}, {0, 1}, {1, 1}}}}},
  }};
};

struct Extent {
  std::uint64_t triangles = 0;  // As placed, degenerate ones included.
  Box bounds;                   // In the level's frame.
};
Extent measure(const Terrain& terrain, UpAxis up);

// The same surface in another frame. Where an axis turns round, so do the samples along it.
Terrain converted(Terrain terrain, const Frame& from, const Frame& to);

// Its triangles. With a `stride`, a coarser likeness that keeps one in so many rows and columns.
Mesh triangulated(const Terrain& terrain, UpAxis up, int stride = 1);

}  // namespace wary
