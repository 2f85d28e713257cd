#include "geometry/trace/burst.h"

#include <algorithm>
#include <bit>

namespace wary {
namespace {

constexpr std::size_t kGroup = Lanes::kCount;
constexpr float kMargin = 1e-3F;  // Of a ray's length: more than a box's rounding.
constexpr float kEdgeOn = 1e-6F;  // Radians. A face this thin to the eye is not seen.

// A face as the rays' origin sees it: three planes through the origin, and its own.
struct Pyramid {
  std::array<Vec3, 3> sides;  // Their normals point inward.
  Vec3 base;                  // Its normal points away,
  float height;               // and this is its distance times that normal's length.

  explicit Pyramid(const Triangle& corners) {
    const auto [a, b, c] = corners;
    base = glm::cross(b - a, c - a);
    const float sign = std::copysign(1.0F, glm::dot(base, a));
    base *= sign;
    height = glm::dot(base, a);
    // Neighbours get exactly opposite planes for the edge they share, so no ray slips between.
    sides = {glm::cross(a, b) * sign, glm::cross(b, c) * sign, glm::cross(c, a) * sign};
  }

  void shorten(const PointLanes& ways, Lanes& distances) const {
    const auto along = [&](Vec3 normal) { return dot(ways, PointLanes::all(normal)); };
    const Lanes closing = along(base);
    const Lanes inward = min(min(along(sides[0]), along(sides[1])), along(sides[2]));
    distances.take((0 <= inward) & (0 < closing), min(height / closing, distances));
  }
};

}  // namespace

Burst::Burst(std::vector<Vec3> ways)
    : ways_(std::move(ways)),
      groups_((ways_.size() + kGroup - 1) / kGroup, PointLanes::all(Vec3(0))),
      group_bounds_((groups_.size() + kGroup - 1) / kGroup),
      to_solid_(groups_.size()),
      to_sky_(groups_.size()) {
  for (std::size_t i = 0; i < ways_.size(); ++i) groups_[i / kGroup].set(i % kGroup, ways_[i]);
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    Box bounds{Vec3(0), Vec3(0)};
    for (std::size_t lane = 0; lane < kGroup; ++lane) bounds.add(groups_[group].get(lane));
    group_bounds_[group / kGroup].set(group % kGroup, bounds.grown(Vec3(kMargin)));
  }
}

std::span<const float> Burst::cast(Tracer& tracer, Vec3 origin, float length) {
  const auto faces = tracer.few_faces_near(Box{origin, origin}.grown(Vec3(length)));
  if (faces && length > 0 && cast_on(*faces, origin, length)) {
    tracer.count_rays(ways_.size(), Channel::kMovement, [&](std::size_t i) {
      return Segment{origin, origin + ways_[i] * length};
    });
  } else {
    cast_through_bvh(tracer, origin, length);
  }
  return {reinterpret_cast<const float*>(to_solid_.data()), ways_.size()};
}

// Gives up if the origin may lie on a face, which then has no side that is toward it.
bool Burst::cast_on(std::span<const Face> faces, Vec3 origin, float length) {
  std::fill(to_solid_.begin(), to_solid_.end(), kInfinity);
  std::fill(to_sky_.begin(), to_sky_.end(), kInfinity);
  const float shrink = 1 / length;
  for (const Face& face : faces) {
    const Triangle corners{face.corners[0] - origin, face.corners[1] - origin,
                           face.corners[2] - origin};
    const Pyramid pyramid(corners);
    const double height_squared = static_cast<double>(pyramid.height) * pyramid.height;
    const double scale = length_squared(pyramid.base);
    if (height_squared > square(length) * scale) continue;
    const Box bounds{(face.bounds.min - origin) * shrink, (face.bounds.max - origin) * shrink};
    if (height_squared <= square(kEdgeOn) * length_squared(corners[0]) * scale) {
      if (bounds.overlaps({Vec3(-kMargin), Vec3(kMargin)})) return false;
      continue;
    }
    Lanes* distances = face.sky ? to_sky_.data() : to_solid_.data();
    for (std::size_t node = 0; node < group_bounds_.size(); ++node) {
      for (unsigned lanes = group_bounds_[node].overlapping(bounds); lanes != 0;
           lanes &= lanes - 1) {
        const std::size_t group = node * kGroup + std::countr_zero(lanes);
        pyramid.shorten(groups_[group], distances[group]);
      }
    }
  }
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    to_solid_[group].take(min(to_sky_[group], length) < to_solid_[group], kInfinity);
  }
  return true;
}

void Burst::cast_through_bvh(Tracer& tracer, Vec3 origin, float length) {
  thread_local std::vector<Segment> rays;
  thread_local std::vector<Hit> hits;
  rays.clear();
  for (const Vec3 way : ways_) rays.push_back({origin, origin + way * length});
  hits.resize(rays.size());
  tracer.raycast(rays, Channel::kMovement, hits);
  const auto meshes = tracer.scene().level().meshes();
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const bool solid = hits[i] && !meshes[hits[i].mesh].surface.sky;
    to_solid_[i / kGroup][i % kGroup] = solid ? hits[i].distance : kInfinity;
  }
}

}  // namespace wary
