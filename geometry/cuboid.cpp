#include "geometry/cuboid.h"

#include <algorithm>

namespace wary {

Cuboid::Cuboid(const Transform& transform) : origin_(transform.offset) {
  const glm::dmat3 axes(transform.linear);
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 normal = glm::normalize(glm::cross(axes[(i + 1) % 3], axes[(i + 2) % 3]));
    const double thickness = glm::dot(normal, axes[i]);
    normals_[i] = thickness < 0 ? -normal : normal;
    high_[i] = static_cast<float>(std::abs(thickness));
  }
}

Cuboid Cuboid::widened(float radius, float below, float above) const {
  Cuboid wider = *this;
  for (int i = 0; i < 3; ++i) {
    const float aside = radius * glm::length(flat(normals_[i]));
    const float up = normals_[i].y;
    wider.low_[i] -= aside + std::max(up * above, -up * below);
    wider.high_[i] += aside + std::max(up * below, -up * above);
  }
  return wider;
}

bool Cuboid::contains(Vec3 point) const {
  const Vec3 along = along_normals(point - origin_);
  return Box{low_, high_}.contains({along, along});
}

std::optional<Cuboid::Stretch> Cuboid::clip(Vec3 start, Vec3 end) const {
  const Vec3 at = along_normals(start - origin_);
  const Vec3 by = along_normals(end - start);
  Stretch inside{0, 1, Vec3(0)};
  for (int i = 0; i < 3; ++i) {
    if (by[i] == 0) {
      if (at[i] < low_[i] || at[i] > high_[i]) return std::nullopt;
      continue;
    }
    const bool rises = by[i] > 0;
    const float enters = ((rises ? low_[i] : high_[i]) - at[i]) / by[i];
    inside.to = std::min(inside.to, ((rises ? high_[i] : low_[i]) - at[i]) / by[i]);
    if (enters > inside.from) inside = {enters, inside.to, normal(rises ? i : i + 3)};
  }
  return inside.from <= inside.to ? std::optional(inside) : std::nullopt;
}

std::array<Vec3, 8> Cuboid::corners() const {
  const glm::dmat3 undone = glm::inverse(glm::transpose(glm::dmat3(normals_)));
  std::array<Vec3, 8> corners{};
  for (unsigned i = 0; i < corners.size(); ++i) {
    const Vec3 along = glm::mix(low_, high_, glm::bvec3(i & 1U, i & 2U, i & 4U));
    corners[i] = glm::dvec3(origin_) + undone * glm::dvec3(along);
  }
  return corners;
}

Box Cuboid::bounds() const {
  Box box;
  for (const Vec3 corner : corners()) box.add(corner);
  return box;
}

}  // namespace wary
