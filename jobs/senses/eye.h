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

// Answers sight rays from one point that are likely to be blocked. It keeps `blockers` up to date,
// so that most of them never reach the BVH. It counts no traces.
class Screen {
 public:
  Screen(const Scene& scene, Vec3 eye, Blockers* blockers)
      : scene_(scene), eye_(eye), blockers_(blockers) {}

  // Nothing, if it was given no blockers.
  std::optional<bool> hides(Vec3 point);

 private:
  const Scene& scene_;
  const Vec3 eye_;
  Blockers* const blockers_;
  std::optional<Shadows> shadows_;  // Made when first needed.
};

// Sight rays from one point, one at a time.
class Eye {
 public:
  Eye(Tracer& tracer, Vec3 position, Blockers* blockers = nullptr)
      : tracer_(tracer), position_(position), screen_(tracer.scene(), position, blockers) {}

  // The share of the body's first `points` points that it sees.
  float visible_share(const Body& body, Vec3 feet, std::uint32_t points);
  bool sees_none_of(const Body& body, Vec3 feet);

 private:
  bool sees(Vec3 point);

  Tracer& tracer_;
  const Vec3 position_;
  Screen screen_;
};

inline bool is_hidden(Tracer& tracer, Vec3 eye, const Body& body, Vec3 feet) {
  return Eye(tracer, eye).sees_none_of(body, feet);
}

}  // namespace wary
