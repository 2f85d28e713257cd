#include "geometry/trace/blockers.h"

#include <algorithm>
#include <optional>

namespace wary {
namespace {

constexpr float kDoubt = 2e-6F;  // Of a product of three lengths: over thirty times its rounding.

Lanes length_bound(const PointLanes& v) { return abs(v.x) + abs(v.y) + abs(v.z); }

// The corner of `own` that is opposite `other` in a parallelogram that the two make exactly.
std::optional<int> corner_opposite(const Triangle& own, const Triangle& other) {
  const auto has = [&](glm::dvec3 point) {
    return std::any_of(other.begin(), other.end(),
                       [&](Vec3 corner) { return glm::dvec3(corner) == point; });
  };
  for (int corner = 0; corner < 3; ++corner) {
    const glm::dvec3 b = own[(corner + 1) % 3];
    const glm::dvec3 c = own[(corner + 2) % 3];
    if (has(b + c - glm::dvec3(own[corner])) && has(b) && has(c)) return corner;
  }
  return std::nullopt;
}

}  // namespace

bool Blockers::add(const FaceTree& faces, MeshId mesh, std::uint32_t triangle) {
  const auto place = faces.place_of(mesh, triangle);
  if (!place) return false;
  // The two halves of a wall are nearly always neighbours in its mesh.
  std::optional<int> opposite;
  for (const std::uint32_t neighbour : {triangle + 1, triangle - 1}) {
    const auto other = faces.place_of(mesh, neighbour);
    if (!opposite && other)
      opposite = corner_opposite(faces.corners(*place), faces.corners(*other));
  }

  for (; (useful_ >> next_ & 1) != 0; next_ = (next_ + 1) % Lanes::kCount) useful_ ^= 1 << next_;
  const int lane = next_;
  next_ = (next_ + 1) % Lanes::kCount;
  count_ = std::max<int>(count_, lane + 1);
  places_[lane] = *place;
  first_corners_ = (first_corners_ & ~(3 << 2 * lane)) | opposite.value_or(0) << 2 * lane;
  paired_ = (paired_ & ~(1 << lane)) | (opposite ? 1 << lane : 0);
  return true;
}

// Cramer's rule, with nothing divided.
Shadows::Shadows(const FaceTree& faces, Blockers& blockers, Vec3 eye)
    : blockers_(&blockers), eye_(eye) {
  std::array<PointLanes, 3> corners;
  corners.fill(PointLanes::all(eye));  // A spare lane has no area.
  for (int lane = 0; lane < blockers.count_; ++lane) {
    const Triangle& triangle = faces.corners(blockers.places_[lane]);
    const int first = blockers.first_corners_ >> 2 * lane & 3;
    corners[0].set(lane, triangle[first]);
    corners[1].set(lane, triangle[(first + 1) % 3]);
    corners[2].set(lane, triangle[(first + 2) % 3]);
  }
  const PointLanes corner = corners[0] - PointLanes::all(eye);
  const PointLanes side = corners[1] - corners[0];
  const PointLanes other_side = corners[2] - corners[0];
  const PointLanes normal = cross(side, other_side);
  const Lanes depth = dot(corner, normal);
  const auto facing_away = [&](const PointLanes& v) {
    return PointLanes{times_sign(v.x, depth), times_sign(v.y, depth), times_sign(v.z, depth)};
  };
  normal_ = facing_away(normal);
  along_side_ = facing_away(cross(other_side, corner));
  along_other_ = facing_away(cross(corner, side));
  depth_ = abs(depth);

  const Lanes size = length_bound(side) + length_bound(other_side);
  const Lanes farthest = length_bound(corner) + size;
  doubt_a_metre_ = farthest * farthest * kDoubt;
  doubt_ = doubt_a_metre_ * size;
}

bool Shadows::hide(Vec3 point) {
  const Vec3 span = point - eye_;
  const PointLanes ray = PointLanes::all(span);
  const Lanes one = dot(normal_, ray);
  const Lanes u = dot(along_side_, ray);
  const Lanes v = dot(along_other_, ray);
  const Lanes past_diagonal = u + v - one;
  const Lanes room =
      min(min(min(u, v), min(depth_, abs(past_diagonal))), one - max(max(u, v), depth_));
  const float length = std::abs(span.x) + std::abs(span.y) + std::abs(span.z);
  const unsigned hiding = (doubt_ + doubt_a_metre_ * length < room).bits() &
                          ((past_diagonal < 0).bits() | blockers_->paired_);
  blockers_->useful_ |= hiding & -hiding;
  return hiding != 0;
}

}  // namespace wary
