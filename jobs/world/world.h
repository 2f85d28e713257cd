// A world's state: its scene, its entities and their blackboards. tick/ changes it, one phase at a
// time; within a parallel phase, a job writes only its own entity's entries.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "geometry/trace/scene.h"
#include "jobs/world/entity.h"
#include "jobs/world/entity_index.h"
#include "jobs/world/limits.h"

namespace wary {

class World {
 public:
  // An entry that is gone from its blackboard, and still has changes to report.
  struct Retired {
    EntityId owner;
    Entry entry;
  };

  // What is left of an entity for the rest of the tick on which it despawns.
  struct Departed {
    Slot slot;
    Team team;
    Vec3 position;
  };

  World(std::shared_ptr<const Level> level, std::uint64_t world_seed, const WorldLimits& bounds,
        bool no_shortcuts);

  Scene scene;
  Relations relations;
  const std::uint64_t seed;
  const WorldLimits limits;
  const bool plain;  // See WorldSetup.
  double time = 0;
  std::uint64_t tick = 0;  // The first is 1.
  std::deque<Retired> retired;
  absl::flat_hash_map<EntityId, Departed> departed;  // Even if a newcomer has taken the id.
  std::uint64_t events_dropped = 0;  // By entries as they retired, and not yet reported.

  // ---- Entities. Spawning invalidates references to them.
  Entity& operator[](Slot slot) { return entities_[slot]; }
  const Entity& operator[](Slot slot) const { return entities_[slot]; }
  std::span<Entity> entities() { return entities_; }  // By slot; some are not alive.
  std::span<const Entity> entities() const { return entities_; }
  std::size_t population() const { return slots_.size(); }
  Slot slot_of(EntityId id) const {
    const auto found = slots_.find(id);
    return found == slots_.end() ? kNoSlot : found->second;
  }

  // Of the entity that had the id until this tick, or else the one that has it.
  std::optional<Vec3> position_of(std::optional<EntityId> id) const;

  Slot spawn(EntityId id, std::shared_ptr<const Profile> profile, Team team);
  // Others' contacts with it are the caller's to clear.
  void despawn(Slot slot);
  void set_team(Entity& entity, Team team);
  // Brings its body and entries in line with its profile and overrides. Memories stay.
  void outfit(Entity& entity);
  void retire(EntityId owner, Entry entry);
  // Makes room on a blackboard: keys whose reports have all lapsed go.
  void drop_lapsed_keys(Entity& entity);

  // ---- Profiles
  std::size_t profile_count() const { return profiles_.size() - 1; }  // But for the default.
  const auto& profiles() const { return profiles_; }                  // By name.
  std::shared_ptr<const Profile> find_profile(std::string_view name) const;
  // Entities that have a profile of that name take the new one.
  void set_profile(const Profile& profile);

  // ---- Squads, which do not nest.
  const std::map<Slot, std::set<Slot>>& squads() const { return squads_; }
  bool has_members(Slot slot) const;
  void set_squad(Slot member, Slot squad);  // kNoSlot: none.

  // ---- The index phase: infers velocities over `seconds`, and files everyone by place.
  void update_index(double seconds);
  const EntityIndex& index() const { return index_; }

 private:
  // Call when the entity's entries may have left a merge: its squad's, or its own as a squad.
  void merge_again(Entity& entity);

  std::vector<Entity> entities_;
  std::vector<Slot> free_slots_;
  absl::flat_hash_map<EntityId, Slot> slots_;
  std::map<std::string, std::shared_ptr<const Profile>, std::less<>> profiles_;
  std::map<Slot, std::set<Slot>> squads_;  // A squad stays listed after its last member leaves.
  EntityIndex index_;
  std::uint64_t entries_made_ = 0;
};

// The perceptions that an entity with these would have.
std::vector<std::shared_ptr<const Perception>> perceptions_of(const Profile& profile,
                                                              const Overrides* overrides);

}  // namespace wary
