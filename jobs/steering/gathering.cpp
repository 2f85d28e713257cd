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

// A game takes ARRIVED at a quarry to mean within reach of it.
Rest rest_beside(const Member& mate, const Leg& leg) {
  return leg.to_a_body ? Rest::kWaiting : mate.rest;
}

}  // namespace

// One that rests at the same goal with less of its way left. So none can keep another at rest
// unless a chain of them leads to one that has truly arrived, or is truly blocked.
const Company::Neighbour* Company::mate_ahead(float most_gap) const {
  for (const Neighbour& each : neighbours()) {
    if (own_.joins(*each.member) && each.member->left < own_.left &&
        length_squared(each.offset) < square(each.reach + most_gap) &&
        (manners_.rest != Rest::kNone || glm::dot(each.offset, manners_.way) > 0)) {
      return &each;
    }
  }
  return nullptr;
}

// It has been there, and now another rests a little in its way.
bool Company::is_kept_from_its_place(const Leg& leg) const {
  const float radius = own_.capsule.radius;
  const Vec3 way = leg.goal - own_.feet;
  return manners_.has_arrived && glm::length(way) <= leg.arrive_distance + 3 * radius &&
         std::ranges::any_of(neighbours(), [&](const Neighbour& each) {
           return each.member->rest == Rest::kArrived && glm::dot(each.offset, way) > 0 &&
                  length_squared(each.offset) < square(each.reach + radius / 4);
         });
}

float Company::arrive_distance(const Leg& leg) const {
  if (!occupant_ || leg.to_a_body || leg.replannable() ||
      length_squared(occupant_->velocity) > square(own_.speed / 8)) {
    return leg.arrive_distance;
  }
  const float radius = own_.capsule.radius;
  const float touching =
      glm::distance(flat(own_.goal), flat(occupant_->feet)) + occupant_->capsule.radius + radius;
  return touching > leg.arrive_distance ? touching + radius / 4 : leg.arrive_distance;
}

// How far from the goal those who rest there would reach, if they stood in a disc. Round a quarry,
// the first stand in a ring within reach of it.
float Company::rim(const Leg& leg) const {
  const float in_the_ring = leg.to_a_body ? kRing * leg.arrive_distance * own_.capsule.radius : 0;
  const float others = std::max(crowd_.gathered_at(leg.goal) - in_the_ring, 0.0F);
  return std::sqrt(square(leg.arrive_distance) + others / kPacking);
}

Rest Company::come_to_rest(Tracer& tracer, const Leg& leg) {
  const Neighbour* mate = mate_ahead(0.3F * own_.capsule.radius);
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
  return rest_beside(*mate->member, leg);
}

Rest Company::stay_at_rest(const Leg& leg) {
  const float radius = own_.capsule.radius;
  const float distance = glm::distance(own_.feet, leg.goal);
  if (distance <= leg.arrive_distance) return Rest::kNone;  // Its pilot knows.
  if (const Neighbour* mate = mate_ahead(radius)) return rest_beside(*mate->member, leg);
  if (manners_.rest == Rest::kArrived && !leg.to_a_body) {
    const bool is_in_a_group = crowd_.gathered_at(leg.goal) > 1.001F * square(radius);
    // It lets whoever pushed it get by before it goes back.
    if ((is_in_a_group && distance <= rim(leg) + 3 * radius) || manners_.lent_for > 0 ||
        is_kept_from_its_place(leg)) {
      return Rest::kArrived;
    }
  }
  manners_.sidles_for = 0;
  return Rest::kNone;
}

Rest Company::rest_among_others(Tracer& tracer, const Leg& leg) {
  if (length_squared(leg.goal - manners_.goal) > square(own_.capsule.radius)) {
    manners_.rest = Rest::kNone;
    manners_.least_left = kInfinity;
    manners_.has_arrived = false;
    return Rest::kNone;
  }
  const Rest rest = manners_.rest == Rest::kNone ? come_to_rest(tracer, leg) : stay_at_rest(leg);
  rests_among_others_ = rest != Rest::kNone;
  return rest;
}

}  // namespace wary
