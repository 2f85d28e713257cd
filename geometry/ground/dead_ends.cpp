// Walls that meet form outlines: one round the outside, and one round each pillar or block of
// rooms. Ground between two different outlines is on a loop. Each polygon's depth is its distance
// from such ground, or from ground wide enough to circle on. Each outline that goes all round an
// obstacle also gets a circuit.
#include "geometry/ground/dead_ends.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "geometry/ground/circuit.h"

namespace wary {
namespace {

constexpr float kShortestLoop = 26;  // Radii round an obstacle. A chaser reaches across less.
// Radii from any long wall. In less room than this, a chaser who cuts across catches one who
// circles.
constexpr float kOpenGround = 12;
constexpr std::uint32_t kNone = ~0U;

// The polygons in view, numbered, and the ways between them.
class View {
 public:
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    Vec3 right;
    Vec3 left;
    bool drop;
  };

  View(const Navmesh& navmesh, const TileRange& range) {
    for (const TileKey key : navmesh.keys_in(range)) {
      const Tile* tile = navmesh.tile(key);
      starts_[tile] = polygons.size();
      for (const Polygon& polygon : tile->polygons) {
        polygons.push_back(&polygon);
        first_corners.push_back(std::exchange(corner_count, corner_count + polygon.side_count));
      }
    }
    leads_out.resize(polygons.size());
    for (std::uint32_t id = 0; id < polygons.size(); ++id) {
      const auto link = [&](const Exit& exit) {
        const auto start = starts_.find(exit.to->tile);
        if (start == starts_.end()) {
          leads_out[id] = true;
        } else {
          links.push_back({id, start->second + exit.to->index(), exit.right, exit.left, exit.drop});
        }
      };
      if (navmesh.for_each_exit<Navmesh::kThroughGates>(*polygons[id], link)) leads_out[id] = true;
    }
  }

  std::uint32_t first_of(const Tile* tile) const { return starts_.at(tile); }

  std::vector<const Polygon*> polygons;
  std::vector<std::uint32_t> first_corners;
  std::uint32_t corner_count = 0;
  std::vector<bool> leads_out;
  std::vector<Link> links;

 private:
  absl::flat_hash_map<const Tile*, std::uint32_t> starts_;
};

// Polygons' corners, in sets that lie on one outline.
class Outlines {
 public:
  Outlines(const View& view, float radius)
      : view_(view), radius_(radius), parents_(view.corner_count), lengths_(parents_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (const View::Link& link : view.links) {
      if (link.drop || link.from > link.to) continue;
      for (const Vec3 end : {link.right, link.left}) {
        join(corner_at(link.from, end), corner_at(link.to, end));
      }
    }
    for (std::uint32_t id = 0; id < view.polygons.size(); ++id) join_walls(id);
  }

  // Of those long enough to run round: one that the polygon touches, and whether it touches more.
  std::pair<std::uint32_t, bool> touched_by(std::uint32_t id) {
    std::uint32_t first = kNone;
    for (std::uint32_t i = 0; i < view_.polygons[id]->side_count; ++i) {
      const std::uint32_t outline = find(view_.first_corners[id] + i);
      if (lengths_[outline] < kShortestLoop * radius_) continue;
      if (first != kNone && outline != first) return {first, true};
      first = outline;
    }
    return {first, false};
  }

  // The corners of each that goes all round an obstacle, within the view.
  std::vector<std::vector<Place>> islands() {
    struct Found {
      std::vector<Place> corners;
      float twice_area = 0;
      bool is_whole = true;
    };
    std::map<std::uint32_t, Found> found;
    for (std::uint32_t id = 0; id < view_.polygons.size(); ++id) {
      const Polygon& polygon = *view_.polygons[id];
      for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
        const std::uint32_t root = find(view_.first_corners[id] + i);
        if (polygon.sides()[i].is_open() || lengths_[root] < kShortestLoop * radius_) continue;
        Found& outline = found[root];
        outline.corners.push_back({&polygon, polygon.corner(i)});
        const Vec3 first = outline.corners[0].point;
        outline.twice_area +=
            turn(flat(polygon.corner(i) - first), flat(polygon.corner(i + 1) - first));
        outline.is_whole = outline.is_whole && !view_.leads_out[id];
      }
    }
    std::vector<std::vector<Place>> islands;
    for (auto& [root, outline] : found) {
      if (outline.is_whole && outline.twice_area < 0) islands.push_back(std::move(outline.corners));
    }
    return islands;
  }

 private:
  std::uint32_t corner_at(std::uint32_t id, Vec3 point) const {
    std::uint32_t nearest = kNone;
    float least = square(radius_ / 2);
    for (std::uint32_t corner = view_.first_corners[id];
         const Side& side : view_.polygons[id]->sides()) {
      const float distance = length_squared(horizontal(side.start - point));
      if (distance < least) nearest = corner;
      least = std::min(least, distance);
      ++corner;
    }
    return nearest;
  }

  void join_walls(std::uint32_t id) {
    const Polygon& polygon = *view_.polygons[id];
    const std::uint32_t first = view_.first_corners[id];
    for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
      if (polygon.sides()[i].is_open()) continue;
      join(first + i, first + (i + 1) % polygon.side_count);
      lengths_[find(first + i)] += glm::length(flat(polygon.corner(i + 1) - polygon.corner(i)));
    }
  }

  std::uint32_t find(std::uint32_t corner) {
    while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
    return corner;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    if (a == kNone || b == kNone || find(a) == find(b)) return;
    lengths_[find(b)] += lengths_[find(a)];
    parents_[find(a)] = find(b);
  }

  const View& view_;
  const float radius_;
  std::vector<std::uint32_t> parents_;
  std::vector<float> lengths_;  // Of each set's walls, kept at its root.
};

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
      if (polygon.sides()[i].is_open()) continue;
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

std::vector<bool> find_loops(const View& view, Outlines& outlines, float radius) {
  std::vector<bool> loops = view.leads_out;
  std::vector<std::uint32_t> touched;
  for (std::uint32_t id = 0; id < view.polygons.size(); ++id) {
    const auto [outline, more] = outlines.touched_by(id);
    touched.push_back(outline);
    if (more) loops[id] = true;
  }
  const std::vector<float> room = room_round(view, touched);
  for (std::uint32_t id = 0; id < view.polygons.size(); ++id) {
    if (room[id] >= kOpenGround * radius) loops[id] = true;
  }
  for (const View::Link& link : view.links) {
    const std::uint32_t a = touched[link.from];
    const std::uint32_t b = touched[link.to];
    if (!link.drop && a != b && a != kNone && b != kNone) loops[link.from] = true;
  }
  return loops;
}

std::vector<DeadEnd> measure(const View& view, const std::vector<bool>& loops) {
  struct Step {
    float depth;
    std::uint32_t polygon;
    std::uint32_t shallower;
    Vec3 point;

    bool operator<(const Step& other) const { return depth > other.depth; }
  };
  std::vector<DeadEnd> ends(view.polygons.size());
  for (std::uint32_t id = 0; id < ends.size(); ++id) ends[id].depth = loops[id] ? 0 : kInfinity;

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
    if (loops[id]) spread(id, view.polygons[id]->centre);
  }
  std::vector<Step> taken;
  while (!open.empty()) {
    const Step step = open.top();
    open.pop();
    if (ends[step.polygon].depth != kInfinity) continue;
    ends[step.polygon].depth = step.depth;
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
  Outlines outlines(view, radius);
  std::vector<DeadEnd> ends = measure(view, find_loops(view, outlines, radius));

  Effort effort = 50 + 2 * view.corner_count;
  std::map<std::uint32_t, std::vector<Station>> stations;  // By polygon.
  for (std::vector<Place>& corners : outlines.islands()) {
    Box bounds;
    for (const Place& corner : corners) bounds.add(corner.point);
    if (!bounds.grown(Vec3(radius)).overlaps(navmesh.tiling().column(own))) continue;
    const Circuit circuit = circuit_round(navmesh, std::move(corners), kShortestLoop * radius);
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
