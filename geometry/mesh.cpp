#include "geometry/mesh.h"

#include <string_view>
#include <unordered_map>
#include <utility>

namespace wary {

Box Mesh::bounds() const {
  Box box;
  for (const std::uint32_t index : indices) box.add(vertices[index]);
  return box;
}

Mesh converted(Mesh mesh, const Frame& from, const Frame& to) {
  for (Vec3& vertex : mesh.vertices) vertex = to.point_out(from.point_in(vertex));
  if (from.left_handed == to.left_handed) return mesh;
  for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
    std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
  }
  return mesh;
}

Transform converted_cube(const Transform& transform, const Frame& from, const Frame& to) {
  const auto convert = [&](Vec3 v) { return to.point_out(from.point_in(v)); };
  const glm::mat3& edges = transform.linear;
  return {{convert(edges[0]), convert(edges[1]), convert(edges[2])}, convert(transform.offset)};
}

LevelData converted(LevelData level, const Frame& frame) {
  const Frame from = std::exchange(level.frame, frame);
  if (from == frame) return level;
  for (Mesh& mesh : level.meshes) mesh = converted(std::move(mesh), from, frame);
  for (Part& part : level.parts) {
    part.transform = frame.transform_out(from.transform_in(part.transform));
  }
  for (Link& link : level.links) {
    for (Vec3* end : {&link.start, &link.end}) *end = frame.point_out(from.point_in(*end));
  }
  for (Volume& volume : level.volumes) {
    volume.transform = converted_cube(volume.transform, from, frame);
  }
  for (Terrain& terrain : level.terrains) terrain = converted(std::move(terrain), from, frame);
  return level;
}

void for_each_placed(const LevelData& level,
                     const std::function<void(const Mesh& mesh, const Part* part)>& visit) {
  std::unordered_map<std::string_view, const Mesh*> prefabs;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.prefab) {
      prefabs.emplace(mesh.name, &mesh);
    } else {
      visit(mesh, nullptr);
    }
  }
  for (const Part& part : level.parts) {
    const auto prefab = prefabs.find(part.mesh);
    if (part.enabled && prefab != prefabs.end()) visit(*prefab->second, &part);
  }
}

Extent measure(const LevelData& level) {
  Extent extent;
  for_each_placed(level, [&](const Mesh& mesh, const Part* part) {
    extent.triangles += mesh.triangle_count();
    if (part == nullptr) {
      extent.bounds.add(mesh.bounds());
      return;
    }
    for (const std::uint32_t i : mesh.indices) extent.bounds.add(part->transform(mesh.vertices[i]));
  });
  for (const Terrain& terrain : level.terrains) {
    const Extent ground = measure(terrain, level.frame.up);
    extent.triangles += ground.triangles;
    extent.bounds.add(ground.bounds);
  }
  return extent;
}

}  // namespace wary
