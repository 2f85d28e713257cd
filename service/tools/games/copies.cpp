#include "service/tools/games/copies.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kGap = 4;  // Metres: wider than a walker crosses or a surroundings sense reaches.

Mesh copied(const Mesh& mesh, const std::vector<Vec3>& offsets) {
  Mesh copies{.name = mesh.name, .surface = mesh.surface, .area = mesh.area};
  copies.vertices.reserve(mesh.vertices.size() * offsets.size());
  copies.indices.reserve(mesh.indices.size() * offsets.size());
  for (const Vec3 offset : offsets) {
    const std::uint32_t first = copies.vertices.size();
    for (const Vec3 vertex : mesh.vertices) copies.vertices.push_back(vertex + offset);
    for (const std::uint32_t index : mesh.indices) copies.indices.push_back(first + index);
  }
  return copies;
}

}  // namespace

std::vector<Vec3> copy_offsets(const Box& bounds, std::size_t count) {
  // Whole metres, so that a level drawn on a grid stays on it.
  const Vec3 pitch = glm::ceil(bounds.size() + kGap);
  const auto columns = std::max<std::size_t>(1, std::lround(std::sqrt(count * pitch.z / pitch.x)));
  std::vector<Vec3> offsets;
  offsets.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    offsets.push_back(Vec3{i % columns, 0, i / columns} * pitch);
  }
  return offsets;
}

// Links are left out, so that a mix is the same work wherever it is played.
LevelData copied(const LevelData& level, const std::vector<Vec3>& offsets) {
  LevelData copies{.frame = level.frame};
  for (const Mesh& mesh : level.meshes) {
    copies.meshes.push_back(mesh.prefab ? mesh : copied(mesh, offsets));
  }
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    for (Terrain terrain : level.terrains) {
      if (i > 0) terrain.name += "#" + std::to_string(i + 1);
      terrain.origin += offsets[i];
      copies.terrains.push_back(std::move(terrain));
    }
    for (Part part : level.parts) {
      if (i > 0) part.name += "#" + std::to_string(i + 1);
      part.transform.offset += offsets[i];
      copies.parts.push_back(std::move(part));
    }
    for (Volume volume : level.volumes) {
      if (i > 0) volume.name += "#" + std::to_string(i + 1);
      volume.transform.offset += offsets[i];
      copies.volumes.push_back(std::move(volume));
    }
  }
  return copies;
}

}  // namespace wary
