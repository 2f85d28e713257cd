#include "geometry/trace/level.h"

#include <algorithm>
#include <future>
#include <tuple>
#include <unordered_set>

#include <unistd.h>

#include "geometry/godot_names.h"
#include "geometry/trace/wall_map.h"

namespace wary {
namespace {

constexpr std::size_t kLargeShape = 20'000;  // Triangles.

// False for NaN too.
bool within(Vec3 v, float limit) {
  return std::abs(v.x) <= limit && std::abs(v.y) <= limit && std::abs(v.z) <= limit;
}

bool within(const glm::mat3& matrix, float limit) {
  return within(matrix[0], limit) && within(matrix[1], limit) && within(matrix[2], limit);
}

[[noreturn]] void refuse(const char* kind, const std::string& name, const std::string& cause) {
  throw LevelError(std::string(kind) + " \"" + name + "\": " + cause);
}

void check(const Mesh& mesh) {
  if (mesh.indices.size() % 3 != 0) refuse("mesh", mesh.name, "indices do not come in threes");
  const auto stray = std::find_if(mesh.indices.begin(), mesh.indices.end(),
                                  [&](std::uint32_t i) { return i >= mesh.vertices.size(); });
  if (stray != mesh.indices.end()) {
    refuse("mesh", mesh.name,
           "index " + std::to_string(*stray) + " is past its " +
               std::to_string(mesh.vertices.size()) + " vertices");
  }
  const auto far = std::find_if(mesh.vertices.begin(), mesh.vertices.end(),
                                [](Vec3 vertex) { return !within(vertex, kFarthestCoordinate); });
  if (far != mesh.vertices.end()) {
    refuse("mesh", mesh.name,
           "vertex " + std::to_string(far - mesh.vertices.begin()) +
               " is not finite, or is over 1,000 km from the origin");
  }
}

Extent in_wary_frame(const Extent& extent, const Frame& frame) {
  Extent converted{extent.triangles};
  if (extent.bounds.empty()) return converted;
  converted.bounds.add(frame.point_in(extent.bounds.min));
  converted.bounds.add(frame.point_in(extent.bounds.max));
  return converted;
}

// In the background: on a thread of its own, which gives way to running ticks. Otherwise when
// waited for.
template <class Work>
std::future<void> run(bool in_background, Work work) {
  if (!in_background) return std::async(std::launch::deferred, work);
  return std::async(std::launch::async, [work] {
    std::ignore = nice(5);  // On Linux, of this thread alone.
    work();
  });
}

}  // namespace

std::optional<std::string> placement_problem(const Transform& transform) {
  constexpr float kMostScale = 1e4F;  // Keeps rays within Embree's range inside a prefab's space.
  if (!within(transform.offset, kFarthestCoordinate) || !within(transform.linear, kMostScale)) {
    return "its transform is not finite, moves it over 1,000 km or enlarges it over 10,000 times";
  }
  // Embree inverts in single precision, where nearly parallel axes are as bad as parallel ones.
  const glm::dmat3 axes(transform.linear);
  const double volume_if_square =
      glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
  if (!(std::abs(glm::determinant(axes)) > 1e-4 * volume_if_square) ||
      !within(glm::mat3(glm::inverse(axes)), kMostScale)) {
    return "its transform flattens it, or shrinks it over 10,000 times";
  }
  return std::nullopt;
}

Level::Level(LevelData data, const std::optional<Extent>& measured)
    : game_frame_(data.frame), data_(converted(std::move(data), kWaryFrame)) {
  std::unordered_set<std::string_view> names;
  for (MeshId id = 0; id < data_.meshes.size(); ++id) {
    const Mesh& mesh = data_.meshes[id];
    check(mesh);
    if (!names.insert(mesh.name).second) refuse("mesh", mesh.name, "another mesh has that name");
    if (mesh.prefab) prefab_ids_.emplace(mesh.name, id);
  }
  names.clear();
  for (const Part& part : data_.parts) {
    if (!names.insert(part.name).second) refuse("part", part.name, "another part has that name");
    if (!find_prefab(part.mesh)) refuse("part", part.name, "no prefab is named " + part.mesh);
    if (const auto problem = placement_problem(part.transform)) refuse("part", part.name, *problem);
  }
  for (const Part& part : data_.parts) {
    std::string renamed = name_in_godot(part.name);
    if (!names.contains(renamed)) renamed_parts_.emplace(std::move(renamed), &part.name);
  }
  extent_ = measured ? in_wary_frame(*measured, game_frame_) : measure(data_);

  std::vector<MeshId> static_ids;
  prefab_shapes_.resize(data_.meshes.size());
  for (MeshId id = 0; id < data_.meshes.size(); ++id) {
    Mesh& mesh = data_.meshes[id];
    mesh.indices.shrink_to_fit();
    mesh.vertices.reserve(mesh.vertices.size() + 1);
    mesh.vertices.push_back(mesh.vertices.empty() ? Vec3(0) : mesh.vertices.back());
    mesh.vertices.shrink_to_fit();
    if (mesh.prefab) {
      prefab_shapes_[id] = std::make_unique<Shape>(meshes(), std::span(&id, 1));
    } else {
      static_ids.push_back(id);
    }
  }
  static_shape_ = std::make_unique<Shape>(meshes(), static_ids);
  run(extent_.triangles > kLargeShape, [&] {
    walls_ = std::make_unique<WallMap>(meshes(), static_ids);
  }).get();
}

Level::Shape::Shape(std::span<const Mesh> meshes, std::span<const MeshId> ids) {
  std::size_t triangles = 0;
  for (const MeshId id : ids) triangles += meshes[id].triangle_count();
  const bool large = triangles > kLargeShape;
  auto for_sweeps = run(large, [&] { faces = FaceTree(meshes, ids); });
  auto for_rays = run(large, [&] {
    // Embree keeps a table as long as the largest id, and a part knows its own mesh anyway.
    for (const MeshId id : ids) bvh.add(meshes[id].prefab ? 0 : id, meshes[id]);
    bvh.commit();
  });
  for_sweeps.get();
  for_rays.get();
}

Level::~Level() = default;

std::optional<MeshId> Level::find_prefab(std::string_view name) const {
  const auto found = prefab_ids_.find(name);
  if (found == prefab_ids_.end()) return std::nullopt;
  return found->second;
}

const std::string* Level::part_renamed_to(const std::string& name) const {
  const auto found = renamed_parts_.find(name);
  return found == renamed_parts_.end() ? nullptr : found->second;
}

}  // namespace wary
