// Recast holds only so much of a column, so a tall tile is baked a storey at a time. Each is baked
// with some of the next, so where a ramp leads from one into another their polygons share an edge.
// Heights are in voxels from y = 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "geometry/trace/face.h"

namespace wary {

struct Heights {
  std::int64_t low;
  std::int64_t high;
};

struct Storey {
  std::int64_t bottom;  // Of what is baked with it.
  std::int64_t first;   // Its own ground is from here,
  std::int64_t end;     // to just under here.

  bool owns(std::int64_t voxel) const { return voxel >= first && voxel < end; }
};

// Those that a face which is not upright may have inside `column`. A hillside's own are far more.
inline Heights heights_in(const Box& column, const Face& face, float thickness) {
  const glm::dvec3 a = face.corners[0];
  const glm::dvec3 normal =
      glm::cross(glm::dvec3(face.corners[1]) - a, glm::dvec3(face.corners[2]) - a);
  const glm::dvec3 slope = -normal / normal.y * glm::dvec3(1, 0, 1);
  const double middle = a.y + glm::dot(slope, glm::dvec3(column.min + column.max) / 2.0 - a);
  const double rise = glm::dot(glm::abs(slope), glm::dvec3(column.size())) / 2;
  const auto voxel = [&](double y) {
    return static_cast<std::int64_t>(
        std::floor(std::clamp<double>(y, face.bounds.min.y, face.bounds.max.y) / thickness));
  };
  return {voxel(middle - rise) - 1, voxel(middle + rise) + 3};
}

// The fewest storeys that own all the `ground`, from the lowest up. Each fits in `window` together
// with `overlap` above and below it.
inline std::vector<Storey> storeys_of(std::vector<Heights> ground, int window, int overlap) {
  std::sort(ground.begin(), ground.end(), [](Heights a, Heights b) { return a.low < b.low; });
  std::vector<Storey> storeys;
  for (const auto [low, high] : ground) {
    while (storeys.empty() || storeys.back().end <= high) {
      const std::int64_t first = storeys.empty() ? low : std::max(low, storeys.back().end);
      storeys.push_back({first - overlap, first, first + window - 2 * overlap});
    }
  }
  return storeys;
}

}  // namespace wary
