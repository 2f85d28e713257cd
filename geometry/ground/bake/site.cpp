#include "geometry/ground/bake/site.h"

#include <algorithm>

namespace wary::bake {
namespace {

Box region_of(const Walker& walker, float cell) {
  const float beyond = (kApron + 2) * cell + walker.capsule.radius;
  return {at_height(Vec2(-beyond), -2 * kFarthestCoordinate),
          at_height(Vec2(Tiling::kCells * cell + beyond), 2 * kFarthestCoordinate)};
}

}  // namespace

Site::Site(const Level& of_level, const Furnishing& with, const Walker& for_walker, TileKey key)
    : level(of_level),
      furnishing(with),
      walker(for_walker),
      gait(walker),
      cell(Tiling(walker).cell()),
      climb(std::min(gait.rise(), gait.drop())),
      origin(Tiling(walker).origin(key)),
      region(region_of(walker, cell)) {}

void Site::make_local(std::size_t first) {
  for (Face& face : std::span(faces_).subspan(first)) {
    for (Vec3& corner : face.corners)
      corner = at_height(glm::dvec2(flat(corner)) - origin, corner.y);
    const float bottom = face.bounds.min.y;
    face.bounds = bounds_of(face.corners);
    face.bounds.min.y = bottom;
  }
  spend(5 + static_cast<Effort>(faces_.size() - first) / 2);
}

Chore Site::gather_faces() {
  constexpr std::size_t kAtOnce = 4096;
  const Box box{in_level(region.min), in_level(region.max)};
  const BoxTree::Places found = level.static_faces().overlapping(box);
  const std::vector<std::uint32_t> places(found.begin(), found.end());
  faces_.reserve(places.size());
  for (std::size_t first = 0; first < places.size(); first += kAtOnce) {
    level.static_faces().fetch(
        std::span(places).subspan(first, std::min(kAtOnce, places.size() - first)), faces_);
    make_local(first);
    co_yield take_effort();
  }
  for (const Placement& part : furnishing.solids) {
    const std::size_t first = faces_.size();
    part.prefab->faces().gather(part.transform, box, faces_);
    make_local(first);
    co_yield take_effort();
  }
  for (const Face& face : furnishing.loose_faces) {
    if (!face.bounds.overlaps(box)) continue;
    faces_.push_back(face);
    make_local(faces_.size() - 1);
  }
}

// They come from other trees, and so are in a good order already.
void Site::file_faces() {
  std::vector<BoxTree::Item> items;
  items.reserve(faces_.size());
  for (const Face& face : faces_) items.push_back({face.bounds});
  tree_.fit(items);
  spend(5 + static_cast<Effort>(faces_.size()) / 4);
}

std::span<const Face> Site::faces_in(const Box& box) {
  near_.clear();
  for (const std::uint32_t place : tree_.overlapping(box)) near_.push_back(faces_[place]);
  spend(static_cast<Effort>(tree_.levels().size() + near_.size()) / 3 + 1);
  return near_;
}

std::optional<Gait::Footing> Site::probe(Vec2 point, float low, float high) {
  const Vec3 top = at_height(point, high);
  return gait.surface(faces_in({at_height(point, low), top}), top, 0, high - low);
}

bool Site::is_ground(const Face& face) const {
  const glm::dvec3 a = face.corners[0];
  const glm::dvec3 normal =
      glm::cross(glm::dvec3(face.corners[1]) - a, glm::dvec3(face.corners[2]) - a);
  return (!face.sky || face.is_water()) && !gait.is_barred(face.area) && normal.y != 0 &&
         normal.x * normal.x + normal.z * normal.z <= square(gait.gradient()) * normal.y * normal.y;
}

}  // namespace wary::bake
