#include "jobs/steering/pilot.h"

#include <algorithm>

#include "geometry/ground/footwork.h"
#include "geometry/trace/sweep.h"
#include "jobs/steering/company.h"
#include "jobs/steering/detour.h"

namespace wary {
namespace {

constexpr float kAligned = 0.9998F;  // The cosine of about a degree.
constexpr float kDeadOn = 0.999999F;
constexpr float kSameWay = 0.97F;       // The cosine of about 14 degrees.
constexpr float kPastItInRadii = 6;     // A clear run this long puts an obstacle behind it.
constexpr float kLooksPerDistance = 4;  // Look-aheads while it covers the look-ahead distance.
constexpr float kLeastSlide = 0.25F;    // The sine of about 15 degrees.

constexpr float kBetweenRetries = 0.7F;  // Seconds.
constexpr float kToFullSpeed = 0.2F;     // Seconds, by default.
constexpr float kBraking = 2;            // Times its acceleration.

float acceleration_of(const Body& body) {
  return body.acceleration.value_or(body.speed / kToFullSpeed);
}

Avoidance round_bodies(const Body& body) {
  return {.distance = kLookAheadInRadii * body.radius, .slices = 16};
}

float most_turn(float degrees_a_step, const Moment& moment) {
  return degrees_a_step > 0 ? radians(degrees_a_step) * moment.steps() : kInfinity;
}

// From one unit vector toward another, by `most` radians at most.
Vec2 turned_toward(Vec2 from, Vec2 to, float most) {
  thread_local Vec3 last{0, 1, 0};  // An angle, its cosine and its sine: most turn by the same.
  if (most >= kPi) return to;
  if (last.x != most) last = {most, std::cos(most), std::sin(most)};
  const Vec2 aside = Vec2(-from.y, from.x) * (turn(from, to) > 0 ? 1.0F : -1.0F);
  const Vec2 limit = from * last.y + aside * last.z;
  const auto chord_to = [&](Vec2 end) { return glm::dot(end - from, end - from); };
  return chord_to(to) <= chord_to(limit) ? to : glm::normalize(limit);
}

float distance_to_go(const Locomotion& legs, Vec3 feet, const Leg& leg) {
  return glm::length(legs.steerable(leg.goal - feet)) - leg.arrive_distance;
}

// For one that has not arrived. If it is near enough, something is between, and it must get nearer.
float distance_left(const Locomotion& legs, Vec3 feet, const Leg& leg) {
  const float distance = distance_to_go(legs, feet, leg);
  return distance > kSkin ? distance : distance + leg.arrive_distance;
}

bool is_on_its_floor(const Locomotion& legs, Vec3 feet, const Leg& leg) {
  return std::abs(leg.goal.y - feet.y) <= std::max(leg.arrive_distance, legs.body().height);
}

bool is_off_the_navmesh(const Locomotion& legs, Vec3 feet) {
  return legs.footwork() != nullptr && !legs.footwork()->footing(legs.tracer().scene(), feet);
}

}  // namespace

bool has_arrived(const Locomotion& legs, Vec3 feet, const Leg& leg) {
  if (distance_to_go(legs, feet, leg) > kSkin || !is_on_its_floor(legs, feet, leg)) return false;
  const Body& body = legs.body();
  const bool must_leave = body.areas && (body.areas->leaving() != 0 || legs.is_barred(feet));
  if (must_leave && !leg.to_a_corner && !leg.replannable()) return false;
  if (leg.to_a_corner || glm::distance(feet, leg.goal) < body.radius / 2) return true;
  const auto is_clear = [&](float own, float its) {
    return !legs.tracer().blocked({feet + kUp * own, leg.goal + kUp * its}, Channel::kSolid);
  };
  // It can reach a body over a low wall, and a spot under a low ceiling.
  return is_clear(body.height / 2, body.height / 2) ||
         (leg.to_a_body ? is_clear(body.eye_height, body.eye_height)
                        : is_clear(body.height / 2, body.height / 16));
}

void Pilot::face(Vec3 facing, float speed) {
  *this = {};
  speed_ = speed;
  const float level_length = glm::length(flat(facing));
  if (level_length > 1e-6F) yaw_ = flat(facing) / level_length;
  if (facing.y != 0) pitch_ = glm::normalize(Vec2(level_length, facing.y));
}

void Pilot::change_route() {
  detour_steps_ = weave_length_ = next_look_ = 0;
  side_ = Flank::kNone;
}

void Pilot::change_goal() {
  change_route();
  until_retry_ = 0;
  locked_aim_.reset();
}

Vec3 Pilot::heading(bool with_pitch) const {
  return with_pitch ? at_height(yaw_ * pitch_.x, pitch_.y) : at_height(yaw_, 0);
}

void Pilot::turn_toward(const Moment& moment, Vec3 wanted) {
  const Steering& steering = moment.steering;
  const float level_length = glm::length(flat(wanted));
  if (level_length > 1e-4F) {
    yaw_ =
        turned_toward(yaw_, flat(wanted) / level_length, most_turn(steering.angle_limit, moment));
  }
  if (!moment.legs.body().flies) return;
  pitch_ = turned_toward(pitch_, {level_length, wanted.y}, most_turn(steering.pitch_limit, moment));
  pitch_.x = std::abs(pitch_.x);  // From straight down to straight up, it goes by way of ahead.
}

// It keeps to the spot that it took aim at, whatever pushes it about, but not to a goal that
// leaves.
Vec3 Pilot::charge(const Leg& leg, Vec3 direct, bool flies) {
  if (locked_aim_ && glm::distance(leg.goal, charged_at_) > kSkin) return *locked_aim_;
  if (locked_aim_ || glm::dot(direct, heading(flies)) > kAligned) {
    locked_aim_ = direct;
    charged_at_ = leg.goal;
  }
  return direct;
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

Vec3 Pilot::look_ahead(const Moment& moment, const Leg& leg, Vec3 feet, Vec3 wanted,
                       const Avoidance& avoidance, bool for_bodies) {
  if (next_look_ <= 0 || glm::dot(wanted, looked_along_) < kSameWay) {
    const float distance =
        std::clamp(distance_left(moment.legs, feet, leg), 0.0F, avoidance.distance);
    const auto clear = find_clear_heading(moment.legs, feet, wanted, distance, avoidance, side_);
    // A runner that would have to turn far aside does better to pick another goal.
    // Nor is a body worth turning back for.
    const float least = leg.gives_up == Leg::GivesUp::kAtAnything ? 0.5F : for_bodies ? -0.1F : -2;
    const bool swerving =
        clear && clear->side != Flank::kNone && glm::dot(clear->heading, wanted) > least;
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
  if (patience_.spent()) return wanted;
  if (leg.to_a_corner) locked_aim_.reset();
  if (steering.no_random_turn && !leg.to_a_corner) wanted = charge(leg, wanted, flies);
  if (steering.zigzag) wanted = weave(moment, leg, feet, wanted);
  const bool avoids = steering.avoidance && !flies;
  if (avoids && !leg.on_route)
    return look_ahead(moment, leg, feet, wanted, *steering.avoidance, false);
  // A route has seen to the level, which leaves other bodies to look out for.
  if (!moment.legs.bystanders().empty() && (avoids || moment.company != nullptr)) {
    const Avoidance avoidance = avoids ? *steering.avoidance : round_bodies(moment.legs.body());
    const float distance = std::min(avoidance.distance, distance_left(moment.legs, feet, leg));
    if (moment.legs.meets_body(feet, wanted * distance))
      return look_ahead(moment, leg, feet, wanted, avoidance, true);
  }
  swerve_ = Vec3(0);
  return wanted;
}

Outcome Pilot::meet_obstacle(const Moment& moment, const Leg& leg, const Advance& advance) {
  const Locomotion& legs = moment.legs;
  const Bystander* bystander = advance.bystander;
  const Vec3 to_goal = legs.steerable(leg.goal - advance.feet);
  detour_steps_ = weave_length_ = next_look_ = clear_run_ = 0;
  locked_aim_.reset();

  const bool on_the_goal =
      bystander != nullptr && glm::length(horizontal(bystander->feet - leg.goal)) <= kSkin;
  if (leg.to_a_body && on_the_goal) return Outcome::kArrived;
  if (moment.steering.stop_if_blocked || patience_.spent()) return Outcome::kBlocked;
  if (bystander == nullptr) {
    if (leg.replannable()) return Outcome::kNeedsNewGoal;
    if (until_retry_ > 0) return Outcome::kBlocked;
  } else {
    if (legs.is_leaving(*bystander, direction_or(to_goal, Vec3(0)))) return Outcome::kMoving;
    if (leg.gives_up == Leg::GivesUp::kAtAnything) return Outcome::kNeedsNewGoal;
    // Circling one who got there first gains nothing.
    if (distance_to_go(legs, bystander->feet, leg) <= bystander->capsule.radius)
      return Outcome::kBlocked;
    if (bystander->velocity == Vec3(0)) patience_.met_standing_body();
  }

  const auto way = find_detour(moment, advance.feet, leg.goal, side_, bystander == nullptr);
  if (!way && bystander == nullptr) {
    // Finding that there is none takes dozens of sweeps, so those who are wedged do it by turns.
    until_retry_ = kBetweenRetries * moment.decisions.next().between(0.5F, 1.5F);
  }
  if (!way) return Outcome::kBlocked;
  detour_ = way->heading;
  side_ = way->side;
  detour_steps_ = moment.decisions.next().between(16, 32) * moment.steering.detour_factor;
  // One that a crowd has pressed to a wall may be right beside the door.
  round_a_body_ =
      bystander != nullptr || (moment.company != nullptr && moment.company->is_crowded());
  detour_steps_ = std::max(detour_steps_, 1e-3F);  // Even the shortest gets one move.
  return Outcome::kDetouring;
}

// A curve must not put anything between it and the end of its leg, so it may have to sidestep.
Vec3 Pilot::keep_to_route(const Moment& moment, const Leg& leg, Vec3 feet, Vec3 forward,
                          float length) {
  const Locomotion legs = moment.legs.alone();
  const Vec3 direct = direction_or(legs.steerable(leg.goal - feet), forward);
  if (legs.footwork() == nullptr || swerve_ != Vec3(0) || locked_aim_) return forward;
  if (glm::dot(forward, direct) > kDeadOn) return direct;
  const Advance curved = legs.foresee(feet, forward * length);
  if (curved.complete && legs.is_on_course(curved.feet, leg.goal)) return forward;
  weave_length_ = 0;
  return direct;
}

// Spends what is left of a move along the surface that stopped it. Head on, it stays stopped.
Advance Pilot::slide(const Moment& moment, const Advance& stopped, Vec3 wanted, float length) {
  const Vec3 normal = direction_or(moment.legs.steerable(stopped.normal), Vec3(0));
  // A slow walker's foot may come down on the very bevel of a ledge that its route goes off.
  const float least_stride = moment.legs.body().radius / 4;
  if (stopped.normal == Vec3(0) && length < least_stride) {
    const Advance strode = moment.move(stopped.feet, wanted * least_stride);
    if (strode.complete) return strode;
  }
  const Vec3 along = wanted - normal * std::min(glm::dot(wanted, normal), 0.0F);
  if (normal == Vec3(0) || glm::length(along) < kLeastSlide || moment.steering.stop_if_blocked)
    return stopped;
  const Vec3 way = glm::normalize(glm::normalize(along) + normal * 0.05F);
  const Advance slid = moment.move(stopped.feet, way * length);
  return slid.complete ? slid : stopped;
}

void Pilot::travel(float distance, float body_radius) {
  weave_length_ -= distance;
  next_look_ -= distance;
  clear_run_ += distance;
  if (clear_run_ > kPastItInRadii * body_radius) side_ = Flank::kNone;
}

// How far it goes in this moment, alone. It pivots through a sharp turn, which keeps it near the
// line that is known to be clear. Slowing until the goal lies outside its turning circle means that
// it never orbits.
float Pilot::pace(const Moment& moment, const Leg& leg, float left, float alignment) const {
  const bool detouring = detour_steps_ > 0;
  const float seconds = moment.seconds;
  const float gain = acceleration_of(moment.legs.body()) * seconds;
  float length = moment.stride() * (leg.on_route && !detouring
                                        ? glm::smoothstep(0.1F, 0.7F, alignment)
                                        : alignment * glm::smoothstep(0.6F, 0.9F, alignment));
  if (!detouring && alignment < kAligned) {
    const float turn = most_turn(moment.steering.angle_limit, moment);
    length = std::min(length,
                      turn * (left + leg.arrive_distance) / (2 * std::sqrt(1 - square(alignment))));
  }
  length = std::min(length, leg.most_speed * seconds);
  length = std::min(std::max(length, (speed_ - kBraking * gain) * seconds), moment.stride());
  if (detouring) return length;
  return std::min({length, left, std::sqrt(2 * kBraking * gain * seconds * (left + leg.beyond))});
}

// Going round a body must not take it down a ledge, from where its route may be out of reach.
Outcome Pilot::step(const Moment& moment, const Leg& leg, Vec3& feet) {
  if (!leg.on_route || leg.drops || moment.legs.bystanders().empty()) {
    return take_step(moment, leg, feet);
  }
  const Locomotion wary = moment.legs.warily();
  return take_step(
      {wary, moment.steering, moment.decisions, moment.seconds, moment.rounded_off, moment.company},
      leg, feet);
}

Outcome Pilot::take_step(const Moment& moment, const Leg& leg, Vec3& feet) {
  const Locomotion& legs = moment.legs;
  if (has_arrived(legs, feet, leg)) {
    change_goal();
    speed_ = std::max(0.0F, speed_ - acceleration_of(legs.body()) * moment.seconds);
    return Outcome::kArrived;
  }
  const float left = distance_left(legs, feet, leg);
  if (left <= kSkin ||
      (distance_to_go(legs, feet, leg) <= kSkin && !is_on_its_floor(legs, feet, leg))) {
    return leg.replannable() ? Outcome::kNeedsNewGoal : Outcome::kBlocked;
  }

  until_retry_ -= moment.seconds;
  const bool detouring = detour_steps_ > 0;
  const Vec3 alone = detouring ? detour_ : aim(moment, leg, feet);
  Company* company = moment.company;
  const Vec3 wanted =
      company != nullptr ? company->dodge(feet, alone, leg, left, moment.seconds) : alone;
  turn_toward(moment, wanted);
  const Vec3 forward = heading(legs.body().flies);
  const float alignment = std::min(glm::dot(forward, wanted), 1.0F);
  const float gain = acceleration_of(legs.body()) * moment.seconds;
  const Vec3 free = forward * (pace(moment, leg, left, alignment) / moment.seconds);
  const Vec3 velocity = company != nullptr && free != Vec3(0)
                            ? company->make_room(free, gain, !detouring && !leg.drops)
                            : free;
  const bool dodges = wanted != alone || velocity != free;
  speed_ = std::min(glm::length(velocity), speed_ + gain);
  const float length = speed_ * moment.seconds;
  if (!(length > 0)) return detouring ? Outcome::kDetouring : Outcome::kMoving;

  // Off its line, it is no surprise to brush a wall.
  if (company != nullptr && company->is_jostled() && !detouring && !leg.drops &&
      (dodges || leg.on_route)) {
    const Vec3 offset = glm::normalize(velocity) * length;
    Vec3 shuffled = legs.shuffle(feet, offset);
    // Nor may a wall turn it into someone.
    const float share = company->share_of(legs.steerable(shuffled - feet) / moment.seconds);
    if (share < 0.99F) shuffled = legs.shuffle(feet, offset * share);
    const float moved = glm::distance(feet, shuffled);
    if (moved < length / 2) company->scrape();
    // No shuffle goes off a ledge, even for one that is halfway down it.
    const bool hangs = moved < kGraze && share > 0.5F && leg.on_route && company->is_stuck() &&
                       is_off_the_navmesh(legs, feet);
    if (!hangs && (moved > kLeastSlide * length * share || alignment < kAligned ||
                   (dodges && leg.on_route) || velocity != free)) {
      feet = shuffled;
      travel(moved, legs.body().radius);
      return has_arrived(legs, feet, leg) ? Outcome::kArrived : Outcome::kMoving;
    }
  }

  const bool on_route = leg.on_route && !detouring;
  const Vec3 way = on_route ? keep_to_route(moment, leg, feet, forward, length) : forward;
  Advance advance = moment.move(feet, way * length);
  if (on_route && !advance.complete) {
    advance = slide(moment, advance, wanted, length - glm::distance(feet, advance.feet));
  }
  if (!advance.complete) speed_ = 0;
  const float moved = glm::distance(feet, advance.feet);
  if (!leg.replannable()) patience_.went(feet, advance.feet, leg.goal, legs.body().radius);
  feet = advance.feet;
  if (has_arrived(legs, feet, leg)) return Outcome::kArrived;
  if (!advance.complete && alignment >= kAligned) return meet_obstacle(moment, leg, advance);
  if (detouring) return go_on_with_detour(moment, leg, feet, moved);
  travel(moved, legs.body().radius);
  return Outcome::kMoving;
}

// Turning on the spot uses up none of a detour. At its end, it turns back only if the way is open.
Outcome Pilot::go_on_with_detour(const Moment& moment, const Leg& leg, Vec3 feet, float moved) {
  detour_steps_ -= moved / moment.step_length();
  if (detour_steps_ > 0 && !round_a_body_) return Outcome::kDetouring;
  const Locomotion& legs = moment.legs;
  const float probe =
      std::min(probe_length(moment) * (round_a_body_ ? 2 : 1), distance_left(legs, feet, leg));
  Advance advance = legs.move(feet, direction_or(legs.steerable(leg.goal - feet), detour_) * probe);
  if (advance.complete) detour_steps_ = 0;
  if (advance.complete || detour_steps_ > 0) return Outcome::kDetouring;
  advance.feet = feet;
  return meet_obstacle(moment, leg, advance);
}

}  // namespace wary
