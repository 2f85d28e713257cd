// Doors, lifts, crates, water and zones change.
#include "jobs/tick/rides.h"
#include "jobs/tick/rows.h"

namespace wary {
namespace {

Applied set_prefab(TickState& state, const Mesh& mesh) {
  Scene& scene = state.world.scene;
  if (scene.level().has_mesh(mesh.name)) {
    return RowFault{Rejection::Code::kAlreadyExists,
                    "the level has a mesh named \"" + mesh.name + "\""};
  }
  const std::uint32_t most = state.world.limits.max_prefabs;
  if (!scene.prefabs().find(mesh.name) && scene.prefabs().count() >= most) {
    return over_limit(most, "prefabs a world (--max-prefabs)");
  }
  const std::string named = "prefab \"" + mesh.name + "\": ";
  if (const auto problem = area_problem(mesh)) {
    return RowFault{Rejection::Code::kInvalidArgument, named + *problem};
  }
  if (!scene.level().find_area(mesh.area)) {
    return RowFault{Rejection::Code::kNotFound,
                    named + "no mesh of the level has the area \"" + mesh.area + "\""};
  }
  scene.set_prefab(mesh);
  return kApplied;
}

Applied drop_prefab(TickState& state, const std::string& name) {
  Scene& scene = state.world.scene;
  const std::optional<MeshId> id = scene.prefabs().find(name);
  if (!id || !scene.prefabs().is_added(*id)) {
    return RowFault{Rejection::Code::kNotFound,
                    "no tick has added a prefab named \"" + name + "\""};
  }
  if (const std::size_t users = scene.prefabs().users(*id); users > 0) {
    return RowFault{Rejection::Code::kFailedPrecondition,
                    "prefab \"" + name + "\" is still placed by " + std::to_string(users) +
                        (users == 1 ? " part" : " parts")};
  }
  scene.drop_prefab(*id);
  return kApplied;
}

Applied change_volume(TickState& state, const VolumeChange& change) {
  auto problem = state.world.scene.volumes().change(change);
  return problem ? Applied(fault_of(std::move(*problem))) : kApplied;
}

}  // namespace

void apply_parts(TickState& state, const TickInput& input) {
  World& world = state.world;
  Scene& scene = world.scene;
  apply_rows(state, "volumes", input.volumes, change_volume);
  const std::vector<Box> flooded = scene.volumes().commit();
  state.parts_changed = !flooded.empty();
  if (input.prefabs.empty() && input.parts.empty() && input.drop_prefabs.empty()) {
    return state.navigation.follow_parts({}, flooded, world.time);
  }
  find_riders(state);

  apply_rows(state, "prefabs", input.prefabs, set_prefab);
  std::vector<PartId> named;
  if (!input.prefabs.empty()) named = scene.refit_parts();

  PartsBefore before;
  apply_rows(state, "parts", input.parts, [&](TickState&, const PartChange& change) -> Applied {
    const auto id = scene.find_part(change.name);
    if (!id && !change.remove && scene.part_count() >= world.limits.max_parts) {
      return over_limit(world.limits.max_parts, "parts a world (--max-parts)");
    }
    if (id) before.try_emplace(*id, scene.part(*id).transform);
    if (auto problem = scene.change(change)) return fault_of(std::move(*problem));
    if (change.remove) before[*id].reset();
    named.push_back(id ? *id : *scene.find_part(change.name));
    return kApplied;
  });
  apply_rows(state, "drop_prefabs", input.drop_prefabs, drop_prefab);
  const std::uint64_t revision = scene.revision();
  scene.commit();
  state.parts_changed = state.parts_changed || scene.revision() != revision;
  state.navigation.follow_parts(named, flooded, world.time);

  move_with_parts(state, before);
}

}  // namespace wary
