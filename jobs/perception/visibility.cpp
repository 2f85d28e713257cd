#include "jobs/perception/visibility.h"

namespace wary {

Eye::Eye(Tracer& tracer, Vec3 position, Blockers* blockers)
    : tracer_(tracer), position_(position), blockers_(blockers) {
  if (blockers != nullptr) shadows_.emplace(tracer.scene().static_faces(), *blockers, position);
}

bool Eye::sees(Vec3 point) {
  if (!shadows_) return !tracer_.blocked({position_, point}, Channel::kSight);
  tracer_.count_rays(1, Channel::kSight, [&](std::size_t) { return Segment{position_, point}; });
  if (shadows_->hide(point)) return false;
  const Scene::Obstruction found = tracer_.scene().obstruction({position_, point});
  const FaceTree& faces = tracer_.scene().static_faces();
  if (blockers_->add(faces, found.mesh, found.triangle))
    shadows_.emplace(faces, *blockers_, position_);
  return !found.blocked;
}

float Eye::visible_share(const Body& body, Vec3 feet, std::uint32_t points) {
  std::uint32_t seen = 0;
  for (std::uint32_t i = 0; i < points; ++i) {
    const Vec3 point = body_point(i, body, feet, position_);
    // Once part of a body is in view the rest most likely is, and no blocker will help.
    const bool clear =
        seen > 0 ? !tracer_.blocked({position_, point}, Channel::kSight) : sees(point);
    seen += clear ? 1 : 0;
  }
  return static_cast<float>(seen) / static_cast<float>(points);
}

bool Eye::sees_none_of(const Body& body, Vec3 feet) {
  for (std::uint32_t i = 0; i < kAllBodyPoints; ++i) {
    if (sees(body_point(i, body, feet, position_))) return false;
  }
  return true;
}

}  // namespace wary
