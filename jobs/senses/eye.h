// How much of a body an eye can see.
#pragma once

#include <optional>

#include "geometry/trace/blockers.h"
#include "geometry/trace/tracer.h"
#include "jobs/world/settings.h"

namespace wary {

inline constexpr std::uint32_t kAllBodyPoints = 5;

// Of the eyes, centre and knees, above the feet.
inline std::array<float, 3> point_heights(const Body& body) {
  return {body.eye_height, body.height * 0.5F, body.height * 0.25F};
}

// Those three, and the two shoulders as they stand out for someone at `eye`.
inline Vec3 body_point(std::uint32_t index, const Body& body, Vec3 feet, Vec3 eye) {
  feet.y += point_heights(body)[index < 3 ? index : 1];
  if (index < 3) return feet;
  return feet + left_of(feet - eye) * (body.radius * (index == 3 ? 0.9F : -0.9F));
}

// A bit for each of the body's first `points` points that a wall is sure to hide.
unsigned points_behind_walls(const WallMap& walls, Vec3 eye, const Body& body, Vec3 feet,
                             std::uint32_t points);

// Sight rays from one point, one at a time. It keeps `blockers` up to date, so that most of those
// that are blocked never reach the BVH.
class Eye {
 public:
  Eye(Tracer& tracer, Vec3 position, Blockers* blockers = nullptr)
      : tracer_(tracer), position_(position), blockers_(blockers) {}

  // The share of the body's first `points` points that it sees.
  float visible_share(const Body& body, Vec3 feet, std::uint32_t points);
  bool sees_none_of(const Body& body, Vec3 feet);

 private:
  bool sees(Vec3 point);

  Tracer& tracer_;
  const Vec3 position_;
  Blockers* const blockers_;
  std::optional<Shadows> shadows_;  // Made when first needed.
};

inline bool is_hidden(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet) {
  return Eye(tracer, eye).sees_none_of(body, feet);
}

}  // namespace wary
