#include "jobs/senses/eye.h"

#include "geometry/trace/wall_map.h"

namespace wary {

unsigned points_behind_walls(const WallMap& walls, Vec3 eye, const Body& body, Vec3 feet,
                             std::uint32_t points) {
  const auto heights = point_heights(body);
  unsigned hidden = walls.hide(eye, feet, std::span(heights).first(std::min(points, 3U)));
  for (std::uint32_t i = heights.size(); i < points; ++i) {
    hidden |= walls.hide(eye, body_point(i, body, feet, eye), std::array{0.0F}) << i;
  }
  return hidden;
}

bool Eye::sees(Vec3 point) {
  if (blockers_ == nullptr) return !tracer_.blocked({position_, point}, Channel::kSight);
  tracer_.count_rays(1, Channel::kSight, [&](std::size_t) { return Segment{position_, point}; });
  const FaceTree& faces = tracer_.scene().static_faces();
  if (!shadows_) shadows_.emplace(faces, *blockers_, position_);
  if (shadows_->hide(point)) return false;
  const Scene::Obstruction found = tracer_.scene().obstruction({position_, point});
  if (blockers_->add(faces, found.mesh, found.triangle)) shadows_.reset();
  return !found.blocked;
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
