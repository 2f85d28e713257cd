// Incremental: each point outside the hull replaces the faces it sees with a cone. Points are
// compared on an integer grid, where the tests are exact and coplanar faces cause no trouble.
#include "geometry/import/hull.h"

#include <algorithm>
#include <array>
#include <set>

namespace wary::importer {
namespace {

using GridPoint = glm::vec<3, std::int64_t>;
using Face = std::array<std::uint32_t, 3>;

constexpr double kGridSteps = 1 << 19;  // Across the shape; a volume then fits in 64 bits.

std::int64_t dot(GridPoint a, GridPoint b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

class Hull {
 public:
  Hull(const Shape& shape, const Box& bounds) : points_(shape.vertices.size()) {
    const glm::dvec3 low = bounds.min;
    const glm::dvec3 size = glm::max(glm::dvec3(bounds.max) - low, 1e-30);
    for (const std::uint32_t i : std::set(shape.indices.begin(), shape.indices.end())) {
      points_[i] = glm::round(((glm::dvec3(shape.vertices[i]) - low) / size - 0.5) * kGridSteps);
      order_.push_back(i);
    }
    // Corners first, so that points in the middle of a face never become vertices.
    std::stable_sort(order_.begin(), order_.end(), [&](std::uint32_t a, std::uint32_t b) {
      return dot(points_[a], points_[a]) > dot(points_[b], points_[b]);
    });
  }

  // None when the points are flat.
  std::vector<Face> faces() {
    if (!start()) return {};
    for (const std::uint32_t point : order_) grow(point);
    return faces_;
  }

 private:
  GridPoint normal(const Face& face) const {
    const GridPoint u = points_[face[1]] - points_[face[0]];
    const GridPoint v = points_[face[2]] - points_[face[0]];
    return {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
  }

  std::int64_t height(const Face& face, std::uint32_t point) const {
    return dot(normal(face), points_[point] - points_[face[0]]);
  }

  // Makes a tetrahedron: a triangle's two sides, and a point off its plane.
  bool start() {
    const auto first_where = [&](auto test) {
      const auto found = std::find_if(order_.begin(), order_.end(), test);
      return found == order_.end() ? order_.front() : *found;
    };
    const std::uint32_t a = order_.front();
    const std::uint32_t b = first_where([&](auto i) { return points_[i] != points_[a]; });
    const std::uint32_t c = first_where([&](auto i) { return normal({a, b, i}) != GridPoint{0}; });
    const std::uint32_t d = first_where([&](auto i) { return height({a, b, c}, i) != 0; });
    faces_ = {{a, b, c}, {a, c, b}};
    grow(d);
    return d != a;
  }

  void grow(std::uint32_t point) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    std::erase_if(faces_, [&](const Face& face) {
      if (height(face, point) <= 0) return false;
      for (int i = 0; i < 3; ++i) edges.emplace(face[i], face[(i + 1) % 3]);
      return true;
    });
    for (const auto& [from, to] : edges) {
      if (!edges.contains({to, from})) faces_.push_back({from, to, point});
    }
  }

  std::vector<GridPoint> points_;  // By vertex.
  std::vector<std::uint32_t> order_;
  std::vector<Face> faces_;
};

}  // namespace

Shape convex_hull(Shape shape) {
  Box bounds;
  for (const std::uint32_t i : shape.indices) {
    if (!is_finite(shape.vertices[i])) return shape;
    bounds.add(shape.vertices[i]);
  }
  if (bounds.empty()) return shape;
  const std::vector<Face> faces = Hull(shape, bounds).faces();
  if (!faces.empty()) shape.indices.clear();
  for (const Face& face : faces)
    shape.indices.insert(shape.indices.end(), face.begin(), face.end());
  return shape;
}

}  // namespace wary::importer
