// From the shortest route to the cheapest, for a walker with areas.
#include <algorithm>

#include "geometry/ground/prices.h"
#include "geometry/ground/route_search.h"

namespace wary {
namespace {

constexpr float kNearEnough = 1.02F;  // Of the least that any route could cost.
constexpr float kLeastRoom = 200;     // Radii from the shortest route that it looks.
constexpr Effort kNodeEffort = 24;
constexpr int kNodesAtOnce = 16;
constexpr std::size_t kMostSkipped = 32;

// A search that grows too large starts again, more eagerly. The last may grow larger.
constexpr std::size_t kMostNodes = 32'768;
constexpr std::size_t kMostNodesAtLast = 262'144;
constexpr float kMoreEager = 1.8F;
constexpr float kMostEager = 4;

const Passage* passage_from(std::span<const Passage> passages, Vec3 corner) {
  const auto found = std::ranges::find(passages, corner, &Passage::start);
  return found != passages.end() ? &*found : nullptr;
}

}  // namespace

// Of a metre of the path. `touched` gains the path, and the dear zones about it.
float RouteSearch::mean_price(Box& touched) const {
  const auto [radius, height] = navmesh_.walker().capsule;
  float price = 0;
  float length = 0;
  std::optional<Place> from = start_;
  for (const Vec3 to : path_.points) {
    touched.add(box_around(from->point, to));
    const Passage* passage = passage_from(path_.passages, from->point);
    const bool is_a_link = passage != nullptr && passage->kind == Passage::Kind::kLink;
    const auto walk = is_a_link ? std::nullopt : price_walk(navmesh_, abilities_, *from, to);
    if (walk) {
      price += walk->price;
      length += glm::distance(flat(from->point), flat(to));
    } else if (const bool is_a_door = passage != nullptr && passage->kind == Passage::Kind::kDoor;
               is_a_door || is_barred(navmesh_, abilities_, {from->point, to}, is_a_link)) {
      price = kInfinity;  // No walk goes through a shut door, so what is beyond is not known.
    }
    from = walk ? walk->end : navmesh_.locate(to, {radius, height / 2, height / 2});
    if (!from) return kInfinity;
    from->point = to;
  }
  const Tolls tolls(*abilities_.areas, *abilities_.zones, navmesh_.walker().capsule, touched);
  for (const Tolls::Toll& toll : tolls.all()) {
    if (toll.cost > 1) touched.add(toll.zone->bounds);
  }
  return price > 0 ? price / length : 0;
}

// The target, or if it is in a forbidden zone, the nearest place outside that it knows of.
std::optional<Place> RouteSearch::allowed_near(const Place& target) const {
  const auto [radius, height] = navmesh_.walker().capsule;
  const auto zone_at = [&](const Place& place) -> std::optional<Cuboid> {
    const PolygonPrices prices(navmesh_, abilities_, *place.polygon);
    const Tolls::Toll* toll = prices.tolls().find(place.point);
    return toll != nullptr ? std::optional(toll->shape) : std::nullopt;
  };
  const std::optional<Cuboid> zone = zone_at(target);
  if (!zone) return target;
  std::optional<Place> best;
  float least = kInfinity;
  for (int side = 0; side < Cuboid::kSides; ++side) {
    const Vec3 out = horizontal(zone->normal(side));
    if (length_squared(out) < 0.5F) continue;
    const float depth = zone->depth_behind(side, target.point) + PolygonPrices::kBerth * radius;
    const Vec3 spot = target.point + out * (depth / length_squared(out));
    // Of two that are about as near, it takes the one on its own side.
    const float distance = depth + glm::distance(spot, start_->point) / 10;
    const auto place = navmesh_.locate(spot, {2 * radius, height + depth, height + depth});
    if (distance >= least || !place || zone_at(*place)) continue;
    least = distance;
    best = place;
  }
  return best;
}

// Leaves `end` empty if it grows too large. If it runs out, that is the nearest node.
Chore RouteSearch::race_by_price(Place target, Flood::Aim aim, std::size_t most,
                                 std::optional<Flood::Index>& end) {
  flood_.emplace(navmesh_, *start_, abilities_, obstacles_.empty() ? nullptr : &obstacles_, aim);
  Flood::Index nearest = 0;
  float least = kInfinity;
  int count = 0;
  while (const auto node = flood_->next()) {
    const Flood::Node at = (*flood_)[*node];
    if (flood_->is_at_target(*node)) {
      nearest = *node;
      break;
    }
    if (flood_->size() > most) {
      if (most == kMostNodesAtLast) break;
      co_return;
    }
    const float distance = glm::distance(at.point, target.point) + at.cost / 100;
    if (distance < least && !navmesh_.is_shut(*at.polygon) &&
        PolygonPrices(navmesh_, abilities_, *at.polygon).tolls().find(at.point) == nullptr) {
      least = distance;
      nearest = *node;
    }
    if (!path_.weighed.contains({at.point, at.point})) continue;
    while (const auto key = flood_->spread_by_price(*node, target)) {
      need_on_the_way(*key);
      co_yield kNodeEffort;
    }
    if (++count % kNodesAtOnce == 0) co_yield kNodeEffort* kNodesAtOnce;
  }
  end = nearest;
}

// Leaves out each corner that it can walk past for no more.
Chore RouteSearch::straighten_by_price(Flood::Way way) {
  const std::vector<Place>& corners = way.corners;
  path_.passages = std::move(way.passages);
  path_.points.clear();
  const auto is_at_a_passage = [&](Vec3 corner) {
    return std::ranges::any_of(path_.passages, [&](const Passage& each) {
      return each.start == corner || each.end == corner;
    });
  };
  const auto walk = [&](const Place& from, const Place& to) {
    return obstacles_.allows_way(from.point, to.point)
               ? price_walk(navmesh_, abilities_, from, to.point)
               : std::nullopt;
  };
  Place from = *start_;
  for (std::size_t next = 0; next < corners.size(); ++next) {
    const std::size_t first = next;
    std::optional<PricedWalk> best = walk(from, corners[next]);
    for (std::optional<PricedWalk> chain = best;
         chain && next + 1 < corners.size() && next < first + kMostSkipped &&
         !is_at_a_passage(corners[next].point);
         ++next) {
      const auto onward = walk(chain->end, corners[next + 1]);
      const auto straight = onward ? walk(from, corners[next + 1]) : std::nullopt;
      co_yield 6 + 2 * static_cast<Effort>(next - first);
      if (!straight || straight->price == kInfinity ||
          straight->price > 1.001F * (chain->price + onward->price)) {
        break;
      }
      chain = best = straight;
    }
    from = best ? best->end : corners[next];
    path_.points.push_back(corners[next].point);
  }
  if (path_.points.empty()) path_.points.push_back(start_->point);
}

Chore RouteSearch::find_cheapest() {
  const auto [radius, height] = navmesh_.walker().capsule;
  const float price = mean_price(path_.weighed);
  co_yield 10 + 6 * std::ssize(path_.points) +
      static_cast<Effort>(glm::distance(start_->point, path_.points.back()) / (4 * radius));
  const float length = glm::distance(start_->point, path_.points.back());
  path_.weighed = path_.weighed.grown(Vec3(std::max(kLeastRoom * radius, length / 2)));

  float least_cost = abilities_.areas->least_ground_cost();
  abilities_.zones->for_each_in(path_.weighed, [&](const Zone& zone) {
    least_cost = std::min(least_cost, abilities_.areas->find(zone.area).value_or(1));
  });
  const auto last = navmesh_.locate(path_.points.back(), {radius, height / 2, height / 2});
  if (price <= kNearEnough * least_cost || !last) co_return;

  const std::optional<Place> allowed = allowed_near(*last);
  const Place target = allowed.value_or(*last);
  Flood::Aim aim = aim_at(target.point);
  std::optional<Flood::Index> end;
  for (aim.eagerness *= least_cost; !end; aim.eagerness *= kMoreEager) {
    const bool is_last = aim.eagerness * kMoreEager > kMostEager;
    for (Chore part = race_by_price(target, aim, is_last ? kMostNodesAtLast : kMostNodes, end);
         part.resume();) {
      co_yield part.spent();
    }
  }
  if (!flood_->is_at_target(*end) || target.point != last->point) path_.kind = Path::Kind::kPartial;
  for (Chore part = straighten_by_price(flood_->route_to(*end)); part.resume();) {
    co_yield part.spent();
  }
}

}  // namespace wary
