// Many short rays from one point. Among few faces it tries eight rays at a time on each face, which
// is several times quicker than taking each ray through the BVH; elsewhere it does that.
#pragma once

#include <span>
#include <vector>

#include "geometry/trace/tracer.h"

namespace wary {

// For one thread.
class Burst {
 public:
  Burst() = default;
  // Of unit length. It is quickest when neighbours in the list point alike.
  explicit Burst(std::vector<Vec3> ways);

  std::span<const Vec3> ways() const { return ways_; }

  // For each way, the distance to what blocks movement: infinite for sky, or nothing within
  // `length`. Valid until the next call.
  std::span<const float> cast(Tracer& tracer, Vec3 origin, float length);

 private:
  bool cast_on(std::span<const Face> faces, Vec3 origin, float length);
  void cast_through_bvh(Tracer& tracer, Vec3 origin, float length);

  std::vector<Vec3> ways_;
  std::vector<PointLanes> groups_;      // The ways, eight at a time. Spare lanes are zero.
  std::vector<BoxLanes> group_bounds_;  // Of each group's rays, at length 1.
  std::vector<Lanes> to_solid_;         // By group.
  std::vector<Lanes> to_sky_;
};

}  // namespace wary
