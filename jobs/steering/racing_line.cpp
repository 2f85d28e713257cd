// A body that runs straight at a sharp corner must all but stop there, and a chaser gains over half
// a metre. So it comes at the corner along its own turning circle, with most of the turn done.
#include <algorithm>

#include "geometry/trace/sweep.h"
#include "jobs/steering/route.h"

namespace wary {
namespace {

constexpr float kSlack = 1.15F;      // Times its tightest circle.
constexpr float kLeftToTurn = 0.7F;  // Radians at the corner, which do not slow it.
constexpr float kApproach = 6;       // Turning radii before the corner, from where it swings.
constexpr float kExit = 2;           // And past it, to the point that says which way it goes on.

// To the side on which turn() is positive.
Vec2 turned(Vec2 way, float angle) { return flat(turned_left(at_height(way, 0), -angle)); }

}  // namespace

Leg Route::racing_leg(const Moment& moment, Vec3 feet, const Leg& last) {
  Leg straight = leg(moment, feet, last);
  const Locomotion& legs = moment.legs;
  if (!straight.to_a_corner || straight.drops || passage() != nullptr || legs.footwork() == nullptr)
    return straight;
  const Vec3 corner = straight.goal;
  const float distance = glm::distance(flat(feet), flat(corner));
  const float limit = radians(moment.steering.angle_limit);
  const float radius = limit > 0 ? kSlack * moment.step_length() / limit : 0;
  if (distance > kApproach * radius || distance < kSkin) return straight;

  const Vec2 in = flat(corner - feet) / distance;
  const Vec2 out =
      flat(direction_or(horizontal(point_along(kExit * radius, last.goal) - corner), Vec3(0)));
  const float side = turn(in, out) > 0 ? 1 : -1;
  Vec3 goal = corner;
  if (distance < 2 * moment.stride()) {
    // Stopping on the very corner would cost it its speed.
    goal += at_height(in, 0) * moment.stride();
  } else if (glm::dot(in, out) < std::cos(kLeftToTurn)) {
    const Vec2 at_corner = turned(out, -side * kLeftToTurn);
    const Vec2 to_centre = flat(corner - feet) + side * radius * Vec2(-at_corner.y, at_corner.x);
    const float from_centre = glm::length(to_centre);
    if (from_centre <= radius) return straight;
    const Vec2 tangent = turned(to_centre / from_centre, -side * std::asin(radius / from_centre));
    const float length = std::sqrt(square(from_centre) - square(radius));
    if (length < moment.stride()) return straight;
    goal = at_height(flat(feet) + tangent * std::max(length, radius), corner.y);
    if (!legs.is_on_course(goal, corner)) return straight;
  }
  if (goal != corner && legs.is_on_course(feet, goal)) straight.goal = goal;
  return straight;
}

}  // namespace wary
