// How a mover bends its way and holds back its speed for those around it.
#include <algorithm>

#include "jobs/steering/company.h"
#include "jobs/steering/pilot.h"

namespace wary {
namespace {

using Role = Member::Role;

// Tangents of the angle that it turns aside, for a body that it is about to touch.
constexpr float kKeepRight = 0.9F;
constexpr float kCrossing = 0.6F;
constexpr float kPassing = 1.5F;
constexpr float kCircles = 3.0F;
constexpr float kMostDodge = 1.7F;
constexpr float kLeastDodge = 0.03F;
constexpr float kLane = 0.9F;  // How much of its leader's keeping right a follower takes up.

// Cosines of the angle between two ways.
constexpr float kSameWay = 0.7F;
constexpr float kCrossAt = 0.2F;
constexpr float kQueues = 0.5F;

// Of the distance at which two touch.
constexpr float kClear = 1.15F;
constexpr float kWrongSide =
    1.4F;  // It still crosses over for an oncoming body this far to its right.
constexpr float kBerth = 0.055F;
constexpr float kSqueeze = 0.11F;  // The overlap at which a push has eased off to nothing.

// Of its own speed.
constexpr float kNudge = 0.6F;        // Against one at rest,
constexpr float kMerge = 0.75F;       // one beside it that it goes before,
constexpr float kCreep = 0.2F;        // one head on that it goes before,
constexpr float kStuckCreep = 0.05F;  // and one in front that it outranks, once it is stuck.
constexpr float kDawdles = 0.67F;
constexpr float kLeeway = 0.03F;
// Less than these is not worth setting off for: it would only rock to and fro.
constexpr float kWorthMoving = 0.2F;
constexpr float kWorthGoing = 0.4F;  // Just after it has given way.

// In seconds.
constexpr float kHeadway = 0.16F;  // To close the gap behind another.
constexpr float kDodgeSeconds = 0.09F;
constexpr float kScrape = 0.35F;

// How much it sidesteps in a queue. More makes a wide mob, which jams a door.
constexpr float kSlide = 0.12F;
constexpr float kSideGain = 2.5F;  // Times its acceleration.
constexpr int kRounds = 6;

// How fast it may go toward another, which lies along `toward`, with `gap` between them.
float speed_limit(const Member& own, const Member& other, Vec3 toward, float gap, float reach) {
  const float closing = (gap - kBerth * reach) / kHeadway;
  if (own.joins(other)) return std::max(closing, 0.0F);
  const float following = std::max(glm::dot(other.velocity, toward) + closing, 0.0F);
  const float push = own.speed * std::clamp(1 + gap / (kSqueeze * reach), 0.0F, 1.0F);
  if (other.role != Role::kTravelling) return std::max(kNudge * push, following);
  const bool goes_first = own.goes_before(other, toward);
  // A flyer has room to be turned aside on every hand.
  const float creep = own.flies && other.flies ? kMerge : kCreep;
  if (own.meets_head_on(other)) return std::max(goes_first ? creep * push : 0, closing);
  if (goes_first) return std::max(kMerge * push, following);
  return own.is_stuck && own.outranks(other) ? std::max(kStuckCreep * push, following) : following;
}

Vec3 across(Vec3 vector, Vec3 way) { return vector - way * glm::dot(vector, way); }

}  // namespace

struct Company::Urges {
  Vec3 right;
  float sight;
  Vec3 aside{0};
  float keeps_right = 0;
  float lane = 0;
  float circles = 0;
};

// So it is no use to step aside. A jam that lasts is tried both ways, by turns.
bool Company::is_cramped() const {
  return own_.is_stuck &&
         (manners_.scrapes_for > 0 || static_cast<int>(manners_.stuck_for) % 3 == 2);
}

void Company::scrape() {
  manners_.until_look = 0;
  manners_.scrapes_for = kScrape;
}

void Company::heed(const Neighbour& neighbour, Vec3 wanted, Urges& urges) {
  const Member& other = *neighbour.member;
  const float along = glm::dot(neighbour.offset, wanted);
  if (along <= 0) return;
  const float reach = neighbour.reach;
  const Vec3 beside = neighbour.offset - wanted * along;
  const float miss = glm::length(beside);
  const float room = along - std::sqrt(std::max(square(reach) - square(miss), 0.0F));
  if (room >= urges.sight) return;
  const float nearness = 1 - std::max(room, 0.0F) / urges.sight;
  const float urge = nearness * std::min(other.mass / own_.mass, 1.0F);
  const float clear = kClear * reach;
  const float on_its_right = glm::dot(beside, urges.right);
  const bool is_dead_ahead = miss <= 0.05F * reach;
  const float alike = glm::dot(other.way, manners_.way);
  const bool travels = other.role == Role::kTravelling;
  const bool dawdles = !queues_ && other.keeps_right < 0.1F &&
                       length_squared(other.velocity) < square(kDawdles * own_.speed);

  if (own_.joins(other)) {
    if (miss >= clear) return;
    const bool by_its_right = is_dead_ahead ? own_.id % 2 == 0 : on_its_right < 0;
    if (manners_.circles_by == 0) manners_.circles_by = by_its_right ? 1 : -1;
    urges.circles = std::max(urges.circles, square(square(nearness)));
  } else if (travels && alike < Member::kOncoming) {
    if (miss < reach * (on_its_right > 0 ? kWrongSide : 1)) urges.keeps_right += kKeepRight * urge;
  } else if (!travels || other.speed < 0.9F * own_.speed || dawdles) {
    const Vec3 away = is_dead_ahead ? urges.right : beside / -miss;
    urges.aside += away * (kPassing * nearness * urge * std::max(1 - miss / clear, 0.0F));
  } else if (alike > kSameWay) {
    urges.lane = std::max(urges.lane, kLane * other.keeps_right);
  } else if (miss < clear && alike < kCrossAt) {
    urges.keeps_right += kCrossing * urge;
  }
}

Vec3 Company::dodge(Vec3 feet, Vec3 wanted, const Leg& leg, float left, float seconds) {
  const auto steerable = [&](Vec3 offset) { return own_.flies ? offset : horizontal(offset); };
  // Two that come along a wall to one door are going the same way.
  manners_.way = leg.to_a_corner ? direction_or(steerable(leg.onward - feet), wanted) : wanted;
  manners_.left = left + leg.beyond;
  queues_ = leg.to_a_corner;
  const Vec3 moved = feet - std::exchange(last_feet_, feet);
  const float elapsed = std::exchange(last_seconds_, seconds);
  Urges urges{-left_of(wanted), std::min(sight(), manners_.left)};
  for (Neighbour& each : neighbours()) {
    each.offset += steerable(each.member->velocity * elapsed - moved);
    heed(each, wanted, urges);
  }

  if (manners_.backs_for > 0 && !leg.drops) {
    manners_.jostled_for = Manners::kAfterEffect;
    return turned_left(wanted, manners_.backs_by);
  }

  manners_.keeps_right = std::min(std::max(urges.keeps_right, urges.lane), kMostDodge);
  Vec3 dodge = urges.aside + urges.right * manners_.keeps_right;
  dodge *= is_cramped() ? 0 : kMostDodge / std::max(glm::length(dodge), kMostDodge);
  if (urges.circles == 0) manners_.circles_by = 0;
  if (manners_.scrapes_for <= 0) {
    dodge += urges.right * (kCircles * urges.circles * manners_.circles_by);
  }
  manners_.dodge += (dodge - manners_.dodge) * std::min(seconds / kDodgeSeconds, 1.0F);
  if (leg.drops || length_squared(manners_.dodge) < square(kLeastDodge)) return wanted;
  manners_.jostled_for = Manners::kAfterEffect;
  return glm::normalize(wanted + across(manners_.dodge, wanted));
}

std::span<Company::Limit> Company::find_limits() {
  limit_count_ = 0;
  for (const Neighbour& each : neighbours()) {
    const float distance_squared = length_squared(each.offset);
    if (distance_squared > square(each.reach + kBerth * each.reach + own_.speed * kHeadway) ||
        distance_squared < square(each.reach / 20)) {
      continue;
    }
    const float distance = std::sqrt(distance_squared);
    const Vec3 toward = each.offset / distance;
    const float speed = speed_limit(own_, *each.member, toward, distance - each.reach, each.reach);
    if (speed < own_.speed) limits_[limit_count_++] = {&each, toward, speed, 0};
  }
  return {limits_.data(), limit_count_};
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
  // Hildreth's method: each limit in turn takes what it must, and gives back what it need not keep.
  const std::span<Limit> limits = find_limits();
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

  const Neighbour& worst = *std::ranges::max(limits, {}, &Limit::given_up).neighbour;
  manners_.held_up_by = worst.slot;
  manners_.jostled_for = Manners::kAfterEffect;
  const Vec3 forward = glm::normalize(wanted);
  if (may_sidestep) {
    const bool is_in_line = queues_ && glm::dot(worst.member->way, own_.way) > kQueues;
    const Vec3 sideways = across(velocity, forward);
    const Vec3 last = across(own_.velocity, forward);
    const Vec3 change = sideways * (is_cramped() ? 0 : is_in_line ? kSlide : 1) - last;
    const float most = kSideGain * gain;
    velocity += last + change * (most / std::max(glm::length(change), most)) - sideways;
  } else {
    velocity = wanted;
  }
  velocity *= share_of(velocity);

  // Whoever is first in a jam takes any step that it can.
  const bool waits = !own_.is_stuck || std::ranges::any_of(limits, [&](const Limit& limit) {
    return limit.given_up > 0 && limit.neighbour->member->outranks(own_);
  });
  const float least = !waits ? 0 : manners_.held_for > 0 ? kWorthGoing : kWorthMoving;
  const bool is_worth_it = length_squared(velocity) >= square(least) * length_squared(wanted);
  return is_worth_it && glm::dot(velocity, forward) > 0 ? velocity : Vec3(0);
}

}  // namespace wary
