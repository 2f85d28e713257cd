// A walker's navmesh on a picture: each island in a colour, and an arrow for each drop.
#include <algorithm>

#include "geometry/ground/islands.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

constexpr float kOpacity = 0.42F;
constexpr float kSameFloor = 0.3F;         // Metres.
constexpr float kLeastPixelsForLines = 2;  // In a radius.

bool shows(const Relief& relief, const Polygon& polygon, Vec2 pixel) {
  const float floor = relief.floor_height(pixel);
  return floor > polygon.bounds.min.y - kSameFloor && floor < polygon.bounds.max.y + kSameFloor;
}

// Returns whether any of it shows.
bool fill(const Polygon& polygon, Color color, const Relief& relief, const Projection& projection,
          Canvas& map) {
  const glm::ivec2 low = glm::max(projection.pixel(polygon.bounds.min), 0.0F);
  const glm::ivec2 high = glm::min(projection.pixel(polygon.bounds.max), Vec2(projection.size - 1));
  bool shown = false;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const Vec2 pixel = Vec2(x, y) + 0.5F;
      if (!shows(relief, polygon, pixel) || !polygon.lies_under(flat(projection.point(pixel))))
        continue;
      map.blend(x, y, color);
      shown = true;
    }
  }
  return shown;
}

}  // namespace

void Picture::outline(const Polygon& polygon) {
  if (!shows(relief_, polygon, projection_.pixel(polygon.centre))) return;
  for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
    if (polygon.sides()[i].is_open()) continue;
    map_.stroke(projection_.pixel(polygon.corner(i)), projection_.pixel(polygon.corner(i + 1)), 1);
  }
  for (const Drop& drop : polygon.drops()) {
    const Vec2 tip = projection_.pixel(drop.landing);
    const Vec2 back = projection_.pixel(drop.brink) - tip;
    const Vec2 wing = Vec2(back.y, -back.x) * 0.4F;
    map_.triangle({tip, tip + back + wing, tip + back - wing});
  }
}

std::size_t Picture::navmesh(const Navmesh& navmesh) {
  const Box window{projection_.corner, projection_.point(projection_.size)};
  const bool with_lines =
      navmesh.walker().capsule.radius * projection_.pixels_per_meter >= kLeastPixelsForLines;
  std::size_t shown = 0;
  for (const Island& island :
       islands_of(navmesh, navmesh.keys_in(navmesh.tiling().keys_in(window)))) {
    const Color color = palette::island(shown);
    bool shows_any = false;
    for (const Polygon* polygon : island.polygons) {
      shows_any = fill(*polygon, faded(color, kOpacity), relief_, projection_, map_) || shows_any;
    }
    if (!shows_any) continue;
    ++shown;
    if (!with_lines) continue;
    for (const Polygon* polygon : island.polygons) outline(*polygon);
    map_.paint(color);
  }
  if (shown > 0) key("navmesh", palette::island(0));
  if (shown > 1) key("other colours: islands apart from it", palette::island(1));
  return shown;
}

}  // namespace wary
