#include "jobs/steering/pilot.h"

#include <algorithm>

#include "geometry/trace/sweep.h"
#include "jobs/steering/detour.h"

namespace wary {
namespace {

constexpr float kAligned = 0.9998F;     // The cosine of about a degree.
constexpr float kSameWay = 0.97F;       // The cosine of about 14 degrees.
constexpr float kPastItInRadii = 6;     // A clear run this long puts an obstacle behind it.
constexpr float kLooksPerDistance = 4;  // Look-aheads while it covers the look-ahead distance.

float most_turn(float degrees_a_step, const Moment& moment) {
  return degrees_a_step > 0 ? radians(degrees_a_step) * moment.steps() : kInfinity;
}

float distance_left(const Locomotion& legs, Vec3 feet, const Leg& leg) {
  return glm::length(legs.steerable(leg.goal - feet)) - leg.arrive_distance;
}

}  // namespace

bool has_arrived(const Locomotion& legs, Vec3 feet, const Leg& leg) {
  const float on_its_floor = std::max(leg.arrive_distance, legs.body().height);
  return distance_left(legs, feet, leg) <= kSkin && std::abs(leg.goal.y - feet.y) <= on_its_floor;
}

void Pilot::face(Vec3 facing) {
  *this = {};
  yaw_ = std::atan2(-facing.z, facing.x);
  pitch_ = std::asin(std::clamp(facing.y, -1.0F, 1.0F));
}

void Pilot::change_goal() {
  detour_steps_ = weave_length_ = next_look_ = 0;
  side_ = Side::kNone;
  locked_aim_.reset();
}

Vec3 Pilot::heading(bool with_pitch) const {
  const Vec3 level = turned_left({1, 0, 0}, yaw_);
  return with_pitch ? level * std::cos(pitch_) + kUp * std::sin(pitch_) : level;
}

void Pilot::turn_toward(const Moment& moment, Vec3 wanted) {
  const float level_length = glm::length(horizontal(wanted));
  if (level_length > 1e-4F) {
    const float most = most_turn(moment.steering.angle_limit, moment);
    const float turn = std::remainder(std::atan2(-wanted.z, wanted.x) - yaw_, 2 * kPi);
    yaw_ = std::remainder(yaw_ + std::clamp(turn, -most, most), 2 * kPi);
  }
  if (!moment.legs.body().flies) return;
  const float most = most_turn(moment.steering.pitch_limit, moment);
  pitch_ += std::clamp(std::atan2(wanted.y, level_length) - pitch_, -most, most);
}

Vec3 Pilot::weave(const Moment& moment, const Leg& leg, Vec3 feet, Vec3 direct) {
  if (weave_length_ > 0) return weave_;
  const float length =
      std::min(distance_left(moment.legs, feet, leg) / 2, 24 * moment.step_length());
  if (length < 12 * moment.step_length()) return direct;  // Shorter weaves are a shudder.
  Random random = moment.decisions.next();
  weave_left_ = !weave_left_;
  weave_ = turned_left(direct, radians(random.between(25, 55)) * (weave_left_ ? 1 : -1));
  weave_length_ = length * random.between(0.6F, 1);
  if (!moment.legs.foresee(feet, weave_ * weave_length_).complete) weave_ = direct;
  return weave_;
}

Vec3 Pilot::look_ahead(const Moment& moment, const Leg& leg, Vec3 feet, Vec3 wanted) {
  const Avoidance& avoidance = *moment.steering.avoidance;
  if (next_look_ <= 0 || glm::dot(wanted, looked_along_) < kSameWay) {
    const float distance =
        std::clamp(distance_left(moment.legs, feet, leg), 0.0F, avoidance.distance);
    const auto clear = find_clear_heading(moment.legs, feet, wanted, distance, avoidance, side_);
    // A runner that would have to turn far aside does better to pick another goal.
    const bool swerving =
        clear && clear->side != Side::kNone &&
        (leg.gives_up != Leg::GivesUp::kAtAnything || glm::dot(clear->heading, wanted) > 0.5F);
    looked_along_ = wanted;
    swerve_ = swerving ? clear->heading : Vec3(0);
    // Beside an obstacle it looks more often, so as not to walk past a doorway.
    next_look_ = avoidance.distance / kLooksPerDistance / (swerving ? 2 : 1);
    if (swerving) {
      side_ = clear->side;
      clear_run_ = 0;
      locked_aim_.reset();
    }
  }
  return swerve_ == Vec3(0) ? wanted : swerve_;
}

Vec3 Pilot::aim(const Moment& moment, const Leg& leg, Vec3 feet) {
  const Steering& steering = moment.steering;
  const bool flies = moment.legs.body().flies;
  Vec3 wanted = direction_or(moment.legs.steerable(leg.goal - feet), heading(flies));
  if (!steering.no_random_turn) {
    locked_aim_.reset();
  } else if (locked_aim_ || glm::dot(wanted, heading(flies)) > kAligned) {
    wanted = *(locked_aim_ = locked_aim_.value_or(wanted));
  }
  if (steering.zigzag) wanted = weave(moment, leg, feet, wanted);
  if (steering.avoidance && !flies) wanted = look_ahead(moment, leg, feet, wanted);
  return wanted;
}

// Circling those who got there first gains nothing, so it waits; the nearer the goal, the sooner.
bool Pilot::is_crowded_out(const Locomotion& legs, const Leg& leg, Vec3 feet,
                           const Bystander& bystander) {
  const float radius = legs.body().radius;
  if (distance_left(legs, bystander.feet, leg) <= bystander.capsule.radius) return true;
  if (bystander.velocity != Vec3(0)) return false;
  const float left = distance_left(legs, feet, leg);
  if (glm::distance(leg.goal, crowded_goal_) > 2 * radius || left < nearest_to_it_ - radius) {
    crowded_goal_ = leg.goal;
    nearest_to_it_ = left;
    fruitless_detours_ = 0;
  }
  if (static_cast<float>(fruitless_detours_) > nearest_to_it_ / (4 * radius)) return true;
  ++fruitless_detours_;
  return false;
}

Outcome Pilot::meet_obstacle(const Moment& moment, const Leg& leg, const Advance& advance) {
  const Locomotion& legs = moment.legs;
  const Bystander* bystander = advance.bystander;
  const Vec3 to_goal = legs.steerable(leg.goal - advance.feet);
  detour_steps_ = weave_length_ = next_look_ = clear_run_ = 0;
  locked_aim_.reset();

  if (moment.steering.stop_if_blocked) return Outcome::kBlocked;
  if (bystander == nullptr) {
    if (leg.replannable()) return Outcome::kNeedsNewGoal;
  } else {
    if (legs.is_leaving(*bystander, direction_or(to_goal, Vec3(0)))) return Outcome::kMoving;
    if (leg.gives_up == Leg::GivesUp::kAtAnything) return Outcome::kNeedsNewGoal;
    if (is_crowded_out(legs, leg, advance.feet, *bystander)) return Outcome::kBlocked;
  }

  const auto way = find_detour(moment, advance.feet, leg.goal, side_, bystander == nullptr);
  if (!way) return Outcome::kBlocked;
  detour_ = way->heading;
  side_ = way->side;
  detour_steps_ = moment.decisions.next().between(16, 32) * moment.steering.detour_factor;
  if (bystander != nullptr) {
    detour_steps_ = std::min(detour_steps_, glm::length(to_goal) / moment.step_length());
  }
  detour_steps_ = std::max(detour_steps_, 1e-3F);  // Even the shortest gets one move.
  return Outcome::kDetouring;
}

void Pilot::travel(float distance, float body_radius) {
  weave_length_ -= distance;
  next_look_ -= distance;
  clear_run_ += distance;
  if (clear_run_ > kPastItInRadii * body_radius) side_ = Side::kNone;
}

Outcome Pilot::step(const Moment& moment, const Leg& leg, Vec3& feet) {
  const Locomotion& legs = moment.legs;
  if (has_arrived(legs, feet, leg)) {
    change_goal();
    return Outcome::kArrived;
  }
  const float left = distance_left(legs, feet, leg);
  if (left <= kSkin)
    return leg.replannable() ? Outcome::kNeedsNewGoal : Outcome::kBlocked;  // Another storey.

  const bool detouring = detour_steps_ > 0;
  const Vec3 wanted = detouring ? detour_ : aim(moment, leg, feet);
  turn_toward(moment, wanted);
  const Vec3 forward = heading(legs.body().flies);
  const float alignment = std::min(glm::dot(forward, wanted), 1.0F);

  // It pivots through a sharp turn, which keeps it near the line that is known to be clear. Slowing
  // until the goal lies outside its turning circle means that it never orbits.
  float length = moment.stride() * alignment * glm::smoothstep(0.6F, 0.9F, alignment);
  if (!detouring) length = std::min(length, left);
  if (!detouring && alignment < kAligned) {
    const float turn = most_turn(moment.steering.angle_limit, moment);
    length = std::min(length,
                      turn * (left + leg.arrive_distance) / (2 * std::sqrt(1 - square(alignment))));
  }
  if (!(length > 0)) return detouring ? Outcome::kDetouring : Outcome::kMoving;

  Advance advance = legs.move(feet, forward * length);
  const float moved = glm::distance(feet, advance.feet);
  feet = advance.feet;
  if (has_arrived(legs, feet, leg)) return Outcome::kArrived;
  if (!advance.complete && alignment >= kAligned) return meet_obstacle(moment, leg, advance);
  if (!detouring) {
    travel(moved, legs.body().radius);
    return Outcome::kMoving;
  }

  // Turning on the spot uses up none of a detour. At its end, it turns back only if the way is
  // open.
  detour_steps_ -= moved / moment.step_length();
  if (detour_steps_ > 0) return Outcome::kDetouring;
  const Vec3 direct = direction_or(legs.steerable(leg.goal - feet), forward);
  advance = legs.move(feet, direct * std::min(probe_length(moment), left));
  advance.feet = feet;
  return advance.complete ? Outcome::kDetouring : meet_obstacle(moment, leg, advance);
}

}  // namespace wary
