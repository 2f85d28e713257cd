#include "geometry/walk/fly.h"

#include "geometry/trace/sweep.h"

namespace wary {

Hit sweep_flyer(Tracer& tracer, const Capsule& capsule, const Segment& path) {
  const Hit hit = tracer.sweep(capsule, path);
  const Waters& waters = tracer.scene().waters();
  if (waters.empty()) return hit;
  thread_local std::vector<Face> faces;
  faces.clear();
  waters.gather_boundary(bounds_of(capsule, path), faces);
  const Hit splash = sweep_faces(faces, capsule, path);
  return splash && (!hit || splash.distance < hit.distance) ? splash : hit;
}

Progress fly(Tracer& tracer, const Capsule& capsule, Vec3 feet, Vec3 offset) {
  const Segment path{feet, feet + offset};
  const Hit hit = sweep_flyer(tracer, capsule, path);
  return {stop_short(path, hit), !hit, hit.normal};
}

Vec3 ease_out(Tracer& tracer, const Capsule& capsule, Vec3 feet) {
  for (int attempt = 0; attempt < 3; ++attempt) {  // A room's corner takes three pushes.
    const Box bounds = bounds_of(capsule, {feet, feet});
    std::optional<Vec3> out = way_out(tracer.faces_near(bounds), capsule, feet);
    if (const Waters& waters = tracer.scene().waters(); !out && waters.has_boundary_in(bounds)) {
      std::vector<Face> faces;
      waters.gather_boundary(bounds, faces);
      out = way_out(faces, capsule, feet);
    }
    if (!out) break;
    feet = fly(tracer, capsule, feet, *out + direction_or(*out, Vec3(0)) * kSkin).feet;
  }
  return feet;
}

}  // namespace wary
