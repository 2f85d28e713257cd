#include "geometry/ground/furnishing.h"

#include <algorithm>
#include <string>

namespace wary {
namespace {

constexpr std::size_t kMostGateFaces = 2048;
constexpr float kThickestGate = 0.8F;  // Metres. The top of a thicker one is ground: a lift, say.
constexpr float kRelief = 0.03F;       // Metres by which a gate's face may be sunk into its slab.
constexpr float kLeastFill = 0.97F;

Vec3 doubled_normal(const Face& face) {
  return glm::cross(face.corners[1] - face.corners[0], face.corners[2] - face.corners[0]);
}

template <class T>
std::string bytes_in(const std::vector<T>& plain) {
  return {reinterpret_cast<const char*>(plain.data()), plain.size() * sizeof(T)};
}

}  // namespace

std::optional<Gate> gate_of(const Placement& part, bool is_a_door) {
  const FaceTree& prefab = part.prefab->faces();
  if (prefab.bounds().empty() ||
      (!is_a_door && part.prefab->mesh().triangle_count() > kMostGateFaces)) {
    return std::nullopt;
  }
  std::vector<Face> faces;
  prefab.gather(part.transform, prefab.bounds(part.transform), faces);
  Vec2 through{0};  // Square to its largest upright face.
  for (const Face& face : faces) {
    const Vec2 normal = flat(doubled_normal(face));
    if (glm::length(normal) > glm::length(through)) through = normal;
  }
  if (through == Vec2(0)) return std::nullopt;
  through = glm::normalize(through);
  const Vec2 along(through.y, -through.x);
  const Vec2 origin = flat(faces[0].corners[0]);
  const auto bounds_along = [&](const Face& face) {
    Box box;
    for (const Vec3 corner : face.corners) {
      const Vec2 offset = flat(corner) - origin;
      box.add({glm::dot(offset, along), corner.y, glm::dot(offset, through)});
    }
    return box;
  };
  Box slab;
  for (const Face& face : faces) slab.add(bounds_along(face));

  // Both of its broad sides must be whole, or a body could pass through or stand in a recess.
  Vec2 filled{0};
  for (const Face& face : faces) {
    const Box box = bounds_along(face);
    const float area = std::abs(glm::dot(flat(doubled_normal(face)), through)) / 2;
    filled += Vec2(box.max.z <= slab.min.z + kRelief, box.min.z >= slab.max.z - kRelief) * area;
  }
  const Vec3 size = slab.size();
  const bool is_a_slab = size.z <= std::min(size.y / 2, kThickestGate) &&
                         std::min(filled.x, filled.y) >= kLeastFill * size.x * size.y;
  if (!is_a_slab && !is_a_door) return std::nullopt;
  return Gate{origin + along * slab.centre().x + through * slab.centre().z, along,
              flat(size) / 2.0F, slab.min.y, slab.max.y};
}

std::uint64_t Furnishing::fingerprint() const {
  if (empty()) return 0;
  // By content: worlds share tiles, and may each have another shape under one id.
  std::vector<std::uint64_t> shapes;
  std::vector<Transform> transforms;
  for (const Placement& part : solids) {
    shapes.push_back(part.prefab->fingerprint());
    transforms.push_back(part.transform);
  }
  std::vector<std::pair<Triangle, Box>> faces;
  faces.reserve(loose_faces.size());
  for (const Face& face : loose_faces) faces.emplace_back(face.corners, face.bounds);
  return std::hash<std::string>()(bytes_in(shapes) + bytes_in(transforms) + bytes_in(gates) +
                                  bytes_in(faces)) |
         1U;
}

void Furnishing::gather(const Level& level, const Box& box, std::vector<Face>& faces) const {
  level.static_faces().gather(box, faces);
  for (const Placement& part : solids) {
    const FaceTree& prefab = part.prefab->faces();
    if (prefab.bounds(part.transform).overlaps(box)) prefab.gather(part.transform, box, faces);
  }
  for (const Face& face : loose_faces) {
    if (face.bounds.overlaps(box)) faces.push_back(face);
  }
}

}  // namespace wary
