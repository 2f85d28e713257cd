#include "geometry/trace/burst.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kMargin = 1e-3F;  // Of a ray's length: more than a box's rounding.
constexpr float kEdgeOn = 1e-6F;  // Radians. A face this thin to the eye is not seen.

// From the origin.
Pyramid pyramid_of(const Triangle& corners) {
  const auto [a, b, c] = corners;
  const Vec3 normal = glm::cross(b - a, c - a);
  const float sign = std::copysign(1.0F, glm::dot(normal, a));
  // Neighbours get exactly opposite planes for the edge they share, so no ray slips between.
  return {{glm::cross(a, b) * sign, glm::cross(b, c) * sign, glm::cross(c, a) * sign},
          normal * sign,
          glm::dot(normal * sign, a)};
}

}  // namespace

Burst::Burst(std::vector<Vec3> ways)
    : ways_(std::move(ways)),
      blocks_((ways_.size() + RayBlock::kCount - 1) / RayBlock::kCount),
      to_solid_(blocks_.size() * RayBlock::kCount),
      to_sky_(to_solid_.size()) {
  for (std::size_t i = 0; i < ways_.size(); ++i) {
    RayBlock& block = blocks_[i / RayBlock::kCount];
    block.x[i % RayBlock::kCount] = ways_[i].x;
    block.y[i % RayBlock::kCount] = ways_[i].y;
    block.z[i % RayBlock::kCount] = ways_[i].z;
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
  return {to_solid_.data(), ways_.size()};
}

// Gives up if the origin may lie on a face, which then has no side that is toward it.
bool Burst::cast_on(std::span<const Face> faces, Vec3 origin, float length) {
  solids_.clear();
  skies_.clear();
  for (const Face& face : faces) {
    const Triangle corners{face.corners[0] - origin, face.corners[1] - origin,
                           face.corners[2] - origin};
    const Pyramid pyramid = pyramid_of(corners);
    const double height_squared = static_cast<double>(pyramid.height) * pyramid.height;
    const double scale = length_squared(pyramid.base);
    if (height_squared > square(length) * scale) continue;
    if (height_squared > square(kEdgeOn) * length_squared(corners[0]) * scale) {
      (face.sky ? skies_ : solids_).push_back(pyramid);
    } else if (face.bounds.overlaps(Box{origin, origin}.grown(Vec3(kMargin * length)))) {
      return false;
    }
  }
  cast_at(solids_, blocks_, to_solid_.data());
  cast_at(skies_, blocks_, to_sky_.data());
  for (std::size_t i = 0; i < ways_.size(); ++i) {
    to_solid_[i] = std::min(to_sky_[i], length) < to_solid_[i] ? kInfinity : to_solid_[i];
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
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const bool solid = hits[i] && !tracer.scene().mesh(hits[i].mesh).surface.sky;
    to_solid_[i] = solid ? hits[i].distance : kInfinity;
  }
}

}  // namespace wary
