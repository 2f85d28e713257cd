#include "geometry/ground/navmesh.h"

#include <algorithm>
#include <atomic>

namespace wary {
namespace {

constexpr std::size_t kMostReplaced = 256;

std::uint64_t new_revision() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

// The side by which a line leaves a polygon. Neighbours judge a corner that they share alike, so a
// line through one is not lost.
struct WayOut {
  const Side* side = nullptr;
  Vec3 end;     // Of the side.
  float share;  // Of the way along it.
};

WayOut way_out_of(const Polygon& polygon, Vec2 origin, Vec2 direction) {
  const Side* before = &polygon.sides().back();
  float was_left = turn(direction, flat(before->start) - origin);
  for (const Side& side : polygon.sides()) {
    const float left = turn(direction, flat(side.start) - origin);
    if (was_left <= 0 && left > 0) return {before, side.start, was_left / (was_left - left)};
    was_left = left;
    before = &side;
  }
  return {};
}

Stroll::End end_at(const Side& side) {
  if (side.kind == Side::Kind::kBrink) return Stroll::End::kBrink;
  return side.kind == Side::Kind::kLedge ? Stroll::End::kLedge : Stroll::End::kWall;
}

}  // namespace

Navmesh::Navmesh(const Level& level, const Walker& walker)
    : level_(&level), walker_(walker), gait_(walker), tiling_(walker), revision_(new_revision()) {}

// ---- Tiles

const Navmesh::Extra& Navmesh::extra_of(TileKey key) const {
  static const Extra kNothing;
  const auto found = slots_.find(key);
  return found != slots_.end() && found->second.extra ? *found->second.extra : kNothing;
}

const Furnishing& Navmesh::furnishing(TileKey key) const { return extra_of(key).furnishing; }

std::vector<TileKey> Navmesh::keys_in(const TileRange& range) const {
  std::vector<TileKey> keys;
  if (range.count() < static_cast<double>(slots_.size())) {
    range.for_each([&](TileKey key) {
      if (slots_.contains(key)) keys.push_back(key);
    });
  } else {
    for (const auto& [key, slot] : slots_) {
      if (range.contains(key)) keys.push_back(key);
    }
  }
  std::ranges::sort(keys);
  return keys;
}

std::size_t Navmesh::bytes() const {
  return slots_.capacity() * (sizeof(TileKey) + sizeof(Slot) + 1) + extra_bytes_ +
         link_ends_.capacity() *
             (sizeof(TileKey) + sizeof(std::vector<LinkEnd>) + 2 * sizeof(LinkEnd));
}

void Navmesh::put(std::shared_ptr<const Tile> tile, Furnishing furnishing,
                  std::uint64_t shut_gates) {
  const auto bytes_of = [](const Extra& extra) {
    return sizeof(Extra) + extra.dead_ends.size() * sizeof(DeadEnd) +
           extra.stations.size() * sizeof(Station) +
           (extra.furnishing.solids.size() + extra.furnishing.gates.size()) * sizeof(Placement) +
           extra.furnishing.loose_faces.size() * sizeof(Face);
  };
  Slot& slot = slots_[tile->key];
  if (slot.tile) {
    if (replaced_.size() == kMostReplaced) {
      replaced_.clear();
      ++generation_;
    }
    replaced_.push_back(std::move(slot.tile));
    if (slot.extra) extra_bytes_ -= bytes_of(*slot.extra);
    revision_ = new_revision();
  }
  slot = {std::move(tile)};
  if (furnishing.empty()) return;
  has_had_a_shut_gate_ = has_had_a_shut_gate_ || shut_gates != 0;
  slot.extra = std::make_unique<Extra>(std::move(furnishing), shut_gates);
  extra_bytes_ += bytes_of(*slot.extra);
}

bool Navmesh::set_gates(TileKey key, const Furnishing& furnishing, std::uint64_t shut) {
  const Extra& old = extra_of(key);
  if (old.shut_gates == shut && old.furnishing.doors == furnishing.doors) return false;
  Extra& extra = *slots_.at(key).extra;
  extra.shut_gates = shut;
  extra.furnishing.doors = furnishing.doors;
  has_had_a_shut_gate_ = true;
  revision_ = new_revision();
  return true;
}

void Navmesh::set_links(std::shared_ptr<const OpenLinks> links) {
  links_ = std::move(links);
  link_ends_ = {};
  for (const auto& link : *links_) {
    for (const LinkEnd& end : {LinkEnd{link, true}, LinkEnd{link, false}}) {
      const Box around = Box{end.here(), end.here()}.grown(Vec3(link_reach().aside));
      tiling_.keys_in(around).for_each([&](TileKey key) { link_ends_[key].push_back(end); });
    }
  }
  revision_ = new_revision();
}

void Navmesh::set_dead_ends(TileKey key, std::vector<DeadEnd> by_polygon,
                            std::vector<Station> stations) {
  std::unique_ptr<Extra>& extra = slots_.at(key).extra;
  if (stations.empty() &&
      std::ranges::all_of(by_polygon, [](DeadEnd end) { return end.depth == 0; }))
    by_polygon = {};
  if (!extra && by_polygon.empty()) return;
  if (!extra) {
    extra = std::make_unique<Extra>();
    extra_bytes_ += sizeof(Extra);
  }
  extra_bytes_ += (by_polygon.size() - extra->dead_ends.size()) * sizeof(DeadEnd);
  extra_bytes_ += (stations.size() - extra->stations.size()) * sizeof(Station);
  extra->dead_ends = std::move(by_polygon);
  extra->stations = std::move(stations);
}

// ---- Places

std::shared_ptr<const std::string> Navmesh::door_at(const Polygon& polygon) const {
  const Extra& extra = extra_of(polygon.tile->key);
  std::shared_ptr<const std::string> door;
  for (std::uint64_t shut = polygon.gates & extra.shut_gates; shut != 0; shut &= shut - 1) {
    door = extra.furnishing.doors[std::countr_zero(shut)];
    if (!door) break;
  }
  return door;
}

bool Navmesh::has(const Passage& passage) const {
  const TileKey key = tiling_.key_at(passage.start);
  if (passage.kind == Passage::Kind::kDoor) {
    const Extra& extra = extra_of(key);
    const auto& doors = extra.furnishing.doors;
    const auto door = std::ranges::find(doors, passage.name);
    return door != doors.end() && (extra.shut_gates >> (door - doors.begin()) & 1) != 0;
  }
  if (passage.kind == Passage::Kind::kJump) return true;
  const auto ends = link_ends_.find(key);
  return ends != link_ends_.end() && std::ranges::any_of(ends->second, [&](const LinkEnd& end) {
           return &end.link->name == passage.name.get();
         });
}

DeadEnd Navmesh::dead_end(const Polygon& polygon) const {
  const std::vector<DeadEnd>& ends = extra_of(polygon.tile->key).dead_ends;
  return polygon.index() < ends.size() ? ends[polygon.index()] : DeadEnd();
}

std::span<const Station> Navmesh::stations_in(const Polygon& polygon) const {
  const Extra& extra = extra_of(polygon.tile->key);
  if (extra.stations.empty()) return {};
  const DeadEnd& end = extra.dead_ends[polygon.index()];
  return std::span(extra.stations).subspan(end.first_station, end.station_count);
}

Vec3 Navmesh::on_ground(const Polygon& polygon, Vec3 point, float highest) const {
  const Box& bounds = polygon.bounds;
  point.y = std::clamp(point.y, bounds.min.y, bounds.max.y);
  if (polygon.is_level()) return point;
  const float slack = ground_slack(walker_);
  const Box probe{at_height(flat(point), bounds.min.y - slack),
                  at_height(flat(point), std::min(highest, bounds.max.y + slack))};
  // Over a crack, it keeps its height.
  if (polygon.floor_count > 0) {
    prefetch(polygon.first_floor, polygon.floor_count);
    float highest_floor = -kInfinity;
    for (const Triangle& floor : polygon.floors()) {
      const float height = height_on(floor, probe.max, 0, probe.size().y).value_or(-kInfinity);
      highest_floor = std::max(highest_floor, height);
    }
    return highest_floor > -kInfinity ? at_height(flat(point), highest_floor) : point;
  }
  thread_local std::vector<Face> faces;
  faces.clear();
  furnishing(polygon.tile->key).gather(*level_, probe, faces);
  const auto footing = gait_.surface(faces, probe.max, 0, probe.size().y);
  return footing ? at_height(flat(point), footing->height) : point;
}

std::optional<Place> Navmesh::nearest_place(Vec3 point, const Reach& reach, bool roughly) const {
  const float slack = ground_slack(walker_);
  const Box around{point - Vec3(reach.aside, reach.below + slack, reach.aside),
                   point + Vec3(reach.aside, reach.above + slack, reach.aside)};
  std::optional<Place> best;
  float least = kInfinity;
  const auto consider = [&](const Polygon& polygon) {
    Vec3 nearest = polygon.nearest_to(point);
    const float across = length_squared(horizontal(nearest - point));
    if (across > square(reach.aside) || across >= least || is_shut(polygon)) return;
    if (!roughly) nearest = on_ground(polygon, nearest);
    const float rise = nearest.y - point.y;
    if (rise > reach.above || -rise > reach.below || across + square(rise) >= least) return;
    least = across + square(rise);
    best = {&polygon, nearest};
  };
  // Nearly always it stands on a polygon, and then no other matters.
  if (const Tile* own = tile(tiling_.key_at(point))) {
    for (const Polygon& polygon : own->polygons) {
      if (polygon.bounds.overlaps(around) && polygon.lies_under(flat(point))) consider(polygon);
    }
    if (least <= square(slack)) return best;
  }
  tiling_.keys_in(around).for_each([&](TileKey key) {
    const Tile* near = tile(key);
    if (near == nullptr) return;
    for (const Polygon& polygon : near->polygons) {
      if (polygon.bounds.overlaps(around)) consider(polygon);
    }
  });
  return best;
}

std::optional<Place> Navmesh::locate(Vec3 point, const Reach& reach) const {
  return nearest_place(point, reach, false);
}

std::optional<Place> Navmesh::locate_roughly(Vec3 point, const Reach& reach) const {
  return nearest_place(point, reach, true);
}

std::optional<Place> Navmesh::landing_of(const Tile& tile, const Drop& drop) const {
  if (drop.to != Drop::kElsewhere) {
    const Polygon& polygon = tile.polygons[drop.to];
    return is_shut(polygon) ? std::nullopt : std::optional(Place{&polygon, drop.landing});
  }
  const float step = std::min(gait_.rise(), gait_.drop()) / 2;
  return locate(drop.landing, {0.5F * walker_.capsule.radius, step, step});
}

// ---- Links

// A small body's navmesh comes nearer to walls and edges, and its tiles are small.
Reach Navmesh::link_reach() const {
  const float radius = walker_.capsule.radius;
  return {std::min(kLinkSlack, 16 * radius) + radius, kLinkSlack, kLinkSlack};
}

// A swimmer's feet are well under the surface that a ladder comes down to.
std::optional<Place> Navmesh::link_end_at(Vec3 point) const {
  Reach reach = link_reach();
  if (const auto place = locate(point, reach)) return place;
  reach.below += gait_.draught();
  const auto place = locate(point, reach);
  return place && place->polygon->area_id == kDeepWater ? place : std::nullopt;
}

std::optional<TileKey> Navmesh::missing_in(const Box& box) const {
  std::optional<TileKey> missing;
  tiling_.keys_in(box).for_each([&](TileKey key) {
    if (tile(key) == nullptr) missing = key;
  });
  return missing;
}

std::optional<TileKey> Navmesh::for_each_link_end(const Polygon& polygon, VisitLink visit) const {
  const auto ends = link_ends_.find(polygon.tile->key);
  if (ends == link_ends_.end()) return std::nullopt;
  const Reach reach = link_reach();
  const auto around = [&](Vec3 point) {
    return Box{point, point}.grown({reach.aside, kLinkSlack + gait_.draught(), reach.aside});
  };
  for (const LinkEnd& end : ends->second) {
    if (!polygon.bounds.overlaps(around(end.here()))) continue;
    if (const auto missing = missing_in(around(end.here()))) return missing;
    const std::optional<Place> here = link_end_at(end.here());
    if (!here || here->polygon != &polygon) continue;
    if (const auto missing = missing_in(around(end.there()))) return missing;
    if (const std::optional<Place> there = link_end_at(end.there())) visit(end, *here, *there);
  }
  return std::nullopt;
}

// ---- Walks

const Polygon* Navmesh::cross_border(const Tile& next, const Side& side, Vec3 point) const {
  const int way = static_cast<int>(side.across);
  const float along = way % 2 == 0 ? point.z : point.x;
  for (const Threshold& threshold : next.thresholds(opposite_way(way))) {
    if (along >= threshold.from && along <= threshold.to &&
        std::abs(threshold.height_at(along) - point.y) <= walker_.capsule.height / 2) {
      return &next.polygons[threshold.polygon];
    }
  }
  return nullptr;
}

template <class Leave>
Stroll Navmesh::stroll(const Place& from, Vec3 offset, const Leave& leave) const {
  const Vec2 origin = flat(from.point);
  const Vec2 direction = flat(offset);
  const Vec2 goal = origin + direction;
  const Polygon* polygon = from.polygon;
  const auto end = [&](Vec2 point, Stroll::End how) -> Stroll {
    const float y = std::clamp(from.point.y, polygon->bounds.min.y, polygon->bounds.max.y);
    return {{polygon, at_height(point, y)}, how};
  };
  constexpr int kMostInATile = 4096;
  for (int crossed = 0; crossed < kMostInATile; ++crossed) {
    const auto [side, side_end, share] = way_out_of(*polygon, origin, direction);
    if (side == nullptr) break;
    const Vec2 along = flat(side_end - side->start);
    if (turn(along, goal - flat(side->start)) >= 0) return end(goal, Stroll::End::kComplete);

    const Vec3 crossing = side->start + (side_end - side->start) * share;
    const Polygon* next = nullptr;
    if (side->kind == Side::Kind::kInner) {
      next = &polygon->tile->polygons[side->across];
      polygon->tile->prefetch_round(side->twin);
    } else if (side->kind == Side::Kind::kBorder) {
      const TileKey key = polygon->tile->key.beside(static_cast<int>(side->across));
      const Tile* beyond = tile(key);
      if (beyond == nullptr) return {{polygon, crossing}, Stroll::End::kUnbaked, Vec3(0), key};
      next = cross_border(*beyond, *side, crossing);
      crossed = 0;
    }
    if (next != nullptr && !is_shut(*next)) {
      leave(Place{polygon, crossing});
      polygon = next;
      continue;
    }
    const Vec3 inward = direction_or(horizontal(polygon->centre - crossing), Vec3(0));
    Stroll stopped = end(flat(crossing + inward * (tiling_.cell() / 64)), end_at(*side));
    stopped.normal = direction_or({-along.y, 0, along.x}, Vec3(0));
    return stopped;
  }
  return polygon->lies_under(goal) ? end(goal, Stroll::End::kComplete)
                                   : Stroll{from, Stroll::End::kLost};
}

Stroll Navmesh::walk_roughly(const Place& from, Vec3 offset) const {
  return stroll(from, offset, [](const Place& /*place*/) {});
}

Stroll Navmesh::walk_roughly(const Place& from, Vec3 offset, VisitPlace leave) const {
  return stroll(from, offset, leave);
}

Stroll Navmesh::walk(const Place& from, Vec3 offset) const {
  Stroll stroll = walk_roughly(from, offset);
  auto& [polygon, point] = stroll.place;
  if (polygon->is_level()) return stroll;
  // Something thin may hang over the lower end of a slope.
  const float run = glm::distance(flat(point), flat(from.point));
  point = on_ground(*polygon, point,
                    from.point.y + gait_.rise() + run * std::max(2 * gait_.gradient(), 4.0F));
  return stroll;
}

}  // namespace wary
