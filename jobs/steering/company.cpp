#include "jobs/steering/company.h"

#include <algorithm>

#include "jobs/steering/pilot.h"
#include "jobs/world/neighbourhood.h"
#include "jobs/world/world.h"

namespace wary {
namespace {

using Role = Member::Role;

// In seconds.
constexpr float kBetweenLooks = 0.15F;
constexpr float kForesight = 1.0F;
constexpr float kPatience = 1;       // Without getting nearer, before it counts as stuck.
constexpr float kLongestReturn = 3;  // To its place, before it counts as on its way again.

constexpr float kLongestLead = 3;  // As the first in a jam that does not move.
constexpr float kYielding = 4;

constexpr std::size_t kLookedAt = 16;
constexpr float kFarHeavier = 3;  // Times its own mass.
// Metres added to the way of one that only goes back to its place, so that it goes last.
constexpr float kReturning = 100;
constexpr float kYielded = 1000;  // The same for one that has given up being first in a jam.
constexpr float kFarthest = 1e6;

bool steps_over(const Member& own, const Capsule& other) {
  return !own.flies && other.height <= own.capsule.height / 4 &&
         other.radius <= own.capsule.radius / 4;
}

// Neither hunter nor prey makes way for the other. One that is only followed may push by.
bool are_foes(const Member& own, const Member& other) {
  return own.chases(other) || (own.errand == Errand::kAway && other.chases(own));
}

// Whether it goes round the other rather than push it, for as long as that gets it anywhere.
bool spares(const Member& own, const Member& other) {
  return other.role == Role::kHiding ||
         (other.role == Role::kResting && other.mass > kFarHeavier * own.mass);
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
  const float left = manners.left + (manners.has_arrived ? kReturning : 0) +
                     (manners.yields_for > 0 ? kYielded : 0);
  const float own_rank = travels ? left / mass : kInfinity;
  const bool is_lent = manners.lent_for > 0 && manners.lent_rank < own_rank;
  return {.feet = feet,
          .velocity = velocity,
          .way = travels ? manners.way : Vec3(0),
          .goal = manners.goal,
          .capsule = capsule_of(body),
          .speed = body.speed,
          .mass = mass,
          .left = manners.left,
          .rank = is_lent ? manners.lent_rank : own_rank,
          .rank_lasts = is_lent ? manners.lent_for : Manners::kAfterEffect,
          .keeps_right = manners.keeps_right,
          .id = id,
          .patron = is_lent ? manners.lent_by : id,
          .role = role,
          .rest = manners.rest,
          .errand = manners.errand,
          .is_stuck = manners.stuck_for > kPatience,
          .waits_in_line = manners.waits_in_line,
          .flies = body.flies};
}

Company::Lists& Company::empty_lists() {
  thread_local Lists lists;
  lists.bystanders.clear();
  lists.pushed.clear();
  return lists;
}

Company::Company(const World& world, const Crowd& crowd, std::uint32_t place, Slot slot,
                 Manners& manners, float ahead, float seconds)
    : crowd_(crowd),
      own_(crowd[place]),
      manners_(manners),
      seconds_(seconds),
      last_feet_(own_.feet),
      lists_(empty_lists()) {
  const bool travels = ahead > 0 && manners.rest == Rest::kNone;
  if (manners.until_look < seconds / 2 || seconds == 0 || (travels && !manners.looked_far)) {
    look_round(world, slot, travels ? ahead : 0);
  }
  manners.until_look -= seconds;
  manners.held_up_by = kNoSlot;
  for (const Slot other : manners.neighbours()) meet(world, other);
}

float Company::sight() const { return std::max(kForesight * own_.speed, 3 * own_.capsule.radius); }

void Company::look_round(const World& world, Slot slot, float ahead) {
  const auto [radius, height] = own_.capsule;
  const float extent = std::max(radius, height / 2);
  const float drift = own_.speed * std::max(kBetweenLooks, seconds_);  // By the next look.
  const float reach = ahead > 0 ? sight() + own_.speed * seconds_ : radius + drift;
  std::span<Nearby> near =
      touching(world.index, own_.feet + kUp * (height / 2), extent + reach, kLookedAt, slot);
  // Those who are not steered matter only once it must go round them.
  const auto dropped = std::ranges::remove_if(near, [&](const Nearby& each) {
    const float most =
        radius + std::max(each.figure->body->radius, each.figure->body->height / 2) + ahead;
    return each.distance_squared > square(most + drift) &&
           crowd_.find(each.figure->slot) == nullptr;
  });
  near = {near.begin(), dropped.begin()};
  manners_.looked_far = ahead > 0;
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
  const Member* member = crowd_.find(other);
  Bystander body;
  if (member != nullptr) {
    body = {member->feet, member->velocity, member->capsule};
  } else {
    const Figure* figure = world.index.find_figure(other);
    if (figure == nullptr || figure->body->intangible) return;
    body = {figure->feet, figure->velocity, capsule_of(*figure->body)};
  }
  const bool is_fixed =
      member == nullptr || member->role == Role::kFixed || are_foes(own_, *member);
  if (is_fixed && steps_over(own_, body.capsule)) return;
  const bool is_a_mate = member != nullptr && own_.joins(*member) && !own_.chases(*member);
  const bool is_spared = !is_a_mate && (is_fixed || spares(own_, *member));
  const bool is_immovable =
      is_spared && (is_fixed || member->mass > Member::kImmovable * own_.mass);
  const bool is_firm = is_immovable || (is_spared && !own_.is_stuck);
  if (is_immovable &&
      length_squared(horizontal(own_.goal - body.feet)) < square(body.capsule.radius) &&
      std::abs(own_.goal.y - body.feet.y) < body.capsule.height) {
    occupant_ = body;
  }
  if (is_spared) (is_firm ? lists_.bystanders : lists_.pushed).push_back(body);

  const Vec3 offset = offset_between(own_, own_.feet, body.capsule, body.feet);
  if (offset.y == kInfinity) return;
  const float reach = own_.capsule.radius + body.capsule.radius;
  const float closing = (own_.speed + (is_fixed ? 0 : member->speed)) * seconds_;
  if (length_squared(offset) < square(reach + closing)) in_reach_[in_reach_count_++] = other;
  if (!is_firm) neighbours_[neighbour_count_++] = {member, other, offset, reach};
}

bool Company::is_crowded() const {
  return std::ranges::any_of(neighbours(), [&](const Neighbour& each) {
    return length_squared(each.offset) < square(each.reach + own_.capsule.radius);
  });
}

// Only one with less of its way left counts, or two could keep each other waiting.
bool Company::is_behind_one_that_waits() const {
  return std::ranges::any_of(neighbours(), [&](const Neighbour& each) {
    const Member& other = *each.member;
    return (other.rest == Rest::kWaiting || other.waits_in_line) && own_.shares_goal(other) &&
           other.left < own_.left &&
           length_squared(each.offset) < square(each.reach + own_.capsule.radius);
  });
}

void Company::finish(const Leg* leg, Rest rest, bool is_hiding) {
  Manners& own = manners_;
  own.is_hiding = is_hiding;
  own.is_travelling = leg != nullptr && rest == Rest::kNone && own.way != Vec3(0);
  for (float* timer : {&own.jostled_for, &own.scrapes_for, &own.held_for, &own.lent_for,
                       &own.yields_for, &own.backs_for}) {
    *timer -= seconds_;
  }
  if (leg == nullptr || leg->replannable()) {
    rest = own.rest = Rest::kNone;
    own.has_arrived = false;
  }
  if (leg != nullptr && own.rest == Rest::kNone) own.goal = leg->goal;
  own.errand = leg == nullptr || leg->replannable() ? Errand::kAway
               : leg->to_a_body                     ? Errand::kABody
                                                    : Errand::kASpot;
  own.astray_for += seconds_;
  if (rest != Rest::kNone) {
    if (!rests_among_others_) own.left = rest == Rest::kArrived ? 0 : std::min(own.left, kFarthest);
    own.rest = rest;
    own.has_arrived = own.has_arrived || (rest == Rest::kArrived && !leg->to_a_body);
    own.astray_for = 0;
  } else if (own.rest == Rest::kWaiting || own.astray_for > kLongestReturn) {
    own.rest = Rest::kNone;
  }
  const float radius = own_.capsule.radius;
  const bool has_set_out_anew = own.left > own.least_left + 8 * radius;
  const bool is_content = !own.is_travelling && rest != Rest::kWaiting;
  if (is_content || has_set_out_anew || own.left < own.least_left - radius / 2) {
    own.least_left = own.left;
    own.stuck_for = own.leads_for = own.sidles_for = 0;
  }
  own.stuck_for += seconds_;
  own.waits_in_line = own.stuck_for > kLongestLead && is_behind_one_that_waits();
  if (own_.is_stuck && own.is_travelling) mind_the_jam();
}

// Whoever is first in a jam may have wedged another into a corner, and pushing on only keeps it
// there. So in time it steps back, a different way each time, and lets the next have a turn.
void Company::mind_the_jam() {
  Manners& own = manners_;
  bool is_held = false;
  for (const Neighbour& each : neighbours()) {
    if (length_squared(each.offset) > square(each.reach + own_.capsule.radius / 2)) continue;
    if (each.member->outranks(own_) || own_.joins(*each.member)) return;
    is_held = true;
  }
  own.leads_for += is_held && own.yields_for <= 0 ? seconds_ : 0;
  if (own.leads_for < kLongestLead) return;
  Random random(0, own_.id, static_cast<std::uint64_t>(own.stuck_for));
  own.leads_for = 0;
  own.yields_for = kYielding;
  own.backs_for = random.between(0.7F, 1.3F);
  own.backs_by = radians(random.between(100, 260));
}

}  // namespace wary
