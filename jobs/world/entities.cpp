#include "jobs/world/entities.h"

#include "jobs/world/bytes.h"

namespace wary {

template <class Self, class Visit>
auto Entities::with_columns(Self& self, Visit visit) {
  return visit(self.id, self.position, self.velocity, self.facing, self.team, self.visibility,
               self.squad, self.focus, self.profile, self.body, self.overrides, self.jumped,
               self.last_position_, self.generation_);
}

Slot Entities::add(EntityId entity, const Profile& its_profile) {
  if (free_slots_.empty()) {
    free_slots_.push_back(slots());
    with_columns(*this, [](auto&... columns) { (columns.emplace_back(), ...); });
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  slot_by_id_[entity] = slot;
  id[slot] = entity;
  visibility[slot] = 1;
  squad[slot] = kNoSlot;
  focus[slot] = {};
  profile[slot] = &its_profile;
  body[slot] = &its_profile.body;
  jumped[slot] = 1;
  return slot;
}

void Entities::remove(Slot slot) {
  slot_by_id_.erase(id[slot]);
  profile[slot] = nullptr;
  body[slot] = nullptr;
  overrides[slot].reset();
  ++generation_[slot];
  free_slots_.push_back(slot);
}

void Entities::tidy() {
  with_columns(*this, [](auto&... columns) { trim(columns...); });
}

void Entities::infer_velocities(double seconds) {
  // A clock that barely moved would turn any move into an absurd speed.
  const bool time_passed = seconds >= 1e-6;
  const auto per_second = static_cast<float>(time_passed ? 1 / seconds : 0);
  for (Slot slot = 0; slot < slots(); ++slot) {
    if (jumped[slot] != 0) {
      velocity[slot] = Vec3(0);
    } else if (time_passed) {
      velocity[slot] = (position[slot] - last_position_[slot]) * per_second;
    }
  }
  last_position_ = position;
  std::fill(jumped.begin(), jumped.end(), 0);
}

std::size_t Entities::bytes() const {
  return with_columns(*this, [](const auto&... columns) { return bytes_of(columns...); }) +
         bytes_of(free_slots_) + slot_by_id_.capacity() * (1 + sizeof(std::pair<EntityId, Slot>));
}

Perceptions perceptions_of(const Profile& profile, const Overrides* overrides) {
  Perceptions perceptions = profile.perceptions;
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

}  // namespace wary
