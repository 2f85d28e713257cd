#include "geometry/walk/terrain.h"

#include <algorithm>

#include "geometry/walk/flood.h"

namespace wary {
namespace {

// A walker steps over anything lower.
float knee_of(const Walker& walker) {
  return std::min(walker.step_height + 0.05F * walker.capsule.height, 0.8F * walker.capsule.height);
}

bool lies_over(const Polygon& polygon, Vec2 point) {
  Vec2 before = flat(polygon.corners().back());
  bool inside = true;
  for (const Vec3 corner : polygon.corners()) {
    inside &= turn(flat(corner) - before, point - before) >= 0;
    before = flat(corner);
  }
  return inside;
}

// The reachable place nearest to `goal`, among the polygons that a search has come to.
Flood::Index come_near(Flood& flood, std::span<const Flood::Index> reached, const Navmesh& mesh,
                       Vec3 goal) {
  constexpr std::size_t kMostTries = 16;
  const auto spot_in = [&](Flood::Index node) {
    const Polygon& polygon = mesh.polygons()[flood[node].polygon];
    const Vec3 nearest = nearest_in(polygon, goal);
    return nearest + direction_or(polygon.centre - nearest, Vec3(0)) * (mesh.grid().cell / 2);
  };
  std::vector<std::pair<float, Flood::Index>> ranked;
  for (const Flood::Index node : reached) {
    ranked.emplace_back(glm::distance(spot_in(node), goal) + flood[node].cost / 100, node);
  }
  const auto last = ranked.begin() + std::min(kMostTries, ranked.size());
  std::partial_sort(ranked.begin(), last, ranked.end());

  // A part may cut a polygon in two, and then its entrance is as far as the walker gets.
  Flood::Index best = 0;
  for (auto each = ranked.begin(); each != last; ++each) {
    const Flood::Index end =
        flood.finish_at(each->second, spot_in(each->second)).value_or(each->second);
    if (glm::distance(flood[end].point, goal) <
        glm::distance(flood[best].point, goal) - mesh.grid().cell) {
      best = end;
    }
  }
  return best;
}

}  // namespace

Terrain::Terrain(const Navmesh& mesh, const Scene& scene)
    : mesh_(&mesh),
      scene_(&scene),
      revision_(scene.revision()),
      cluttered_(mesh.polygons().size()) {
  const auto [radius, height] = mesh.walker().capsule;
  std::size_t seen = 0;
  for (PartId id = 0; seen < scene.part_count(); ++id) {
    const Part& part = scene.part(id);
    if (part.mesh.empty()) continue;  // A removed part's id.
    ++seen;
    const auto prefab = part.enabled ? scene.level().find_prefab(part.mesh) : std::nullopt;
    if (!prefab || scene.level().meshes()[*prefab].surface.walk_through ||
        mesh.prefab_bounds(*prefab).empty()) {
      continue;
    }
    Box reach = part.transform(mesh.prefab_bounds(*prefab)).grown({radius, 0, radius});
    reach.min.y -= height;
    reach.max.y -= knee_of(mesh.walker());
    mesh.for_each_in(reach, [&](PolygonId polygon) {
      cluttered_[polygon] = true;
      clutter_[polygon].add(reach);
    });
  }
}

bool Terrain::passes_clutter(PolygonId polygon, Vec3 from, Vec3 to) const {
  return clutter_.at(polygon).overlaps({glm::min(from, to), glm::max(from, to)});
}

std::optional<Place> Terrain::go_straight(const Place& from, Vec3 offset) const {
  constexpr int kMostPolygons = 32;
  const Vec3 to = from.point + offset;
  PolygonId id = from.polygon;
  bool among_parts = false;
  for (int crossed = 0; crossed < kMostPolygons; ++crossed) {
    among_parts = among_parts || (cluttered_[id] && passes_clutter(id, from.point, to));
    const Exit* onward = nullptr;
    for (const Exit& exit : mesh_->exits(id)) {
      const Vec2 right = flat(exit.right - to);
      const Vec2 left = flat(exit.left - to);
      const float inside = std::min(-turn(flat(offset), right), turn(flat(offset), left));
      if (turn(right, left) < 0 && inside >= 0 && !exit.drop) onward = &exit;
    }
    if (onward != nullptr) {
      id = onward->to;
      continue;
    }
    const Polygon& polygon = mesh_->polygons()[id];
    const Vec3 end(to.x, std::clamp(to.y, polygon.bounds.min.y, polygon.bounds.max.y), to.z);
    if (!lies_over(polygon, flat(to)) ||
        (among_parts && parts_block(*scene_, mesh_->walker(), from.point, end)))
      break;
    return Place{id, end};
  }
  return std::nullopt;
}

bool parts_block(const Scene& scene, const Walker& walker, Vec3 from, Vec3 to) {
  const auto [radius, height] = walker.capsule;
  const Vec3 ahead = direction_or(horizontal(to - from), Vec3(0)) * (0.9F * radius);
  const Vec3 side(ahead.z, 0, -ahead.x);
  const Vec3 knee = kUp * knee_of(walker);
  const Vec3 chest = kUp * std::max(knee.y, 0.6F * height);
  const Vec3 head = kUp * (0.95F * height);
  const auto hits = [&](Vec3 start, Vec3 end) {
    return static_cast<bool>(scene.raycast_parts({from + start, to + end}, Channel::kMovement));
  };
  return hits(knee, knee + ahead) || hits(head, head) || hits(chest + side, chest + side) ||
         hits(chest - side, chest - side);
}

std::optional<Path> find_path(const Terrain& terrain, Vec3 feet, Vec3 goal,
                              std::size_t most_search) {
  const Navmesh& mesh = terrain.mesh();
  const auto start = mesh.locate(feet);
  if (!start) return std::nullopt;
  auto end = mesh.locate(goal);
  if (!end) end = mesh.locate(goal, mesh.walker().capsule.radius, 3 * mesh.walker().capsule.height);

  Flood flood(terrain, *start, nullptr, end ? end->point : goal);
  std::vector<Flood::Index> reached;
  std::optional<Flood::Index> arrival;
  while (reached.size() < most_search) {
    const auto node = flood.next();
    if (!node || (arrival && flood.estimate(flood[*node]) >= flood[*arrival].cost)) break;
    reached.push_back(*node);
    if (end && flood[*node].polygon == end->polygon) {
      const auto there = flood.finish_at(*node, end->point);
      if (there && (!arrival || flood[*there].cost < flood[*arrival].cost)) arrival = there;
    }
    flood.spread(*node);
  }
  // The navmesh nearest to the goal may lie far under it, or across a wall from it.
  const float height = mesh.walker().capsule.height;
  const Vec3 middle = kUp * (height / 2);
  const bool whole =
      arrival && goal.y - end->point.y <= height &&
      !terrain.scene().blocked({end->point + middle, goal + middle}, Channel::kMovement);
  return Path{flood.route_to(arrival ? *arrival : come_near(flood, reached, mesh, goal)), whole,
              !arrival && reached.size() == most_search, reached.size()};
}

}  // namespace wary
