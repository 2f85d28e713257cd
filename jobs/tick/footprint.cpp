#include "jobs/tick/footprint.h"

#include <map>

#include "jobs/tick/phases.h"

namespace wary {
namespace {

constexpr std::size_t kWorldBytes = 64 << 10;  // Its tables and buffers while it is small.
constexpr std::size_t kRelationBytes = 64;
constexpr std::size_t kPartBytes = 1792;    // With its names, and its instance in the parts' BVH.
constexpr std::size_t kVolumeBytes = 3072;  // With the longest names, and the faces of water.
constexpr std::size_t kAreaBytes = 1280;    // With the longest name, in a profile and its rules.
constexpr std::size_t kSettingsBytes = sizeof(Perception) + 320;  // With the longest key.
constexpr std::size_t kPoseBytes = 48;                            // In the tick's input.
constexpr std::size_t kMoveBytes = 128;  // In its output, with a claim and its places in lists.
// What a newcomer may add to the columns and the index, which grow by doubling.
constexpr std::size_t kSlotBytes = 640;
constexpr std::size_t kMoverBytes = 2560;  // With any order, and what it gathers.
constexpr std::size_t kEventBytes = 3 * sizeof(Contact) + sizeof(Cause) + 64;

Footprint excess(const Footprint& after, const Footprint& before) {
  return {after.bytes - std::min(after.bytes, before.bytes),
          after.bytes_a_noise - std::min(after.bytes_a_noise, before.bytes_a_noise)};
}

std::size_t settings_bytes(const Profile& profile) {
  return sizeof(Profile) + (1 + profile.perceptions.size()) * kSettingsBytes +
         profile.areas.size() * kAreaBytes + (profile.areas.empty() ? 0 : 3 * sizeof(AreaRules));
}

// What each row of one tick can add.
class Prices {
 public:
  explicit Prices(const TickState& state) : state_(state), entities_(state.world.entities) {}

  Footprint of(const Profile& profile) const {
    const Profile* replaced = state_.world.find_profile(profile.name);
    if (replaced == nullptr) return {settings_bytes(profile)};
    Footprint sum = excess({settings_bytes(profile)}, {settings_bytes(*replaced)});
    const Footprint each = of_new_keys(profile.perceptions, replaced->perceptions);
    const std::size_t wearers =
        each.bytes == 0 ? 0
                        : std::count(entities_.profile.begin(), entities_.profile.end(), replaced);
    return sum += {wearers * each.bytes, wearers * each.bytes_a_noise};
  }

  // The rows that follow are priced by the last profile of its name.
  void add(const Profile& profile) { sent_[profile.name] = &profile; }

  Footprint of(const Spawn& row) const {
    Footprint sum = of_new_keys(perceptions_for(row.profile), {});
    return sum += {kSlotBytes};
  }

  Footprint of(const Update& row) const {
    const Slot slot = entities_.slot_of(row.id);
    const bool is_new = slot == kNoSlot;  // Or unknown, and then the tick rejects the row.
    const Overrides* overrides = is_new ? nullptr : entities_.overrides[slot].get();
    Footprint sum{row.perceptions.size() * kSettingsBytes};
    const bool overrides_any = row.profile || row.height || row.speed || !row.perceptions.empty() ||
                               !row.drop_perceptions.empty();
    if (overrides_any && overrides == nullptr) sum.bytes += sizeof(Overrides);
    if (!row.profile && row.perceptions.empty()) return sum;
    const Perceptions had =
        is_new ? Perceptions() : perceptions_of(*entities_.profile[slot], overrides);
    if (row.profile) sum += of_new_keys(perceptions_for(*row.profile), had);
    return sum += of_new_keys(row.perceptions, had);
  }

  // In full, even in place of another: a navmesh may hold on to that for a while.
  static Footprint of(const Mesh& prefab) { return {Prefab::bytes_for(prefab)}; }

  Footprint of(const VolumeChange& row) const {
    const bool is_known = state_.world.scene.volumes().by_name().contains(row.name);
    return {row.remove || is_known ? 0 : kVolumeBytes};
  }
  Footprint of(const LinkChange& row) const {
    return {row.remove || state_.navigation.links().by_name().contains(row.name) ? 0 : kPartBytes};
  }

  Footprint of(const PartChange& row) const {
    return {row.remove || state_.world.scene.find_part(row.name) ? 0 : kPartBytes};
  }

  // `more` is what its order holds beyond the usual.
  std::size_t of_mover(EntityId id, std::size_t more = 0) const {
    const Slot slot = entities_.slot_of(id);
    const Mover* mover = slot == kNoSlot ? nullptr : state_.movers[slot].get();
    const std::size_t most = kMoverBytes + more;
    return most - (mover == nullptr ? 0 : std::min(most, 2 * mover->bytes()));
  }

 private:
  const Perceptions& perceptions_for(const std::string& name) const {
    if (const auto sent = sent_.find(name); sent != sent_.end()) return sent->second->perceptions;
    const Profile* profile = state_.world.find_profile(name);
    return (profile != nullptr ? profile : state_.world.find_profile(""))->perceptions;
  }

  Footprint of_new_keys(const Perceptions& perceptions, const Perceptions& had) const {
    Footprint sum;
    for (const auto& perception : perceptions) {
      const auto same_key = [&](const auto& each) { return each->key == perception->key; };
      if (std::any_of(had.begin(), had.end(), same_key)) continue;
      SenseKind& sense = *state_.senses[perception->sense.index()];
      sum += {sense.table().bytes_a_row(), sense.bytes_a_noise()};
    }
    return sum;
  }

  const TickState& state_;
  const Entities& entities_;
  std::map<std::string, const Profile*> sent_;
};

template <class T, class Price>
void admit_rows(const char* list, Rows<T>& rows, const AdmitRow& admit, Price price) {
  std::erase_if(rows, [&](const Row<T>& row) {
    const Footprint more = price(row.value);
    return more.bytes > 0 && !admit(list, row.index, more);
  });
}

}  // namespace

Footprint footprint_of(const WorldSetup& setup) {
  const LevelData& level = setup.level->data();
  Footprint sum{kWorldBytes + (level.parts.size() + level.links.size()) * kPartBytes +
                level.volumes.size() * kVolumeBytes + setup.relations.size() * kRelationBytes};
  for (const Profile& profile : setup.profiles) sum.bytes += settings_bytes(profile);
  return sum;
}

Footprint footprint_of(const Simulation& simulation) {
  const TickState& state = simulation.state();
  const World& world = state.world;
  Footprint sum{
      kWorldBytes + world.scene.volumes().bytes() +
      (world.scene.part_count() + state.navigation.links().by_name().size()) * kPartBytes +
      world.scene.prefabs().bytes() + world.relations.size() * kRelationBytes +
      world.entities.bytes() + world.entities.population() * kPoseBytes + world.index.bytes() +
      world.blackboards.bytes() + state.navigation.bytes() + state.crowd.bytes() +
      bytes_of(state.movers, state.posed_slots, state.requests, state.stances)};
  for (const auto& [name, profile] : world.profiles()) sum.bytes += settings_bytes(*profile);
  for (const auto& [slot, squad] : world.squads) {
    constexpr std::size_t kNodeBytes = 48;
    sum.bytes += (4 + squad.members.size()) * kNodeBytes + squad.merged.size() * kSettingsBytes;
  }
  for (Slot slot = 0; slot < world.entities.slots(); ++slot) {
    if (state.movers[slot]) sum.bytes += state.movers[slot]->bytes() + kMoveBytes;
    if (const Overrides* overrides = world.entities.overrides[slot].get()) {
      sum.bytes += sizeof(Overrides) + overrides->added.size() * kSettingsBytes;
    }
  }
  for (const auto& sense : state.senses) {
    sum.bytes_a_noise += sense->table().rows_in_use() * sense->bytes_a_noise();
  }
  return sum;
}

void admit_contents(const Simulation& simulation, TickInput& input, const AdmitRow& admit) {
  Prices prices(simulation.state());
  const auto price = [&](const auto& row) { return prices.of(row); };
  admit_rows("profiles", input.profiles, admit, price);
  for (const Row<Profile>& row : input.profiles) prices.add(row.value);
  admit_rows("relations", input.relations, admit,
             [](const Relation&) { return Footprint{kRelationBytes}; });
  admit_rows("spawns", input.spawns, admit, price);
  admit_rows("updates", input.updates, admit, price);
  admit_rows("prefabs", input.prefabs, admit, price);
  admit_rows("parts", input.parts, admit, price);
  admit_rows("volumes", input.volumes, admit, price);
  admit_rows("links", input.links, admit, price);
}

void admit_events(const Simulation& simulation, TickInput& input, const AdmitRow& admit) {
  const Prices prices(simulation.state());
  const std::size_t key_bytes = simulation.state().reports.bytes_a_row();
  admit_rows("damages", input.damages, admit, [&](const Damage& row) {
    return Footprint{kEventBytes + row.tag.size() +
                     (row.impulse == Vec3(0) ? 0 : prices.of_mover(row.victim))};
  });
  admit_rows("reports", input.reports, admit,
             [&](const Report& row) { return Footprint{key_bytes + row.key.size()}; });
  admit_rows("orders", input.orders, admit, [&](const Order& row) {
    const auto* patrol = std::get_if<Patrol>(&row.kind);
    return Footprint{prices.of_mover(row.npc, patrol != nullptr ? bytes_of(patrol->points) : 0)};
  });
}

}  // namespace wary
