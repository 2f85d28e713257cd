// A level's triangles and their BVHs. Immutable once built, so any number of worlds and threads
// share one.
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

namespace wary {

class WallMap;

// Nothing in a level lies farther from the origin on any axis, in metres.
inline constexpr float kFarthestCoordinate = 1e6F;

// Its message names the mesh or part and the cause.
struct LevelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Why `transform` (in Wary's frame) cannot place a part, if it cannot.
std::optional<std::string> placement_problem(const Transform& transform);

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

  // The triangles that block movement: the level's own, and a prefab's in its own space.
  const FaceTree& static_faces() const { return static_shape_->faces; }
  const FaceTree& prefab_faces(MeshId mesh) const { return prefab_shapes_[mesh]->faces; }

  std::optional<MeshId> find_prefab(std::string_view name) const;
  // The name that the level has for the part that Godot calls `name`, or null.
  const std::string* part_renamed_to(const std::string& name) const;

 private:
  friend class Scene;

  // Some meshes, filed for rays and for sweeps.
  struct Shape {
    Shape(std::span<const Mesh> meshes, std::span<const MeshId> ids);

    FaceTree faces;
    Bvh bvh{Bvh::Use::kBuiltOnce};
  };

  Frame game_frame_;
  LevelData data_;
  Extent extent_;
  std::unordered_map<std::string_view, MeshId> prefab_ids_;
  std::unordered_map<std::string, const std::string*> renamed_parts_;
  std::unique_ptr<Shape> static_shape_;
  std::unique_ptr<const WallMap> walls_;
  std::vector<std::unique_ptr<Shape>> prefab_shapes_;  // By MeshId; null for a static mesh.
};

// Bytes that all the BVHs in this process hold.
std::size_t bvh_bytes();

}  // namespace wary
