#include "jobs/steering/air_route.h"

#include <algorithm>

#include "geometry/trace/sweep.h"
#include "geometry/walk/fly.h"

namespace wary {
namespace {

constexpr float kCurveSeconds = 0.3F;  // Before a corner, at which it starts to turn.
constexpr float kSight = 3;            // Times that distance, that it looks ahead.
constexpr float kCurveBerth = 0.1F;    // Radii.
constexpr float kOnward = 5;  // Radii along its route to the point that says which way it is going.

float curve_length(const Moment& moment) {
  const Body& body = moment.legs.body();
  return std::max({kCurveSeconds * body.speed, 2 * body.radius, 2 * moment.stride()});
}

Vec3 toward(Vec3 from, Vec3 to, float most) {
  const float length = glm::distance(from, to);
  return length > most ? glm::mix(from, to, std::max(most, 0.0F) / std::max(length, 1e-9F)) : to;
}

Hit sweep(const Locomotion& legs, Vec3 from, Vec3 to) {
  if (legs.is_barred({from, to})) return {.mesh = 0};  // Callers ask only whether it is a part.
  return sweep_flyer(legs.tracer(), capsule_of(legs.body()), {from, to});
}

bool has_room(const Locomotion& legs, Vec3 from, Vec3 to) {
  const auto [radius, height] = capsule_of(legs.body());
  const Vec3 lowered = kUp * (kCurveBerth * std::min(radius, height / 2));
  return !legs.shunning().is_barred({from, to}) &&
         !sweep_flyer(legs.tracer(), {radius * (1 + kCurveBerth), height + 2 * lowered.y},
                      {from - lowered, to - lowered});
}

std::optional<Segment> part_within(const Segment& line, const Box& box) {
  if (!box.overlaps(box_around(line.start, line.end))) return std::nullopt;
  const Vec3 span = line.end - line.start;
  float enter = 0;
  float leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (span[axis] == 0) continue;
    const Vec2 sides = (Vec2(box.min[axis], box.max[axis]) - line.start[axis]) / span[axis];
    enter = std::max(enter, std::min(sides.x, sides.y));
    leave = std::min(leave, std::max(sides.x, sides.y));
  }
  if (enter > leave) return std::nullopt;
  return Segment{line.start + span * enter, line.start + span * leave};
}

// Metres from `from`.
float level_with(Vec3 point, Vec3 from, Vec3 to) {
  return glm::dot(point - from, direction_or(to - from, Vec3(0)));
}

}  // namespace

AirRoute::AirRoute(std::vector<Vec3> points) : points_(std::move(points)) { measure(); }

std::optional<AirRoute> AirRoute::joined(const Locomotion& legs, Vec3 feet,
                                         std::vector<Vec3> points) {
  if (glm::distance(feet, points[0]) <= kSkin) return AirRoute(std::move(points));
  const auto beside = [&](std::size_t leg) {
    return toward(points[leg], points[leg + 1], level_with(feet, points[leg], points[leg + 1]));
  };
  std::size_t nearest = 0;
  for (std::size_t leg = 1; leg + 1 < points.size(); ++leg) {
    if (glm::distance(feet, beside(leg)) < glm::distance(feet, beside(nearest))) nearest = leg;
  }
  // Each is a place to make for, and the point that comes after it.
  const std::array<std::pair<Vec3, std::size_t>, 4> joins{{{points[nearest + 1], nearest + 2},
                                                           {beside(nearest), nearest + 1},
                                                           {points[1], 2},
                                                           {points[0], 1}}};
  for (const auto& [place, after] : joins) {
    if (sweep(legs, feet, place)) continue;
    points.erase(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(after));
    points.insert(points.begin(), {feet, place});
    return AirRoute(std::move(points));
  }
  return std::nullopt;
}

void AirRoute::measure() {
  beyond_ = 0;
  for (std::size_t i = next_ + 1; i < points_.size(); ++i)
    beyond_ += glm::distance(points_[i - 1], points_[i]);
}

void AirRoute::move_end(Vec3 end) {
  points_.back() = end;
  measure();
}

void AirRoute::pass_corner() {
  beyond_ = std::max(beyond_ - glm::distance(points_[next_], points_[next_ + 1]), 0.0F);
  ++next_;
}

Vec3 AirRoute::past_corner(float metres) const {
  Vec3 point = points_[next_];
  for (std::size_t i = next_ + 1; i < points_.size() && metres > 0; ++i) {
    const float length = glm::distance(point, points_[i]);
    point = toward(point, points_[i], metres);
    metres -= length;
  }
  return point;
}

Leg AirRoute::leg_past_corner(float metres, Vec3 feet, const Body& body, const Leg& last) const {
  const Vec3 goal = past_corner(metres);
  return {.goal = goal,
          .gives_up = last.gives_up,
          .on_route = true,
          .to_a_corner = true,
          .onward = past_corner(metres + kOnward * body.radius - glm::distance(feet, goal)),
          .beyond = std::max(beyond_ - metres - last.arrive_distance, 0.0F)};
}

// Near a corner it makes for a point that runs ahead of it along the route.
Leg AirRoute::leg(const Moment& moment, Vec3 feet, Leg last) {
  const Locomotion& legs = moment.legs;
  const float curve = curve_length(moment);
  for (; !on_last_leg(); pass_corner()) {
    const Vec3 corner = points_[next_];
    const Vec3 after = points_[next_ + 1];
    const float distance = glm::distance(feet, corner);
    if (distance <= kSkin) continue;
    if (distance > 2 * curve) return leg_past_corner(0, feet, legs.body(), last);
    const float to_go = std::max(level_with(feet, corner, points_[next_ - 1]), 0.0F);
    const float gone = std::max(level_with(feet, corner, after), 0.0F);
    if (gone >= to_go && !sweep(legs, feet, toward(feet, after, kSight * curve))) continue;
    float lead = std::min(gone + curve - to_go, beyond_);
    for (int tries = 3; lead > 0 && !has_room(legs, feet, past_corner(lead));)
      lead = --tries > 0 ? lead / 2 : 0;
    return leg_past_corner(std::max(lead, 0.0F), feet, legs.body(), last);
  }
  last.on_route = true;
  return last;
}

AirRoute::Outlook AirRoute::look_ahead(const Moment& moment, Vec3 feet, const Leg& last) {
  const Locomotion& legs = moment.legs;
  const float curve = curve_length(moment);
  const Vec3 aim = on_last_leg() ? last.goal : points_[next_];
  const float left = glm::distance(feet, aim) - (on_last_leg() ? last.arrive_distance : 0);
  if (!sweep(legs, feet, toward(feet, aim, std::min(left, kSight * curve)))) return Outlook::kClear;

  const Vec3 from = points_[next_ - 1];
  const Vec3 to = points_[next_];
  const float level = std::max(level_with(feet, from, to), 0.0F);
  const auto on_line = [&](float curves) { return toward(from, to, level + curves * curve); };
  if (const Hit hit = sweep(legs, on_line(0), on_line(kSight)))
    return hit.part != kNoPart ? Outlook::kPartInTheWay : Outlook::kLost;
  for (const float curves : {kSight, 1.5F, 0.5F, 0.0F, -0.5F}) {
    const Vec3 back_on = on_line(curves);
    if (sweep(legs, feet, back_on)) continue;
    points_.erase(points_.begin(), points_.begin() + next_);
    points_.insert(points_.begin(), {feet, back_on});
    next_ = 1;
    measure();
    return Outlook::kClear;
  }
  return Outlook::kLost;
}

bool AirRoute::is_shut(const Locomotion& legs, std::span<const Box> changes, Vec3 feet) const {
  const Box reach = bounds_of(capsule_of(legs.body()), {Vec3(0), Vec3(0)}).grown(Vec3(2 * kSkin));
  for (std::size_t i = next_; i < points_.size() && !changes.empty(); ++i) {
    const Vec3 to = points_[i];
    const Vec3 from = std::exchange(feet, to);
    for (const Box& box : changes) {
      const auto near = part_within({from, to}, Box{box.min - reach.max, box.max - reach.min});
      if (near && sweep(legs, near->start, near->end)) return true;
    }
  }
  return false;
}

}  // namespace wary
