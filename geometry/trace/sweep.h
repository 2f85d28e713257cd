// An upright capsule against triangles. Embree has no sweeps.
#pragma once

#include <optional>
#include <span>

#include "geometry/trace/face.h"

namespace wary {

// A capsule may sink this far into a face and still pass, so that it glides over a floor it rests
// on and through an opening of exactly its size. Metres.
inline constexpr float kGraze = 0.001F;

// The gap that a body keeps from what stopped it. Metres.
inline constexpr float kSkin = 0.01F;

Box bounds_of(const Capsule& capsule, const Segment& path);

// The first face that the capsule meets as its feet follow `path`. A face that it overlaps at the
// start stops it only if it would go deeper. The answer does not depend on the faces' order.
Hit sweep_faces(std::span<const Face> faces, const Capsule& capsule, const Segment& path,
                PartId ignored = kNoPart);

// Where the feet stop on `path`, a skin short of `hit`.
Vec3 stop_short(const Segment& path, const Hit& hit);

// The shortest move that frees the capsule from the face it is deepest in, if it is in any.
std::optional<Vec3> way_out(std::span<const Face> faces, const Capsule& capsule, Vec3 feet);

}  // namespace wary
