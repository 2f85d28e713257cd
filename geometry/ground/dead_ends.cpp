// Ground between two different outlines of wall is on a loop. Each polygon's depth is its distance
// from such ground, or from ground wide enough to circle on. Each outline that goes all round an
// obstacle also gets a circuit.
#include "geometry/ground/dead_ends.h"

#include <algorithm>
#include <map>
#include <queue>

#include "geometry/ground/wall_outlines.h"

namespace wary {
namespace {

using View = DistrictView;

// Radii from any long wall. In less room than the first, a chaser who cuts across catches one who
// circles.
constexpr float kOpenGround = 14;
constexpr float kAmpleGround = 24;
constexpr float kAmpleLoop = 80;  // Radii round.
constexpr std::uint32_t kNone = WallOutlines::kNone;

// By polygon: about how far its middle is from the nearest long outline. Each takes the nearest
// point of a wall that it or a neighbour knows of.
std::vector<float> room_round(const View& view, std::span<const std::uint32_t> touched) {
  std::vector<float> room(touched.size(), kInfinity);
  std::vector<Vec2> walls(touched.size());
  const auto offer = [&](std::uint32_t id, Vec2 wall) {
    const float distance = glm::distance(flat(view.polygons[id]->centre), wall);
    if (distance >= room[id]) return false;
    room[id] = distance;
    walls[id] = wall;
    return true;
  };
  for (std::uint32_t id = 0; id < touched.size(); ++id) {
    const Polygon& polygon = *view.polygons[id];
    for (std::uint32_t i = 0; touched[id] != kNone && i < polygon.side_count; ++i) {
      if (!view.is_wall(id, i)) continue;
      const Vec2 a = flat(polygon.corner(i));
      const Vec2 b = flat(polygon.corner(i + 1));
      offer(id, a + (b - a) * nearest_along(a, b, flat(polygon.centre)));
    }
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (const View::Link& link : view.links) {
      if (link.drop || room[link.from] == kInfinity) continue;
      has_changed = offer(link.to, walls[link.from]) || has_changed;
    }
  }
  return room;
}

// By polygon: how tight a place it is to go round and round in. Infinite if it is none.
std::vector<float> find_loops(const View& view, WallOutlines& outlines, float radius) {
  std::vector<float> tightness(view.polygons.size(), kInfinity);
  const auto offer = [&](std::uint32_t id, float share_of_ample) {
    tightness[id] = std::min(tightness[id], std::max(0.0F, 1 - share_of_ample));
  };
  const auto offer_loop = [&](std::uint32_t id, float round) {
    offer(id, round / (kAmpleLoop * radius));
  };
  std::vector<std::uint32_t> touched;
  for (std::uint32_t id = 0; id < view.polygons.size(); ++id) {
    const auto [outline, has_more] = outlines.touched_by(id);
    touched.push_back(outline);
    if (view.leads_out[id]) offer(id, 1);
    if (has_more) offer_loop(id, outlines.way_round(outline));
  }
  const std::vector<float> room = room_round(view, touched);
  for (std::uint32_t id = 0; id < view.polygons.size(); ++id) {
    if (room[id] >= kOpenGround * radius) offer(id, room[id] / (kAmpleGround * radius));
  }
  for (const View::Link& link : view.links) {
    const std::uint32_t a = touched[link.from];
    const std::uint32_t b = touched[link.to];
    if (!link.drop && a != b && a != kNone && b != kNone)
      offer_loop(link.from, std::min(outlines.way_round(a), outlines.way_round(b)));
  }
  return tightness;
}

std::vector<DeadEnd> measure(const View& view, const std::vector<float>& tightness) {
  struct Step {
    float depth;
    std::uint32_t polygon;
    std::uint32_t shallower;
    Vec3 point;

    bool operator<(const Step& other) const { return depth > other.depth; }
  };
  std::vector<DeadEnd> ends(view.polygons.size(), {.depth = kInfinity});
  for (std::uint32_t id = 0; id < ends.size(); ++id) {
    if (tightness[id] != kInfinity) ends[id] = {0, tightness[id]};
  }

  // Lists of the links into each polygon.
  std::vector<std::uint32_t> first_into(ends.size(), kNone);
  std::vector<std::uint32_t> next_into(view.links.size());
  for (std::uint32_t i = 0; i < view.links.size(); ++i) {
    next_into[i] = std::exchange(first_into[view.links[i].to], i);
  }
  std::priority_queue<Step> open;
  const auto spread = [&](std::uint32_t id, Vec3 point) {
    for (std::uint32_t i = first_into[id]; i != kNone; i = next_into[i]) {
      const View::Link& link = view.links[i];
      if (ends[link.from].depth != kInfinity) continue;
      const Vec3 middle = (link.left + link.right) / 2.0F;
      open.push({ends[id].depth + glm::distance(point, middle), link.from, id, middle});
    }
  };
  for (std::uint32_t id = 0; id < ends.size(); ++id) {
    if (tightness[id] != kInfinity) spread(id, view.polygons[id]->centre);
  }
  std::vector<Step> taken;
  while (!open.empty()) {
    const Step step = open.top();
    open.pop();
    if (ends[step.polygon].depth != kInfinity) continue;
    ends[step.polygon].depth = step.depth;
    ends[step.polygon].tightness = ends[step.shallower].tightness;
    taken.push_back(step);
    spread(step.polygon, step.point);
  }
  for (; !taken.empty(); taken.pop_back()) {
    const Step& step = taken.back();
    DeadEnd& shallower = ends[step.shallower];
    shallower.onward =
        std::max(shallower.onward, ends[step.polygon].onward + step.depth - shallower.depth);
  }
  return ends;
}

}  // namespace

Effort measure_dead_ends(Navmesh& navmesh, TileKey district) {
  const TileRange own = tiles_in_district(district);
  bool has_ground = false;
  own.for_each(
      [&](TileKey key) { has_ground = has_ground || !navmesh.tile(key)->polygons.empty(); });
  if (!has_ground) return 5;

  const View view(navmesh, tiles_in_district(district, kDistrictView));
  const float radius = navmesh.walker().capsule.radius;
  WallOutlines outlines(navmesh, view, navmesh.tiling().column(own));
  std::vector<DeadEnd> ends = measure(view, find_loops(view, outlines, radius));

  Effort effort = 50 + 2 * view.corner_count;
  std::map<std::uint32_t, std::vector<Station>> stations;  // By polygon.
  for (const Circuit& circuit : outlines.circuits()) {
    effort += 15 * std::ssize(circuit.stations);
    for (const auto& [polygon, point] : circuit.stations) {
      if (!own.contains(polygon->tile->key)) continue;
      stations[view.first_of(polygon->tile) + polygon->index()].push_back({point, circuit.round});
    }
  }
  own.for_each([&](TileKey key) {
    const Tile* tile = navmesh.tile(key);
    const std::uint32_t first = view.first_of(tile);
    const std::uint32_t end = first + tile->polygons.size();
    std::vector<Station> in_tile;
    for (auto each = stations.lower_bound(first); each != stations.lower_bound(end); ++each) {
      ends[each->first].first_station = in_tile.size();
      ends[each->first].station_count = each->second.size();
      in_tile.insert(in_tile.end(), each->second.begin(), each->second.end());
    }
    navmesh.set_dead_ends(key, {ends.begin() + first, ends.begin() + end}, std::move(in_tile));
  });
  return effort;
}

}  // namespace wary
