// Dead ends are measured like this. Wall edges that meet form outlines: one round the outside, and
// one round each pillar or block of rooms. Ground between two different outlines is on a loop. Each
// polygon's depth is its distance from such ground, or from ground wide enough to circle on.
#include "geometry/walk/navmesh.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace wary {
namespace {

constexpr float kShortestLoop = 24;  // Radii round an obstacle. A chaser reaches across less.
constexpr float kOpenGround = 160;   // Square radii in one polygon.
constexpr std::uint32_t kNone = ~0U;

// Polygons' corners, in sets that lie on one outline.
class Outlines {
 public:
  explicit Outlines(const Navmesh& mesh)
      : mesh_(mesh),
        parents_(mesh.polygons().size() * Polygon::kMostCorners),
        lengths_(parents_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (const Portal& portal : mesh.portals()) {
      if (portal.drop) continue;
      for (const Vec3 end : {portal.right, portal.left}) {
        join(corner_at(portal.from, end), corner_at(portal.to, end));
      }
    }
    for (PolygonId id = 0; id < mesh.polygons().size(); ++id) join_walls(id);
  }

  // Of those long enough to run round: one that the polygon touches, and whether it touches more.
  std::pair<std::uint32_t, bool> touched_by(PolygonId id) {
    std::uint32_t first = kNone;
    for (std::uint32_t i = 0; i < mesh_.polygons()[id].corner_count; ++i) {
      const std::uint32_t outline = find(id * Polygon::kMostCorners + i);
      if (lengths_[outline] < kShortestLoop * mesh_.walker().capsule.radius) continue;
      if (first != kNone && outline != first) return {first, true};
      first = outline;
    }
    return {first, false};
  }

 private:
  std::uint32_t corner_at(PolygonId id, Vec3 point) const {
    const auto corners = mesh_.polygons()[id].corners();
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
      if (length_squared(horizontal(corners[i] - point)) < square(mesh_.grid().cell / 2)) {
        return id * Polygon::kMostCorners + i;
      }
    }
    return kNone;
  }

  void join_walls(PolygonId id) {
    const auto corners = mesh_.polygons()[id].corners();
    for (std::uint32_t i = 0, before = corners.size() - 1; i < corners.size(); before = i++) {
      const Vec2 a = flat(corners[before]);
      const Vec2 b = flat(corners[i]);
      const auto on_edge = [&](const Exit& exit) {
        const Vec2 middle = flat(exit.left + exit.right) / 2.0F;
        return !exit.drop && glm::distance(a + (b - a) * nearest_along(a, b, middle), middle) <
                                 mesh_.grid().cell / 8;
      };
      if (std::any_of(mesh_.exits(id).begin(), mesh_.exits(id).end(), on_edge)) continue;
      const std::uint32_t first = id * Polygon::kMostCorners;
      join(first + before, first + i);
      lengths_[find(first + i)] += glm::distance(a, b);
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

  const Navmesh& mesh_;
  std::vector<std::uint32_t> parents_;
  std::vector<float> lengths_;  // Of each set's walls, kept at its root.
};

std::vector<PolygonId> find_loops(const Navmesh& mesh) {
  Outlines outlines(mesh);
  const float open = kOpenGround * square(mesh.walker().capsule.radius);
  std::vector<PolygonId> loops;
  std::vector<std::uint32_t> touched;
  for (PolygonId id = 0; id < mesh.polygons().size(); ++id) {
    const auto [outline, more] = outlines.touched_by(id);
    touched.push_back(outline);
    if (more || area_of(mesh.polygons()[id]) >= open) loops.push_back(id);
  }
  for (const Portal& portal : mesh.portals()) {
    const std::uint32_t a = touched[portal.from];
    const std::uint32_t b = touched[portal.to];
    if (!portal.drop && a != b && a != kNone && b != kNone) loops.push_back(portal.from);
  }
  return loops;
}

}  // namespace

Vec3 nearest_in(const Polygon& polygon, Vec3 point) {
  const auto corners = polygon.corners();
  bool inside = true;
  Vec3 nearest = polygon.centre;
  float least = kInfinity;
  for (std::size_t i = 0, before = corners.size() - 1; i < corners.size(); before = i++) {
    const Vec3 a = corners[before];
    const Vec3 b = corners[i];
    if (turn(flat(b - a), flat(point - a)) >= 0) continue;
    inside = false;
    const Vec3 on_edge = a + (b - a) * nearest_along(flat(a), flat(b), flat(point));
    const float distance = length_squared(horizontal(on_edge - point));
    if (distance < least) nearest = on_edge;
    least = std::min(least, distance);
  }
  if (inside) nearest = point;
  nearest.y = std::clamp(point.y, polygon.bounds.min.y, polygon.bounds.max.y);
  return nearest;
}

float area_of(const Polygon& polygon) {
  const auto corners = polygon.corners();
  float twice = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    twice += turn(flat(corners[i - 1] - corners[0]), flat(corners[i] - corners[0]));
  }
  return twice / 2;
}

std::optional<Place> Navmesh::locate(Vec3 point, float aside, float below) const {
  std::optional<Place> best;
  float least = kInfinity;
  const Box around{point - Vec3(aside, below, aside), point + Vec3(aside, height_error(), aside)};
  for_each_in(around, [&](PolygonId id) {
    const Vec3 nearest = nearest_in(polygons_[id], point);
    const float across = length_squared(horizontal(nearest - point));
    const float distance = across + square(nearest.y - point.y);
    if (across > square(aside) || distance >= least) return;
    least = distance;
    best = {id, nearest};
  });
  return best;
}

void Navmesh::index_exits() {
  exit_starts_.assign(polygons_.size() + 1, 0);
  for (const Portal& portal : portals_) {
    ++exit_starts_[portal.from];
    if (!portal.drop) ++exit_starts_[portal.to];
  }
  std::partial_sum(exit_starts_.begin(), exit_starts_.end(), exit_starts_.begin());
  exits_.resize(exit_starts_.back());
  for (PortalId id = 0; id < portals_.size(); ++id) {
    const auto& [right, left, from, to, drop] = portals_[id];
    exits_[--exit_starts_[from]] = {right, left, to, id, drop};
    if (!drop) exits_[--exit_starts_[to]] = {left, right, from, id, drop};
  }
}

void Navmesh::measure_dead_ends() {
  struct Step {
    float depth;
    PolygonId polygon;
    PolygonId shallower;
    Vec3 point;

    bool operator<(const Step& other) const { return depth > other.depth; }
  };
  std::vector<std::vector<PortalId>> entrances(polygons_.size());
  for (PortalId id = 0; id < portals_.size(); ++id) {
    entrances[portals_[id].to].push_back(id);
    if (!portals_[id].drop) entrances[portals_[id].from].push_back(id);
  }

  std::priority_queue<Step> open;
  for (const PolygonId id : find_loops(*this)) open.push({0, id, id, polygons_[id].centre});
  std::vector<Step> taken;
  while (!open.empty()) {
    const Step step = open.top();
    open.pop();
    if (polygons_[step.polygon].depth != kInfinity) continue;
    polygons_[step.polygon].depth = step.depth;
    taken.push_back(step);
    for (const PortalId id : entrances[step.polygon]) {
      const Portal& portal = portals_[id];
      const PolygonId next = portal.to == step.polygon ? portal.from : portal.to;
      if (polygons_[next].depth != kInfinity) continue;
      const Vec3 middle = (portal.left + portal.right) / 2.0F;
      open.push({step.depth + glm::distance(step.point, middle), next, step.polygon, middle});
    }
  }
  for (; !taken.empty(); taken.pop_back()) {
    const Step& step = taken.back();
    Polygon& shallower = polygons_[step.shallower];
    shallower.onward =
        std::max(shallower.onward, polygons_[step.polygon].onward + step.depth - shallower.depth);
  }
}

}  // namespace wary
