// A box that may be turned and sheared, as the space between three pairs of planes.
#pragma once

#include <array>
#include <optional>

#include "geometry/vec.h"

namespace wary {

class Cuboid {
 public:
  static constexpr int kSides = 6;

  // The part of a line that is inside, in shares of its length.
  struct Stretch {
    float from;
    float to;
    Vec3 normal;  // Outward, of the side that it enters by. Zero if it starts inside.
  };

  // Where `transform`, which is not flat, puts the cube from (0, 0, 0) to (1, 1, 1).
  explicit Cuboid(const Transform& transform);

  // Where the feet are of an upright cylinder that touches it, and that reaches `below` under them
  // and `above` over them.
  Cuboid widened(float radius, float below, float above) const;

  Vec3 normal(int side) const { return side < 3 ? -normals_[side] : normals_[side - 3]; }
  // Metres inside that side's plane.
  float depth_behind(int side, Vec3 point) const {
    const float along = glm::dot(normals_[side % 3], point - origin_);
    return side < 3 ? along - low_[side] : high_[side - 3] - along;
  }
  bool contains(Vec3 point) const;
  std::optional<Stretch> clip(Vec3 start, Vec3 end) const;

  // Bit i of a corner's number is set if it is on side 3 + i, and otherwise it is on side i.
  std::array<Vec3, 8> corners() const;
  Box bounds() const;

 private:
  Vec3 along_normals(Vec3 offset) const { return offset * normals_; }

  Vec3 origin_;
  glm::mat3 normals_;  // Unit length.
  Vec3 low_{0};        // Along each, from the origin.
  Vec3 high_;
};

}  // namespace wary
