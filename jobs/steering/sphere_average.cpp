#include "jobs/steering/sphere_average.h"

#include <algorithm>
#include <vector>

#include "geometry/trace/burst.h"

namespace wary {
namespace {

// Rings are evenly spaced in the sine of their elevation, so each ray stands for the same solid
// angle. Valid until the next call on this thread.
Burst& burst_of(std::uint32_t slices, std::uint32_t divisions) {
  thread_local Burst burst;
  thread_local std::pair<std::uint32_t, std::uint32_t> shape;
  if (shape == std::pair(slices, divisions)) return burst;
  shape = {slices, divisions};
  std::vector<Vec3> ways;
  for (std::uint32_t slice = 0; slice < slices; ++slice) {
    const Vec3 outward = turned_left({1, 0, 0}, 2 * kPi * slice / slices);
    for (std::uint32_t ring = 0; ring < divisions; ++ring) {
      const float rise = static_cast<float>(2 * ring + 1) / divisions - 1;
      ways.push_back(outward * std::sqrt(1 - square(rise)) + kUp * rise);
    }
  }
  return burst = Burst(std::move(ways));
}

}  // namespace

SphereAverage average_sphere(Tracer& tracer, Vec3 origin, const Avoidance& avoidance) {
  Burst& burst = burst_of(avoidance.slices, avoidance.divisions);
  const auto ways = burst.ways();
  const auto distances = burst.cast(tracer, origin, avoidance.distance);

  // Whole rays cancel, so only what the hits cut off is summed, and open air is exactly zero.
  Vec3 cut_off{0};
  float hit_distances = 0;
  float nearest = kInfinity;
  int hit_count = 0;
  for (std::size_t i = 0; i < ways.size(); ++i) {
    if (distances[i] == kInfinity) continue;
    cut_off += ways[i] * (avoidance.distance - distances[i]);
    hit_distances += distances[i];
    nearest = std::min(nearest, distances[i]);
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
