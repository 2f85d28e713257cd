#include "jobs/world/world.h"

#include <utility>

#include "jobs/world/parallel.h"

namespace wary {
namespace {

Body overridden(Body body, const Overrides& overrides) {
  body.speed = overrides.speed.value_or(body.speed);
  if (overrides.height) {
    body.eye_height *= *overrides.height / body.height;
    body.height = *overrides.height;
  }
  return body;
}

}  // namespace

World::World(const WorldSetup& setup, std::vector<EntryTable*> tables)
    : scene(setup.level),
      blackboards(std::move(tables), setup.grant),
      seed(setup.seed),
      limits(setup.limits),
      plain(setup.plain) {
  set_profile({});
  for (const Profile& profile : setup.profiles) set_profile(profile);
  for (const Relation& relation : setup.relations) relations.set(relation);
}

std::optional<Vec3> World::position_of(std::optional<EntityId> id) const {
  if (!id) return std::nullopt;
  if (const auto gone = departed.find(*id); gone != departed.end()) return gone->second.position;
  const Slot slot = entities.slot_of(*id);
  return slot == kNoSlot ? std::nullopt : std::optional(entities.position[slot]);
}

Slot World::spawn(EntityId id, const Profile& profile, Team team) {
  const Slot slot = entities.add(id, profile);
  entities.team[slot] = team;
  blackboards.make_slots(entities.slots());
  for (const auto& perception : profile.perceptions) blackboards.open(slot, perception);
  index.refile(slot);
  return slot;
}

void World::despawn(Slot slot) {
  set_squad(slot, kNoSlot);
  if (const auto squad = squads.extract(slot)) {
    for (const Slot member : squad.mapped().members) entities.squad[member] = kNoSlot;
  }
  blackboards.retire_if(slot, entities.id[slot], [](EntryRef) { return true; });
  departed[entities.id[slot]] = {slot, entities.team[slot], entities.position[slot]};
  entities.remove(slot);
  index.refile(slot);
}

void World::forget_departed() {
  if (departed.empty()) return;
  const auto is_gone = [&](const BareContact& contact) {
    if (contact.slot != kNoSlot) return !entities.is_alive(contact.slot);
    // It may have been heard or reported before it spawned.
    return !contact.anonymous && departed.contains(contact.id);
  };
  for (EntryTable* table : blackboards.tables()) {
    for_each_run(table->rows(), 1024, [&](EntryRow row, EntryRow end) {
      for (constexpr EntryRow kLead = 4; row < end; ++row) {
        if (row + kLead < end) table->prefetch_contacts(std::array{row + kLead});
        table->forget_subjects(row, is_gone);
      }
    });
  }
}

void World::set_team(Slot slot, Team team) {
  if (std::exchange(entities.team[slot], team) != team) index.refile(slot);
}

void World::outfit(Slot slot, const Profile& profile, std::unique_ptr<Overrides> overrides) {
  if (profile.body.intangible != entities.profile[slot]->body.intangible) index.refile(slot);
  if (overrides) overrides->body = overridden(profile.body, *overrides);
  const Perceptions perceptions = perceptions_of(profile, overrides.get());
  entities.profile[slot] = &profile;
  entities.body[slot] = overrides ? &overrides->body : &profile.body;
  entities.overrides[slot] = std::move(overrides);

  // A perception that was dropped goes, and so do reports that have lost their key to one.
  const bool any_went = blackboards.retire_if(slot, entities.id[slot], [&](EntryRef ref) {
    if (ref.table == Blackboards::kMerged) return false;
    const auto heir = std::find_if(perceptions.begin(), perceptions.end(), [&](const auto& each) {
      return each->key == blackboards.key(ref);
    });
    return ref.table !=
           (heir == perceptions.end() ? Blackboards::kReports : (*heir)->sense.index());
  });
  if (any_went) merge_again(slot);
  for (const auto& perception : perceptions) {
    if (const auto ref = blackboards.find(slot, perception->key)) {
      blackboards.table(*ref).use(ref->row, perception);
    } else {
      blackboards.open(slot, perception);
    }
  }
  if (blackboards.count_keys(slot) > kMaxEntries) drop_lapsed_keys(slot);
}

void World::drop_lapsed_keys(Slot slot) {
  const auto has_lapsed = [&](EntryRef ref) { return blackboards.has_lapsed(ref); };
  if (blackboards.retire_if(slot, entities.id[slot], has_lapsed)) merge_again(slot);
}

void World::merge_again(Slot slot) {
  for (const Slot squad : {slot, entities.squad[slot]}) {
    if (squad == kNoSlot) continue;
    for (const EntryRef ref : blackboards.of(squad)) {
      if (ref.table == Blackboards::kMerged) blackboards.entry(ref).revised = true;
    }
  }
}

const Profile* World::find_profile(std::string_view name) const {
  const auto found = profiles_.find(name);
  return found == profiles_.end() ? nullptr : found->second.get();
}

void World::set_profile(const Profile& profile) {
  std::unique_ptr<const Profile>& held = profiles_[profile.name];
  auto made = std::make_unique<Profile>(profile);
  AreaRules::Costs costs;
  for (const AreaCost& area : profile.areas)
    costs[area.name] = area.forbidden ? kInfinity : area.cost;
  made->body.areas = costs.empty() ? nullptr : std::make_shared<AreaRules>(costs, scene.level());
  const auto replaced = std::exchange(held, std::move(made));
  if (!replaced) return;
  for (Slot slot = 0; slot < entities.slots(); ++slot) {
    if (entities.profile[slot] == replaced.get()) {
      outfit(slot, *held, std::move(entities.overrides[slot]));
    }
  }
}

bool World::has_members(Slot slot) const {
  const auto squad = squads.find(slot);
  return squad != squads.end() && !squad->second.members.empty();
}

void World::set_squad(Slot member, Slot squad) {
  if (entities.squad[member] == squad) return;
  merge_again(member);
  for (const EntryRef ref : blackboards.of(member)) blackboards.entry(ref).revised = true;
  const Slot former = std::exchange(entities.squad[member], squad);
  if (former != kNoSlot) squads[former].members.erase(member);
  if (squad != kNoSlot) squads[squad].members.insert(member);
}

}  // namespace wary
