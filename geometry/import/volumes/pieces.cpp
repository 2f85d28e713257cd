#include "geometry/import/volumes/pieces.h"

#include <algorithm>
#include <numeric>

#include "geometry/import/welder.h"

namespace wary::importer {
namespace {

using Point = glm::dvec2;

constexpr double kNarrowest = 0.01;     // Metres.
constexpr double kWorthTurning = 0.98;  // The share of its area that turning leaves, at most.
constexpr std::size_t kMostTurnsTried = 512;

double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

// The convex hull, by its lower chain and then its upper.
std::vector<Point> outline_of(const Piece& piece) {
  std::vector<Point> points;
  for (const Triangle& corners : piece) {
    for (const Vec3 corner : corners) points.emplace_back(flat(corner));
  }
  std::ranges::sort(points, {}, [](Point point) { return std::pair(point.x, point.y); });
  std::vector<Point> outline;
  for (int chain = 0; chain < 2; ++chain) {
    const std::size_t start = outline.size();
    for (const Point point : points) {
      while (outline.size() >= start + 2 &&
             cross(outline.back() - outline.end()[-2], point - outline.back()) <= 0) {
        outline.pop_back();
      }
      outline.push_back(point);
    }
    outline.pop_back();
    std::ranges::reverse(points);
  }
  return outline;
}

Plot plot_along(Point along, std::span<const Point> outline) {
  Plot plot{.along = along};
  Point low(kInfinity);
  Point high(-kInfinity);
  for (const Point point : outline) {
    const Point offset(glm::dot(point, along), glm::dot(point, plot.across()));
    low = glm::min(low, offset);
    high = glm::max(high, offset);
  }
  return {plot.point_at(low), along, high - low};
}

}  // namespace

std::vector<Piece> connected_pieces(std::span<const Triangle> triangles) {
  Shape welded;
  Welder welder(welded);
  for (const Triangle& corners : triangles) {
    for (const Vec3 corner : corners) welded.indices.push_back(welder.vertex_at(corner + 0.0F));
  }
  std::vector<std::uint32_t> parents(welded.vertices.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::size_t corner) {
    std::uint32_t at = welded.indices[corner];
    while (parents[at] != at) at = parents[at] = parents[parents[at]];
    return at;
  };
  for (std::size_t corner = 0; corner < welded.indices.size(); ++corner) {
    const std::uint32_t first = root_of(corner - corner % 3);
    parents[root_of(corner)] = first;
  }
  std::vector<Piece> pieces;
  absl::flat_hash_map<std::uint32_t, std::size_t> places;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const auto [place, added] = places.try_emplace(root_of(3 * i), pieces.size());
    if (added) pieces.emplace_back();
    pieces[place->second].push_back(triangles[i]);
  }
  return pieces;
}

std::vector<Piece> connected_pieces(const Mesh& mesh, const Frame& frame) {
  std::vector<Triangle> triangles;
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
    Triangle corners = mesh.triangle(i);
    for (Vec3& corner : corners) corner = frame.point_in(corner);
    if (frame.left_handed) std::swap(corners[1], corners[2]);
    if (std::ranges::all_of(corners, is_finite)) triangles.push_back(corners);
  }
  return connected_pieces(triangles);
}

Box bounds_of_piece(std::span<const Triangle> piece) {
  Box bounds;
  for (const Triangle& corners : piece) {
    for (const Vec3 corner : corners) bounds.add(corner);
  }
  return bounds;
}

BoxTree tree_of(std::vector<BoxTree::Item>& items) {
  BoxTree::put_in_order(items);
  BoxTree tree;
  tree.fit(items);
  return tree;
}

double area_in_plan(const Triangle& corners) {
  const Point first(flat(corners[0]));
  return cross(Point(flat(corners[2])) - first, Point(flat(corners[1])) - first) / 2;
}

bool Plot::is_a_line() const {
  return !(std::min(size.x, size.y) >= kNarrowest && std::isfinite(area()));
}

Point Plot::offset_of(Vec3 point) const {
  const Point offset = Point(flat(point)) - corner;
  return {glm::dot(offset, along), glm::dot(offset, across())};
}

Transform Plot::cube(float bottom, float top) const {
  return {{at_height(along * size.x + 0.0, 0), kUp * (top - bottom),
           at_height(across() * size.y + 0.0, 0)},
          at_height(corner, bottom)};
}

Plot plot_round(const Piece& piece) {
  const std::vector<Point> outline = outline_of(piece);
  const Plot square = plot_along({1, 0}, outline);
  Plot best = square;
  for (std::size_t i = 0; i < outline.size(); i += 1 + outline.size() / kMostTurnsTried) {
    const Point side = outline[(i + 1) % outline.size()] - outline[i];
    if (side == Point(0)) continue;
    const Plot turned = plot_along(glm::normalize(side), outline);
    if (turned.area() < best.area()) best = turned;
  }
  return best.area() < kWorthTurning * square.area() ? best : square;
}

}  // namespace wary::importer
