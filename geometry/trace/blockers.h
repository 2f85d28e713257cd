// The last few walls that cut one pair of eyes' sight. Whoever was behind one is most likely behind
// it still, and trying all eight costs a twentieth of a ray through the BVH.
//
// They are a level's static triangles, so they never go out of date. A ray counts as stopped only
// if it passes inside one by far more than any rounding, so the BVH would have said the same.
#pragma once

#include <cstdint>

#include "geometry/lanes.h"
#include "geometry/mesh.h"

namespace wary {

class Blockers {
 public:
  // In place of one that has stopped nothing lately.
  void add(const Mesh& mesh, std::uint32_t triangle);

 private:
  friend class Shadows;

  // A corner and the two sides from it. A lane that was never set has no area.
  PointLanes corner_{0, 0, 0};
  PointLanes side_{0, 0, 0};
  PointLanes other_side_{0, 0, 0};
  std::uint8_t paired_ = 0;  // Lanes where a second triangle makes it a parallelogram.
  std::uint8_t useful_ = 0;  // Lanes that have stopped a ray since `next_` last passed them.
  std::uint8_t next_ = 0;
};

// What blockers hide from one point. They must outlive it, and not be added to meanwhile.
class Shadows {
 public:
  Shadows(Blockers& blockers, Vec3 eye);

  // False says nothing of the point.
  bool hide(Vec3 point);

 private:
  Blockers* blockers_;
  Vec3 eye_;
  // Dotted with a ray, these give where it meets each plane, in units of the first.
  PointLanes normal_;
  PointLanes along_side_;
  PointLanes along_other_;
  Lanes depth_;          // How far along the ray that is, in the same units.
  Lanes doubt_;          // What rounding could do to any of them: this,
  Lanes doubt_a_metre_;  // and this much more for each metre of the ray.
};

}  // namespace wary
