#include "geometry/air/surfaces.h"

#include <algorithm>

#include "geometry/air/bake.h"
#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr std::size_t kFewFaces = 24;  // With more in a box, it is not worth proving it empty.

// The six sides of its slab.
void gather_gate(const Gate& gate, const Box& box, std::vector<Face>& faces) {
  const Vec2 along = gate.along * gate.half_size.x;
  const Vec2 through = Vec2(-gate.along.y, gate.along.x) * gate.half_size.y;
  const auto corner = [&](int i) {
    const Vec2 at =
        gate.centre + ((i & 1) != 0 ? along : -along) + ((i & 2) != 0 ? through : -through);
    return at_height(at, (i & 4) != 0 ? gate.top : gate.bottom);
  };
  for (const auto& [a, b] : {std::pair(1, 2), {2, 4}, {4, 1}}) {
    for (const int first : {0, 7 - a - b}) {
      for (const int middle : {a, b}) {
        const Face face({corner(first), corner(first + middle), corner(first + a + b)}, 0, false);
        if (face.bounds.overlaps(box)) faces.push_back(face);
      }
    }
  }
}

// A large slanting face has much air within its bounds.
bool plane_cuts(const Face& face, const Box& box) {
  const glm::dvec3 first = face.corners[0];
  const glm::dvec3 normal =
      glm::cross(glm::dvec3(face.corners[1]) - first, glm::dvec3(face.corners[2]) - first);
  const glm::dvec3 low = (glm::dvec3(box.min) - first) * normal;
  const glm::dvec3 high = (glm::dvec3(box.max) - first) * normal;
  return glm::dot(glm::min(low, high), glm::dvec3(1)) <= 0 &&
         glm::dot(glm::max(low, high), glm::dvec3(1)) >= 0;
}

}  // namespace

Furnishing solid_parts_in(const Arrangement& parts, const Box& box) {
  Furnishing all = parts.furnishing_in(box);
  const std::uint64_t shut = parts.shut_gates(all);
  Furnishing solid{std::move(all.solids)};
  for (std::size_t i = 0; i < all.gates.size(); ++i) {
    if ((shut >> i & 1U) != 0) solid.gates.push_back(all.gates[i]);
  }
  parts.waters().gather_boundary(box, solid.loose_faces);
  return solid;
}

void gather_solids(const Level& level, const Furnishing& parts, const Box& box,
                   std::vector<Face>& faces) {
  parts.gather(level, box, faces);
  for (const Gate& gate : parts.gates) gather_gate(gate, box, faces);
}

Box Surfaces::bounds() const {
  Box bounds = level_->static_faces().bounds();
  bounds.add(parts_.bounds());
  return bounds;
}

bool Surfaces::is_empty(const Box& box) {
  effort_ += 3;
  const FaceTree& statics = level_->static_faces();
  if (!statics.overlapping_at_most(box, kFewFaces) || parts_.has_part_in(box)) return false;
  faces_.clear();
  statics.gather(box, faces_);
  parts_.waters().gather_boundary(box, faces_);
  fences_.gather(box, faces_);
  return std::ranges::none_of(faces_, [&](const Face& face) { return plane_cuts(face, box); });
}

std::span<const Face> Surfaces::faces_in(const Box& box) {
  faces_.clear();
  gather_solids(*level_, solid_parts_in(parts_, box), box, faces_);
  fences_.gather(box, faces_);
  effort_ += 4 + std::ssize(faces_);
  return faces_;
}

std::shared_ptr<const AirTile> Surfaces::bake_if_fenced(const AirLattice& lattice, Int3 at) {
  const Box box = lattice.surroundings({at});
  faces_.clear();
  fences_.gather(box, faces_);
  if (faces_.empty()) return nullptr;
  Furnishing solids = solid_parts_in(parts_, box);
  solids.loose_faces.insert(solids.loose_faces.end(), faces_.begin(), faces_.end());
  auto tile = std::make_shared<AirTile>();
  for (Chore bake = bake_air(*level_, std::move(solids), lattice, at, *tile); bake.resume();) {
    effort_ += bake.spent();
  }
  return tile;
}

// A box fits a short piece of a slanting path far better than it fits the whole.
bool Surfaces::is_clear(const Capsule& capsule, const Segment& path) {
  const float pieces = glm::distance(path.start, path.end) / (6 + capsule.height);
  const Box bounds = bounds_of(capsule, path);
  if (pieces <= 1) return !sweep_faces(faces_in(bounds), capsule, path);
  if (pieces > 4 && is_empty(bounds)) return true;
  const Vec3 middle = (path.start + path.end) / 2.0F;
  return is_clear(capsule, {path.start, middle}) && is_clear(capsule, {middle, path.end});
}

std::optional<Vec3> Surfaces::push_on(const Capsule& capsule, Vec3 feet) {
  return way_out(faces_in(bounds_of(capsule, {feet, feet})), capsule, feet);
}

std::optional<Vec3> Surfaces::ease_out(const Capsule& capsule, Vec3 feet) {
  for (int attempt = 0; attempt < 4; ++attempt) {  // A room's corner takes three pushes.
    const auto push = push_on(capsule, feet);
    if (!push) return feet;
    const Vec3 out = feet + *push + direction_or(*push, Vec3(0)) * kGraze;
    if (!is_clear(capsule, {feet, out})) break;
    feet = out;
  }
  return std::nullopt;
}

}  // namespace wary
