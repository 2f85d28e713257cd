// A flood for a walker to which some ground is dearer than other. A taut string is then no longer
// the best way, so it goes straight from point to point: points spread along each portal, those
// where a zone's outline crosses one, and a zone's outline itself. Zones are never baked, so they
// may move freely.
#include <algorithm>

#include "geometry/ground/flood.h"
#include "geometry/ground/prices.h"
#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr float kSpacing = 4;  // Radii between the points on a portal.
constexpr float kLastLane = 255;

// Where a route's corners may be: just outside a dear zone, or just inside a cheap one.
Cuboid rim_of(const Tolls::Toll& toll, float radius) {
  return toll.shape.widened((toll.cost > 1 ? 1.0F : -1.0F) * PolygonPrices::kBerth * radius, 0, 0);
}

// Calls `visit(a, b)` for each side of its outline, as seen from above, in turn.
template <class Visit>
void for_each_edge(const Cuboid& shape, const Visit& visit) {
  const std::array corners = shape.corners();
  const auto is_before = [](Vec3 a, Vec3 b) { return std::pair(a.x, a.z) < std::pair(b.x, b.z); };
  const Vec2 first = flat(std::ranges::min(corners, is_before));
  Vec2 a = first;
  for (std::size_t sides = 0; sides < corners.size(); ++sides) {
    Vec2 b = a;
    for (const Vec3 corner : corners) {
      const Vec2 other = flat(corner);
      if (glm::distance(other, a) > kSkin && (b == a || turn(b - a, other - a) < 0)) b = other;
    }
    if (b == a) return;
    visit(a, b);
    if (glm::distance(b, first) <= kSkin) return;
    a = b;
  }
}

}  // namespace

void Flood::offer(Index parent, const Exit& exit, Lane lane, Vec3 point, float cost) {
  ++offers_;
  const Index known = find(exit.portal, lane);
  if (cost == kInfinity || (known != 0 && nodes_[known].settled)) return;
  const Vec2 here = flat(point);
  const Node to{{here, cost, here, here}, point, cost, {here, here}};
  if (exit.drop || allows(nodes_[parent], to)) cross(parent, exit, to, lane, known);
}

void Flood::offer_rims(Index parent, const PolygonPrices& prices, Vec3 target) {
  const Node from = nodes_[parent];
  const Polygon& polygon = *from.polygon;
  std::uint64_t count = 0;
  const auto offer_at = [&](Vec2 spot) {
    if (!polygon.lies_under(spot)) return;
    const Vec3 point = navmesh_->on_ground(polygon, at_height(spot, polygon.centre.y));
    // No address has bits as high as these.
    const PortalId within = reinterpret_cast<std::uintptr_t>(&polygon) + (count >> 8U << 52U);
    offer(parent, {.to = &polygon, .portal = within}, static_cast<Lane>(count++), point,
          from.cost + prices.of(from.point, point));
  };
  const float radius = navmesh_->walker().capsule.radius;
  for (const Tolls::Toll& toll : prices.tolls().all()) {
    const bool is_impassable = toll.cost == kInfinity;
    for_each_edge(rim_of(toll, radius), [&](Vec2 a, Vec2 b) {
      offer_at(a);
      // A way into or out of a zone is best square to its side.
      for (const Vec3 end : {nodes_[0].point, target}) {
        if (toll.shape.contains(end)) offer_at(a + (b - a) * nearest_along(a, b, flat(end)));
      }
      if (is_impassable) return;
      const float gaps = std::ceil(glm::distance(a, b) / (kSpacing * radius));
      const float middle = gaps * nearest_along(a, b, flat(polygon.centre));
      const float reach = gaps * glm::length(flat(polygon.bounds.size())) / glm::distance(a, b);
      const int last = static_cast<int>(std::min(middle + reach, gaps - 1));
      for (int i = static_cast<int>(std::max(middle - reach, 1.0F)); i <= last; ++i) {
        offer_at(a + (b - a) * (static_cast<float>(i) / gaps));
      }
    });
  }
}

void Flood::offer_portal(Index parent, const Exit& exit, const PolygonPrices& prices, float toll,
                         const Place& target) {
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
  if (exit.to->area_id != from.polygon->area_id) {
    offer_at(nearest_along(flat(first), flat(last), flat(from.point)));
    if (exit.to == target.polygon)
      offer_at(nearest_along(flat(first), flat(last), flat(target.point)));
  }
  for (const Tolls::Toll& zone : prices.tolls().all()) {
    const auto inside = rim_of(zone, radius).clip(first, last);
    if (inside && inside->from > 0) offer_at(inside->from);
    if (inside && inside->to < 1) offer_at(inside->to);
  }
}

void Flood::offer_drop(Index parent, const Exit& exit, const PolygonPrices& prices, float toll) {
  const Node from = nodes_[parent];
  const Vec2 brink = flat(exit.right);
  if (is_barred(*navmesh_, abilities_, {exit.right, exit.left},
                exit.link != nullptr && !carries(exit.link->link->seconds)) ||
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
  offer_rims(node, prices, target.point);
  const auto missing =
      navmesh_->for_each_exit<Navmesh::kThroughGates>(*from.polygon, [&](const Exit& exit) {
        if (exit.portal == from.portal) return;
        const bool is_a_passage =
            exit.jump != nullptr || exit.link != nullptr || navmesh_->is_shut(*exit.to);
        const std::optional<float> toll = is_a_passage ? toll_of(*from.polygon, exit) : 0;
        if (!toll) return;
        exit.drop ? offer_drop(node, exit, prices, *toll)
                  : offer_portal(node, exit, prices, *toll, target);
      });
  // Each offer was tried against every zone.
  effort_ += std::exchange(offers_, 0) * (2 + std::ssize(prices.tolls().all())) / 4;
  return missing;
}

}  // namespace wary
