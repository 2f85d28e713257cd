// The trace goes down each layer's tree of centres, nearest box first, with the boxes grown by the
// largest body's extent. A leaf's eight centres are sifted together by their distance from the
// line.
//
// A body is every point within its rim of an upright cylinder, and so is the shape that one body's
// centre keeps out of round another. The distance to that is convex along a line, so Newton's
// method closes in on the first touch and cannot step over it.
#include "jobs/world/body_traces.h"

#include <bit>

namespace wary {
namespace {

constexpr float kTouching = 1e-5F;  // Metres.
constexpr float kRounding = 0.05F;  // Metres. More than floats lose, anywhere in a world.

struct Shape {
  float flat;       // The cylinder's radius: 0 unless the body is lower than it is wide.
  float half_axis;  // Half its height: 0 if the body is.
  float rim;

  static Shape of(float radius, float height) {
    const float rim = std::min(radius, height / 2);
    return {radius - rim, height / 2 - rim, rim};
  }
  Shape operator+(const Shape& other) const {
    return {flat + other.flat, half_axis + other.half_axis, rim + other.rim};
  }
  float extent() const { return rim + std::sqrt(square(flat) + square(half_axis)); }

  // From the nearest point of the cylinder.
  Vec3 offset_of(Vec3 point) const {
    const float across = flat > 0 ? glm::length(horizontal(point)) : 0;
    const float outside = flat == 0 ? 1 : across > flat ? 1 - flat / across : 0;
    return {point.x * outside, point.y - std::clamp(point.y, -half_axis, half_axis),
            point.z * outside};
  }
};

class BodyTrace {
 public:
  BodyTrace(const Capsule& capsule, Vec3 start, Vec3 way, float reach,
            std::optional<EntityId> ignored)
      : shape_(Shape::of(capsule.radius, capsule.height)),
        start_(start + kUp * (capsule.height / 2)),
        way_(way),
        reach_(reach),
        ignored_(ignored) {
    for (int axis = 0; axis < 3; ++axis) {
      inverse_[axis] = std::copysign(1 / std::max(std::abs(way_[axis]), 1e-20F), way_[axis]);
    }
  }

  void go_through(const EntityIndex::Layer& layer) {
    layer_ = &layer;
    levels_ = layer.tree.levels();
    margin_ = layer.most_extent + shape_.extent() + kRounding;
    const Vec3 lead = glm::sign(inverse_) * margin_;
    before_ = start_ + lead;
    after_ = start_ - lead;
    if (!levels_.empty()) enter(levels_.size() - 1, 0);
  }

  const std::optional<BodyHit>& first() const { return first_; }

 private:
  void enter(std::size_t level, std::uint32_t node) {
    const BoxLanes& boxes = levels_[level][node];
    Lanes from = 0;
    Lanes until = reach_;
    const auto narrow = [&](const Lanes& low, const Lanes& high, int axis) {
      const bool rises = inverse_[axis] > 0;
      from = max(from, ((rises ? low : high) - before_[axis]) * inverse_[axis]);
      until = min(until, ((rises ? high : low) - after_[axis]) * inverse_[axis]);
    };
    narrow(boxes.low.x, boxes.high.x, 0);
    narrow(boxes.low.y, boxes.high.y, 1);
    narrow(boxes.low.z, boxes.high.z, 2);
    for (unsigned lanes = (from <= until).bits(); lanes != 0;) {
      int nearest = std::countr_zero(lanes);
      for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
        if (from[std::countr_zero(rest)] < from[nearest]) nearest = std::countr_zero(rest);
      }
      if (from[nearest] > reach_) return;
      lanes &= ~(1U << nearest);
      const std::uint32_t child = node * Lanes::kCount + nearest;
      level == 0 ? sift(child) : enter(level - 1, child);
    }
  }

  void sift(std::uint32_t leaf) {
    const PointLanes offsets = layer_->tree.leaves()[leaf] - PointLanes::all(start_);
    const Lanes along = clamp(dot(offsets, PointLanes::all(way_)), 0, reach_);
    const PointLanes misses = offsets - PointLanes{along * way_.x, along * way_.y, along * way_.z};
    for (unsigned lanes = (dot(misses, misses) <= square(margin_)).bits(); lanes != 0;
         lanes &= lanes - 1) {
      meet(layer_->figures[leaf * Lanes::kCount + std::countr_zero(lanes)]);
    }
  }

  void meet(const Figure& figure) {
    if (figure.id == ignored_) return;
    const Shape shape = shape_ + Shape::of(figure.body->radius, figure.body->height);
    // It sets out from just short of the body, where floats are finest.
    const Vec3 offset = start_ - figure.centre();
    const float skipped = std::max(-glm::dot(offset, way_) - shape.extent() - kRounding, 0.0F);
    const Vec3 near = glm::dvec3(offset) + glm::dvec3(way_) * double{skipped};
    float gone = 0;
    for (int iteration = 0; iteration < 48 && skipped + gone <= reach_; ++iteration) {
      const Vec3 out = shape.offset_of(near + way_ * gone);
      const float distance = glm::length(out);
      const float gap = distance - shape.rim;
      if (gap < 0 && gone == 0 && shape_.rim == 0) return take({0, -way_, figure.id});
      const float closing = distance > 0 ? -glm::dot(out, way_) / distance : 0;
      if (closing <= 0) return;
      if (gap < kTouching) return take({skipped + gone, out / distance, figure.id});
      gone += gap / closing;
    }
  }

  void take(const BodyHit& hit) {
    if (hit.distance == reach_ && !(first_ && hit.entity < first_->entity)) return;
    reach_ = hit.distance;
    first_ = hit;
  }

  const Shape shape_;
  const Vec3 start_;  // Of its centre.
  const Vec3 way_;
  Vec3 inverse_;
  float reach_;  // Metres: to the first hit so far.
  const std::optional<EntityId> ignored_;
  std::optional<BodyHit> first_;

  const EntityIndex::Layer* layer_ = nullptr;
  std::span<const std::vector<BoxLanes>> levels_;
  float margin_ = 0;
  // The start, moved so that a box's near side, and then its far side, need not grow by the margin.
  Vec3 before_{0};
  Vec3 after_{0};
};

}  // namespace

std::optional<BodyHit> trace_bodies(const EntityIndex& index, const Capsule& capsule,
                                    const Segment& path, float reach,
                                    std::optional<EntityId> ignored) {
  const bool is_a_point = capsule.radius == 0 && path.start == path.end;
  if (!is_a_point && !(reach > 0 && length_squared(path.end - path.start) > 0)) return std::nullopt;
  // A ray of no length has no way, so it is given one, and too little reach to go anywhere.
  BodyTrace trace(capsule, path.start, is_a_point ? -kUp : glm::normalize(path.end - path.start),
                  is_a_point ? kTouching / 2 : reach, ignored);
  for (const EntityIndex::Layer& layer : index.layers()) trace.go_through(layer);
  return trace.first();
}

}  // namespace wary
