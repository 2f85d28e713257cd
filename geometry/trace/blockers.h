// The last few walls that cut one pair of eyes' sight. Whoever was behind one is most likely behind
// it still, and trying all eight costs a twentieth of a ray through the BVH.
//
// They are a level's static faces, so they never go out of date. A ray counts as stopped only if it
// passes inside one by far more than any rounding, so the BVH would have said the same.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/trace/face_tree.h"

namespace wary {

// Every call gets the same tree.
class Blockers {
 public:
  // In place of one that has stopped nothing lately. It must block sight. Returns false if the tree
  // does not hold it.
  bool add(const FaceTree& faces, MeshId mesh, std::uint32_t triangle);

  void prefetch(const FaceTree& faces) const { faces.prefetch(std::span(places_).first(count_)); }

 private:
  friend class Shadows;

  std::array<std::uint32_t, Lanes::kCount> places_{};
  std::uint16_t first_corners_ = 0;  // Two bits a lane: the corner opposite a pair's diagonal.
  std::uint8_t paired_ = 0;          // Lanes where a second triangle makes a parallelogram.
  std::uint8_t useful_ = 0;          // Lanes that have stopped a ray since `next_` last passed.
  std::uint8_t next_ = 0;
  std::uint8_t count_ = 0;
};

// What blockers hide from one point. They must outlive it, and not be added to meanwhile.
class Shadows {
 public:
  Shadows(const FaceTree& faces, Blockers& blockers, Vec3 eye);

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
