// How much of a body an eye can see.
#pragma once

#include <optional>

#include "geometry/trace/blockers.h"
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

// Sight rays from one point. With `blockers`, which it keeps up to date, most that are blocked
// never reach the BVH.
class Eye {
 public:
  Eye(Tracer& tracer, Vec3 position, Blockers* blockers = nullptr);

  // The share of the body's first `points` points that it sees.
  float visible_share(const Body& body, Vec3 feet, std::uint32_t points);
  bool sees_none_of(const Body& body, Vec3 feet);

 private:
  bool sees(Vec3 point);

  Tracer& tracer_;
  const Vec3 position_;
  Blockers* const blockers_;
  std::optional<Shadows> shadows_;
};

inline bool is_hidden(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet) {
  return Eye(tracer, eye).sees_none_of(body, feet);
}

}  // namespace wary
