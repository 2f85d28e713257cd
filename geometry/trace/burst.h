// Many short rays from one point. Among few faces it tries many rays at a time on each face, which
// is several times quicker than taking each ray through the BVH; elsewhere it does that.
#pragma once

#include <span>
#include <vector>

#include "geometry/trace/kernels.h"
#include "geometry/trace/tracer.h"

namespace wary {

// For one thread.
class Burst {
 public:
  Burst() = default;
  // Of unit length.
  explicit Burst(std::vector<Vec3> ways);

  std::span<const Vec3> ways() const { return ways_; }

  // For each way, the distance to what blocks movement: infinite for sky, or nothing within
  // `length`. Valid until the next call.
  std::span<const float> cast(Tracer& tracer, Vec3 origin, float length);

 private:
  bool cast_on(std::span<const Face> faces, Vec3 origin, float length);
  void cast_through_bvh(Tracer& tracer, Vec3 origin, float length);

  std::vector<Vec3> ways_;
  std::vector<RayBlock> blocks_;  // The same.
  std::vector<Pyramid> solids_;
  std::vector<Pyramid> skies_;
  std::vector<float> to_solid_;  // By way.
  std::vector<float> to_sky_;
};

}  // namespace wary
