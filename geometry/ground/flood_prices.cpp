// A flood for a walker to which some ground is dearer than other. A taut string is then no longer
// the best way, so it goes straight from point to point: points spread along each portal, those
// where a zone's outline crosses one, and a zone's corners. Zones are never baked, so they may move
// freely.
#include <algorithm>

#include "geometry/ground/flood.h"
#include "geometry/ground/prices.h"

namespace wary {
namespace {

constexpr float kSpacing = 4;  // Radii between the points on a portal.
constexpr float kLastLane = 255;

// Where a route's corners may be: just outside a dear zone, or just inside a cheap one.
Cuboid rim_of(const Tolls::Toll& toll, float radius) {
  return toll.shape.widened((toll.cost > 1 ? 1.0F : -1.0F) * PolygonPrices::kBerth * radius, 0, 0);
}

}  // namespace

void Flood::offer(Index parent, const Exit& exit, Lane lane, Vec3 point, float cost) {
  const Index known = find(exit.portal, lane);
  if (cost == kInfinity || (known != 0 && nodes_[known].settled)) return;
  const Vec2 here = flat(point);
  const Node to{{here, cost, here, here}, point, cost, {here, here}};
  if (exit.drop || allows(nodes_[parent], to)) cross(parent, exit, to, lane, known);
}

void Flood::offer_corners(Index parent, const PolygonPrices& prices) {
  const Node from = nodes_[parent];
  const Polygon& polygon = *from.polygon;
  const Exit within{.to = &polygon, .portal = reinterpret_cast<std::uintptr_t>(&polygon)};
  std::uint32_t count = 0;
  for (const Tolls::Toll& toll : prices.tolls().all()) {
    const std::array corners = rim_of(toll, navmesh_->walker().capsule.radius).corners();
    for (auto corner = corners.begin(); corner != corners.end(); ++corner) {
      const auto is_under = [&](Vec3 other) { return flat(other) == flat(*corner); };
      if (!polygon.lies_under(flat(*corner)) || std::any_of(corners.begin(), corner, is_under))
        continue;
      const Vec3 point = navmesh_->on_ground(polygon, at_height(flat(*corner), polygon.centre.y));
      // No address has bits as high as these.
      Exit exit = within;
      exit.portal += std::uint64_t{count >> 8U} << 52U;
      offer(parent, exit, static_cast<Lane>(count++), point,
            from.cost + prices.of(from.point, point));
    }
  }
}

void Flood::offer_portal(Index parent, const Exit& exit, const PolygonPrices& prices, float toll) {
  const Node from = nodes_[parent];
  const float radius = navmesh_->walker().capsule.radius;
  const auto berth_at = [&](bool ledge) { return (ledge ? kLedgeBerth : kCornerBerth) * radius; };
  Vec3 first = toward(exit.right, exit.left, berth_at(exit.ledge_on_right));
  Vec3 last = toward(exit.left, exit.right, berth_at(exit.ledge_on_left));
  // Both sides of the portal number its points alike.
  if (std::pair(first.x, first.z) > std::pair(last.x, last.z)) std::swap(first, last);
  const auto offer_at = [&](float share) {
    const Vec3 point = first + (last - first) * share;
    offer(parent, exit, static_cast<Lane>(std::lround(share * kLastLane)), point,
          from.cost + prices.of(from.point, point) + toll);
  };
  const float length = glm::distance(flat(first), flat(last));
  if (length < radius && prices.tolls().empty()) return offer_at(0.5F);
  const float gaps = std::max(1.0F, std::round(length / (kSpacing * radius)));
  for (int i = 0; i <= static_cast<int>(gaps); ++i) offer_at(static_cast<float>(i) / gaps);
  for (const Tolls::Toll& zone : prices.tolls().all()) {
    const auto inside = rim_of(zone, radius).clip(first, last);
    if (inside && inside->from > 0) offer_at(inside->from);
    if (inside && inside->to < 1) offer_at(inside->to);
  }
}

void Flood::offer_drop(Index parent, const Exit& exit, const PolygonPrices& prices, float toll) {
  const Node from = nodes_[parent];
  const Vec2 brink = flat(exit.right);
  if (is_barred(*navmesh_, abilities_, {exit.right, exit.left}, exit.link != nullptr) ||
      !allows(from, {{brink, 0, brink, brink}, exit.right})) {
    return;
  }
  const bool is_walked = exit.jump == nullptr && exit.link == nullptr;
  offer(parent, exit, Lane::kShortest, is_walked ? exit.right : exit.left,
        from.cost + prices.of(from.point, exit.right) + toll);
}

std::optional<TileKey> Flood::spread_by_price(Index node, const Place& target) {
  is_priced_ = true;
  const Node from = nodes_[node];
  const PolygonPrices prices(*navmesh_, abilities_, *from.polygon);
  if (from.polygon == target.polygon) {
    offer(node, {.to = target.polygon, .portal = kTarget}, Lane::kShortest, target.point,
          from.cost + prices.of(from.point, target.point));
  }
  offer_corners(node, prices);
  return navmesh_->for_each_exit<Navmesh::kThroughGates>(*from.polygon, [&](const Exit& exit) {
    if (exit.portal == from.portal) return;
    const bool is_a_passage =
        exit.jump != nullptr || exit.link != nullptr || navmesh_->is_shut(*exit.to);
    const std::optional<float> toll = is_a_passage ? toll_of(*from.polygon, exit) : 0;
    if (!toll) return;
    exit.drop ? offer_drop(node, exit, prices, *toll) : offer_portal(node, exit, prices, *toll);
  });
}

}  // namespace wary
