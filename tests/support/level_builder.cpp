#include "tests/support/level_builder.h"

namespace wary::test {

LevelBuilder& LevelBuilder::mesh(const std::string& name, Surface surface) {
  level_.meshes.push_back({.name = name, .surface = surface});
  return *this;
}

LevelBuilder& LevelBuilder::part(const std::string& name, bool enabled) {
  level_.meshes.push_back({.name = name, .prefab = true});
  level_.parts.push_back({name, name, {}, enabled});
  return *this;
}

LevelBuilder& LevelBuilder::quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  Mesh& mesh = level_.meshes.back();
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) {
    mesh.indices.push_back(mesh.vertices.size() + corner);
  }
  mesh.vertices.insert(mesh.vertices.end(), {a, b, c, d});
  return *this;
}

LevelBuilder& LevelBuilder::box(Vec3 min, Vec3 max) {
  const std::array<glm::vec2, 4> plan{
      {{min.x, min.z}, {max.x, min.z}, {max.x, max.z}, {min.x, max.z}}};
  for (int i = 0; i < 4; ++i) {
    const glm::vec2 from = plan[i];
    const glm::vec2 to = plan[(i + 1) % 4];
    quad({from.x, min.y, from.y}, {to.x, min.y, to.y}, {to.x, max.y, to.y},
         {from.x, max.y, from.y});
  }
  return floor(plan[0], plan[2], min.y).floor(plan[0], plan[2], max.y);
}

LevelBuilder& LevelBuilder::floor(glm::vec2 min, glm::vec2 max, float y) {
  return quad({min.x, y, min.y}, {max.x, y, min.y}, {max.x, y, max.y}, {min.x, y, max.y});
}

LevelBuilder& LevelBuilder::wall(glm::vec2 from, glm::vec2 to, float height, float base) {
  const float top = base + height;
  return quad({from.x, base, from.y}, {to.x, base, to.y}, {to.x, top, to.y}, {from.x, top, from.y});
}

LevelBuilder& LevelBuilder::shift(Vec3 offset) {
  for (Mesh& mesh : level_.meshes) {
    for (Vec3& vertex : mesh.vertices) vertex += offset;
  }
  return *this;
}

}  // namespace wary::test
