#include "geometry/import/doom/footprints.h"

#include <algorithm>

namespace wary::importer::doom {
namespace {

// Positive when `c` is left of a to b.
double signed_area(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
}

}  // namespace

Footprints::Footprints(const Map& map, const FloorPlan& plan) : by_sector_(map.sectors.size()) {
  const Triangulation& triangles = plan.triangles();
  const auto start_of = [&](int edge) {
    return glm::dvec2(plan.position(triangles.from(edge), 0));
  };
  for (int edge = 0; edge < triangles.edge_count(); ++edge) {
    const int sector = plan.sector_left_of(edge);
    if (sector == kVoid) continue;
    Footprint& footprint = by_sector_[sector];
    footprint.low = glm::min(footprint.low, start_of(edge));
    footprint.high = glm::max(footprint.high, start_of(edge));
    const int second = triangles.next(edge);
    const int third = triangles.next(second);
    if (edge < second && edge < third) {
      footprint.triangles.push_back({start_of(edge), start_of(second), start_of(third)});
    }
  }
}

bool Footprints::Footprint::holds(glm::dvec2 point) const {
  if (point.x < low.x || point.x > high.x || point.y < low.y || point.y > high.y) return false;
  return std::ranges::any_of(triangles, [&](const auto& triangle) {
    const auto& [a, b, c] = triangle;
    return signed_area(a, b, point) >= 0 && signed_area(b, c, point) >= 0 &&
           signed_area(c, a, point) >= 0;
  });
}

int Footprints::sector_at(glm::dvec2 point) const {
  const auto found =
      std::ranges::find_if(by_sector_, [&](const Footprint& each) { return each.holds(point); });
  return found == by_sector_.end() ? kVoid : static_cast<int>(found - by_sector_.begin());
}

double Footprints::share_of_its_box(int sector) const {
  const Footprint& footprint = by_sector_[sector];
  double area = 0;
  for (const auto& [a, b, c] : footprint.triangles) area += signed_area(a, b, c);
  const glm::dvec2 size = footprint.high - footprint.low;
  return area > 0 ? area / (size.x * size.y) : 0;
}

}  // namespace wary::importer::doom
