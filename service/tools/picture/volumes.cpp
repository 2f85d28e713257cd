#include "service/tools/picture/volumes.h"

#include <map>

#include "service/tools/picture/palette.h"

namespace wary {
namespace {

constexpr std::size_t kMostKeys = 12;
constexpr float kDarkestAt = 2;  // Metres deep.

// Where it lies over what the pixels show. Returns whether any does.
bool draw_water(const Volumes& volumes, float below, const Relief& relief,
                const Projection& projection, Canvas& canvas) {
  if (volumes.waters()->empty()) return false;
  std::vector<float> depths(static_cast<std::size_t>(projection.size.x) * projection.size.y);
  for (const auto& [name, entry] : volumes.by_name()) {
    if (!entry.water) continue;
    const Box bounds = entry.water->bounds();
    if (bounds.min.y > below) continue;
    const Box span = bounds.grown(kUp);
    const Vec2 size = projection.size;
    const glm::ivec2 low = glm::clamp(projection.pixel(bounds.min), Vec2(0), size);
    const glm::ivec2 high = glm::clamp(projection.pixel(bounds.max) + 1.0F, Vec2(0), size);
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const Vec2 at = flat(projection.point(Vec2(x, y) + 0.5F));
        const auto inside = entry.water->clip(at_height(at, span.max.y), at_height(at, span.min.y));
        if (!inside) continue;
        const float surface = span.max.y - inside->from * span.size().y;
        float& depth = depths[y * projection.size.x + x];
        depth = std::max(depth, std::min(kDarkestAt, surface - relief.height(x, y)));
      }
    }
  }
  bool shown = false;
  for (int i = 0; i < std::ssize(depths); ++i) {
    if (depths[i] == 0) continue;
    const float opacity = glm::mix(0.4F, 0.8F, depths[i] / kDarkestAt);
    canvas.blend(i % projection.size.x, i / projection.size.x, faded(palette::kWater, opacity));
    shown = true;
  }
  return shown;
}

void outline(const Cuboid& box, const Projection& projection, Canvas& canvas) {
  const std::array<Vec3, 8> corners = box.corners();
  for (unsigned corner = 0; corner < corners.size(); ++corner) {
    for (const unsigned axis : {1U, 2U, 4U}) {
      if ((corner & axis) == 0) continue;
      canvas.stroke(projection.pixel(corners[corner - axis]), projection.pixel(corners[corner]), 3);
    }
  }
}

}  // namespace

std::vector<Key> draw_volumes(const Volumes& volumes, float below, const Relief& relief,
                              const Projection& projection, Canvas& canvas) {
  std::vector<Key> keys;
  if (draw_water(volumes, below, relief, projection, canvas))
    keys.push_back({"water", palette::kWater});
  std::map<std::string, std::vector<Cuboid>> by_area;
  for (const auto& [name, entry] : volumes.by_name()) {
    const Cuboid box(entry.volume.transform);
    if (entry.zone && box.bounds().min.y <= below) by_area[entry.volume.area].push_back(box);
  }
  for (std::size_t place = 0; const auto& [area, boxes] : by_area) {
    for (const Cuboid& box : boxes) outline(box, projection, canvas);
    const Color color = palette::area(place++);
    canvas.paint(color);
    if (keys.size() < kMostKeys) keys.push_back({"area " + area, color});
  }
  return keys;
}

}  // namespace wary
