// A group that is sent to one spot, or after one quarry, comes to rest round it.
#include "jobs/steering/company.h"
#include "jobs/steering/pilot.h"

namespace wary {
namespace {

constexpr float kPacking = 0.55F;    // The share of the ground that a gathering covers.
constexpr float kRing = 0.7F * kPi;  // Bodies in a ring, for each of their radii in its own.

// Seconds that it spends at the edge of one, getting no nearer, before it rests where it is.
constexpr float kSidling = 1.5F;
constexpr float kSurrounding = 2.5F;
constexpr float kStanding = 0.7F;
// The longer one has queued the sooner it gives up, or a long queue would take minutes to rest.
constexpr float kTimesQueued = 4;

}  // namespace

// One that rests at the same goal, nearer to it.
const Company::Neighbour* Company::mate_ahead(const Leg& leg, float most_gap) const {
  for (const Neighbour& each : neighbours()) {
    const Member& other = *each.member;
    if (!own_.joins(other) || length_squared(each.offset) >= square(each.reach + most_gap))
      continue;
    const bool is_ahead = manners_.rest == Rest::kNone ? glm::dot(each.offset, manners_.way) > 0
                                                       : length_squared(other.feet - leg.goal) <
                                                             length_squared(own_.feet - leg.goal);
    if (is_ahead) return &each;
  }
  return nullptr;
}

// How far from the goal those who rest there would reach, if they stood in a disc. Round a quarry,
// the first stand in a ring within reach of it.
float Company::rim(const Leg& leg) const {
  const float in_the_ring = leg.to_a_body ? kRing * leg.arrive_distance * own_.capsule.radius : 0;
  const float others = std::max(crowd_.gathered_at(leg.goal) - in_the_ring, 0.0F);
  return std::sqrt(square(leg.arrive_distance) + others / kPacking);
}

Rest Company::come_to_rest(Tracer& tracer, const Leg& leg) {
  const Neighbour* mate = mate_ahead(leg, 0.3F * own_.capsule.radius);
  if (mate == nullptr) return Rest::kNone;
  manners_.sidles_for += seconds_;
  const bool is_moving = length_squared(own_.velocity) > square(own_.speed / 4);
  const float patience = is_moving ? (leg.to_a_body ? kSurrounding : kSidling)
                                   : std::min(kStanding, kTimesQueued / manners_.stuck_for);
  if (manners_.sidles_for < patience && manners_.left + leg.arrive_distance > rim(leg)) {
    return Rest::kNone;
  }
  const Vec3 middle = kUp * (own_.capsule.height / 2);
  if (tracer.blocked({own_.feet + middle, mate->member->feet + middle}, Channel::kSolid)) {
    return Rest::kNone;
  }
  // A game takes ARRIVED at a quarry to mean within reach of it.
  return leg.to_a_body ? Rest::kWaiting : mate->member->rest;
}

Rest Company::rest_among_others(Tracer& tracer, const Leg& leg) {
  const float radius = own_.capsule.radius;
  if (length_squared(leg.goal - manners_.goal) > square(radius)) {
    manners_.rest = Rest::kNone;
    manners_.least_left = kInfinity;
    manners_.has_arrived = false;
    return Rest::kNone;
  }
  if (manners_.rest == Rest::kNone) return come_to_rest(tracer, leg);

  const float distance = glm::distance(own_.feet, leg.goal);
  if (distance <= leg.arrive_distance) return Rest::kNone;  // Its pilot knows.
  const bool is_in_a_group = crowd_.gathered_at(leg.goal) > 1.001F * square(radius);
  if (manners_.rest == Rest::kArrived && !leg.to_a_body && is_in_a_group &&
      distance <= std::max(rim(leg), manners_.rest_distance) + 3 * radius) {
    return Rest::kArrived;
  }
  if (mate_ahead(leg, radius) != nullptr) return leg.to_a_body ? Rest::kWaiting : manners_.rest;
  // It lets whoever pushed it get by before it goes back.
  return manners_.lent_for > 0 && !leg.to_a_body ? manners_.rest : Rest::kNone;
}

}  // namespace wary
