#include "tests/support/terrains.h"

namespace wary::test {

Terrain hills(std::uint32_t columns, std::uint32_t rows, float spacing, float relief) {
  Terrain terrain{.name = "hills", .spacing = spacing, .columns = columns};
  terrain.heights.reserve(std::size_t{columns} * rows);
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      const Vec2 at = Vec2(column, row) * spacing;
      const float height = 25 * std::sin(at.x / 170) * std::cos(at.y / 130) +
                           4 * std::sin(at.x / 31 + at.y / 47) +
                           0.6F * std::sin(at.x / 5) * std::sin(at.y / 7) +
                           0.04F * std::sin(at.x * 1.3F + at.y * 0.9F);
      terrain.heights.push_back(relief * height);
    }
  }
  return terrain;
}

void dig(Terrain& terrain, glm::ivec2 first, glm::ivec2 last) {
  for (int row = first.y; row <= last.y; ++row) {
    for (int column = first.x; column <= last.x; ++column) {
      terrain.heights.at(row * terrain.columns + column) = std::numeric_limits<float>::quiet_NaN();
    }
  }
}

LevelData as_triangles(LevelData level) {
  const int up = level.frame.up == UpAxis::kY ? 1 : 2;
  for (const Terrain& terrain : level.terrains) {
    Mesh& mesh = level.meshes.emplace_back(Mesh{.name = terrain.name});
    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
      if (std::isnan(terrain.heights[a] + terrain.heights[b] + terrain.heights[c])) return;
      mesh.indices.insert(mesh.indices.end(), {a, b, c});
    };
    for (std::uint32_t i = 0; i < terrain.heights.size(); ++i) {
      const std::uint32_t column = i % terrain.columns;
      const std::uint32_t row = i / terrain.columns;
      Vec3& vertex = mesh.vertices.emplace_back(terrain.origin);
      vertex.x += static_cast<float>(column) * terrain.spacing;
      vertex[3 - up] += static_cast<float>(row) * terrain.spacing;
      if (!std::isnan(terrain.heights[i])) vertex[up] += terrain.heights[i];
      if (column == 0 || row == 0) continue;
      const std::uint32_t before = i - terrain.columns;
      add(before - 1, i - 1, terrain.other_diagonal ? before : i);
      add(terrain.other_diagonal ? i - 1 : before - 1, i, before);
    }
  }
  level.terrains.clear();
  return level;
}

}  // namespace wary::test
