// A level's triangles and terrains, filed for traces. Immutable once built, so any number of worlds
// and threads share one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "geometry/mesh.h"
#include "geometry/trace/bvh.h"
#include "geometry/trace/face_tree.h"
#include "geometry/trace/prefab.h"

namespace wary {

class Terrains;
class WallMap;

// Nothing in a level lies farther from the origin on any axis, in metres.
inline constexpr float kFarthestCoordinate = 1e6F;

// Its message names the mesh, terrain, part or volume and the cause.
struct LevelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Why `transform` (in Wary's frame) cannot place a part, if it cannot.
std::optional<std::string> placement_problem(const Transform& transform);

// Why the mesh cannot have its area, if it cannot.
std::optional<std::string> area_problem(const Mesh& mesh);

class Level {
 public:
  // Checks `data`, converts it to Wary's frame and builds. Each tree is built by one thread, which
  // leaves the workers to running ticks and makes it the same at any thread count. Throws
  // LevelError. `measured` is measure(data), if the caller has it.
  explicit Level(LevelData data, const std::optional<Extent>& measured = std::nullopt);
  ~Level();

  // The frame that the data came in, and so the game's.
  const Frame& game_frame() const { return game_frame_; }

  // These are in Wary's frame. The parts are as every new world starts with them, and each mesh
  // ends in a spare vertex that no triangle uses.
  const LevelData& data() const { return data_; }
  std::span<const Mesh> meshes() const { return data_.meshes; }
  const Extent& extent() const { return extent_; }
  const WallMap& walls() const { return *walls_; }

  // Ids below this are the level's: its meshes, and then its terrains.
  MeshId mesh_ids() const { return data_.meshes.size() + terrain_meshes_.size(); }
  // A terrain's has its name and its surface, and no triangles.
  const Mesh& mesh(MeshId id) const {
    return id < meshes().size() ? meshes()[id] : terrain_meshes_[id - meshes().size()];
  }
  bool has_mesh(std::string_view name) const { return mesh_ids_.contains(name); }

  // The areas that its meshes name, by AreaId. The first is empty.
  std::span<const std::string> areas() const { return areas_; }
  std::optional<AreaId> find_area(std::string_view name) const;

  // The triangles that block movement, terrains' included.
  const FaceTree& static_faces() const { return static_faces_; }

  std::optional<MeshId> find_prefab(std::string_view name) const;
  const std::shared_ptr<const Prefab>& prefab(MeshId id) const { return prefabs_[id]; }
  // The name that the level has for the part that Godot calls `name`, or null.
  const std::string* part_renamed_to(const std::string& name) const;

 private:
  friend class Scene;

  void check_and_name();
  void number_areas();
  void build();

  Frame game_frame_;
  LevelData data_;
  std::vector<Mesh> terrain_meshes_;
  std::vector<std::string> areas_{""};
  Extent extent_;
  std::unordered_map<std::string_view, MeshId> mesh_ids_;
  std::unordered_map<std::string, const std::string*> renamed_parts_;
  std::unique_ptr<const Terrains> terrains_;
  FaceTree static_faces_;
  Bvh static_bvh_{Bvh::Use::kBuiltOnce};
  std::unique_ptr<const WallMap> walls_;
  std::vector<std::shared_ptr<const Prefab>> prefabs_;  // By MeshId; null for a static mesh.
};

// Bytes that all the BVHs in this process hold.
std::size_t bvh_bytes();

}  // namespace wary
