// Who is in the world and what they are.
#include <algorithm>

#include "jobs/tick/rows.h"

namespace wary {
namespace {

using Code = Rejection::Code;

RowFault unknown_profile(const std::string& name) {
  return {Code::kNotFound, "profile: no profile is named \"" + name + "\""};
}

// Whether the entity's blackboard has room for these perceptions, beside its reports.
Applied check_keys(const World& world, Slot slot, const Profile& profile,
                   const Overrides* overrides) {
  const Perceptions perceptions = perceptions_of(profile, overrides);
  if (perceptions.size() > kMaxEntries) return over_limit(kMaxEntries, "perceptions an entity");
  const Blackboards& blackboards = world.blackboards;
  const auto stays = [&](EntryRef ref) {
    return ref.table == Blackboards::kReports && !blackboards.has_lapsed(ref) &&
           std::none_of(perceptions.begin(), perceptions.end(),
                        [&](const auto& each) { return each->key == blackboards.key(ref); });
  };
  const auto entries = blackboards.of(slot);
  if (perceptions.size() + std::count_if(entries.begin(), entries.end(), stays) > kMaxEntries) {
    return over_limit(kMaxEntries, "keys a blackboard");
  }
  return kApplied;
}

Applied check_wearers(const World& world, const Profile& profile) {
  const Profile* replaced = world.find_profile(profile.name);
  if (replaced == nullptr) return kApplied;
  const Entities& entities = world.entities;
  for (Slot slot = 0; slot < entities.slots(); ++slot) {
    if (entities.profile[slot] != replaced ||
        world.blackboards.count_keys(slot) + profile.perceptions.size() <= kMaxEntries) {
      continue;
    }
    if (Applied refusal = check_keys(world, slot, profile, entities.overrides[slot].get())) {
      refusal->reason = "perceptions: too many beside the keys that entity " +
                        std::to_string(entities.id[slot]) + " has of its own; " + refusal->reason;
      return refusal;
    }
  }
  return kApplied;
}

Applied set_profile(TickState& state, const Profile& profile) {
  World& world = state.world;
  if (profile.name.empty()) return RowFault{Code::kInvalidArgument, "name: a profile needs one"};
  if (!world.find_profile(profile.name) && world.profile_count() >= world.limits.max_profiles) {
    return over_limit(world.limits.max_profiles, "profiles a world (--max-profiles)");
  }
  if (Applied refusal = check_wearers(world, profile)) return refusal;
  world.set_profile(profile);
  return kApplied;
}

Applied set_relation(TickState& state, const Relation& relation) {
  if (state.world.relations.set(relation)) return kApplied;
  return over_limit(Relations::kMost, "relations a world");
}

Applied despawn(TickState& state, EntityId id) {
  const Slot slot = state.world.entities.slot_of(id);
  if (slot == kNoSlot) return unknown_entity(id);
  state.remove_mover(slot);
  state.world.despawn(slot);
  return kApplied;
}

Applied check_squad(const World& world, EntityId member, EntityId squad_id) {
  const Slot squad = world.entities.slot_of(squad_id);
  if (squad == kNoSlot) return unknown_entity(squad_id, "squad");
  if (squad_id == member || world.entities.squad[squad] != kNoSlot ||
      world.has_members(world.entities.slot_of(member))) {
    return RowFault{Code::kFailedPrecondition, "squad: a squad cannot be a member of a squad"};
  }
  return kApplied;
}

Applied spawn(TickState& state, const Spawn& row) {
  World& world = state.world;
  if (world.entities.slot_of(row.id) != kNoSlot) {
    return RowFault{Code::kAlreadyExists,
                    "an entity has id " + std::to_string(row.id) + " already"};
  }
  const Profile* profile = world.find_profile(row.profile);
  if (profile == nullptr) return unknown_profile(row.profile);
  if (Applied refusal = row.squad ? check_squad(world, row.id, *row.squad) : kApplied)
    return refusal;
  if (world.entities.population() >= world.limits.max_entities) {
    return over_limit(world.limits.max_entities, "entities a world (--max-entities)");
  }
  const Slot slot = world.spawn(row.id, *profile, row.team);
  world.entities.position[slot] = row.position;
  world.entities.facing[slot] = row.facing;
  if (row.squad) world.set_squad(slot, world.entities.slot_of(*row.squad));
  return kApplied;
}

// Members go second, so that a squad may be listed after them.
void spawn_all(TickState& state, const Rows<Spawn>& spawns) {
  std::vector<Rejection>& rejected = state.output.rejected;
  const std::ptrdiff_t earlier = std::ssize(rejected);
  for (const bool members : {false, true}) {
    apply_rows(state, "spawns", spawns, [&](TickState&, const Spawn& row) {
      return row.squad.has_value() == members ? spawn(state, row) : kApplied;
    });
  }
  std::sort(rejected.begin() + earlier, rejected.end(),
            [](const Rejection& a, const Rejection& b) { return a.row < b.row; });
  state.movers.resize(state.world.entities.slots());
}

// Works the update's changes into `overrides`, which the caller throws away if it refuses.
Applied override_perceptions(const Update& row, const Profile& profile, Overrides& overrides) {
  for (const std::string& key : row.drop_perceptions) {
    const auto has_key = [&](const auto& perception) { return perception->key == key; };
    const auto current = perceptions_of(profile, &overrides);
    if (std::none_of(current.begin(), current.end(), has_key)) {
      return RowFault{Code::kNotFound, "drop_perceptions: it has no perception \"" + key + "\""};
    }
    std::erase_if(overrides.added, has_key);
    std::erase(overrides.dropped, key);
    if (std::any_of(profile.perceptions.begin(), profile.perceptions.end(), has_key)) {
      overrides.dropped.push_back(key);
    }
  }
  for (const auto& perception : row.perceptions) {
    std::erase_if(overrides.added,
                  [&](const auto& added) { return added->key == perception->key; });
    overrides.added.push_back(perception);
  }
  return kApplied;
}

Applied update(TickState& state, const Update& row) {
  World& world = state.world;
  const Slot slot = world.entities.slot_of(row.id);
  if (slot == kNoSlot) return unknown_entity(row.id);
  Entities& entities = world.entities;
  const Profile* profile = row.profile ? world.find_profile(*row.profile) : entities.profile[slot];
  if (profile == nullptr) return unknown_profile(*row.profile);
  if (Applied refusal = row.squad ? check_squad(world, row.id, *row.squad) : kApplied)
    return refusal;

  if (row.profile || row.height || row.speed || !row.perceptions.empty() ||
      !row.drop_perceptions.empty()) {
    const Overrides* before = row.profile ? nullptr : entities.overrides[slot].get();
    auto overrides = std::make_unique<Overrides>(before != nullptr ? *before : Overrides());
    if (Applied refusal = override_perceptions(row, *profile, *overrides)) return refusal;
    if (Applied refusal = check_keys(world, slot, *profile, overrides.get())) return refusal;
    if (row.height) overrides->height = row.height;
    if (row.speed) overrides->speed = row.speed;
    world.outfit(slot, *profile, std::move(overrides));
  }
  if (row.team) world.set_team(slot, *row.team);
  if (row.leave_squad) world.set_squad(slot, kNoSlot);
  if (row.squad) world.set_squad(slot, entities.slot_of(*row.squad));
  if (row.visibility) entities.visibility[slot] = *row.visibility;
  return kApplied;
}

}  // namespace

void apply_roster(TickState& state, const TickInput& input) {
  apply_rows(state, "profiles", input.profiles, set_profile);
  apply_rows(state, "relations", input.relations, set_relation);
  state.world.departed.clear();
  apply_rows(state, "despawns", input.despawns, despawn);
  state.world.forget_departed();
  spawn_all(state, input.spawns);
  apply_rows(state, "updates", input.updates, update);
}

}  // namespace wary
