// Who is in the world and what they are.
#include <algorithm>

#include "jobs/tick/parallel.h"
#include "jobs/tick/rows.h"

namespace wary {
namespace {

using Code = Rejection::Code;

RowFault unknown_profile(const std::string& name) {
  return {Code::kNotFound, "profile: no profile is named \"" + name + "\""};
}

// Whether the entity's blackboard has room for these perceptions, beside its reports.
Applied check_keys(const Entity& entity, const Profile& profile, const Overrides* overrides) {
  const auto perceptions = perceptions_of(profile, overrides);
  if (perceptions.size() > kMaxEntries) return over_limit(kMaxEntries, "perceptions an entity");
  const auto stays = [&](const Entry& entry) {
    return entry.perception == nullptr && !entry.lapsed() &&
           std::none_of(perceptions.begin(), perceptions.end(),
                        [&](const auto& perception) { return perception->key == *entry.key; });
  };
  const std::size_t reports = std::count_if(entity.entries.begin(), entity.entries.end(), stays);
  if (perceptions.size() + reports > kMaxEntries)
    return over_limit(kMaxEntries, "keys a blackboard");
  return kApplied;
}

Applied check_wearers(const World& world, const Profile& profile) {
  const auto replaced = world.find_profile(profile.name);
  if (!replaced) return kApplied;
  for (const Entity& entity : world.entities()) {
    if (entity.profile != replaced ||
        entity.entries.size() + profile.perceptions.size() <= kMaxEntries) {
      continue;
    }
    if (Applied refusal = check_keys(entity, profile, entity.overrides.get())) {
      refusal->reason = "perceptions: too many beside the keys that entity " +
                        std::to_string(entity.id) + " has of its own; " + refusal->reason;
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
  const Slot slot = state.world.slot_of(id);
  if (slot == kNoSlot) return unknown_entity(id);
  state.remove_mover(slot);
  state.world.despawn(slot);
  return kApplied;
}

// An entity leads to its entries, and they to their contacts; each is asked for in good time.
void prefetch_contacts_ahead(const World& world, Slot slot, Slot end) {
  constexpr Slot kLead = 3;
  if (slot + 3 * kLead >= end) return;  // The rest are another thread's.
  prefetch(&world[slot + 3 * kLead]);
  const std::vector<Entry>& entries = world[slot + 2 * kLead].entries;
  prefetch(entries.data(), entries.size());
  for (const Entry& entry : world[slot + kLead].entries) {
    prefetch(entry.contacts.data(), std::min<std::size_t>(entry.contacts.size(), 16));
  }
}

// Before anything spawns into their slots, the despawned leave every entry and focus.
void forget_despawned(TickState& state) {
  World& world = state.world;
  std::vector<std::uint8_t> gone(world.entities().size());
  for (const auto& departed : world.departed) gone[departed.second.slot] = 1;
  const auto is_gone = [&](const Contact& contact) {
    if (contact.slot != kNoSlot) return gone[contact.slot] != 0;
    // It may have been heard or reported before it spawned.
    return !contact.anonymous && world.departed.contains(contact.id);
  };
  for_each_run(gone.size(), 512, [&](Slot begin, Slot end) {
    for (Slot slot = begin; slot < end; ++slot) {
      prefetch_contacts_ahead(world, slot, end);
      std::optional<EntityId>& focus = world[slot].focus;
      if (focus && world.departed.contains(*focus)) focus.reset();
      world[slot].for_each_entry([&](Entry& entry) {
        entry.forget_if(is_gone);
        for (Sound& sound : entry.sounds) sound.contact.departed |= is_gone(sound.contact);
      });
    }
  });
}

Applied check_squad(const World& world, EntityId member, EntityId squad_id) {
  const Slot squad = world.slot_of(squad_id);
  if (squad == kNoSlot) return unknown_entity(squad_id, "squad");
  if (squad_id == member || world[squad].squad != kNoSlot ||
      world.has_members(world.slot_of(member))) {
    return RowFault{Code::kFailedPrecondition, "squad: a squad cannot be a member of a squad"};
  }
  return kApplied;
}

Applied spawn(TickState& state, const Spawn& row) {
  World& world = state.world;
  if (world.slot_of(row.id) != kNoSlot) {
    return RowFault{Code::kAlreadyExists,
                    "an entity has id " + std::to_string(row.id) + " already"};
  }
  auto profile = world.find_profile(row.profile);
  if (!profile) return unknown_profile(row.profile);
  if (Applied refusal = row.squad ? check_squad(world, row.id, *row.squad) : kApplied)
    return refusal;
  if (world.population() >= world.limits.max_entities) {
    return over_limit(world.limits.max_entities, "entities a world (--max-entities)");
  }
  const Slot slot = world.spawn(row.id, std::move(profile), row.team);
  world[slot].position = row.position;
  world[slot].facing = row.facing;
  if (row.squad) world.set_squad(slot, world.slot_of(*row.squad));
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
  const std::size_t slots = state.world.entities().size();
  state.movers.resize(slots);
  state.has_news.resize(slots);
  state.queued.resize(slots);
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
  const Slot slot = world.slot_of(row.id);
  if (slot == kNoSlot) return unknown_entity(row.id);
  Entity& entity = world[slot];
  const auto profile = row.profile ? world.find_profile(*row.profile) : entity.profile;
  if (!profile) return unknown_profile(*row.profile);
  if (Applied refusal = row.squad ? check_squad(world, row.id, *row.squad) : kApplied)
    return refusal;

  if (row.profile || row.height || row.speed || !row.perceptions.empty() ||
      !row.drop_perceptions.empty()) {
    Overrides overrides = entity.overrides && !row.profile ? *entity.overrides : Overrides{};
    if (Applied refusal = override_perceptions(row, *profile, overrides)) return refusal;
    if (Applied refusal = check_keys(entity, *profile, &overrides)) return refusal;
    if (row.height) overrides.height = row.height;
    if (row.speed) overrides.speed = row.speed;
    entity.overrides = std::make_unique<Overrides>(std::move(overrides));
    entity.profile = profile;
    world.outfit(entity);
  }
  if (row.team) world.set_team(entity, *row.team);
  if (row.leave_squad) world.set_squad(slot, kNoSlot);
  if (row.squad) world.set_squad(slot, world.slot_of(*row.squad));
  entity.visibility = row.visibility.value_or(entity.visibility);
  return kApplied;
}

}  // namespace

void apply_roster(TickState& state, const TickInput& input) {
  apply_rows(state, "profiles", input.profiles, set_profile);
  apply_rows(state, "relations", input.relations, set_relation);
  state.world.departed.clear();
  apply_rows(state, "despawns", input.despawns, despawn);
  if (!state.world.departed.empty()) forget_despawned(state);
  spawn_all(state, input.spawns);
  apply_rows(state, "updates", input.updates, update);
}

}  // namespace wary
