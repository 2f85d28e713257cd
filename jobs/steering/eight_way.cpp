#include "jobs/steering/eight_way.h"

#include <algorithm>
#include <array>

namespace wary {
namespace {

constexpr int kPoints = 8;
constexpr int kNoPoint = -1;
constexpr float kNoGap = 10.0F / 32;  // Nearer than this on an axis counts as lined up.

Vec3 direction_of(int point) {
  constexpr float kDiagonal = 0.70710678F;
  constexpr std::array<float, kPoints> kCosines{1,  kDiagonal,  0, -kDiagonal,
                                                -1, -kDiagonal, 0, kDiagonal};
  return {kCosines[point], 0, kCosines[(point + 2) % kPoints]};
}

int point_nearest(Vec3 direction) {
  const long eighths = std::lround(std::atan2(-direction.z, direction.x) / (2 * kPi) * kPoints);
  return static_cast<int>(eighths + kPoints) % kPoints;
}

// Best first. A heading may stand more than once.
std::array<int, 4 + kPoints> preferences(Vec3 gap, int current, Random& random) {
  const auto toward = [](float along) {
    return std::abs(along) < kNoGap ? 0 : std::copysign(1.0F, along);
  };
  const Vec3 way{toward(gap.x), 0, toward(gap.z)};
  int longer = way.x != 0 ? point_nearest({way.x, 0, 0}) : kNoPoint;
  int shorter = way.z != 0 ? point_nearest({0, 0, way.z}) : kNoPoint;
  if ((std::abs(gap.z) > std::abs(gap.x)) != (random.below(5) == 0)) std::swap(longer, shorter);

  std::array<int, 4 + kPoints> order{way.x != 0 && way.z != 0 ? point_nearest(way) : kNoPoint,
                                     longer, shorter, current};
  const int start = random.below(kPoints);
  const int sweep = random.below(2) == 0 ? 1 : kPoints - 1;
  for (int i = 0; i < kPoints; ++i) order[4 + i] = (start + i * sweep) % kPoints;
  return order;
}

}  // namespace

void EightWay::face(Vec3 facing) {
  *this = {};
  point_ = point_nearest(facing);
}

Vec3 EightWay::heading() const { return direction_of(point_); }

bool EightWay::choose(const Moment& moment, Vec3 feet, const Leg& leg, bool allow_reverse) {
  // Doom's monsters step about a third of their radius, and a heading is free if that step is.
  const float probe =
      std::max({moment.legs.body().radius / 3, moment.step_length(), moment.stride()});
  const int reverse = (point_ + kPoints / 2) % kPoints;
  unsigned ruled_out = (allow_reverse ? 0 : 1U << reverse) | (stumbled_ ? 1U << point_ : 0);
  stumbled_ = false;

  Random random = moment.decisions.next();
  const auto take = [&](int point) {
    const Advance advance = moment.legs.move(feet, direction_of(point) * probe);
    if (!advance.complete && !has_arrived(moment.legs, advance.feet, leg)) return false;
    point_ = point;
    steps_left_ = static_cast<float>(1 + random.below(16));
    return true;
  };
  for (const int point : preferences(leg.goal - feet, point_, random)) {
    if (point == kNoPoint || (ruled_out >> point & 1U) != 0) continue;
    if (take(point)) return true;
    ruled_out |= 1U << point;
  }
  return !allow_reverse && take(reverse);
}

Outcome EightWay::step(const Moment& moment, const Leg& leg, bool allow_reverse, Vec3& feet) {
  const Locomotion& legs = moment.legs;
  if (has_arrived(legs, feet, leg)) return Outcome::kArrived;

  float stride = moment.stride();
  if (legs.body().flies) {  // It floats toward its target's height as it goes.
    const bool overhead = glm::length(horizontal(leg.goal - feet)) < 0.7F * leg.arrive_distance;
    const float most = overhead ? stride : stride / 2;
    const float rise = std::clamp(leg.goal.y - feet.y, -most, most);
    const Advance floated = rise != 0 ? moment.move(feet, kUp * rise) : Advance{{feet}};
    feet = floated.feet;
    if (overhead && floated.complete) return Outcome::kMoving;
    stride = std::sqrt(square(stride) - square(rise));
  }

  const bool holding = steps_left_ > 0 && !stumbled_;
  Advance advance;
  if (holding) advance = moment.move(feet, heading() * stride);
  if (!advance.complete) {
    if (holding && moment.steering.stop_if_blocked) return Outcome::kBlocked;
    if (!choose(moment, feet, leg, allow_reverse)) return Outcome::kBlocked;
    advance = moment.move(feet, heading() * stride);
  }
  feet = advance.feet;
  steps_left_ -= moment.steps();
  return has_arrived(legs, feet, leg) ? Outcome::kArrived : Outcome::kMoving;
}

}  // namespace wary
