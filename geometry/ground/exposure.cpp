#include "geometry/ground/exposure.h"

#include <algorithm>

#include "geometry/ground/navmesh.h"
#include "geometry/trace/wall_map.h"

namespace wary {
namespace {

// In radii. No wall can stand between two places in one cell that a body could be at.
constexpr float kCell = 1.4F;
constexpr float kMargin = 1.5F;
constexpr float kLeastStride = 0.5F;  // Metres between the rays of length_in_sight(),
constexpr float kMostStrides = 128;   // unless that would be more than this, besides one a leg.
constexpr Effort kLookupsAnEffort = 6;

}  // namespace

bool is_in_sight(Tracer& tracer, Vec3 eye, Vec3 point) {
  if (tracer.scene().level().walls().hide(eye, point, std::array{0.0F}) == 0) {
    return !tracer.blocked({eye, point}, Channel::kSight);
  }
  tracer.count_rays(1, Channel::kSight, [&](std::size_t) { return Segment{eye, point}; });
  return false;
}

float length_in_sight(Tracer& tracer, const Watcher& watcher, float height,
                      std::span<const Vec3> way, const Navmesh* navmesh) {
  float whole = 0;
  for (std::size_t i = 1; i < way.size(); ++i) whole += glm::distance(way[i - 1], way[i]);
  const float stride = std::max(kLeastStride, whole / kMostStrides);
  float seen = 0;
  float skipped = 0;  // Legs too short for a ray of their own, on a way that has very many.
  for (std::size_t i = 1; i < way.size(); ++i) {
    const float length = glm::distance(way[i - 1], way[i]);
    if (way.size() > kMostStrides && length + skipped < stride) {
      skipped += length;
      continue;
    }
    const int strides = std::max(1, static_cast<int>(std::lround(length / stride)));
    const float each = (length + std::exchange(skipped, 0)) / static_cast<float>(strides);
    std::optional<Place> ground;
    if (navmesh != nullptr && strides > 1) {
      const auto [radius, tall] = navmesh->walker().capsule;
      ground = navmesh->locate(way[i - 1], {radius, tall / 2, tall / 2});
    }
    for (int step = 0; step < strides; ++step) {
      Vec3 feet = glm::mix(way[i - 1], way[i], (step + 0.5F) / static_cast<float>(strides));
      if (ground) {
        const Stroll stroll = navmesh->walk(*ground, feet - ground->point);
        ground = stroll.end == Stroll::End::kComplete ? std::optional(stroll.place) : std::nullopt;
      }
      if (ground) feet = ground->point;
      const Vec3 point = feet + kUp * height;
      const bool is_near = glm::distance(watcher.eye, point) <= watcher.range;
      seen += is_near && is_in_sight(tracer, watcher.eye, point) ? each : 0;
    }
  }
  return seen;
}

Exposure::Exposure(const Scene& scene, const Watcher& watcher, const Capsule& body,
                   float eye_height)
    : tracer_(scene), watcher_(watcher), radius_(body.radius), eye_height_(eye_height) {}

bool Exposure::shows(Vec3 feet) {
  ++lookups_;
  const Vec3 head = feet + kUp * eye_height_;
  const Vec3 offset = head - watcher_.eye;
  if (length_squared(offset) > square(watcher_.range)) return false;
  // Within any range, each of these is well under 2^20.
  const glm::i64vec3 cell(offset / (kCell * radius_) + static_cast<float>(1 << 20));
  const auto [known, is_new] = cells_.try_emplace(cell.x << 42 | cell.y << 21 | cell.z);
  if (is_new) {
    const Vec3 aside = left_of(offset) * (kMargin * radius_);
    known->second = is_in_sight(tracer_, watcher_.eye, head) ||
                    is_in_sight(tracer_, watcher_.eye, head + aside) ||
                    is_in_sight(tracer_, watcher_.eye, head - aside);
  }
  return known->second;
}

float Exposure::surcharge(Vec3 from, Vec3 to) {
  const float length = glm::distance(from, to);
  const int strides = static_cast<int>(std::min(length / (2 * radius_), kMostStrides)) + 1;
  int seen = 0;
  for (int step = 0; step < strides; ++step) {
    seen += shows(glm::mix(from, to, (step + 0.5F) / static_cast<float>(strides))) ? 1 : 0;
  }
  return (watcher_.cost - 1) * length * static_cast<float>(seen) / static_cast<float>(strides);
}

Effort Exposure::take_effort() {
  const Effort all = tracer_.effort() + lookups_ / kLookupsAnEffort;
  return all - std::exchange(told_, all);
}

}  // namespace wary
