#include "jobs/steering/manners.h"

#include <algorithm>

#include "jobs/steering/pilot.h"
#include "jobs/world/world.h"

namespace wary {
namespace {

using Role = Member::Role;

// In seconds.
constexpr float kBetweenLooks = 0.15F;
constexpr float kForesight = 0.9F;
constexpr float kHeadway = 0.15F;  // Kept behind another.
constexpr float kPatience = 1;     // Without getting nearer, before it counts as stuck.
constexpr float kStaysAside = 0.5F;
constexpr float kLongestReturn = 3;

constexpr std::size_t kLookedAt = 16;
constexpr float kOncoming = -0.4F;  // Cosines of the angle between two ways.
constexpr float kSameWay = 0.7F;
constexpr float kCreep = 0.3F;      // Of its speed, against one that must give way.
constexpr float kMostDodge = 1.2F;  // A tangent.
constexpr float kFarHeavier = 3;
constexpr float kPacking = 0.55F;  // The share of the ground that a gathering covers.

float sight_of(const Member& member) {
  return std::max(kForesight * member.speed, 3 * member.capsule.radius);
}

std::vector<Bystander>& empty_list() {
  thread_local std::vector<Bystander> bystanders;
  bystanders.clear();
  return bystanders;
}

// Another body, as seen along one's own way.
struct Encounter {
  Encounter(Vec3 offset, Vec3 way, float touching)
      : along(glm::dot(offset, way)),
        across(offset - way * along),
        aside(glm::length(across)),
        reach(touching),
        room(along - std::sqrt(std::max(square(reach) - square(aside), 0.0F))) {}

  bool is_in_the_way() const { return aside < 0.95F * reach; }
  // A unit step to the side that it is not on, or else to `right`.
  Vec3 away(Vec3 right) const { return aside > 0.05F * reach ? across / -aside : right; }

  float along;
  Vec3 across;
  float aside;
  float reach;
  float room;  // That is left before they touch.
};

// How fast it may go behind or before one that is in its way.
float speed_limit(const Member& own, Vec3 way, const Member& other, const Encounter& met) {
  const float creep = kCreep * own.speed;
  const float closing = met.room / kHeadway;
  if (other.role != Role::kTravelling) return std::max(2 * creep, closing);
  const float alike = glm::dot(other.way, way);
  const bool goes_first = own.outranks(other);
  if (alike < kOncoming) return std::max(goes_first ? creep : 0, closing / 2);
  const float following = std::max(glm::dot(other.velocity, way), 0.0F) + closing;
  if (!goes_first) return following;
  const bool is_followed_too = glm::dot(other.way, met.across + way * met.along) < 0;
  return alike > kSameWay && !is_followed_too ? std::max(creep, following) : kInfinity;
}

// Square to its way, as a tangent. `nearness` is from 0 at the end of its sight to 1 in touch.
Vec3 dodge_for(const Member& own, Vec3 way, const Member& other, const Encounter& met,
               float nearness) {
  const Vec3 right = -left_of(way);
  const float clear = 1.15F * met.reach;
  if (other.role == Role::kTravelling && glm::dot(other.way, way) < kOncoming) {
    const float on_its_right = glm::dot(met.across, right);
    if (on_its_right > 0.8F * met.reach) return met.aside < clear ? right * -nearness : Vec3(0);
    return met.aside < 2 * met.reach ? right * nearness * (met.aside < clear ? 1 : 0.3F) : Vec3(0);
  }
  const bool is_slower = other.role != Role::kTravelling || other.speed < 0.9F * own.speed;
  if (!is_slower || met.aside >= clear) return Vec3(0);
  return met.away(right) * (square(nearness) * (1.5F - met.aside / clear));
}

}  // namespace

Member Company::member(const Manners& manners, const Body& body, EntityId id, Vec3 feet,
                       Vec3 velocity, bool is_fixed) {
  const bool travels = manners.is_travelling && manners.rest == Rest::kNone;
  const Role role = is_fixed            ? Role::kFixed
                    : manners.is_hiding ? Role::kHiding
                    : travels           ? Role::kTravelling
                                        : Role::kResting;
  const float mass = mass_of(body);
  const float own_rank = travels ? manners.left / mass : kInfinity;
  const bool is_lent = manners.lent_for > 0 && manners.lent_rank < own_rank;
  return {.feet = feet,
          .velocity = velocity,
          .way = travels ? manners.way : Vec3(0),
          .goal = manners.goal,
          .capsule = capsule_of(body),
          .speed = body.speed,
          .mass = mass,
          .rank = is_lent ? manners.lent_rank : own_rank,
          .rank_lasts = is_lent ? manners.lent_for : kStaysAside,
          .id = id,
          .role = role,
          .rest = is_fixed ? Rest::kNone : manners.rest,
          .is_stuck = manners.stuck_for > kPatience,
          .flies = body.flies};
}

Company::Company(const World& world, const Crowd& crowd, std::uint32_t place, Slot slot,
                 Manners& manners, float seconds)
    : crowd_(crowd),
      own_(crowd[place]),
      manners_(manners),
      seconds_(seconds),
      bystanders_(empty_list()) {
  if (manners.until_look < seconds / 2 || seconds == 0) look_round(world, slot);
  manners.until_look -= seconds;
  for (const Slot other : std::span(manners.near).first(manners.near_count)) meet(world, other);
}

void Company::look_round(const World& world, Slot slot) {
  thread_local std::vector<Nearby> near;
  const auto [radius, height] = own_.capsule;
  const float reach = std::max(radius, height / 2) + sight_of(own_) + own_.speed * seconds_;
  world.index.touching({own_.feet + kUp * (height / 2), reach}, kLookedAt, slot, near);
  if (near.size() > kMostNeighbours) {
    // A giant may be nearer than its centre is.
    for (Nearby& each : near) {
      each.distance_squared = std::sqrt(each.distance_squared) - each.figure->body->radius;
    }
    std::sort(near.begin(), near.end());
  }
  manners_.near_count = std::min(near.size(), kMostNeighbours);
  for (std::size_t i = 0; i < manners_.near_count; ++i) manners_.near[i] = near[i].figure->slot;
  // Those who start together take their looks on different ticks from then on.
  const bool is_first = manners_.left == kInfinity;
  manners_.until_look = kBetweenLooks * (is_first ? static_cast<float>(slot % 5 + 1) / 5 : 1);
  takes_a_look_ = true;
}

void Company::meet(const World& world, Slot other) {
  const std::uint32_t place = crowd_.place_of(other);
  const Member* member = place != Crowd::kNobody ? &crowd_[place] : nullptr;
  if (member == nullptr && (!world.entities.is_alive(other) || world.entities.body[other]->intangible)) return;
  const Figure* figure = member == nullptr ? &world.index.figure(other) : nullptr;
  const Bystander body = member != nullptr ? Bystander{member->feet, member->velocity, member->capsule}
                                           : Bystander{figure->feet, figure->velocity, capsule_of(*figure->body)};
  const bool is_fixed = member == nullptr || member->role == Role::kFixed;
  if (is_fixed && !own_.flies && body.capsule.height <= own_.capsule.height / 4 &&
      body.capsule.radius <= own_.capsule.radius / 4) {
    return;  // It steps over.
  }
  const bool is_firm = is_fixed || (!own_.is_stuck && member->role != Role::kTravelling &&
                                    (member->role == Role::kHiding || member->mass > kFarHeavier * own_.mass));
  if (is_firm) bystanders_.push_back(body);

  const auto offset = offset_between(own_, own_.feet, body.capsule, body.feet);
  if (!offset) return;
  const float reach = own_.capsule.radius + body.capsule.radius;
  const float closing = (own_.speed + (is_fixed ? 0 : member->speed)) * seconds_;
  if (length_squared(*offset) < square(reach + closing)) in_reach_[in_reach_count_++] = other;
  if (!is_firm) neighbours_[neighbour_count_++] = {member, *offset, reach};
}

Company::Heed Company::heed(Vec3 feet, Vec3 wanted, float left, float seconds) {
  manners_.way = wanted;
  manners_.left = left;
  const float sight = std::min(sight_of(own_), left);
  const Vec3 moved = own_.flies ? feet - own_.feet : horizontal(feet - own_.feet);
  const auto offset_of = [&](const Neighbour& each) {
    const Vec3 theirs = each.member->velocity * elapsed_;
    return each.offset + (own_.flies ? theirs : horizontal(theirs)) - moved;
  };
  const auto neighbours = std::span(neighbours_).first(neighbour_count_);
  Vec3 dodge{0};
  for (const Neighbour& each : neighbours) {
    const Vec3 offset = offset_of(each);
    if (glm::dot(offset, wanted) <= 0) continue;
    const Encounter met(offset, wanted, each.reach);
    if (met.room >= sight) continue;
    const float nearness = 1 - std::max(met.room, 0.0F) / sight;
    const float deference = std::min(each.member->mass / own_.mass, 1.0F);
    dodge += dodge_for(own_, wanted, *each.member, met, nearness) * deference;
  }
  Heed heed{wanted};
  if (const float size = glm::length(dodge); size > 0.02F) {
    heed.way = glm::normalize(wanted + dodge * std::min(1.0F, kMostDodge / size));
    heed.dodges = true;
    manners_.jostled_for = kStaysAside;
  }
  for (const Neighbour& each : neighbours) {
    const Vec3 offset = offset_of(each);
    if (glm::dot(offset, heed.way) <= 0) continue;
    const Encounter met(offset, heed.way, each.reach);
    if (!met.is_in_the_way()) continue;
    heed.most_speed = std::min(heed.most_speed, speed_limit(own_, heed.way, *each.member, met));
  }
  heed.most_speed = std::max(heed.most_speed, 0.0F);
  elapsed_ += seconds;
  return heed;
}

// One that rests at the same goal, nearer to it.
const Company::Neighbour* Company::mate_ahead(const Leg& leg, float most_gap) const {
  for (const Neighbour& each : std::span(neighbours_).first(neighbour_count_)) {
    const Member& other = *each.member;
    if (other.rest != Rest::kNone && length_squared(each.offset) < square(each.reach + most_gap) &&
        length_squared(horizontal(other.goal - leg.goal)) < square(each.reach) &&
        std::abs(other.goal.y - leg.goal.y) < own_.capsule.height &&
        (manners_.rest == Rest::kNone
             ? glm::dot(each.offset, manners_.way) > 0
             : length_squared(other.feet - leg.goal) < length_squared(own_.feet - leg.goal))) {
      return &each;
    }
  }
  return nullptr;
}

Rest Company::rest_among_others(Tracer& tracer, const Leg& leg) {
  const float radius = own_.capsule.radius;
  if (length_squared(leg.goal - manners_.goal) > square(radius)) {
    manners_.rest = Rest::kNone;
    manners_.least_left = kInfinity;
    return Rest::kNone;
  }
  const auto rim = [&] {
    return std::sqrt(square(leg.arrive_distance) + crowd_.gathered_at(leg.goal) / kPacking);
  };
  if (manners_.rest == Rest::kNone) {
    const Neighbour* mate = mate_ahead(leg, 0.3F * radius);
    if (mate == nullptr || !(own_.is_stuck || manners_.left + leg.arrive_distance <= rim())) return Rest::kNone;
    const Vec3 middle = kUp * (own_.capsule.height / 2);
    if (tracer.blocked({own_.feet + middle, mate->member->feet + middle}, Channel::kSolid)) return Rest::kNone;
    return leg.to_a_body ? Rest::kWaiting : mate->member->rest;
  }
  const float distance = glm::distance(own_.feet, leg.goal);
  if (distance <= leg.arrive_distance) return Rest::kNone;  // Its pilot knows.
  const bool is_in_a_group = crowd_.gathered_at(leg.goal) > 1.001F * square(radius);
  if (manners_.rest == Rest::kArrived && !leg.to_a_body && is_in_a_group &&
      distance <= std::max(rim(), manners_.rest_distance) + 3 * radius) {
    return Rest::kArrived;
  }
  if (mate_ahead(leg, radius) != nullptr) return leg.to_a_body ? Rest::kWaiting : manners_.rest;
  // It lets whoever pushed it get by before it goes back.
  return manners_.lent_for > 0 && !leg.to_a_body ? manners_.rest : Rest::kNone;
}

void Company::finish(const Leg* leg, Vec3 feet, Rest rest, bool is_hiding) {
  Manners& own = manners_;
  own.is_hiding = is_hiding;
  own.is_travelling = leg != nullptr && rest == Rest::kNone && own.way != Vec3(0);
  own.jostled_for -= seconds_;
  own.lent_for -= seconds_;
  if (leg == nullptr || leg->replannable()) rest = own.rest = Rest::kNone;
  if (leg != nullptr && own.rest == Rest::kNone) own.goal = leg->goal;
  if (rest != Rest::kNone) {
    if (own.rest == Rest::kNone) own.rest_distance = glm::distance(feet, leg->goal);
    own.rest = rest;
    own.astray_for = 0;
  } else if ((own.astray_for += seconds_) > kLongestReturn) {
    own.rest = Rest::kNone;
  }
  const bool has_set_out_anew = own.left > own.least_left + 8 * own_.capsule.radius;
  if (!own.is_travelling || has_set_out_anew || own.left < own.least_left - own_.capsule.radius / 2) {
    own.least_left = own.left;
    own.stuck_for = 0;
  }
  own.stuck_for += seconds_;
}

}  // namespace wary
