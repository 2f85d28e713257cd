// The prefabs that one world's parts can place: its level's, and those that its ticks have added.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "geometry/trace/level.h"

namespace wary {

class PrefabTable {
 public:
  // The level outlives it.
  explicit PrefabTable(const Level& level) : level_(&level) {}

  std::optional<MeshId> find(const std::string& name) const;
  const std::shared_ptr<const Prefab>& operator[](MeshId id) const {
    return is_added(id) ? added(id).prefab : level_->prefab(id);
  }
  bool is_added(MeshId id) const { return id >= level_->mesh_ids() && id != kNoMesh; }

  // ---- Those that ticks have added
  std::size_t count() const { return ids_.size(); }
  std::size_t bytes() const { return bytes_; }

  // Adds one, or replaces its namesake under the same id. The level has no mesh of that name.
  void set(Mesh mesh, std::uint64_t revision);
  // A later one may get its id.
  void drop(MeshId id);

  // How many parts place it. A part that changes its prefab says so, with kNoMesh for none.
  std::size_t users(MeshId id) const { return added(id).users; }
  void move_user(MeshId from, MeshId to);

  // Those that were set at a later revision.
  std::vector<std::shared_ptr<const Prefab>> set_after(std::uint64_t revision) const;

 private:
  struct Added {
    std::shared_ptr<const Prefab> prefab;  // Null: this id is free.
    std::uint64_t revision = 0;
    std::size_t users = 0;
  };

  const Added& added(MeshId id) const { return added_[id - level_->mesh_ids()]; }
  Added& added(MeshId id) { return added_[id - level_->mesh_ids()]; }

  const Level* level_;
  std::vector<Added> added_;  // By id, after the level's.
  std::vector<MeshId> free_ids_;
  std::unordered_map<std::string, MeshId> ids_;
  std::size_t bytes_ = 0;
};

}  // namespace wary
