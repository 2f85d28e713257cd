#include "geometry/walk/fly.h"

#include "geometry/trace/sweep.h"

namespace wary {

Progress fly(Tracer& tracer, const Capsule& capsule, Vec3 feet, Vec3 offset) {
  const Segment path{feet, feet + offset};
  const Hit hit = tracer.sweep(capsule, path);
  return {stop_short(path, hit), !hit, hit.normal};
}

Vec3 ease_out(Tracer& tracer, const Capsule& capsule, Vec3 feet) {
  for (int attempt = 0; attempt < 3; ++attempt) {  // A room's corner takes three pushes.
    const auto out = way_out(tracer.faces_near(bounds_of(capsule, {feet, feet})), capsule, feet);
    if (!out) break;
    feet = fly(tracer, capsule, feet, *out + direction_or(*out, Vec3(0)) * kSkin).feet;
  }
  return feet;
}

}  // namespace wary
