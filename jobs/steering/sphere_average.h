// Sphere-of-traces avoidance: rays go out in every direction and their end points are averaged.
// Those that hit end early, so the average leans away from whatever is near.
#pragma once

#include "geometry/trace/tracer.h"
#include "jobs/world/settings.h"

namespace wary {

struct SphereAverage {
  bool found = false;  // The target is worth moving to.
  Vec3 target{0};
  float mean_hit_distance = 0;  // Of the rays that hit; 0 when none did.
};

SphereAverage average_sphere(Tracer& tracer, Vec3 origin, const Avoidance& avoidance);

// How far `average` pushes a flyer whose centre is `origin`, given that it may go `most`.
Vec3 push_of(const SphereAverage& average, Vec3 origin, const Avoidance& avoidance, float most);

}  // namespace wary
