// How much of a body an eye can see.
#pragma once

#include "geometry/trace/tracer.h"
#include "jobs/world/settings.h"

namespace wary {

inline constexpr std::uint32_t kAllBodyPoints = 5;

// Eyes, centre, knees, and the two shoulders as they stand out for someone at `eye`.
inline Vec3 body_point(std::uint32_t index, const Body& body, Vec3 feet, Vec3 eye) {
  feet.y += index == 0 ? body.eye_height : body.height * (index == 2 ? 0.25F : 0.5F);
  if (index < 3) return feet;
  return feet + left_of(feet - eye) * (body.radius * (index == 3 ? 0.9F : -0.9F));
}

// The share of the body's first `points` points that a sight ray from `eye` reaches.
float visible_share(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet, std::uint32_t points);

// Whether sight rays from `eye` reach none of its points.
bool is_hidden(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet);

}  // namespace wary
