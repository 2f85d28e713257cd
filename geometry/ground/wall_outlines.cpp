#include "geometry/ground/wall_outlines.h"

#include <map>
#include <numeric>

namespace wary {
namespace {

constexpr float kShortestLoop = 15;  // Radii round an obstacle. A chaser reaches across less.

}  // namespace

WallOutlines::WallOutlines(const Navmesh& navmesh, const DistrictView& view, const Box& wanted)
    : view_(view),
      radius_(navmesh.walker().capsule.radius),
      parents_(view.corner_count),
      lengths_(parents_.size()) {
  std::iota(parents_.begin(), parents_.end(), 0);
  for (const DistrictView::Link& link : view.links) {
    if (link.drop || link.from > link.to) continue;
    for (const Vec3 end : {link.right, link.left}) {
      join(corner_at(link.from, end), corner_at(link.to, end));
    }
  }
  for (std::uint32_t id = 0; id < view.polygons.size(); ++id) join_walls(id);
  find_circuits(navmesh, wanted);
}

WallOutlines::Touch WallOutlines::touched_by(std::uint32_t polygon) {
  Touch touch;
  for (std::uint32_t i = 0; i < view_.polygons[polygon]->side_count; ++i) {
    const std::uint32_t outline = find(view_.first_corners[polygon] + i);
    if (lengths_[outline] < kShortestLoop * radius_ || outline == touch.tightest) continue;
    touch.has_more = touch.tightest != kNone;
    if (!touch.has_more || lengths_[outline] < lengths_[touch.tightest]) touch.tightest = outline;
  }
  return touch;
}

void WallOutlines::find_circuits(const Navmesh& navmesh, const Box& wanted) {
  struct Found {
    std::vector<Place> corners;
    Box bounds;
    float twice_area = 0;
    bool is_whole = true;
  };
  std::map<std::uint32_t, Found> found;
  for (std::uint32_t id = 0; id < view_.polygons.size(); ++id) {
    const Polygon& polygon = *view_.polygons[id];
    for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
      if (!view_.is_wall(id, i)) continue;
      Found& outline = found[find(view_.first_corners[id] + i)];
      outline.corners.push_back({&polygon, polygon.corner(i)});
      outline.bounds.add(polygon.corner(i));
      const Vec3 first = outline.corners[0].point;
      outline.twice_area +=
          turn(flat(polygon.corner(i) - first), flat(polygon.corner(i + 1) - first));
      outline.is_whole = outline.is_whole && !view_.leads_out[id];
    }
  }
  const float shortest = kShortestLoop * radius_;
  for (auto& [root, outline] : found) {
    // However small a pit is, its wall is no post.
    const bool encloses = outline.is_whole && outline.twice_area >= 0;
    if (!encloses && lengths_[root] < shortest) continue;
    lengths_[root] = kInfinity;
    if (encloses || !outline.is_whole) continue;
    const bool is_wanted = outline.bounds.grown(Vec3(radius_)).overlaps(wanted);
    circuits_.push_back(
        circuit_round(navmesh, std::move(outline.corners), is_wanted ? shortest : kInfinity));
    lengths_[root] = circuits_.back().round;
  }
}

std::uint32_t WallOutlines::corner_at(std::uint32_t id, Vec3 point) const {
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

void WallOutlines::join_walls(std::uint32_t id) {
  const Polygon& polygon = *view_.polygons[id];
  const std::uint32_t first = view_.first_corners[id];
  for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
    if (!view_.is_wall(id, i)) continue;
    join(first + i, first + (i + 1) % polygon.side_count);
    lengths_[find(first + i)] += glm::length(flat(polygon.corner(i + 1) - polygon.corner(i)));
  }
}

std::uint32_t WallOutlines::find(std::uint32_t corner) {
  while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
  return corner;
}

void WallOutlines::join(std::uint32_t a, std::uint32_t b) {
  if (a == kNone || b == kNone || find(a) == find(b)) return;
  lengths_[find(b)] += lengths_[find(a)];
  parents_[find(a)] = find(b);
}

}  // namespace wary
