#include "geometry/trace/level.h"

#include <algorithm>
#include <future>
#include <tuple>
#include <unordered_set>

#include <unistd.h>

#include "geometry/godot_names.h"
#include "geometry/trace/terrains.h"
#include "geometry/trace/volumes.h"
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

void check(const Terrain& terrain) {
  if (terrain.columns < 2 || terrain.rows() < 2 || terrain.heights.size() % terrain.columns != 0) {
    refuse("terrain", terrain.name, "it needs two or more whole rows, of two or more columns");
  }
  const Vec2 size = (Vec2(terrain.columns, terrain.rows()) - 1.0F) * terrain.spacing;
  const auto is_far = [&](float height) {
    return std::abs(terrain.origin.y + height) > kFarthestCoordinate;
  };
  if (!(terrain.spacing > 0) || !within(terrain.origin, kFarthestCoordinate) ||
      !within(terrain.origin + at_height(size, 0), kFarthestCoordinate) ||
      std::ranges::any_of(terrain.heights, is_far)) {
    refuse("terrain", terrain.name, "it has no size, or reaches over 1,000 km from the origin");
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

std::optional<std::string> area_problem(const Mesh& mesh) {
  if (mesh.area.empty() || !(mesh.surface.walk_through || mesh.surface.sky)) return std::nullopt;
  return "it has an area, but nothing stands on a sky or walk-through mesh";
}

Level::Level(LevelData data, const std::optional<Extent>& measured)
    : game_frame_(data.frame), data_(converted(std::move(data), kWaryFrame)) {
  check_and_name();
  number_areas();
  if (const auto problem = volumes_problem(data_.volumes)) throw LevelError(*problem);
  extent_ = measured ? in_wary_frame(*measured, game_frame_) : measure(data_);
  build();
}

void Level::check_and_name() {
  for (const Mesh& each : data_.meshes) check(each);
  std::size_t samples = 0;
  for (const Terrain& terrain : data_.terrains) {
    check(terrain);
    samples += terrain.heights.size();
    if (samples > kMostTerrainSamples) refuse("terrain", terrain.name, "it has too many samples");
    terrain_meshes_.push_back({.name = terrain.name});
  }
  for (MeshId id = 0; id < mesh_ids(); ++id) {
    if (mesh_ids_.emplace(mesh(id).name, id).second) continue;
    refuse(id < meshes().size() ? "mesh" : "terrain", mesh(id).name, "another mesh has that name");
  }
  std::unordered_set<std::string_view> names;
  for (const Part& part : data_.parts) {
    if (!names.insert(part.name).second) refuse("part", part.name, "another part has that name");
    if (!find_prefab(part.mesh)) refuse("part", part.name, "no prefab is named " + part.mesh);
    if (const auto problem = placement_problem(part.transform)) refuse("part", part.name, *problem);
  }
  for (const Part& part : data_.parts) {
    std::string renamed = name_in_godot(part.name);
    if (!names.contains(renamed)) renamed_parts_.emplace(std::move(renamed), &part.name);
  }
}

// In order of name, so that the order of the meshes changes no tile.
void Level::number_areas() {
  for (const Mesh& each : data_.meshes) {
    if (const auto problem = area_problem(each)) refuse("mesh", each.name, *problem);
    if (!find_area(each.area)) areas_.push_back(each.area);
    if (areas_.size() > kMostMeshAreas + 1U) {
      refuse("mesh", each.name,
             "a level's meshes name at most " + std::to_string(kMostMeshAreas) + " areas");
    }
  }
  std::ranges::sort(areas_);
  for (Mesh& each : data_.meshes) each.area_id = *find_area(each.area);
}

std::optional<AreaId> Level::find_area(std::string_view name) const {
  const auto found = std::ranges::find(areas_, name);
  return found != areas_.end() ? std::optional<AreaId>(found - areas_.begin()) : std::nullopt;
}

void Level::build() {
  std::vector<MeshId> static_ids;
  std::size_t static_triangles = 0;
  prefabs_.resize(data_.meshes.size());
  for (MeshId id = 0; id < data_.meshes.size(); ++id) {
    Mesh& each = data_.meshes[id];
    each.indices.shrink_to_fit();
    Bvh::add_spare_vertex(each);
    if (each.prefab) {
      run(each.triangle_count() > kLargeShape, [&] {
        prefabs_[id] = std::make_shared<const Prefab>(id, &each);
      }).get();
    } else {
      static_ids.push_back(id);
      static_triangles += each.triangle_count();
    }
  }

  const bool large = static_triangles > kLargeShape;
  auto for_sweeps = run(large, [&] { static_faces_ = FaceTree(meshes(), static_ids); });
  auto for_rays = run(large, [&] {
    for (const MeshId id : static_ids) static_bvh_.add(id, meshes()[id]);
    static_bvh_.commit();
  });
  for_sweeps.get();
  for_rays.get();
  run(extent_.triangles > kLargeShape, [&] {
    walls_ = std::make_unique<WallMap>(meshes(), static_ids);
    for (Terrain& terrain : data_.terrains) terrain.heights.shrink_to_fit();
    terrains_ = std::make_unique<Terrains>(data_.terrains, meshes().size());
  }).get();
  static_faces_.include(*terrains_);
}

Level::~Level() = default;

std::optional<MeshId> Level::find_prefab(std::string_view name) const {
  const auto found = mesh_ids_.find(name);
  if (found == mesh_ids_.end() || !mesh(found->second).prefab) return std::nullopt;
  return found->second;
}

const std::string* Level::part_renamed_to(const std::string& name) const {
  const auto found = renamed_parts_.find(name);
  return found == renamed_parts_.end() ? nullptr : found->second;
}

}  // namespace wary
