#include "geometry/trace/prefab_table.h"

namespace wary {

std::optional<MeshId> PrefabTable::find(const std::string& name) const {
  const auto found = ids_.find(name);
  return found != ids_.end() ? found->second : level_->find_prefab(name);
}

void PrefabTable::set(Mesh mesh, std::uint64_t revision) {
  const std::optional<MeshId> known = find(mesh.name);
  if (!known && free_ids_.empty()) {
    added_.emplace_back();
    free_ids_.push_back(level_->mesh_ids() + added_.size() - 1);
  }
  const MeshId id = known ? *known : free_ids_.back();
  auto prefab = std::make_shared<const Prefab>(id, std::move(mesh));
  if (known) {
    bytes_ -= Prefab::bytes_for(added(id).prefab->mesh());
  } else {
    ids_.emplace(prefab->mesh().name, id);
    free_ids_.pop_back();
  }
  bytes_ += Prefab::bytes_for(prefab->mesh());
  added(id).prefab = std::move(prefab);
  added(id).revision = revision;
}

void PrefabTable::drop(MeshId id) {
  const Mesh& mesh = added(id).prefab->mesh();
  bytes_ -= Prefab::bytes_for(mesh);
  ids_.erase(mesh.name);
  added(id) = {};
  free_ids_.push_back(id);
}

void PrefabTable::move_user(MeshId from, MeshId to) {
  if (is_added(from)) --added(from).users;
  if (is_added(to)) ++added(to).users;
}

std::vector<std::shared_ptr<const Prefab>> PrefabTable::set_after(std::uint64_t revision) const {
  std::vector<std::shared_ptr<const Prefab>> later;
  for (const Added& each : added_) {
    if (each.revision > revision) later.push_back(each.prefab);
  }
  return later;
}

}  // namespace wary
