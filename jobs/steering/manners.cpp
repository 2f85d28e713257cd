#include "jobs/steering/manners.h"

#include <algorithm>

#include "jobs/steering/pilot.h"
#include "jobs/world/world.h"

namespace wary {
namespace {

using Role = Member::Role;

// In seconds.
const float kBetweenLooks = getenv("kBetweenLooks") ? atof(getenv("kBetweenLooks")) : 0.15;
const float kForesight = getenv("kForesight") ? atof(getenv("kForesight")) : 0.9;
const float kHeadway = getenv("kHeadway") ? atof(getenv("kHeadway")) : 0.15;  // Kept behind another.
const float kPatience = getenv("kPatience") ? atof(getenv("kPatience")) : 1;     // Without getting nearer, before it counts as stuck.
const float kStaysAside = getenv("kStaysAside") ? atof(getenv("kStaysAside")) : 0.5;
const float kLongestReturn = getenv("kLongestReturn") ? atof(getenv("kLongestReturn")) : 3;

constexpr std::size_t kLookedAt = 16;
const float kSameWay = getenv("kSameWay") ? atof(getenv("kSameWay")) : 0.7;
const float kCreep = getenv("kCreep") ? atof(getenv("kCreep")) : 0.3;      // Of its speed, against one that must give way.
const float kMostDodge = getenv("kMostDodge") ? atof(getenv("kMostDodge")) : 1.2;  // A tangent.
const float kLeastDodge = getenv("kLeastDodge") ? atof(getenv("kLeastDodge")) : 0.03;
const float kDodgeSeconds = getenv("kDodgeSeconds") ? atof(getenv("kDodgeSeconds")) : 0.15;
const float kBerth = getenv("kBerth") ? atof(getenv("kBerth")) : 0.03;
const float kSqueeze = getenv("kSqueeze") ? atof(getenv("kSqueeze")) : 0.1;
const float kNudge = getenv("kNudge") ? atof(getenv("kNudge")) : 0.6;
const float kMerge = getenv("kMerge") ? atof(getenv("kMerge")) : 0.8;
const float kStuckCreep = getenv("kStuckCreep") ? atof(getenv("kStuckCreep")) : 0.05;
const float kHalf = getenv("kHalf") ? atof(getenv("kHalf")) : 0.5;
const float kClear = getenv("kClear") ? atof(getenv("kClear")) : 1.15;
const float kWrongSide = getenv("kWrongSide") ? atof(getenv("kWrongSide")) : 0.8;
const float kLeftward = getenv("kLeftward") ? atof(getenv("kLeftward")) : 0.5;
const float kKeepRight = getenv("kKeepRight") ? atof(getenv("kKeepRight")) : 1.0;
const float kLane = getenv("kLane") ? atof(getenv("kLane")) : 0.8;
const float kCrossAt = getenv("kCrossAt") ? atof(getenv("kCrossAt")) : 0.2;
const float kLaneWidth = getenv("kLaneWidth") ? atof(getenv("kLaneWidth")) : 0.9;
const float kCrossing = getenv("kCrossing") ? atof(getenv("kCrossing")) : 0.5;
const float kAhead = getenv("kAhead") ? atof(getenv("kAhead")) : 0.15;
const float kWorthGoing = getenv("kWorthGoing") ? atof(getenv("kWorthGoing")) : 0.5;
const float kNeck = getenv("kNeck") ? atof(getenv("kNeck")) : 4;
const float kNeckSqueeze = getenv("kNeckSqueeze") ? atof(getenv("kNeckSqueeze")) : 0.05;
const float kNeckHeadway = getenv("kNeckHeadway") ? atof(getenv("kNeckHeadway")) : 0.08;
const float kRounds = getenv("kRounds") ? atof(getenv("kRounds")) : 6;
const float kSlide = getenv("kSlide") ? atof(getenv("kSlide")) : 0.35;
const float kSideGain = getenv("kSideGain") ? atof(getenv("kSideGain")) : 1;
const float kLeeway = getenv("kLeeway") ? atof(getenv("kLeeway")) : 0.05;
const float kWorthMoving = getenv("kWorthMoving") ? atof(getenv("kWorthMoving")) : 0.3;
const float kQueues = getenv("kQueues") ? atof(getenv("kQueues")) : .7;
const float kDawdles = getenv("kDawdles") ? atof(getenv("kDawdles")) : .5;
const float kScrape = getenv("kScrape") ? atof(getenv("kScrape")) : .3;
const float kCircles = getenv("kCircles") ? atof(getenv("kCircles")) : 3;
const float kPow = getenv("kPow") ? atof(getenv("kPow")) : 4;
const float kLongestSidle = getenv("kLongestSidle") ? atof(getenv("kLongestSidle")) : 1.5;
const float kSidle = getenv("kSidle") ? atof(getenv("kSidle")) : 0.7;
const float kSidle2 = getenv("kSidle2") ? atof(getenv("kSidle2")) : 4;
const float kReturning = getenv("kReturning") ? atof(getenv("kReturning")) : 100;
const float kFarHeavier = getenv("kFarHeavier") ? atof(getenv("kFarHeavier")) : 3;
const float kPacking = getenv("kPacking") ? atof(getenv("kPacking")) : 0.55;  // The share of the ground that a gathering covers.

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

  bool is_in_the_way() const { return aside < kLaneWidth * reach; }
  // A unit step to the side that it is not on, or else to `right`.
  Vec3 away(Vec3 right) const { return aside > 0.05F * reach ? across / -aside : right; }

  float along;
  Vec3 across;
  float aside;
  float reach;
  float room;  // That is left before they touch.
};

// How fast it may go toward another, which lies along `toward`, with `gap` between them.
float speed_limit(const Member& own, const Member& other, Vec3 toward, float gap, float reach) {
  const float closing = std::max(gap - kBerth * reach, 0.0F) / kHeadway;
  const float following = std::max(glm::dot(other.velocity, toward) + (gap - kBerth * reach) / kHeadway, 0.0F);
  // A push that is getting nowhere eases off.
  const float creep = own.speed * std::clamp(1 + gap / (kSqueeze * reach), 0.0F, 1.0F);
  if (other.role != Role::kTravelling) return own.joins(other) ? closing : std::max(kNudge * creep, following);
  const bool goes_first = own.goes_before(other, toward);
  if (own.meets_head_on(other)) return std::max(goes_first ? kCreep * creep : 0, closing * kHalf);
  if (goes_first) return std::max(kMerge * creep, following);
  return own.is_stuck && own.outranks(other) ? std::max(kStuckCreep * creep, following) : following;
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
  const float own_rank = travels ? (manners.left + (manners.has_rested ? kReturning : 0)) / mass : kInfinity;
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
          .keeps_right = manners.keeps_right,
          .id = id,
          .patron = is_lent ? manners.lent_by : id,
          .role = role,
          .rest = is_fixed ? Rest::kNone : manners.rest,
          .is_stuck = manners.stuck_for > kPatience,
          .is_pressed = is_lent,
          .flies = body.flies};
}

Company::Company(const World& world, const Crowd& crowd, std::uint32_t place, Slot slot,
                 Manners& manners, float seconds)
    : crowd_(crowd),
      own_(crowd[place]),
      manners_(manners),
      seconds_(seconds),
      last_feet_(own_.feet),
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

Vec3 Company::dodge(Vec3 feet, Vec3 wanted, const Leg& leg, float left, float seconds) {
  manners_.way = leg.to_a_corner ? direction_or(own_.flies ? leg.onward - feet : horizontal(leg.onward - feet), wanted) : wanted;
  manners_.left = left + leg.beyond;
  queues_ = leg.to_a_corner;
  const float sight = std::min(sight_of(own_), manners_.left);
  const Vec3 moved = feet - std::exchange(last_feet_, feet);
  const float elapsed = std::exchange(last_seconds_, seconds);
  const Vec3 right = -left_of(wanted);
  float keeps_right = 0;
  float lane = 0;
  Vec3 dodge{0};
  float circles = 0;
  for (Neighbour& each : std::span(neighbours_).first(neighbour_count_)) {
    const Member& other = *each.member;
    const Vec3 drift = other.velocity * elapsed - moved;
    each.offset += own_.flies ? drift : horizontal(drift);
    if (glm::dot(each.offset, wanted) <= 0) continue;
    const Encounter met(each.offset, wanted, each.reach);
    if (met.room >= sight) continue;
    const float nearness = 1 - std::max(met.room, 0.0F) / sight;
    const float urge = nearness * std::min(other.mass / own_.mass, 1.0F);
    const float clear = kClear * met.reach;
    if (own_.joins(other)) {
      if (met.aside >= clear) continue;
      if (manners_.circles_by == 0) manners_.circles_by = glm::dot(met.away(own_.id % 2 == 0 ? right : -right), right) > 0 ? 1 : -1;
      circles = std::max(circles, std::pow(nearness, kPow));
    } else if (other.role == Role::kTravelling && glm::dot(other.way, manners_.way) < Member::kOncoming) {
      const float on_its_right = glm::dot(met.across, right);
      if (on_its_right > kWrongSide * met.reach && on_its_right < clear) {
        dodge -= right * (kLeftward * urge);
      } else if (met.aside < (on_its_right > 0 ? kWrongSide * met.reach : clear)) {
        keeps_right += kKeepRight * urge;
      }
    } else if (other.role != Role::kTravelling || other.speed < 0.9F * own_.speed ||
               (!queues_ && other.keeps_right < 0.1F && length_squared(other.velocity) < square(kDawdles * own_.speed))) {
      dodge += met.away(right) * (nearness * urge * std::max(1.5F * (1 - met.aside / clear), 0.0F));
    } else if (glm::dot(other.way, manners_.way) > kSameWay) {
      lane = std::max(lane, kLane * other.keeps_right);
    } else if (met.aside < clear && glm::dot(other.way, manners_.way) < kCrossAt) {
      keeps_right += kCrossing * urge;
    }
  }
  manners_.keeps_right = std::min(std::max(keeps_right, lane), kMostDodge);
  dodge += right * manners_.keeps_right;
  dodge *= is_cramped() ? 0 : kMostDodge / std::max(glm::length(dodge), kMostDodge);
  if (circles == 0) manners_.circles_by = 0;
  if (manners_.scrapes_for <= 0) dodge += right * (kCircles * circles * manners_.circles_by);
  manners_.dodge += (dodge - manners_.dodge) * std::min(seconds / kDodgeSeconds, 1.0F);
  if (leg.drops || length_squared(manners_.dodge) < square(kLeastDodge)) return wanted;
  manners_.jostled_for = kStaysAside;
  return glm::normalize(wanted + manners_.dodge - wanted * glm::dot(manners_.dodge, wanted));
}

void Company::scrape() {
  manners_.until_look = 0;
  manners_.scrapes_for = kScrape;
}

bool Company::is_crowded() const {
  return std::ranges::any_of(std::span(neighbours_).first(neighbour_count_), [&](const Neighbour& each) {
    return length_squared(each.offset) < square(each.reach + own_.capsule.radius);
  });
}

// A jam that lasts is tried both ways, by turns.
bool Company::is_cramped() const {
  return own_.is_stuck && (manners_.scrapes_for > 0 || static_cast<int>(manners_.stuck_for) % 3 == 2);
}

float Company::share_of(Vec3 velocity) const {
  float share = 1;
  for (const Limit& limit : std::span(limits_).first(limit_count_)) {
    const float most = limit.speed + kLeeway * own_.speed;
    share = std::min(share, most / std::max(glm::dot(velocity, limit.toward), most));
  }
  return share;
}

Vec3 Company::make_room(Vec3 wanted, float gain, bool may_sidestep) {
  limit_count_ = 0;
  for (const Neighbour& each : std::span(neighbours_).first(neighbour_count_)) {
    const float distance_squared = length_squared(each.offset);
    if (distance_squared > square(each.reach + own_.speed * kHeadway / std::min(kHalf, 1.0F)) || distance_squared < square(each.reach / 20)) continue;
    const float distance = std::sqrt(distance_squared);
    const Vec3 toward = each.offset / distance;
    const float speed = speed_limit(own_, *each.member, toward, distance - each.reach, each.reach);
    if (speed < own_.speed) limits_[limit_count_++] = {toward, speed, 0, each.member};
  }
  const std::span limits(limits_.data(), limit_count_);
  Vec3 velocity = wanted;
  for (int round = 0; round < kRounds; ++round) {
    float changed = 0;
    for (Limit& limit : limits) {
      const float more = std::max(glm::dot(velocity, limit.toward) - limit.speed, -limit.given_up);
      limit.given_up += more;
      velocity -= limit.toward * more;
      changed += std::abs(more);
    }
    if (changed < 0.01F * own_.speed) break;
  }
  if (velocity == wanted) return wanted;
  const Vec3 forward = glm::normalize(wanted);
  const Vec3 sideways = velocity - forward * glm::dot(velocity, forward);
  const Vec3 last = own_.velocity - forward * glm::dot(own_.velocity, forward);
  // It queues behind those who go its way, and slips round others.
  const Member& worst = *std::ranges::max(limits, {}, &Limit::given_up).member;
  const Vec3 change = sideways * (is_cramped() ? 0 : queues_ && glm::dot(worst.way, own_.way) > kQueues ? kSlide : 1) - last;
  if (!may_sidestep) velocity = wanted;
  else velocity += last + change * std::min(1.0F, kSideGain * gain / std::max(glm::length(change), 1e-6F)) - sideways;
  velocity *= share_of(velocity);
  manners_.jostled_for = kStaysAside;
  // Or it would rock to and fro.
  const bool waits = !own_.is_stuck || std::ranges::any_of(limits, [&](const Limit& limit) {
    return limit.given_up > 0 && limit.member->outranks(own_);
  });
  const float least = waits ? (manners_.held_for > 0 ? kWorthGoing : kWorthMoving) * glm::length(wanted) : 0;
  return length_squared(velocity) < square(least) || glm::dot(velocity, forward) <= 0 ? Vec3(0) : velocity;
}

// One that rests at the same goal, nearer to it.
const Company::Neighbour* Company::mate_ahead(const Leg& leg, float most_gap) const {
  for (const Neighbour& each : std::span(neighbours_).first(neighbour_count_)) {
    const Member& other = *each.member;
    if (own_.joins(other) && length_squared(each.offset) < square(each.reach + most_gap) &&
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
    manners_.has_rested = false;
    return Rest::kNone;
  }
  const auto rim = [&] {
    return std::sqrt(square(leg.arrive_distance) + crowd_.gathered_at(leg.goal) / kPacking);
  };
  if (manners_.rest == Rest::kNone) {
    const Neighbour* mate = mate_ahead(leg, 0.3F * radius);
    if (mate == nullptr) return Rest::kNone;
    manners_.sidles_for += seconds_;
    // In a long queue each gives up sooner than the last, or its end would never come to rest.
    const bool is_moving = length_squared(own_.velocity) > square(own_.speed / 4);
    const float patience = is_moving ? kLongestSidle : std::min(kSidle, kSidle2 / manners_.stuck_for);
    if (manners_.sidles_for < patience && manners_.left + leg.arrive_distance > rim()) return Rest::kNone;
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
  own.held_for -= seconds_;
  own.scrapes_for -= seconds_;
  if (leg == nullptr || leg->replannable()) rest = own.rest = Rest::kNone;
  if (leg != nullptr && own.rest == Rest::kNone) own.goal = leg->goal;
  if (rest != Rest::kNone) {
    if (own.rest == Rest::kNone) own.rest_distance = glm::distance(feet, leg->goal);
    own.rest = rest;
    own.has_rested = own.has_rested || rest == Rest::kArrived;
    own.astray_for = 0;
  } else if ((own.astray_for += seconds_) > kLongestReturn) {
    own.rest = Rest::kNone;
  }
  const bool has_set_out_anew = own.left > own.least_left + 8 * own_.capsule.radius;
  if ((!own.is_travelling && rest != Rest::kWaiting) || has_set_out_anew || own.left < own.least_left - own_.capsule.radius / 2) {
    own.least_left = own.left;
    own.stuck_for = own.sidles_for = 0;
  }
  own.stuck_for += seconds_;
}

}  // namespace wary
