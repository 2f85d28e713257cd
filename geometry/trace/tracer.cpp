#include "geometry/trace/tracer.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary {

bool Tracer::blocked(const Segment& ray, Channel channel) {
  count_ray(ray, channel);
  return scene_->blocked(ray, channel);
}

Hit Tracer::raycast(const Segment& ray, Channel channel) {
  count_ray(ray, channel);
  return scene_->raycast(ray, channel);
}

void Tracer::blocked(std::span<const Segment> rays, Channel channel, std::span<bool> answers) {
  for (const Segment& ray : rays) count_ray(ray, channel);
  scene_->blocked(rays, channel, answers);
}

void Tracer::raycast(std::span<const Segment> rays, Channel channel, std::span<Hit> hits) {
  for (const Segment& ray : rays) count_ray(ray, channel);
  scene_->raycast(rays, channel, hits);
}

// A watched ray is traced a second time for its record, so that watching changes no answer.
void Tracer::count_ray(const Segment& ray, Channel channel) {
  ++traces_;
  if (log_ == nullptr) return;
  const Hit hit = scene_->raycast(ray, channel);
  log_->push_back({TraceRecord::Kind::kRay, channel, ray, hit, static_cast<bool>(hit)});
}

int Tracer::count_surfaces(const Segment& ray, Channel channel, int most) {
  count_ray(ray, channel);
  const float length = glm::distance(ray.start, ray.end);
  int count = 0;
  for (float from = 0; count < most && from < 1; ++count) {
    const Hit hit = scene_->raycast(ray, channel, from);
    if (!hit) break;
    from = (hit.distance + 0.001F) / length;
  }
  return count;
}

Hit Tracer::sweep(const Capsule& capsule, const Segment& path) {
  // A box fits a short piece of a slanting path far better than it fits the whole.
  const float length = glm::distance(path.start, path.end);
  const float pieces = std::clamp(std::ceil(length / (4 + capsule.height)), 1.0F, 4096.0F);
  Hit hit;
  Segment piece{path.start, path.start};
  for (int done = 1; !hit && done <= static_cast<int>(pieces); ++done) {
    const float fraction = static_cast<float>(done) / pieces;
    piece = {piece.end, fraction < 1 ? path.start + (path.end - path.start) * fraction : path.end};
    hit = sweep_faces(faces_near(bounds_of(capsule, piece)), capsule, piece);
  }
  hit.distance =
      hit ? std::min(length, glm::distance(path.start, piece.start) + hit.distance) : length;
  count({TraceRecord::Kind::kSweep, Channel::kMovement, path, hit, static_cast<bool>(hit)});
  return hit;
}

void Tracer::expect_work_in(const Box& box) {
  if (gathered_box_.contains(box)) return;
  gathered_box_ = box;
  gathered_.clear();
  scene_->gather(box, gathered_);
}

std::span<const Face> Tracer::faces_near(const Box& box) {
  // The margin covers the step that usually follows a look at where a body stands.
  if (!gathered_box_.contains(box)) expect_work_in(box.grown({0.25F, 0, 0.25F}));
  near_.clear();
  std::copy_if(gathered_.begin(), gathered_.end(), std::back_inserter(near_),
               [&](const Face& face) { return face.bounds.overlaps(box); });
  return near_;
}

}  // namespace wary
