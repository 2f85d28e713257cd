// NPCs, players, squads and territories, as columns by slot. A pass over everyone reads only the
// columns that it needs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "jobs/world/ids.h"
#include "jobs/world/settings.h"

namespace wary {

using Perceptions = std::vector<std::shared_ptr<const Perception>>;

// Where one entity departs from its profile.
struct Overrides {
  std::optional<float> height;
  std::optional<float> speed;
  Perceptions added;
  std::vector<std::string> dropped;  // Keys of the profile's perceptions.
  Body body;                         // The profile's, with this height and speed.
};

class Entities {
 public:
  std::vector<EntityId> id;
  std::vector<Vec3> position;  // Of the feet.
  std::vector<Vec3> velocity;
  std::vector<Vec3> facing;
  std::vector<Team> team;
  std::vector<float> visibility;
  std::vector<Slot> squad;
  std::vector<EntityRef> focus;
  std::vector<const Profile*> profile;                // The world's. Null in a free slot.
  std::vector<const Body*> body;                      // In its profile or its overrides.
  std::vector<std::unique_ptr<Overrides>> overrides;  // Null for most.
  std::vector<std::uint8_t> jumped;  // It spawned or teleported this tick, so it has no velocity.

  std::size_t slots() const { return id.size(); }
  std::size_t population() const { return slot_by_id_.size(); }
  bool is_alive(Slot slot) const { return profile[slot] != nullptr; }
  Vec3 centre(Slot slot) const { return position[slot] + kUp * (body[slot]->height / 2); }
  Vec3 eyes(Slot slot) const { return position[slot] + kUp * body[slot]->eye_height; }

  // These two give kNoSlot if there is no such entity.
  Slot slot_of(EntityId entity) const {
    const auto found = slot_by_id_.find(entity);
    return found == slot_by_id_.end() ? kNoSlot : found->second;
  }
  Slot slot_of(EntityRef ref) const {
    return ref.slot != kNoSlot && generation_[ref.slot] == ref.generation ? ref.slot : kNoSlot;
  }
  EntityRef ref_to(Slot slot) const { return {slot, generation_[slot]}; }

  Slot add(EntityId entity, const Profile& its_profile);
  void remove(Slot slot);

  // From how far each has come in `seconds`, since the last call.
  void infer_velocities(double seconds);

  void tidy();
  std::size_t bytes() const;

 private:
  template <class Self, class Visit>
  static auto with_columns(Self& self, Visit visit);

  std::vector<Vec3> last_position_;
  std::vector<std::uint32_t> generation_;
  std::vector<Slot> free_slots_;
  absl::flat_hash_map<EntityId, Slot> slot_by_id_;
};

// The perceptions that an entity with these would have.
Perceptions perceptions_of(const Profile& profile, const Overrides* overrides);

}  // namespace wary
