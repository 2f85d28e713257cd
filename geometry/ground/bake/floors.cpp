#include "geometry/ground/bake/floors.h"

#include <algorithm>

#include "geometry/ground/furnishing.h"

namespace wary::bake {
namespace {

constexpr std::size_t kMostFloors = 24;
constexpr std::size_t kMostLookedAt = 96;

// Seen from above, by more than `margin`.
bool is_outside(const Polygon& polygon, const Triangle& corners, float margin) {
  for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
    const Vec2 start = flat(polygon.corner(i));
    const Vec2 along = flat(polygon.corner(i + 1)) - start;
    const float least = -margin * glm::length(along);
    const auto is_beyond = [&](Vec3 corner) { return turn(along, flat(corner) - start) < least; };
    if (std::ranges::all_of(corners, is_beyond)) return true;
  }
  return false;
}

bool is_upright(const Triangle& corners) {
  const auto [a, b, c] = corners;
  return flat(a) == flat(b) || flat(b) == flat(c) || flat(c) == flat(a);
}

}  // namespace

void keep_floors(const Level& level, const Furnishing& furnishing, Site& site, Tile& tile) {
  const Vec3 margin(site.cell / 4, ground_slack(site.walker), site.cell / 4);
  std::vector<Face> faces;
  for (Polygon& polygon : tile.polygons) {
    if (polygon.is_level()) continue;
    const Box around = polygon.bounds.grown(margin);
    site.spend(4);
    if (!level.static_faces().overlapping_at_most(around, kMostLookedAt)) continue;
    faces.clear();
    furnishing.gather(level, around, faces);
    site.spend(std::ssize(faces) / 4);
    for (Face& face : faces) {
      const auto floor = face.is_water() ? site.gait.floor_in(face) : std::nullopt;
      if (floor) face = {*floor, face.mesh, false};
    }
    std::erase_if(faces, [&](const Face& face) {
      return face.sky || is_upright(face.corners) || is_outside(polygon, face.corners, margin.x);
    });
    if (faces.size() > kMostFloors) continue;
    polygon.floor_count = faces.size();
    for (const Face& face : faces) tile.floors.push_back(face.corners);
  }
}

}  // namespace wary::bake
