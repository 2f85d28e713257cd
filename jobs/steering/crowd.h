// What movers know of one another during a tick's step. It is filled in before the step, from what
// each did on the last tick, so no answer depends on who steps first.
#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include "jobs/world/ids.h"
#include "jobs/world/settings.h"

namespace wary {

// How a mover has come to a stand at its goal, if it has.
enum class Rest : std::uint8_t { kNone, kArrived, kWaiting };

// What a mover's goal is.
enum class Errand : std::uint8_t { kASpot, kABody, kAway };

struct Member {
  // Cosines of the angle between two ways.
  static constexpr float kOncoming = -0.4F;
  static constexpr float kAcross = 0.1F;
  static constexpr float kImmovable = 20;  // Times the mass of one who would push it.

  enum class Role : std::uint8_t {
    kFixed,       // Nobody pushes it.
    kHiding,      // Others go round it, for as long as that gets them anywhere.
    kResting,     // It gives way to all.
    kTravelling,  // It gives way to those who outrank it.
  };

  Vec3 feet;
  Vec3 velocity;
  Vec3 way;  // That it would go if it were alone; zero at rest.
  Vec3 goal;
  Capsule capsule;
  float speed;
  float mass;
  float left;  // Metres of its way; or that were left when it came to rest.
  // The lower goes first: its way left over its mass, or just above that of one who pushes it. So
  // whoever is first in a jam is given room by all behind the one in its way.
  float rank;
  float rank_lasts;   // Seconds.
  float keeps_right;  // A tangent. Those behind it follow suit, which makes a lane.
  EntityId id;
  EntityId patron;  // Whose rank it has: its own, unless it is pressed.
  Role role;
  Rest rest;
  Errand errand;
  bool is_stuck;
  bool waits_in_line;
  bool flies;

  bool is_pressed() const { return patron != id; }
  // That of the slimmer. A squeeze is measured by this, as it passes on to that one's neighbours.
  float width_beside(const Member& other) const {
    return 2 * std::min(capsule.radius, other.capsule.radius);
  }
  bool outranks(const Member& other) const {
    if (patron == other.id || other.patron == id) return other.patron == id && patron != other.id;
    return std::pair(rank, id) < std::pair(other.rank, other.id);
  }
  bool meets_head_on(const Member& other) const {
    return glm::dot(way, other.way) < (is_stuck && other.is_stuck ? kAcross : kOncoming);
  }
  bool chases(const Member& other) const {
    return errand == Errand::kABody &&
           length_squared(horizontal(goal - other.feet)) < square(other.capsule.radius) &&
           std::abs(goal.y - other.feet.y) < capsule.height + other.capsule.height;
  }
  // Whether the other rests at the spot that it is making for.
  bool joins(const Member& other) const { return other.rest != Rest::kNone && shares_goal(other); }
  bool shares_goal(const Member& other) const {
    return std::abs(other.goal.y - goal.y) < capsule.height &&
           length_squared(horizontal(other.goal - goal)) <
               square(capsule.radius + other.capsule.radius);
  }
  // Of two that go much the same way, the one in front does. `offset` leads to the other.
  bool goes_before(const Member& other, Vec3 offset) const {
    const bool are_peers = role == Role::kTravelling && other.role == Role::kTravelling &&
                           !is_pressed() && !other.is_pressed() && mass < 2 * other.mass &&
                           other.mass < 2 * mass;
    const float lead = -glm::dot(offset, way + other.way);
    return are_peers && !meets_head_on(other) && lead != 0 ? lead > 0 : outranks(other);
  }
};

float mass_of(const Body& body);

// From one body to another, in the directions that the first can move. Infinite if they are on
// different levels.
inline Vec3 offset_between(const Member& own, Vec3 own_feet, const Capsule& other,
                           Vec3 other_feet) {
  const Vec3 offset = other_feet - own_feet;
  if (!own.flies) {
    const bool are_level = offset.y < own.capsule.height && -offset.y < other.height;
    return {offset.x, are_level ? 0 : kInfinity, offset.z};
  }
  const auto half_axis = [](const Capsule& capsule) { return capsule.height / 2 - capsule.radius; };
  const float rise = offset.y + (other.height - own.capsule.height) / 2;
  const float axes = half_axis(own.capsule) + half_axis(other);
  return {offset.x, std::copysign(std::max(std::abs(rise) - axes, 0.0F), rise), offset.z};
}

class Crowd {
 public:
  static constexpr std::uint32_t kNobody = ~0U;

  // ---- Serial. Members are filled in between the first two.
  void open(std::size_t slots, std::size_t count);
  void count_gatherings();
  void close(std::span<const Slot> slots);

  // ---- From any job
  // With kNoSlot, nobody else finds it.
  void enlist(std::uint32_t place, Slot slot, const Member& member) {
    members_[place] = member;
    if (slot != kNoSlot) place_by_slot_[slot] = place;
  }
  std::uint32_t place_of(Slot slot) const { return place_by_slot_[slot]; }
  const Member* find(Slot slot) const {
    return place_of(slot) != kNobody ? &members_[place_of(slot)] : nullptr;
  }
  const Member& operator[](std::uint32_t place) const { return members_[place]; }
  std::size_t size() const { return members_.size(); }
  // The sum of the squares of the radii of those who rest at this goal.
  float gathered_at(Vec3 goal) const;

  std::size_t bytes() const;

 private:
  using Spot = std::tuple<float, float, float>;
  static Spot spot_of(Vec3 goal);

  std::vector<Member> members_;
  std::vector<std::uint32_t> place_by_slot_;
  absl::flat_hash_map<Spot, float> gatherings_;
};

}  // namespace wary
