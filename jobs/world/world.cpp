#include "jobs/world/world.h"

#include <numbers>
#include <utility>

namespace wary {
namespace {

// Past this many, retired entries still say their farewells but let go of unreported events.
constexpr std::size_t kMostRetiredWithEvents = 65'536;

Body body_of(const Profile& profile, const Overrides* overrides) {
  Body body = profile.body;
  if (overrides == nullptr) return body;
  body.speed = overrides->speed.value_or(body.speed);
  if (overrides->height) {
    body.eye_height *= *overrides->height / body.height;
    body.height = *overrides->height;
  }
  return body;
}

}  // namespace

std::vector<std::shared_ptr<const Perception>> perceptions_of(const Profile& profile,
                                                              const Overrides* overrides) {
  auto perceptions = profile.perceptions;
  if (overrides == nullptr) return perceptions;
  for (const std::string& key : overrides->dropped) {
    std::erase_if(perceptions, [&](const auto& each) { return each->key == key; });
  }
  for (const auto& added : overrides->added) {
    std::erase_if(perceptions, [&](const auto& each) { return each->key == added->key; });
    perceptions.push_back(added);
  }
  return perceptions;
}

World::World(std::shared_ptr<const Level> level, std::uint64_t world_seed,
             const WorldLimits& bounds, bool no_shortcuts)
    : scene(std::move(level)), seed(world_seed), limits(bounds), plain(no_shortcuts) {
  profiles_[""] = std::make_shared<Profile>();
}

std::optional<Vec3> World::position_of(std::optional<EntityId> id) const {
  if (!id) return std::nullopt;
  if (const auto gone = departed.find(*id); gone != departed.end()) return gone->second.position;
  const Slot slot = slot_of(*id);
  return slot == kNoSlot ? std::nullopt : std::optional(entities_[slot].position);
}

Slot World::spawn(EntityId id, std::shared_ptr<const Profile> profile, Team team) {
  if (free_slots_.empty()) {
    free_slots_.push_back(entities_.size());
    entities_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[id] = slot;
  Entity& entity = entities_[slot];
  entity.id = id;
  entity.alive = true;
  entity.jumped = true;
  entity.team = team;
  entity.profile = std::move(profile);
  outfit(entity);
  index_.refile(slot);
  return slot;
}

void World::despawn(Slot slot) {
  Entity& entity = entities_[slot];
  set_squad(slot, kNoSlot);
  if (const auto squad = squads_.extract(slot)) {
    for (const Slot member : squad.mapped()) entities_[member].squad = kNoSlot;
  }
  entity.for_each_entry([&](Entry& entry) { retire(entity.id, std::move(entry)); });
  departed[entity.id] = {slot, entity.team, entity.position};
  slots_.erase(entity.id);
  entity = {};
  free_slots_.push_back(slot);
  index_.refile(slot);
}

void World::set_team(Entity& entity, Team team) {
  if (entity.team != team) index_.refile(slot_of(entity.id));
  entity.team = team;
}

void World::outfit(Entity& entity) {
  const Body body = body_of(*entity.profile, entity.overrides.get());
  if (body.intangible != entity.body.intangible) index_.refile(slot_of(entity.id));
  entity.body = body;

  const auto perceptions = perceptions_of(*entity.profile, entity.overrides.get());
  std::vector<Entry> before = std::exchange(entity.entries, {});
  entity.entries.reserve(perceptions.size());
  for (Entry& entry : before) {
    const auto heir = std::find_if(perceptions.begin(), perceptions.end(),
                                   [&](const auto& each) { return each->key == *entry.key; });
    const bool perceived = heir != perceptions.end();
    if (perceived != (entry.perception != nullptr)) {  // Dropped, or a report that lost its key.
      retire(entity.id, std::move(entry));
      merge_again(entity);
      continue;
    }
    if (perceived) entry.use(*heir);
    entity.entries.push_back(std::move(entry));
  }
  for (const auto& perception : perceptions) {
    if (entity.find_entry(perception->key) != nullptr) continue;
    // Multiples of the golden ratio fall evenly, and so does every second or tenth of them.
    const double turns = static_cast<double>(++entries_made_) * std::numbers::phi;
    entity.entries.emplace_back(perception).phase = static_cast<float>(turns - std::floor(turns));
  }
  if (entity.entries.size() > kMaxEntries) drop_lapsed_keys(entity);
}

void World::drop_lapsed_keys(Entity& entity) {
  const auto lapsed = [](const Entry& entry) { return entry.lapsed(); };
  if (std::erase_if(entity.entries, lapsed) > 0) merge_again(entity);
}

void World::merge_again(Entity& entity) {
  for (Entry& entry : entity.merged) entry.revised = true;
  if (entity.squad == kNoSlot) return;
  for (Entry& entry : entities_[entity.squad].merged) entry.revised = true;
}

void World::retire(EntityId owner, Entry entry) {
  if (retired.size() >= kMostRetiredWithEvents) {
    entry.events_dropped += std::erase_if(entry.outbox, [](const Notice& notice) {
      return notice.change.kind == ChangeKind::kEvent;
    });
  }
  events_dropped += entry.events_dropped;
  entry.forget_if([](const Contact&) { return true; });
  entry.contacts.shrink_to_fit();
  entry.sounds = std::vector<Sound>();
  entry.news = true;
  if (!entry.outbox.empty()) retired.push_back({owner, std::move(entry)});
}

std::shared_ptr<const Profile> World::find_profile(std::string_view name) const {
  const auto found = profiles_.find(name);
  return found == profiles_.end() ? nullptr : found->second;
}

void World::set_profile(const Profile& profile) {
  const auto added = std::make_shared<const Profile>(profile);
  const auto replaced = std::exchange(profiles_[profile.name], added);
  if (!replaced) return;
  for (Entity& entity : entities_) {
    if (entity.profile != replaced) continue;
    entity.profile = added;
    outfit(entity);
  }
}

bool World::has_members(Slot slot) const {
  const auto squad = squads_.find(slot);
  return squad != squads_.end() && !squad->second.empty();
}

void World::set_squad(Slot member, Slot squad) {
  if (entities_[member].squad == squad) return;
  merge_again(entities_[member]);
  for (Entry& entry : entities_[member].entries) entry.revised = true;
  const Slot former = std::exchange(entities_[member].squad, squad);
  if (former != kNoSlot) squads_[former].erase(member);
  if (squad != kNoSlot) squads_[squad].insert(member);
}

void World::update_index(double seconds) {
  // A clock that barely moved would turn any move into an absurd speed.
  const bool time_passed = seconds >= 1e-6;
  const auto per_second = static_cast<float>(time_passed ? 1 / seconds : 0);
  for (Entity& entity : entities_) {
    if (entity.jumped) {
      entity.velocity = Vec3(0);
    } else if (time_passed) {
      entity.velocity = (entity.position - entity.last_position) * per_second;
    }
    entity.moved = entity.position != entity.last_position;
    entity.last_position = entity.position;
    entity.jumped = false;
  }
  index_.update(entities_);
  if (!plain) index_.update_grid();
}

}  // namespace wary
