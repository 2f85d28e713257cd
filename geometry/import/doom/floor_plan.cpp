// Each side of a line claims the triangle it faces for its sector, and triangles merge into
// regions across free edges. In a well-made map, every claim on a region agrees. Otherwise:
//  - Merging starts with the longest edges, so two sectors that leak into each other (or a sector
//    and the void) end up parted at the narrowest gap.
//  - A region with more open border than claimed border is a stray sidedef, and joins a neighbour.
//  - A line with the same sector on both sides only claims regions that nothing else claims, which
//    gives a self-referencing sector its inside and no more.
#include "geometry/import/doom/floor_plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "geometry/import/input.h"

namespace wary::importer::doom {
namespace {

// Any Doom coordinate on this grid is exact as a float.
constexpr double kGridPerUnit = 256;

std::vector<GridSegment> segments_of(const Map& map) {
  const auto snapped = [&](std::int64_t vertex) {
    constexpr double kFarthest = kGridLimit / kGridPerUnit;
    const glm::dvec2 at = map.vertices[vertex];
    if (std::abs(at.x) > kFarthest || std::abs(at.y) > kFarthest) {
      fail("vertex {} lies more than {} units from the origin", vertex, kFarthest);
    }
    return GridPoint(std::llround(at.x * kGridPerUnit), std::llround(at.y * kGridPerUnit));
  };
  std::vector<GridSegment> segments;
  segments.reserve(map.lines.size());
  for (const Line& line : map.lines) segments.push_back({snapped(line.from), snapped(line.to)});
  return segments;
}

Triangulation triangulated(const Map& map) {
  try {
    return Triangulation(segments_of(map));
  } catch (const Triangulation::Tangled& tangled) {
    fail("the map's {}", tangled.what());
  }
}

struct Claim {
  std::optional<int> sector;
  double length = 0;  // Of the lines behind it.
};

// Sets of triangles, named by any of their edges.
class Regions {
 public:
  Regions(const Map& map, const Triangulation& plan)
      : map_(map), plan_(plan), parents_(plan.edge_count()), claims_(plan.edge_count()) {
    for (int edge = 0; edge < plan.edge_count(); ++edge) {
      parents_[edge] = edge;
      if (!plan.has_triangle(edge)) continue;
      parents_[edge] = std::min({edge, plan.next(edge), plan.next(plan.next(edge))});
      const bool inner = edge % 2 == 0 && plan.has_triangle(Triangulation::twin(edge));
      if (inner && !plan.is_constrained(edge)) free_edges_.push_back(edge);
    }
    std::stable_sort(free_edges_.begin(), free_edges_.end(),
                     [&](int a, int b) { return length(a) > length(b); });
    stake_claims();
    merge_agreeing();
    absorb_strays();
    claim_self_referencing();
  }

  int sector(int edge) { return claims_[find(edge)].sector.value_or(kVoid); }

 private:
  double length(int edge) const {
    return glm::length(glm::dvec2(plan_.point(plan_.to(edge)) - plan_.point(plan_.from(edge))));
  }

  int find(int edge) {
    while (parents_[edge] != edge) edge = parents_[edge] = parents_[parents_[edge]];
    return edge;
  }

  // What the lines along `edge` put on its left. Where lines overlap, a sector beats the void.
  std::optional<int> claimant(int edge, bool self_referencing) const {
    std::optional<int> sector;
    const auto consider = [&](const Line& line, int side) {
      if ((line.front == line.back) != self_referencing) return;
      if (!sector || *sector == kVoid) sector = side;
    };
    for (const int i : plan_.segments_along(edge)) consider(map_.lines[i], map_.lines[i].back);
    for (const int i : plan_.segments_along(Triangulation::twin(edge))) {
      consider(map_.lines[i], map_.lines[i].front);
    }
    return sector;
  }

  void stake_claims() {
    for (int edge = 0; edge < plan_.edge_count(); ++edge) {
      Claim claim{claimant(edge, false), length(edge)};
      if (Triangulation::is_corner(plan_.from(edge))) claim = {kVoid, kInfinity};
      if (!claim.sector) continue;
      Claim& held = claims_[find(edge)];
      if (held.sector == claim.sector) {
        held.length += claim.length;
      } else if (claim.length > held.length) {
        held = claim;
      }
    }
  }

  void merge_agreeing() {
    for (const int edge : free_edges_) {
      const int a = find(edge);
      const int b = find(Triangulation::twin(edge));
      if (a == b) continue;
      if (!claims_[a].sector) claims_[a].sector = claims_[b].sector;
      if (claims_[b].sector && claims_[b].sector != claims_[a].sector) continue;
      claims_[a].length += claims_[b].length;
      parents_[b] = a;
    }
  }

  void absorb_strays() {
    std::map<int, std::map<int, double>> borders;  // Region, neighbour, length of free edges.
    for (const int edge : free_edges_) {
      const int a = find(edge);
      const int b = find(Triangulation::twin(edge));
      if (a == b) continue;
      borders[a][b] += length(edge);
      borders[b][a] += length(edge);
    }
    std::multimap<double, int> weakest_first;
    for (const auto& entry : borders)
      weakest_first.emplace(claims_[entry.first].length, entry.first);
    for (const auto& [claimed, region] : weakest_first) {
      std::map<int, double> open;
      for (const auto& [other, shared] : borders[region]) open[find(other)] += shared;
      open.erase(region);
      const auto widest = std::max_element(open.begin(), open.end(),
                                           [](auto& a, auto& b) { return a.second < b.second; });
      if (widest != open.end() && widest->second > claimed) parents_[region] = widest->first;
    }
  }

  void claim_self_referencing() {
    for (int edge = 0; edge < plan_.edge_count(); ++edge) {
      Claim& claim = claims_[find(edge)];
      if (!claim.sector) claim.sector = claimant(edge, true);
    }
  }

  const Map& map_;
  const Triangulation& plan_;
  std::vector<int> parents_;
  std::vector<Claim> claims_;    // Valid at each region's root.
  std::vector<int> free_edges_;  // One of each pair, longest first.
};

}  // namespace

FloorPlan::FloorPlan(const Map& map) : triangles_(triangulated(map)) {
  Regions regions(map, triangles_);
  sectors_.reserve(triangles_.edge_count());
  for (int edge = 0; edge < triangles_.edge_count(); ++edge) {
    sectors_.push_back(regions.sector(edge));
  }
}

Vec3 FloorPlan::position(int vertex, float height) const {
  return {glm::dvec2(triangles_.point(vertex)) / kGridPerUnit, height};
}

}  // namespace wary::importer::doom
