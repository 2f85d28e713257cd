// Doors, lifts and crates change, and carry the walkers who stand on them.
#include <absl/container/flat_hash_map.h>

#include "jobs/tick/rows.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

constexpr float kOnIt = 0.05F;  // Feet this near a part's surface stand on it. Metres.

// While the parts are still where they were.
void find_riders(TickState& state) {
  for_each_run(state.movers.size(), 1024, [&](Slot begin, Slot end) {
    for (Slot slot = begin; slot < end; ++slot) {
      Mover* mover = state.movers[slot].get();
      if (mover == nullptr || state.world.entities.body[slot]->flies) continue;
      const Vec3 feet = state.world.entities.position[slot];
      const Segment probe{feet + kUp * kOnIt, feet - kUp * kOnIt};
      const Scene& scene = state.world.scene;
      const bool is_near = scene.has_solid_part_in(box_around(probe.start, probe.end));
      mover->ride.part = is_near ? scene.raycast_parts(probe, Channel::kSolid).part : kNoPart;
    }
  });
}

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

}  // namespace

void apply_parts(TickState& state, const TickInput& input) {
  state.parts_changed = false;
  World& world = state.world;
  Scene& scene = world.scene;
  if (input.prefabs.empty() && input.parts.empty() && input.drop_prefabs.empty()) {
    return state.navigation.follow_parts({}, world.time);
  }
  find_riders(state);

  apply_rows(state, "prefabs", input.prefabs, set_prefab);
  std::vector<PartId> named;
  if (!input.prefabs.empty()) named = scene.refit_parts();

  absl::flat_hash_map<PartId, std::optional<Transform>> before;  // Absent: it has been removed.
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
  state.parts_changed = scene.revision() != revision;
  state.navigation.follow_parts(named, world.time);

  for (Slot slot = 0; slot < state.movers.size(); ++slot) {
    if (!state.movers[slot] || state.movers[slot]->ride.part == kNoPart) continue;
    Ride& ride = state.movers[slot]->ride;
    const auto was = before.find(ride.part);
    const Part& part = scene.part(ride.part);
    if (was == before.end() || !was->second || !part.enabled || part.transform == *was->second) {
      ride = {};
      continue;
    }
    const Vec3 feet = world.entities.position[slot];
    const Vec3 on_part = was->second->inverse()(feet);
    ride.offset = part.transform(on_part) - (*was->second)(on_part);
    // A part that jumps farther than anything may move in a second has been put somewhere else.
    if (!(glm::length(ride.offset) <= world.limits.max_speed)) ride = {};
  }
}

}  // namespace wary
