#include "geometry/ground/bake/bake.h"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_set.h>

#include "geometry/ground/bake/clearance.h"
#include "geometry/ground/bake/drops.h"
#include "geometry/ground/bake/edges.h"
#include "geometry/ground/bake/floors.h"
#include "geometry/ground/bake/gates.h"
#include "geometry/ground/bake/jumps.h"
#include "geometry/ground/bake/open_ground.h"
#include "geometry/ground/bake/simplify.h"

namespace wary {
namespace {

using namespace bake;  // NOLINT(google-build-using-namespace)

Chore shape_ground(Site& site, std::vector<Shape>& shapes) {
  Lattice lattice(site);
  for (Chore part = lattice.sample(); part.resume();) co_yield part.spent();
  if (lattice.end() == 1) co_return;
  for (Chore part = measure_gaps(site, lattice); part.resume();) co_yield part.spent();
  for (Chore part = settle_edges(site, lattice); part.resume();) co_yield part.spent();
  const Layers layers(site, lattice);
  co_yield site.take_effort();
  std::vector<Chain> chains;
  for (Chore part = trace_outlines(site, lattice, layers, chains); part.resume();) {
    co_yield part.spent();
  }
  std::set<int> sheets;
  for (const Chain& chain : chains)
    sheets.insert({chain.left, chain.right < 0 ? chain.left : chain.right});
  for (const bool exact_seams : {false, true}) {
    std::vector<Chain> simple;
    for (Chore part = simplify(chains, exact_seams, simple); part.resume();) co_yield part.spent();
    shapes.clear();
    for (const int sheet : sheets) {
      fill_sheet(site, simple, sheet, shapes);
      co_yield site.take_effort();
    }
    if (seams_meet(shapes)) break;
  }
  for (Chore part = measure_heights(site, lattice, layers, shapes); part.resume();)
    co_yield part.spent();
  std::erase_if(shapes, [](const Shape& shape) { return shape.low > shape.high; });
}

// Neighbours tell which of their floors meet by the heights along their border. This adds corners
// between `from` and `to` until a straight line between each two is near the ground.
void follow_border(Site& site, const Shape& shape, GridPoint from, GridPoint to,
                   std::vector<Shape::Corner>& corners) {
  const int steps = static_cast<int>(glm::distance(Vec2(from), Vec2(to)) / kGridInACell);
  const float from_y = height_at(site, shape, from);
  const float to_y = height_at(site, shape, to);
  float worst = site.walker.capsule.height / 6;
  std::optional<GridPoint> corner;
  for (int i = 1; i < steps; i += 1 + steps / 12) {
    const GridPoint point = from + (to - from) * std::int64_t{i} / std::int64_t{steps};
    const float straight = glm::mix(from_y, to_y, static_cast<float>(i) / steps);
    const float miss = std::abs(height_at(site, shape, point) - straight);
    if (miss > worst) corner = point;
    worst = std::max(worst, miss);
  }
  if (!corner) return;
  follow_border(site, shape, from, *corner, corners);
  corners.push_back({*corner, kNextTile});
  follow_border(site, shape, *corner, to, corners);
}

void follow_borders(Site& site, Shape& shape) {
  if (shape.high - shape.low < site.walker.capsule.height / 6) return;
  std::vector<Shape::Corner> corners;
  for (std::size_t i = 0; i < shape.corners.size(); ++i) {
    corners.push_back(shape.corners[i]);
    if (shape.corners[i].beyond != kNextTile) continue;
    follow_border(site, shape, shape.corners[i].at, shape.after(i), corners);
  }
  shape.corners = std::move(corners);
}

Side side_of(Site& site, const Shape& shape, std::size_t corner) {
  const auto [at, beyond] = shape.corners[corner];
  const glm::dvec2 point = site.origin + glm::dvec2(at) * (double{site.cell} / kGridInACell);
  Side side{at_height(point, height_at(site, shape, at))};
  if (beyond == kLedge) side.kind = Side::Kind::kLedge;
  if (beyond != kNextTile) return side;
  const GridPoint along = shape.after(corner) - at;
  side.kind = Side::Kind::kBorder;
  side.across = along.x == 0 ? (along.y > 0 ? 0 : 2) : (along.x < 0 ? 1 : 3);
  return side;
}

void assemble(Site& site, std::span<const Shape> shapes, Tile& tile) {
  absl::flat_hash_set<std::tuple<int, std::int64_t, std::int64_t>> ledge_ends;
  std::vector<std::uint32_t> owners;  // By side.
  for (const Shape& shape : shapes) {
    for (std::size_t i = 0; i < shape.corners.size(); ++i) {
      owners.push_back(tile.polygons.size());
      tile.sides.push_back(side_of(site, shape, i));
      if (shape.corners[i].beyond != kLedge) continue;
      for (const GridPoint end : {shape.corners[i].at, shape.after(i)}) {
        ledge_ends.emplace(shape.sheet, end.x, end.y);
      }
    }
    tile.polygons.push_back({.side_count = static_cast<std::uint32_t>(shape.corners.size()),
                             .area_id = area_of(shape.sheet),
                             .bounds = {kUp * shape.low, kUp * shape.high},
                             .gates = shape.gates});
  }
  const std::vector<std::uint32_t> twins = find_twins(shapes);
  std::size_t next = 0;
  for (const Shape& shape : shapes) {
    for (const auto& [at, beyond] : shape.corners) {
      Side& side = tile.sides[next];
      side.starts_at_ledge = ledge_ends.contains({shape.sheet, at.x, at.y});
      const std::uint32_t twin = twins[next++];
      if (twin == kNoTwin) continue;
      side.kind = Side::Kind::kInner;
      side.twin = twin;
      side.across = owners[twin];
    }
  }
  site.spend(10 + 2 * std::ssize(tile.sides));
  tile.seal();
}

}  // namespace

Chore bake_tile(const Level& level, const Furnishing& furnishing, const Walker& walker,
                Tile& tile) {
  Site site(level, furnishing, walker, tile.key);
  for (Chore part = site.gather_faces(); part.resume();) co_yield part.spent();
  site.file_faces();
  std::vector<Shape> shapes;
  if (auto open = open_ground(site)) {
    shapes = std::move(*open);
  } else {
    co_yield site.take_effort();
    for (Chore part = shape_ground(site, shapes); part.resume();) co_yield part.spent();
  }
  for (std::size_t gate = 0; gate < furnishing.gates.size(); ++gate) {
    mark_gate(site, gate, shapes);
    co_yield site.take_effort();
  }
  for (Shape& shape : shapes) {
    follow_borders(site, shape);
    co_yield site.take_effort();
  }
  assemble(site, shapes, tile);
  for (Chore part = find_drops(site, tile); part.resume();) co_yield part.spent();
  for (Chore part = find_jumps(site, tile); part.resume();) co_yield part.spent();
  keep_floors(level, furnishing, site, tile);
  if (!tile.drops.empty() || !tile.floors.empty()) tile.seal();
  co_yield site.take_effort();
}

}  // namespace wary
