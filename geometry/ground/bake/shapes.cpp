#include "geometry/ground/bake/shapes.h"

#include <algorithm>
#include <tuple>

#include <absl/container/flat_hash_map.h>

namespace wary::bake {
namespace {

// A triangulation whose triangles are joined, longest edge first, while they stay convex.
class Patchwork {
 public:
  explicit Patchwork(std::span<const GridSegment> segments)
      : mesh_(segments), next_(mesh_.edge_count(), kGone), before_(next_) {
    const std::vector<int> windings = wind();
    std::vector<std::pair<std::int64_t, int>> diagonals;
    for (int edge = 0; edge < mesh_.edge_count(); ++edge) {
      // Where outlines cross, ground that is covered twice or backwards is left out.
      if (windings[edge] != 1) continue;
      join(edge, mesh_.next(edge));
      if (edge % 2 != 0 || mesh_.is_constrained(edge)) continue;
      const GridPoint span = end_of(edge) - start_of(edge);
      diagonals.emplace_back(-span.x * span.x - span.y * span.y, edge);
    }
    std::ranges::sort(diagonals);
    for (const auto& [length, edge] : diagonals) try_removing(edge);
  }

  // `beyond` is by segment.
  void list_shapes(int sheet, std::span<const Beyond> beyond, std::vector<Shape>& shapes) {
    for (int first = 0; first < mesh_.edge_count(); ++first) {
      if (next_[first] == kGone) continue;
      Shape& shape = shapes.emplace_back(Shape{.sheet = sheet});
      for (int edge = first; next_[edge] != kGone; edge = std::exchange(next_[edge], kGone)) {
        const auto along = mesh_.segments_along(edge);
        const Beyond free = mesh_.is_constrained(edge) ? kWall : sheet;
        shape.corners.push_back({start_of(edge), along.empty() ? free : beyond[along[0]]});
      }
    }
  }

 private:
  static constexpr int kGone = -1;

  GridPoint start_of(int edge) const { return mesh_.point(mesh_.from(edge)); }
  GridPoint end_of(int edge) const { return mesh_.point(mesh_.to(edge)); }
  void join(int edge, int next) {
    next_[edge] = next;
    before_[next] = edge;
  }

  // By edge: how many times the outlines go round the triangle on its left.
  std::vector<int> wind() const {
    constexpr int kUnknown = std::numeric_limits<int>::min();
    std::vector<int> windings(mesh_.edge_count(), kUnknown);
    for (std::vector<std::pair<int, int>> open{{0, 0}}; !open.empty();) {
      const auto [first, winding] = open.back();
      open.pop_back();
      if (!mesh_.has_triangle(first)) continue;
      for (int edge = first; windings[edge] == kUnknown; edge = mesh_.next(edge)) {
        windings[edge] = winding;
        const int twin = Triangulation::twin(edge);
        open.emplace_back(twin, winding + std::ssize(mesh_.segments_along(twin)) -
                                    std::ssize(mesh_.segments_along(edge)));
      }
    }
    return windings;
  }

  void try_removing(int edge) {
    const int twin = Triangulation::twin(edge);
    const auto is_convex = [&](int in, int out) {
      return in != Triangulation::twin(out) &&
             twice_area(start_of(in), end_of(in), end_of(out)) >= 0;
    };
    if (!is_convex(before_[edge], next_[twin]) || !is_convex(before_[twin], next_[edge])) return;
    join(before_[edge], next_[twin]);
    join(before_[twin], next_[edge]);
    next_[edge] = next_[twin] = kGone;
  }

  Triangulation mesh_;
  std::vector<int> next_;  // By edge, round its shape.
  std::vector<int> before_;
};

// The shape's least and greatest x between two values of z.
std::pair<float, float> extent_between(const Shape& shape, float from, float to) {
  std::pair extent(kInfinity, -kInfinity);
  for (std::size_t i = 0; i < shape.corners.size(); ++i) {
    const Vec2 a = shape.corners[i].at;
    const Vec2 b = shape.after(i);
    if (std::max(a.y, b.y) < from || std::min(a.y, b.y) > to) continue;
    for (const float z : {from, to}) {
      const float share = a.y == b.y ? z == to : std::clamp((z - a.y) / (b.y - a.y), 0.0F, 1.0F);
      const float x = glm::mix(a.x, b.x, share);
      extent = {std::min(extent.first, x), std::max(extent.second, x)};
    }
  }
  return extent;
}

int cell_below(float on_grid) { return static_cast<int>(std::floor(on_grid / kGridInACell)); }
int cell_above(float on_grid) { return static_cast<int>(std::ceil(on_grid / kGridInACell)); }

// From the corners of every square that the shape touches.
void measure(Site& site, Lattice& lattice, const Layers& layers, Shape& shape) {
  shape.low = kInfinity;
  shape.high = -kInfinity;
  const int layer = layer_of(shape.sheet);
  const float floor = layers.heights_of(layer).first;
  const float top = layers.heights_of(layer).second;
  const auto take = [&](glm::ivec2 column) {
    const NodeId id = lattice.cut_down(column, top);
    const Node& node = lattice[id];
    if (id == kNoNode || node.high <= floor || node.gap < -site.cell) return;
    shape.low = std::min(shape.low, node.y);
    shape.high = std::max(shape.high, node.y);
  };
  const auto [first, last] = std::ranges::minmax(
      shape.corners, {}, [](const Shape::Corner& corner) { return corner.at.y; });
  for (int z = std::max(cell_below(first.at.y), 0);
       z <= std::min(cell_above(last.at.y), Tiling::kCells); ++z) {
    const auto [from, to] = extent_between(shape, (z - 1) * kGridInACell, (z + 1) * kGridInACell);
    const int end = std::min(cell_above(to), Tiling::kCells);
    int x = std::max(cell_below(from), 0);
    site.spend(1 + (end - x) / 14);
    for (; x <= end; ++x) take({x, z});
  }
  if (shape.low > shape.high) return;

  // A straightened seam may take in a little of the next layer.
  const float step = std::min(site.climb + 2 * site.cell, 0.35F * site.walker.capsule.height);
  const auto seams = std::ranges::minmax(shape.corners, {}, [&](const Shape::Corner& corner) {
    return corner.beyond < 0 ? shape.sheet : corner.beyond;
  });
  if (seams.min.beyond >= 0 && layer_of(seams.min.beyond) < layer) shape.low -= step;
  if (layer_of(seams.max.beyond) > layer) shape.high += step;
}

}  // namespace

void fill_sheet(Site& site, std::span<const Chain> chains, int sheet, std::vector<Shape>& shapes) {
  std::vector<GridSegment> segments;
  std::vector<Beyond> beyond;
  for (const Chain& chain : chains) {
    if (chain.left != sheet && chain.right != sheet) continue;
    for (std::size_t i = 1; i < chain.points.size(); ++i) {
      const Chain::Point& from = chain.points[i - 1];
      const GridPoint to = chain.points[i].at;
      segments.push_back(chain.left == sheet ? GridSegment{from.at, to} : GridSegment{to, from.at});
      const Beyond right = chain.right == kWall && from.at_ledge ? kLedge : chain.right;
      beyond.push_back(chain.left == sheet ? right : chain.left);
    }
  }
  if (!segments.empty()) Patchwork(segments).list_shapes(sheet, beyond, shapes);
  site.spend(20 + 18 * std::ssize(segments));
}

std::vector<std::uint32_t> find_twins(std::span<const Shape> shapes) {
  using Key = std::tuple<std::int64_t, std::int64_t, int, int>;
  const auto packed = [](GridPoint point) { return point.x * 4 * kGridInATile + point.y; };
  absl::flat_hash_map<Key, std::uint32_t> waiting;
  std::vector<std::uint32_t> twins;
  for (const Shape& shape : shapes) {
    for (std::size_t i = 0; i < shape.corners.size(); ++i) {
      const auto [at, beyond] = shape.corners[i];
      const auto side = static_cast<std::uint32_t>(twins.size());
      twins.push_back(kNoTwin);
      if (beyond < 0) continue;
      const auto twin = waiting.find(Key{packed(shape.after(i)), packed(at), beyond, shape.sheet});
      if (twin == waiting.end()) {
        waiting[{packed(at), packed(shape.after(i)), shape.sheet, beyond}] = side;
      } else {
        twins[twins[side] = twin->second] = side;
      }
    }
  }
  return twins;
}

bool seams_meet(std::span<const Shape> shapes) {
  const std::vector<std::uint32_t> twins = find_twins(shapes);
  std::size_t side = 0;
  for (const Shape& shape : shapes) {
    for (const Shape::Corner& corner : shape.corners) {
      if (twins[side++] == kNoTwin && corner.beyond >= 0) return false;
    }
  }
  return true;
}

Chore measure_heights(Site& site, Lattice& lattice, const Layers& layers, std::span<Shape> shapes) {
  for (Shape& shape : std::views::reverse(shapes)) {
    measure(site, lattice, layers, shape);
    co_yield site.take_effort();
  }
}

float height_at(Site& site, const Shape& shape, Vec2 on_grid) {
  if (shape.low == shape.high) return shape.low;
  const float slack = site.walker.capsule.height / 8;
  // A point in a crack has ground just beside it.
  for (const Vec2 aside : {Vec2(0), Vec2(0.8F, 0.6F), Vec2(-0.6F, 0.8F), Vec2(-0.8F, -0.6F)}) {
    const Vec2 point = in_metres(site, on_grid) + aside * site.cell;
    const auto footing = site.probe(point, shape.low - slack, shape.high + slack);
    if (footing) return footing->height;
  }
  return (shape.low + shape.high) / 2;
}

}  // namespace wary::bake
