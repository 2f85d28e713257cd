#include "geometry/air/fences.h"

#include <algorithm>

#include "geometry/cuboid_outline.h"
#include "geometry/trace/sweep.h"

namespace wary {
namespace {

float margin_for(const Capsule& capsule) { return 0.45F * capsule.radius + 2 * kSkin; }

}  // namespace

Cuboid Fences::round(const Zone& zone, const Capsule& capsule) {
  const float margin = margin_for(capsule);
  return zone.shape.widened(margin, margin, margin);
}

void Fences::gather(const Box& box, std::vector<Face>& faces) const {
  if (flyer_ == nullptr) return;
  const Capsule& capsule = flyer_->capsule;
  flyer_->zones->for_each_in(box.grown(Vec3(3 * margin_for(capsule))), [&](const Zone& zone) {
    if (flyer_->areas->find(zone.area).value_or(0) < least_cost_) return;
    const Cuboid fence = round(zone, capsule);
    const auto is_inside = [&](Vec3 feet) {
      return fence.contains(feet + kUp * (capsule.height / 2));
    };
    if (std::ranges::any_of(ends_, is_inside)) return;
    for (int side = 0; side < Cuboid::kSides; ++side) {
      const auto [a, b, c, d] = outline_of(fence, side);
      for (const Triangle& corners : {Triangle{a, b, c}, Triangle{a, c, d}}) {
        if (bounds_of(corners).overlaps(box)) faces.emplace_back(corners, 0, false);
      }
    }
  });
}

}  // namespace wary
