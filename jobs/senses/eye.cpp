#include "jobs/senses/eye.h"

namespace wary {

std::optional<bool> Screen::hides(Vec3 point) {
  if (blockers_ == nullptr) return std::nullopt;
  const FaceTree& faces = scene_.static_faces();
  if (!shadows_) shadows_.emplace(faces, *blockers_, eye_);
  if (shadows_->hide(point)) return true;
  const Scene::Obstruction found = scene_.obstruction({eye_, point});
  if (blockers_->add(faces, found.mesh, found.triangle)) shadows_.reset();
  return found.blocked;
}

bool Eye::sees(Vec3 point) {
  const std::optional<bool> hidden = screen_.hides(point);
  if (!hidden) return !tracer_.blocked({position_, point}, Channel::kSight);
  tracer_.count_rays(1, Channel::kSight, [&](std::size_t) { return Segment{position_, point}; });
  return !*hidden;
}

float Eye::visible_share(const Body& body, Vec3 feet, std::uint32_t points) {
  std::uint32_t seen = 0;
  for (std::uint32_t i = 0; i < points; ++i) seen += sees(body_point(i, body, feet, position_));
  return static_cast<float>(seen) / static_cast<float>(points);
}

bool Eye::sees_none_of(const Body& body, Vec3 feet) {
  for (std::uint32_t i = 0; i < kAllBodyPoints; ++i) {
    if (sees(body_point(i, body, feet, position_))) return false;
  }
  return true;
}

}  // namespace wary
