#include "geometry/terrain.h"

#include <algorithm>

#include "geometry/mesh.h"

namespace wary {
namespace {

Vec3 along_rows(UpAxis up) { return up == UpAxis::kY ? Vec3(0, 0, 1) : Vec3(0, 1, 0); }

void reverse_each_row(Terrain& terrain) {
  float* row = terrain.heights.data();
  for (std::uint32_t left = terrain.rows(); left > 0; --left, row += terrain.columns) {
    std::reverse(row, row + terrain.columns);
  }
}

// Every `stride`th of `count`, and the last.
std::vector<int> every(int stride, int count) {
  std::vector<int> kept;
  for (int i = 0; i < count - 1; i += stride) kept.push_back(i);
  if (count > 0) kept.push_back(count - 1);
  return kept;
}

}  // namespace

Extent measure(const Terrain& terrain, UpAxis up) {
  Extent extent;
  Box in_grid;  // Columns, heights and rows. Either half of a cell spans all of it.
  const glm::ivec2 cells = glm::ivec2(terrain.columns, terrain.rows()) - 1;
  for (glm::ivec2 cell(0); cell.y < cells.y; ++cell.y) {
    for (cell.x = 0; cell.x < cells.x; ++cell.x) {
      for (const Terrain::Half& half : terrain.halves()) {
        const float a = terrain.height(cell + half[0]);
        const float b = terrain.height(cell + half[1]);
        const float c = terrain.height(cell + half[2]);
        if (std::isnan(a + b + c)) continue;
        ++extent.triangles;
        in_grid.add(Box{at_height(cell, std::min(std::min(a, b), c)),
                        at_height(cell + 1, std::max(std::max(a, b), c))});
      }
    }
  }
  if (in_grid.empty()) return extent;
  for (Vec3 corner : {in_grid.min, in_grid.max}) {
    corner *= Vec3(terrain.spacing, 1, terrain.spacing);
    if (up == UpAxis::kZ) std::swap(corner.y, corner.z);
    extent.bounds.add(terrain.origin + corner);
  }
  return extent;
}

Terrain converted(Terrain terrain, const Frame& from, const Frame& to) {
  if (from == to) return terrain;
  const auto turns_round = [&](Vec3 before, Vec3 after) {
    return to.direction_out(from.direction_in(before)) != after;
  };
  const auto length_of = [&](std::uint32_t samples) {
    return static_cast<float>(samples - 1) * terrain.spacing;
  };
  const bool columns_turn = turns_round({1, 0, 0}, {1, 0, 0});
  const bool rows_turn = turns_round(along_rows(from.up), along_rows(to.up));
  if (columns_turn) terrain.origin.x += length_of(terrain.columns);
  if (rows_turn) {
    terrain.origin += along_rows(from.up) * length_of(terrain.rows());
    std::ranges::reverse(terrain.heights);  // The columns too.
  }
  if (columns_turn != rows_turn) {
    reverse_each_row(terrain);
    terrain.other_diagonal = !terrain.other_diagonal;
  }
  terrain.origin = to.point_out(from.point_in(terrain.origin));
  terrain.spacing = to.length_out(from.length_in(terrain.spacing));
  for (float& height : terrain.heights) height = to.length_out(from.length_in(height));
  return terrain;
}

Mesh triangulated(const Terrain& terrain, UpAxis up, int stride) {
  const std::vector<int> columns = every(stride, static_cast<int>(terrain.columns));
  const std::vector<int> rows = every(stride, static_cast<int>(terrain.rows()));
  constexpr std::uint32_t kHole = ~0U;
  Mesh mesh{.name = terrain.name};
  std::vector<std::uint32_t> indices;  // By kept sample.
  for (const int row : rows) {
    for (const int column : columns) {
      const Vec3 point = terrain.point({column, row}, up);
      indices.push_back(is_finite(point) ? mesh.vertices.size() : kHole);
      if (is_finite(point)) mesh.vertices.push_back(point);
    }
  }
  for (glm::ivec2 cell(0); cell.y + 1 < std::ssize(rows); ++cell.y) {
    for (cell.x = 0; cell.x + 1 < std::ssize(columns); ++cell.x) {
      const auto index = [&](glm::ivec2 corner) {
        return indices[columns.size() * (cell.y + corner.y) + cell.x + corner.x];
      };
      for (auto [a, b, c] : terrain.halves()) {
        if (index(a) == kHole || index(b) == kHole || index(c) == kHole) continue;
        if (up == UpAxis::kZ) std::swap(b, c);
        mesh.indices.insert(mesh.indices.end(), {index(a), index(b), index(c)});
      }
    }
  }
  return mesh;
}

}  // namespace wary
