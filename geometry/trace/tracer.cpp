#include "geometry/trace/tracer.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary {

bool Tracer::blocked(const Segment& ray, Channel channel) {
  count_ray(ray, channel);
  face_effort_ += 1;
  return scene_->blocked(ray, channel);
}

Hit Tracer::raycast(const Segment& ray, Channel channel) {
  count_ray(ray, channel);
  face_effort_ += 3;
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
    hit =
        sweep_faces(faces_along(bounds_of(capsule, piece), piece, capsule.radius), capsule, piece);
  }
  hit.distance =
      hit ? std::min(length, glm::distance(path.start, piece.start) + hit.distance) : length;
  count({TraceRecord::Kind::kSweep, Channel::kMovement, path, hit, static_cast<bool>(hit)});
  return hit;
}

void Tracer::file_gathered(const Box& box, bool few) {
  constexpr std::size_t kFan = Lanes::kCount;
  gathered_box_ = box;
  gathered_few_ = few;
  gathered_bounds_.resize((gathered_.size() + kFan - 1) / kFan);
  if (gathered_.empty()) return;
  gathered_bounds_.back() = {};
  for (std::size_t i = 0; i < gathered_.size(); ++i) {
    gathered_bounds_[i / kFan].set(i % kFan, gathered_[i].bounds);
  }
  chosen_.resize(std::max(chosen_.size(), gathered_bounds_.size() * kFan));
}

void Tracer::expect_work_in(const Box& box) {
  if (gathered_box_.contains(box)) return;
  gathered_.clear();
  scene_->gather(box, gathered_);
  file_gathered(box, false);
}

void Tracer::expect_work_in(const Box& box, const Box& roomy, Vicinity& vicinity) {
  const FaceTree& faces = scene_->static_faces();
  if (!vicinity.box.contains(box)) {
    const auto places = faces.overlapping_at_most(roomy, kFewFaces);
    vicinity.box = roomy;
    vicinity.crowded = !places;
    vicinity.places.clear();
    if (places) vicinity.places.assign(places->begin(), places->end());
    if (vicinity.places.capacity() > vicinity.places.size() + 16) vicinity.places.shrink_to_fit();
  }
  if (vicinity.crowded) return;
  gathered_.clear();
  faces.fetch(vicinity.places, gathered_);
  const bool has_more = scene_->has_changeable_in(vicinity.box);
  if (has_more) scene_->gather_changeable(vicinity.box, gathered_);
  file_gathered(vicinity.box, !has_more);
}

std::span<const std::uint32_t> Tracer::gathered_in(const Box& box) {
  // The margin covers the step that usually follows a look at where a body stands.
  if (!gathered_box_.contains(box)) expect_work_in(box.grown({0.25F, 0, 0.25F}));
  const Box wanted = box;
  std::uint32_t* end = chosen_.data();
  std::uint32_t first = 0;
  for (const BoxLanes& bounds : gathered_bounds_) {
    end = list_lanes(bounds.overlapping(wanted), first, end);
    first += Lanes::kCount;
  }
  return {chosen_.data(), end};
}

std::span<const Face> Tracer::faces_near(const Box& box) {
  near_.clear();
  for (const std::uint32_t index : gathered_in(box)) near_.push_back(gathered_[index]);
  face_effort_ += 4 + near_.size();
  return near_;
}

std::span<const Face> Tracer::faces_along(const Box& box, const Segment& path, float reach) {
  const Vec3 along = horizontal(path.end - path.start);
  const float length = glm::length(along);
  if (length < reach) return faces_near(box);  // The box fits well enough.
  const auto candidates = gathered_in(box);
  const glm::dvec2 left(along.z / length, -along.x / length);
  const double middle = left.x * path.start.x + left.y * path.start.z;
  const double limit = reach + 2 * kSkin;
  std::size_t kept = 0;
  for (const std::uint32_t index : candidates) {
    const auto offset = [&](int corner) {
      const Vec3 point = gathered_[index].corners[corner];
      return left.x * point.x + left.y * point.z - middle;
    };
    const double a = offset(0);
    const double b = offset(1);
    const double c = offset(2);
    chosen_[kept] = index;
    kept += std::max(std::min({a, b, c}), -std::max({a, b, c})) <= limit ? 1 : 0;
  }
  near_.clear();
  for (std::size_t i = 0; i < kept; ++i) near_.push_back(gathered_[chosen_[i]]);
  face_effort_ += 8 + 2 * kept;
  return near_;
}

std::optional<std::span<const Face>> Tracer::few_faces_near(const Box& box) {
  if (!gathered_few_ || !gathered_box_.contains(box)) {
    if (scene_->has_changeable_in(box)) return std::nullopt;
    const auto places = scene_->static_faces().overlapping_at_most(box, kFewFaces);
    if (!places) return std::nullopt;
    gathered_.clear();
    scene_->static_faces().fetch(*places, gathered_);
    file_gathered(box, true);
  }
  return faces_near(box);
}

}  // namespace wary
