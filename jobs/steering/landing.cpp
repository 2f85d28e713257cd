#include "jobs/steering/landing.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>

#include "geometry/ground/navmesh.h"

namespace wary {
namespace {

// In square radii of navmesh, which keeps a radius from each wall.
constexpr float kLargest = 80;
constexpr float kEachNeeds = 6;

constexpr std::size_t kMostPolygons = 32;
constexpr std::size_t kLongestRun = 8;

// Nothing if more can be walked to from there, or may be once it is baked.
std::optional<Landing> landing_at(const Navmesh& navmesh, Vec3 feet) {
  const float radius = navmesh.walker().capsule.radius;
  const auto place = navmesh.locate_roughly(feet, {radius, radius, radius});
  if (!place) return std::nullopt;
  absl::InlinedVector<const Polygon*, kMostPolygons> polygons{place->polygon};
  const auto add = [&](const Exit& exit) {
    if (!exit.drop && std::ranges::count(polygons, exit.to) == 0) polygons.push_back(exit.to);
  };
  Box bounds;
  float area = 0;
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const Polygon& polygon = *polygons[i];
    bounds.add(polygon.bounds);
    area += polygon.area() / square(radius);
    if (area > kLargest || polygons.size() > kMostPolygons) return std::nullopt;
    const auto is_border = [&](const Side& side) {
      return side.is_open() && side.kind != Side::Kind::kInner &&
             navmesh.tile(polygon.tile->key.beside(static_cast<int>(side.across))) == nullptr;
    };
    if (std::ranges::any_of(polygon.sides(), is_border)) return std::nullopt;
    navmesh.for_each_exit(polygon, add);
  }
  return Landing{bounds.grown(Vec3(radius / 2)), 1 + static_cast<int>(area / kEachNeeds), {}, {}};
}

}  // namespace

Vec3 Landing::beyond(Vec3 feet, std::span<const Vec3> corners, Vec3 goal) const {
  const auto is_on_it = [&](Vec3 corner) { return holds(corner); };
  const auto first = holds(feet) ? corners.begin() : std::ranges::find_if(corners, is_on_it);
  const auto past = std::find_if_not(first, corners.end(), is_on_it);
  return past != corners.end() ? *past : goal;
}

bool is_on_a_landing(const Navmesh& navmesh, Vec3 feet) {
  return landing_at(navmesh, feet).has_value();
}

std::vector<Landing> landings_along(const Navmesh& navmesh, std::span<const Vec3> corners,
                                    Vec3 goal) {
  std::vector<Landing> run;
  for (std::size_t i = 1; i <= corners.size() && run.size() < kLongestRun;) {
    std::optional<Landing> landing = landing_at(navmesh, i < corners.size() ? corners[i] : goal);
    if (!landing) break;
    landing->before = corners[i - 1];
    ++i;
    while (i < corners.size() && landing->holds(corners[i])) ++i;
    landing->after = i < corners.size() ? corners[i] : goal;
    run.push_back(*landing);
    if (i == corners.size() && landing->holds(goal)) break;
  }
  return run;
}

}  // namespace wary
