#include "geometry/ground/circuit.h"

#include <algorithm>
#include <utility>

namespace wary {
namespace {

constexpr float kBerth = 0.3F;       // Radii from the outline.
constexpr float kLeastSpacing = 2;   // Radii between stations,
constexpr float kMostStations = 32;  // unless that would make more than these.

// By monotone chains.
std::vector<Place> hull_of(std::vector<Place> corners) {
  std::ranges::stable_sort(corners, {},
                           [](const Place& at) { return std::pair(at.point.x, at.point.z); });
  std::vector<Place> hull;
  for (int half = 0; half < 2; ++half, std::ranges::reverse(corners)) {
    const std::size_t first = hull.size();
    for (const Place& corner : corners) {
      while (hull.size() > first + 1 && turn(flat(hull.back().point - hull.end()[-2].point),
                                             flat(corner.point - hull.back().point)) <= 0) {
        hull.pop_back();
      }
      hull.push_back(corner);
    }
    hull.pop_back();
  }
  return hull;
}

}  // namespace

Circuit circuit_round(const Navmesh& navmesh, std::vector<Place> corners, float least) {
  std::vector<Place> hull = hull_of(std::move(corners));
  Circuit circuit;
  const auto after = [&](std::size_t i) -> const Place& { return hull[(i + 1) % hull.size()]; };
  for (std::size_t i = 0; i < hull.size(); ++i) {
    circuit.round += glm::distance(flat(hull[i].point), flat(after(i).point));
  }
  if (circuit.round < least) return circuit;

  const auto [radius, height] = navmesh.walker().capsule;
  const float spacing = std::max(kLeastSpacing * radius, circuit.round / kMostStations);
  float next = 0;  // Metres along the side in hand.
  for (std::size_t i = 0; i < hull.size(); ++i) {
    const Vec3 along = horizontal(after(i).point - hull[i].point);
    const float length = glm::length(along);
    const Vec3 out = Vec3(along.z, 0, -along.x) * (kBerth * radius / length);
    while (next < length) {
      const float at = std::exchange(next, next + spacing);
      const Place& corner = at < length / 2 ? hull[i] : after(i);
      const Vec3 inward = direction_or(horizontal(corner.polygon->centre - corner.point), Vec3(0));
      const Place from{corner.polygon, corner.point + inward * (navmesh.tiling().cell() / 8)};
      const Vec3 spot = hull[i].point + along * (at / length) + out;
      const auto place =
          navmesh.locate(at_height(flat(spot), from.point.y), {kBerth * radius, height, height});
      if (!place) continue;
      const Stroll back = navmesh.walk_roughly(*place, from.point - place->point);
      if (glm::distance(flat(back.place.point), flat(from.point)) < radius)
        circuit.stations.push_back(*place);
    }
    next -= length;
  }
  return circuit;
}

}  // namespace wary
