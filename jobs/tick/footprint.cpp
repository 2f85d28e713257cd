#include "jobs/tick/footprint.h"

#include <map>

#include "jobs/tick/mover.h"
#include "jobs/world/world.h"

namespace wary {
namespace {

constexpr std::size_t kWorldBytes = 64 << 10;  // Its tables and buffers while it is small.
constexpr std::size_t kRelationBytes = 64;
constexpr std::size_t kPartBytes = 1536;  // With its names, and its instance in the parts' BVH.
constexpr std::size_t kSettingsBytes = sizeof(Perception) + 320;  // With the longest key.
constexpr std::size_t kCauseBytes = sizeof(Cause) + 64;
// A slot outlasts its entity. Its table grows by doubling, and it has a row in each of a tick's.
constexpr std::size_t kSlotBytes = 2 * sizeof(Entity) + 256;
// An order cannot be refused for memory, so every entity has room for one, and for what it gathers.
constexpr std::size_t kOrdersBytes = sizeof(Mover) + sizeof(Move) + 384;

// The most contacts that a sense gathers with no rows but poses.
std::size_t most_contacts(const Perception& perception) {
  if (const auto* near = std::get_if<Surroundings>(&perception.sense)) {
    std::size_t contacts = 0;
    for (const Attitude attitude : {Attitude::kEnemy, Attitude::kAlly, Attitude::kNeutral}) {
      contacts += perception.notices.has(attitude) ? near->max_contacts : 0;
    }
    return contacts;
  }
  const auto* sight = std::get_if<Sight>(&perception.sense);
  return sight != nullptr ? sight->max_contacts : 1;
}

Footprint when_full(const Perception& perception) {
  return {sizeof(Entry) + 32 + most_contacts(perception) * sizeof(Contact),
          std::holds_alternative<Hearing>(perception.sense) ? 1U : 0U};
}

Footprint when_full(std::span<const std::shared_ptr<const Perception>> perceptions) {
  Footprint sum;
  for (const auto& perception : perceptions) sum += when_full(*perception);
  return sum;
}

Footprint footprint_of(const Entry& entry) {
  Footprint now{sizeof(Entry) + entry.contacts.capacity() * sizeof(Contact) +
                entry.outbox.capacity() * sizeof(Notice) + entry.sounds.capacity() * sizeof(Sound)};
  const Footprint full = entry.perception != nullptr ? when_full(*entry.perception) : Footprint();
  if (entry.perception == nullptr || most_contacts(*entry.perception) == 1) {
    now.bytes += entry.contacts.size() * kCauseBytes;
  }
  return {std::max(now.bytes, full.bytes), full.ears};
}

Footprint blackboard_of(const Entity& entity) {
  Footprint sum;
  for (const Entry& entry : entity.entries) sum += footprint_of(entry);
  return sum;
}

// A squad keeps a copy of what its members know.
Footprint with_squad(Footprint blackboard, bool is_member) {
  return is_member ? blackboard += Footprint(blackboard) : blackboard;
}

Footprint excess(const Footprint& after, const Footprint& before) {
  return {after.bytes - std::min(after.bytes, before.bytes),
          after.ears - std::min(after.ears, before.ears)};
}

std::size_t settings_bytes(const Profile& profile) {
  return sizeof(Profile) + (1 + profile.perceptions.size()) * kSettingsBytes;
}

// What each row of one tick can add.
class Prices {
 public:
  explicit Prices(const World& world) : world_(world) {}

  Footprint of(const Profile& profile) const {
    const auto replaced = world_.find_profile(profile.name);
    if (!replaced) return {settings_bytes(profile)};
    Footprint sum = excess({settings_bytes(profile)}, {settings_bytes(*replaced)});
    const Footprint each = excess(when_full(profile.perceptions), when_full(replaced->perceptions));
    if (each.bytes == 0 && each.ears == 0) return sum;
    for (const Entity& entity : world_.entities()) {
      if (entity.profile == replaced) sum += with_squad(each, entity.squad != kNoSlot);
    }
    return sum;
  }

  // The rows that follow are priced by the largest profile of its name.
  void add(const Profile& profile) {
    const Footprint before = blackboard_for(profile.name);
    blackboards_[profile.name] += excess(when_full(profile.perceptions), before);
  }

  Footprint of(const Spawn& row) {
    Footprint sum = with_squad(blackboard_for(row.profile), row.squad.has_value());
    largest_newcomer_ += excess(sum, largest_newcomer_);
    return sum += {kSlotBytes + kOrdersBytes};
  }

  Footprint of(const Update& row) {
    if (!row.profile && !row.squad && row.perceptions.empty()) return {};
    const Slot slot = world_.slot_of(row.id);
    const bool is_new = slot == kNoSlot;  // Or unknown, and then the tick rejects the row.
    const bool was_member = !is_new && world_[slot].squad != kNoSlot;
    Footprint after = is_new ? largest_newcomer_ : blackboard_of(world_[slot]);
    const Footprint before = is_new ? Footprint() : with_squad(after, was_member);
    if (row.profile) {
      after = blackboard_for(*row.profile);
    } else if (!is_new) {  // Its profile may have grown on this tick.
      after += excess(blackboard_for(world_[slot].profile->name), after);
    }
    after += when_full(row.perceptions);
    after.bytes += row.perceptions.size() * kSettingsBytes;
    return excess(with_squad(after, was_member || is_new || row.squad), before);
  }

  Footprint of(const PartChange& row) const {
    return {row.remove || world_.scene.find_part(row.name) ? 0 : kPartBytes};
  }

 private:
  Footprint blackboard_for(const std::string& name) {
    const auto [known, is_new] = blackboards_.try_emplace(name);
    const auto profile = is_new ? world_.find_profile(name) : nullptr;
    if (profile) known->second = when_full(profile->perceptions);
    return known->second;
  }

  const World& world_;
  std::map<std::string, Footprint> blackboards_;  // By profile.
  Footprint largest_newcomer_;
};

template <class T, class Price>
void admit_rows(const char* list, Rows<T>& rows, const AdmitRow& admit, Price price) {
  std::erase_if(rows, [&](const Row<T>& row) {
    const Footprint more = price(row.value);
    return (more.bytes > 0 || more.ears > 0) && !admit(list, row.index, more);
  });
}

}  // namespace

Footprint footprint_of(const WorldSetup& setup) {
  Footprint sum{kWorldBytes + setup.level->data().parts.size() * kPartBytes +
                setup.relations.size() * kRelationBytes};
  for (const Profile& profile : setup.profiles) sum.bytes += settings_bytes(profile);
  return sum;
}

Footprint footprint_of(const Simulation& simulation) {
  const World& world = simulation.world();
  Footprint sum{kWorldBytes + world.scene.part_count() * kPartBytes +
                world.relations.size() * kRelationBytes + world.entities().size() * kSlotBytes +
                world.population() * kOrdersBytes};
  for (const auto& [name, profile] : world.profiles()) sum.bytes += settings_bytes(*profile);
  for (const Entity& entity : world.entities()) {
    sum += with_squad(blackboard_of(entity), entity.squad != kNoSlot);
    for (const Entry& entry : entity.merged) sum.bytes += footprint_of(entry).bytes;
    if (!entity.overrides) continue;
    sum.bytes += sizeof(Overrides) + entity.overrides->added.size() * kSettingsBytes;
  }
  for (const World::Retired& retired : world.retired) {
    sum.bytes += sizeof retired + retired.entry.outbox.capacity() * sizeof(Notice);
  }
  return sum;
}

void admit_contents(const Simulation& simulation, TickInput& input, const AdmitRow& admit) {
  Prices prices(simulation.world());
  const auto price = [&](const auto& row) { return prices.of(row); };
  admit_rows("profiles", input.profiles, admit, price);
  for (const Row<Profile>& row : input.profiles) prices.add(row.value);
  admit_rows("relations", input.relations, admit,
             [](const Relation&) { return Footprint{kRelationBytes}; });
  admit_rows("spawns", input.spawns, admit, price);
  admit_rows("updates", input.updates, admit, price);
  admit_rows("parts", input.parts, admit, price);
}

void admit_events(TickInput& input, const AdmitRow& admit) {
  // Lists grow by doubling.
  constexpr std::size_t kEventBytes = 2 * (sizeof(Contact) + sizeof(Notice)) + kCauseBytes;
  admit_rows("damages", input.damages, admit,
             [](const Damage& row) { return Footprint{kEventBytes + row.tag.size()}; });
  admit_rows("reports", input.reports, admit, [](const Report& row) {
    return Footprint{kEventBytes + 2 * sizeof(Entry) + row.key.size()};
  });
}

std::size_t bytes_a_noise_heard() { return sizeof(Sound) + sizeof(Contact) + sizeof(Notice); }

}  // namespace wary
