#include "geometry/ground/prices.h"

#include <algorithm>

namespace wary {

// A straight line between two points of uneven ground may pass over it or under it.
PolygonPrices::PolygonPrices(const Navmesh& navmesh, const Abilities& abilities,
                             const Polygon& polygon)
    : ground_cost_(abilities.areas->cost_of(polygon.area_id)), exposure_(abilities.exposure.get()) {
  const Capsule& capsule = navmesh.walker().capsule;
  const Vec2 margin(kMargin * capsule.radius,
                    std::min(polygon.bounds.size().y, capsule.height) / 2);
  tolls_ = Tolls(*abilities.areas, *abilities.zones, capsule, polygon.bounds, margin);
}

std::optional<PricedWalk> price_walk(const Navmesh& navmesh, const Abilities& abilities,
                                     const Place& from, Vec3 to) {
  float price = 0;
  Vec3 at = from.point;
  const auto pay = [&](const Place& place) {
    price += PolygonPrices(navmesh, abilities, *place.polygon).of(at, place.point);
    at = place.point;
  };
  const Stroll stroll = navmesh.walk_roughly(from, to - from.point, pay);
  const Polygon& last = *stroll.place.polygon;
  const float miss = std::abs(std::clamp(to.y, last.bounds.min.y, last.bounds.max.y) - to.y);
  if (glm::distance(flat(stroll.place.point), flat(to)) > navmesh.tiling().cell() / 8 ||
      miss > navmesh.walker().capsule.height / 2) {
    return std::nullopt;
  }
  pay({&last, to});
  return PricedWalk{price, {&last, at_height(flat(stroll.place.point), to.y)}};
}

bool is_barred(const Navmesh& navmesh, const Abilities& abilities, const Segment& way,
               bool only_its_end) {
  const Tolls tolls(*abilities.areas, *abilities.zones, navmesh.walker().capsule,
                    box_around(only_its_end ? way.end : way.start, way.end));
  return only_its_end ? tolls.find(way.end) != nullptr : tolls.barrier(way).has_value();
}

}  // namespace wary
