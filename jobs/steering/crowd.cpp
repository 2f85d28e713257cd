#include "jobs/steering/crowd.h"

#include "jobs/world/bytes.h"

namespace wary {

float mass_of(const Body& body) {
  constexpr float kDensity = 58.2F;  // Of its cylinder, which makes the default body's mass 80.
  return body.mass.value_or(kDensity * kPi * square(body.radius) * body.height);
}

void Crowd::open(std::size_t slots, std::size_t count) {
  members_.resize(count);
  place_by_slot_.resize(count > 0 ? slots : 0, kNobody);
  trim(members_, place_by_slot_);
}

void Crowd::close(std::span<const Slot> slots) {
  for (const Slot slot : slots) place_by_slot_[slot] = kNobody;
}

// Flyers that chase one body make for it at different heights.
Crowd::Spot Crowd::spot_of(Vec3 goal) { return {goal.x, std::floor(goal.y / 4), goal.z}; }

void Crowd::count_gatherings() {
  gatherings_.clear();
  for (const Member& member : members_) {
    if (member.rest == Rest::kNone) continue;
    gatherings_[spot_of(member.goal)] += square(member.capsule.radius);
  }
}

float Crowd::gathered_at(Vec3 goal) const {
  const auto found = gatherings_.find(spot_of(goal));
  return found != gatherings_.end() ? found->second : 0;
}

std::size_t Crowd::bytes() const {
  return bytes_of(members_, place_by_slot_) + gatherings_.capacity() * (sizeof(Spot) + 5);
}

}  // namespace wary
