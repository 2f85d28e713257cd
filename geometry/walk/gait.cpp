#include "geometry/walk/gait.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr float kSlack = 0.004F;  // A step of exactly the limit passes, even far from the origin.
constexpr float kShortestStride = 0.02F;
constexpr float kSmallStride = 0.1F;  // Even the smallest body need not probe more often.
constexpr float kMostLift = 0.8F;     // Of its height.
constexpr float kStance = 0.6F;       // How far apart from the centre feet can be set, in radii.

}  // namespace

Gait::Gait(const Walker& walker) : gradient_(std::tan(radians(walker.max_slope + 0.01F))) {
  const auto [radius, height] = walker.capsule;
  // Strides are short enough that a slope never rises more than a step, nor falls more than a drop.
  const float ledge = std::min(walker.step_height, walker.drop_height);
  stride_ =
      std::max(kShortestStride, std::min(std::max(radius / 2, kSmallStride), ledge / gradient_));
  rise_ = std::min(std::max(walker.step_height, stride_ * gradient_) + kSlack, kMostLift * height);
  drop_ = std::max(walker.drop_height, stride_ * gradient_) + kSlack;

  // To clear the steepest slope, a capsule needs the first of these lifts, or if squashed the
  // second.
  const float lift_a_radius = std::sqrt(1 + square(gradient_)) - 1;
  const float over_slope = std::max(radius * lift_a_radius, square(radius * gradient_) / height);
  const float lift = std::clamp(over_slope + kSlack, rise_, kMostLift * height);
  wide_ = {{radius, height - lift}, kUp * lift};
  if (lift == rise_) return;
  const float room = std::max(rise_ - kSlack, kSlack);
  const float narrow = std::min(room / lift_a_radius, std::sqrt(room * height) / gradient_);
  narrow_ = {{std::min(narrow, radius), height - rise_}, kUp * rise_};
}

Box Gait::surroundings(const Segment& path) const {
  const auto [radius, height] = wide_.capsule;
  return {glm::min(path.start, path.end) - Vec3(radius, drop_, radius),
          glm::max(path.start, path.end) + Vec3(radius, wide_.lift.y + height + rise_, radius)};
}

std::optional<Gait::Footing> Gait::surface(std::span<const Face> faces, Vec3 point, float above,
                                           float below) const {
  const Box probe{point - kUp * below, point + kUp * above};
  std::optional<Footing> highest;
  for (const Face& face : faces) {
    if (!face.bounds.overlaps(probe) || face.sky) continue;
    const glm::dvec3 a = glm::dvec3(face.corners[0]) - glm::dvec3(point);
    const glm::dvec3 b = glm::dvec3(face.corners[1]) - glm::dvec3(point);
    const glm::dvec3 c = glm::dvec3(face.corners[2]) - glm::dvec3(point);
    // Neighbours get exactly opposite numbers for the edge they share, so no point falls between.
    const glm::dvec3 weights(b.x * c.z - b.z * c.x, c.x * a.z - c.z * a.x, a.x * b.z - a.z * b.x);
    const double total = weights.x + weights.y + weights.z;
    if (total == 0 || weights.x * total < 0 || weights.y * total < 0 || weights.z * total < 0) {
      continue;
    }
    const double offset = glm::dot(weights, glm::dvec3(a.y, b.y, c.y)) / total;
    if (offset > above || offset < -below) continue;

    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const bool level = face.bounds.min.y == face.bounds.max.y;
    const Footing footing{
        level ? face.bounds.min.y : static_cast<float>(point.y + offset),
        normal.x * normal.x + normal.z * normal.z > square(gradient_) * normal.y * normal.y};
    if (!highest || footing.height > highest->height ||
        (footing.height == highest->height && !footing.too_steep)) {
      highest = footing;
    }
  }
  return highest;
}

// Sets a foot at `foot` from the centre and at each quarter turn of that. Four feet span a crack or
// a bevel, but never the corner of a cliff.
std::optional<float> Gait::straddle(std::span<const Face> faces, Vec3 point, Vec3 foot, float above,
                                    float below) const {
  float lowest = kInfinity;
  float highest = -kInfinity;
  for (int i = 0; i < 4; ++i, foot = {foot.z, 0, -foot.x}) {
    const auto footing = surface(faces, point + foot, above, below);
    if (!footing || footing->too_steep) return std::nullopt;
    lowest = std::min(lowest, footing->height);
    highest = std::max(highest, footing->height);
  }
  if (highest - lowest > rise_) return std::nullopt;
  return (lowest + highest) / 2;
}

std::optional<float> Gait::ground(std::span<const Face> faces, Vec3 point, float above,
                                  float below) const {
  const auto footing = surface(faces, point, above, below);
  if (footing && !footing->too_steep) return footing->height;

  const float stance = kStance * wide_.capsule.radius;
  auto height = straddle(faces, point, {stance, 0, 0}, above, below);
  if (!height) height = straddle(faces, point, Vec3(stance, 0, stance) * 0.7071F, above, below);
  if (height && footing) return std::max(*height, footing->height);
  return height;
}

Hit Gait::sweep(std::span<const Face> faces, const Segment& path, PartId ignored) const {
  const auto sweep_solid = [&](const Solid& solid) {
    return sweep_faces(faces, solid.capsule, {path.start + solid.lift, path.end + solid.lift},
                       ignored);
  };
  const Hit wide = sweep_solid(wide_);
  if (!narrow_) return wide;
  const Hit narrow = sweep_solid(*narrow_);
  return narrow && (!wide || narrow.distance < wide.distance) ? narrow : wide;
}

std::optional<Vec3> Gait::way_out(std::span<const Face> faces, Vec3 feet) const {
  const auto out = wary::way_out(faces, wide_.capsule, feet + wide_.lift);
  return out || !narrow_ ? out : wary::way_out(faces, narrow_->capsule, feet + narrow_->lift);
}

}  // namespace wary
