#include "geometry/walk/gait.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "geometry/lanes.h"
#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr float kSlack = 0.004F;  // A step of exactly the limit passes, even far from the origin.
constexpr float kShortestStride = 0.02F;
constexpr float kSmallStride = 0.1F;  // Even the smallest body need not probe more often.
constexpr float kMostLift = 0.8F;     // Of its height.
constexpr float kStance = 0.6F;       // How far apart from the centre feet can be set, in radii.

// A tangent costs as much as a short step, and one walker after another asks for the same.
float gradient_of(float slope) {
  thread_local glm::vec2 last{-1, 0};
  if (last.x != slope) last = {slope, std::tan(radians(slope + 0.01F))};
  return last.y;
}

auto rank_of(const Gait::Footing& footing) {
  return std::tuple(Gait::precedence(footing.height, footing.area), footing.area,
                    !footing.too_steep);
}

float cross_in_plan(Vec3 a, Vec3 b) { return a.x * b.z - a.z * b.x; }

// Bit i is set if the point i + 1 steps from the origin is inside `corners`, seen from above, by
// more than `margin`; which may be negative.
unsigned steps_inside(const Triangle& corners, Vec3 step, float margin) {
  const auto [a, b, c] = corners;
  const float area = cross_in_plan(b - a, c - a);
  const Vec3 sides(cross_in_plan(step, a), cross_in_plan(step, b), cross_in_plan(step, c));
  const float size =
      std::abs(a.x) + std::abs(a.z) + std::abs(b.x) + std::abs(b.z) + std::abs(c.x) + std::abs(c.z);
  const float slack = margin + std::copysign(5e-7F * size, margin);  // Metres.
  const float aside =
      std::max(std::min({sides.x, sides.y, sides.z}), -std::max({sides.x, sides.y, sides.z}));
  if (area == 0 || aside > std::abs(slack) * (std::abs(step.x) + std::abs(step.z))) return 0;

  const float sign = std::copysign(1.0F, area);
  Lanes near = kInfinity;
  Lanes far = kInfinity;
  const auto keep_inside = [&](Vec3 from, Vec3 to, float each_step) {
    const float at_start = cross_in_plan(from, to) * sign - size * slack;
    near = min(near, Lanes::counting_from(1) * (each_step * sign) + at_start);
    far = min(far, Lanes::counting_from(9) * (each_step * sign) + at_start);
  };
  keep_inside(a, b, sides.x - sides.y);
  keep_inside(b, c, sides.y - sides.z);
  keep_inside(c, a, sides.z - sides.x);
  return (0 < near).bits() | (0 < far).bits() << Lanes::kCount;
}

}  // namespace

Gait::Gait(const Walker& walker)
    : gradient_(gradient_of(walker.max_slope)),
      height_(walker.capsule.height),
      barred_(walker.barred) {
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
  over_slope_ = std::max(radius * lift_a_radius, square(radius * gradient_) / height) + kSlack;
  const float lift = std::clamp(over_slope_, rise_, kMostLift * height);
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
  bool is_wet = false;
  for (const Face& face : faces) {
    if (!face.bounds.overlaps(probe)) continue;
    is_wet = is_wet || face.is_water();
    if (face.sky) continue;
    const std::optional<float> height = height_on(face.corners, point, above, below);
    if (!height) continue;
    const glm::dvec3 a = face.corners[0];
    const glm::dvec3 normal =
        glm::cross(glm::dvec3(face.corners[1]) - a, glm::dvec3(face.corners[2]) - a);
    const Footing footing{
        *height,
        normal.x * normal.x + normal.z * normal.z > square(gradient_) * normal.y * normal.y,
        face.area};
    if (!highest || rank_of(footing) > rank_of(*highest)) highest = footing;
  }
  if (is_wet) highest = afloat(faces, point, above, below, highest);
  if (highest && is_barred(highest->area)) highest->too_steep = true;
  return highest;
}

std::optional<Triangle> Gait::floor_in(const Face& water) const {
  const float depth = draught();
  if (water.water_depth() <= depth) return std::nullopt;
  Triangle floor = water.corners;
  for (Vec3& corner : floor) corner.y -= depth;
  return floor;
}

std::optional<Gait::Footing> Gait::afloat(std::span<const Face> faces, Vec3 point, float above,
                                          float below, std::optional<Footing> solid) const {
  for (const Face& face : faces) {
    const std::optional<Triangle> floor = face.is_water() ? floor_in(face) : std::nullopt;
    const auto height = floor ? height_on(*floor, point, kInfinity, below) : std::nullopt;
    if (!height || (solid && solid->height >= *height)) continue;
    const float bottom = *height + draught() - face.water_depth() - Waters::kSeam;
    if (*height <= point.y + above) {
      solid = {*height, false, kDeepWater};
    } else if (solid && solid->height >= bottom) {
      solid.reset();
    }
  }
  return solid;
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

Stride Gait::stopped(std::span<const Face> faces, const Segment& path, const Hit& hit) const {
  const Vec3 stop = stop_short(path, hit);
  const auto height = ground(faces, stop, kSkin, kSkin);
  return {height ? Vec3(stop.x, *height, stop.z) : path.start, false, hit};
}

Stride Gait::take_stride(std::span<const Face> faces, Vec3 from, Vec3 to) const {
  const auto height = ground(faces, to, rise_, drop_);
  if (!height) return {from, false};
  const Vec3 landing{to.x, *height, to.z};
  const Hit hit = sweep(faces, {from, landing});
  if (!hit) return {landing, true};

  // Off a ledge, the body goes out and then down, and rolls over the edge in the strides to come.
  if (landing.y < from.y - kSkin && !sweep(faces, {from, to})) {
    return {stop_short({to, landing}, sweep(faces, {to, landing})), true};
  }
  return stopped(faces, {from, landing}, hit);
}

int Gait::level_strides(std::span<const Face> faces, Vec3 feet, Vec3 step, int most) const {
  const float rounding = 2e-5F + 2e-7F * (std::abs(feet.x) + std::abs(feet.z));  // Of a landing.
  unsigned level = 0;
  unsigned higher = 0;
  for (const Face& face : faces) {
    if (is_barred(face.area) || face.is_water()) return 0;
    const float low = face.bounds.min.y - feet.y;
    const float high = face.bounds.max.y - feet.y;
    const bool flat = low == 0 && high == 0;
    if (face.sky || !(flat || (high > 0 && low <= rise_ + kSlack))) continue;
    const Triangle corners{face.corners[0] - feet, face.corners[1] - feet, face.corners[2] - feet};
    (flat ? level : higher) |= steps_inside(corners, step, flat ? rounding : -rounding);
  }
  return std::min(most, std::countr_one(level & ~higher));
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
