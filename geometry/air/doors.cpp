#include "geometry/air/doors.h"

#include <algorithm>

#include "geometry/air/surfaces.h"
#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr float kBerth = 0.5F;  // Radii short of touching a door, at which a flyer waits.

// The shares of `leg` between which the capsule is within a box round the gate. None if x > y.
Vec2 stretch_near(const Gate& gate, const Capsule& capsule, const Segment& leg) {
  const auto in_its_frame = [&](Vec3 point) {
    const Vec2 offset = flat(point) - gate.centre;
    return Vec3(glm::dot(offset, gate.along), point.y, turn(gate.along, offset));
  };
  const Vec2 half = gate.half_size + capsule.radius;
  const Box box =
      Box{at_height(-half, gate.bottom - capsule.height), at_height(half, gate.top)}.grown(
          Vec3(kSkin));
  const Vec3 start = in_its_frame(leg.start);
  const Vec3 span = in_its_frame(leg.end) - start;
  Vec2 shares{0, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec2 sides = Vec2(box.min[axis], box.max[axis]) - start[axis];
    if (span[axis] == 0 && (sides.x > 0 || sides.y < 0)) return {1, 0};
    if (span[axis] == 0) continue;
    shares.x = std::max(shares.x, std::min(sides.x / span[axis], sides.y / span[axis]));
    shares.y = std::min(shares.y, std::max(sides.x / span[axis], sides.y / span[axis]));
  }
  return shares;
}

// Metres along `leg` to where the capsule touches the gate, if it does.
float metres_to(const Level& level, const Gate& gate, const Capsule& capsule, const Segment& leg) {
  const Vec2 shares = stretch_near(gate, capsule, leg);
  if (shares.x >= shares.y) return kInfinity;
  const Segment near{glm::mix(leg.start, leg.end, shares.x),
                     glm::mix(leg.start, leg.end, shares.y)};
  std::vector<Face> faces;
  gather_solids(level, {.gates = {gate}}, bounds_of(capsule, near), faces);
  const auto hit = sweep_faces(faces, capsule, near);
  return hit ? glm::distance(leg.start, near.start) + hit.distance : kInfinity;
}

// Where a way that starts at the gate is first past it.
Vec3 way_past(const Gate& gate, const Capsule& capsule, std::span<const Vec3> points) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec2 shares = stretch_near(gate, capsule, {points[i - 1], points[i]});
    if (shares.y < 1) return glm::mix(points[i - 1], points[i], std::max(shares.y, 0.0F));
  }
  return points.back();
}

}  // namespace

std::vector<Passage> doors_along(const Level& level, const Arrangement& parts,
                                 const Capsule& capsule, std::vector<Vec3>& points,
                                 std::size_t most) {
  std::vector<Passage> found;
  for (std::size_t i = 1; i < points.size() && found.size() < most; ++i) {
    const Segment leg{points[i - 1], points[i]};
    const std::vector<ShutDoor> doors = parts.shut_doors_in(bounds_of(capsule, leg));
    const ShutDoor* first = nullptr;
    float nearest = kInfinity;
    for (const ShutDoor& door : doors) {
      if (std::ranges::count(found, door.name, &Passage::name) > 0) continue;
      const float metres = metres_to(level, door.gate, capsule, leg);
      if (metres >= nearest) continue;
      nearest = metres;
      first = &door;
    }
    if (first == nullptr) continue;
    const Vec3 way = direction_or(leg.end - leg.start, Vec3(0));
    const Vec3 start = leg.start + way * std::max(nearest - kBerth * capsule.radius, 0.0F);
    points.insert(points.begin() + static_cast<std::ptrdiff_t>(i), start);
    found.push_back({Passage::Kind::kDoor, first->name, start,
                     way_past(first->gate, capsule, std::span(points).subspan(i))});
  }
  return found;
}

}  // namespace wary
