// A world's state: its scene, its entities and their blackboards. tick/ changes it, one phase at a
// time; within a parallel phase, a job writes only its own entity's entries.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "geometry/checkpoint.h"
#include "geometry/trace/scene.h"
#include "jobs/world/blackboards.h"
#include "jobs/world/entities.h"
#include "jobs/world/entity_index.h"
#include "jobs/world/limits.h"
#include "jobs/world/relations.h"

namespace wary {

class TileStores;

struct WorldSetup {
  std::shared_ptr<const Level> level;
  std::vector<Profile> profiles;    // Names differ, and are within the limit.
  std::vector<Relation> relations;  // At most Relations::kMost.
  std::uint64_t seed = 0;
  WorldLimits limits;
  std::shared_ptr<TileStores> tiles;  // To share with other worlds on the level. May be null.
  bool plain = false;  // Takes no shortcuts. The answers are the same, and slower to come.
  MemoryGrant grant;   // For contacts, which poses alone can multiply. Null: no limit.
  Checkpoint check;    // While the level is baked for its profiles.
};

// It stays listed after its last member leaves. Squads do not nest.
struct Squad {
  std::set<Slot> members;
  std::map<std::string, EntryRow, std::less<>> merged;  // By key.
  Vec3 sorted_from{0};                                  // Where it stood at the last merge.
};

class World {
 public:
  // What is left of an entity for the rest of the tick on which it despawns.
  struct Departed {
    Slot slot;
    Team team;
    Vec3 position;
  };

  // `tables` are as Blackboards takes them.
  World(const WorldSetup& setup, std::vector<EntryTable*> tables);

  Scene scene;
  Relations relations;
  Entities entities;
  EntityIndex index;  // As of the tick's index phase.
  Blackboards blackboards;
  std::map<Slot, Squad> squads;
  absl::flat_hash_map<EntityId, Departed> departed;  // Even if a newcomer has taken the id.
  const std::uint64_t seed;
  const WorldLimits limits;
  const bool plain;
  double time = 0;
  std::uint64_t tick = 0;  // The first is 1.

  // Of the entity that had the id until this tick, or else the one that has it.
  std::optional<Vec3> position_of(std::optional<EntityId> id) const;
  Attitude attitude(Slot owner, Slot subject) const {
    return relations.of(entities.team[owner], entities.team[subject]);
  }

  // ---- Entities
  Slot spawn(EntityId id, const Profile& profile, Team team);
  // Others' contacts with it stay until forget_departed().
  void despawn(Slot slot);
  // Before anything spawns into their slots.
  void forget_departed();
  void set_team(Slot slot, Team team);
  // Brings its body and entries in line with these. Memories stay.
  void outfit(Slot slot, const Profile& profile, std::unique_ptr<Overrides> overrides);
  // Makes room on a blackboard: keys whose reports have all lapsed go.
  void drop_lapsed_keys(Slot slot);

  // ---- Profiles
  std::size_t profile_count() const { return profiles_.size() - 1; }  // But for the default.
  const auto& profiles() const { return profiles_; }                  // By name.
  // Valid until it is replaced.
  const Profile* find_profile(std::string_view name) const;
  // Entities that have a profile of that name take the new one.
  void set_profile(const Profile& profile);

  // ---- Squads
  bool has_members(Slot slot) const;
  void set_squad(Slot member, Slot squad);  // kNoSlot: none.

 private:
  // Call when the entity's entries may have left a merge: its squad's, or its own as a squad.
  void merge_again(Slot slot);

  std::map<std::string, std::unique_ptr<const Profile>, std::less<>> profiles_;
};

}  // namespace wary
