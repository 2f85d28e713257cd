// Bodies that are not where they belong: under water, out of it, or on forbidden ground. How a
// walker meets water as it goes is in gait.h.
#pragma once

#include "geometry/walk/walk.h"

namespace wary {

// The height at which a walker's feet would float, if it is sunk below that.
std::optional<float> float_height(const Waters& waters, const Walker& walker, Vec3 feet);

// Whether it is afloat though it cannot swim, or on ground that is barred to it.
bool is_stranded(Tracer& tracer, const Walker& walker, Vec3 feet);

inline bool is_under_water(const Waters& waters, const Capsule& capsule, Vec3 feet) {
  return !waters.empty() && waters.contains(feet + kUp * (capsule.height / 2));
}

// Takes a fish that is on the water or just over it down into it, and a flyer that is under water
// up out of it, if nothing is in the way.
Vec3 into_its_element(Tracer& tracer, const Capsule& capsule, bool is_a_fish, Vec3 feet);

}  // namespace wary
