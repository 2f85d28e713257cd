#include "jobs/steering/sphere_average.h"

#include <algorithm>
#include <vector>

namespace wary {
namespace {

// Rings are evenly spaced in the sine of their elevation, so each ray stands for the same solid
// angle. Valid until the next call on this thread.
std::span<const Vec3> directions(std::uint32_t slices, std::uint32_t divisions) {
  thread_local std::vector<Vec3> table;
  thread_local std::pair<std::uint32_t, std::uint32_t> shape;
  if (shape == std::pair(slices, divisions)) return table;
  shape = {slices, divisions};
  table.clear();
  for (std::uint32_t slice = 0; slice < slices; ++slice) {
    const Vec3 outward = turned_left({1, 0, 0}, 2 * kPi * slice / slices);
    for (std::uint32_t ring = 0; ring < divisions; ++ring) {
      const float rise = static_cast<float>(2 * ring + 1) / divisions - 1;
      table.push_back(outward * std::sqrt(1 - square(rise)) + kUp * rise);
    }
  }
  return table;
}

}  // namespace

SphereAverage average_sphere(Tracer& tracer, Vec3 origin, const Avoidance& avoidance) {
  thread_local std::vector<Segment> rays;
  thread_local std::vector<Hit> hits;
  const auto ways = directions(avoidance.slices, avoidance.divisions);
  rays.clear();
  for (const Vec3 way : ways) rays.push_back({origin, origin + way * avoidance.distance});
  hits.resize(rays.size());
  tracer.raycast(rays, Channel::kMovement, hits);

  // Whole rays cancel, so only what the hits cut off is summed, and open air is exactly zero.
  Vec3 cut_off{0};
  float hit_distances = 0;
  float nearest = kInfinity;
  int hit_count = 0;
  const auto meshes = tracer.scene().level().meshes();
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (!hits[i] || meshes[hits[i].mesh].surface.sky) continue;
    cut_off += ways[i] * (avoidance.distance - hits[i].distance);
    hit_distances += hits[i].distance;
    nearest = std::min(nearest, hits[i].distance);
    ++hit_count;
  }

  const float mean = hit_count > 0 ? hit_distances / hit_count : 0;
  const float factor = avoidance.dynamic_magnitude && hit_count > 0
                           ? glm::mix(avoidance.magnitude, 1.0F, mean / avoidance.distance)
                           : avoidance.magnitude;
  const Vec3 offset = cut_off * (-factor / ways.size());
  return {glm::length(offset) >= avoidance.threshold && nearest >= avoidance.min_distance,
          origin + offset, mean};
}

Vec3 push_of(const SphereAverage& average, Vec3 origin, const Avoidance& avoidance, float most) {
  if (!average.found) return Vec3(0);
  // The push dies away as the threshold nears. Switching it on and off there would shake the flyer.
  const Vec3 offset = average.target - origin;
  return direction_or(offset, Vec3(0)) *
         std::clamp(glm::length(offset) - avoidance.threshold, 0.0F, most);
}

}  // namespace wary
