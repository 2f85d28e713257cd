// The flyer's counterparts of walk.h.
#pragma once

#include "geometry/walk/walk.h"

namespace wary {

// As Tracer::sweep(), but the boundary of any water stops it too, from either side.
Hit sweep_flyer(Tracer& tracer, const Capsule& capsule, const Segment& path);

// Flies from `feet` by `offset`, or until something is in the way. Counts as one trace.
Progress fly(Tracer& tracer, const Capsule& capsule, Vec3 feet, Vec3 offset);

// Where a flyer that a game left slightly inside something should be.
Vec3 ease_out(Tracer& tracer, const Capsule& capsule, Vec3 feet);

}  // namespace wary
