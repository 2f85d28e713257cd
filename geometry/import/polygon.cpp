// Ear clipping in the polygon's own plane. A convex polygon comes out as a fan.
#include "geometry/import/polygon.h"

#include <algorithm>
#include <vector>

namespace wary::importer {
namespace {

double area(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// The corners as seen from the polygon's front, so that they run anticlockwise.
std::vector<glm::dvec2> flattened(std::span<const std::uint32_t> corners, const Shape& shape) {
  const auto at = [&](std::size_t i) {
    return glm::dvec3(shape.vertices[corners[i]]) - glm::dvec3(shape.vertices[corners[0]]);
  };
  glm::dvec3 normal{0};
  for (std::size_t i = 2; i < corners.size(); ++i) normal += glm::cross(at(i - 1), at(i));
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const double facing = normal[axis] < 0 ? -1 : 1;
  std::vector<glm::dvec2> points(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    points[i] = {at(i)[(axis + 1) % 3] * facing, at(i)[(axis + 2) % 3]};
  }
  return points;
}

class Ring {
 public:
  explicit Ring(std::vector<glm::dvec2> points) : points_(std::move(points)) {
    const std::size_t count = points_.size();
    for (std::size_t i = 0; i < count; ++i) {
      before_.push_back((i + count - 1) % count);
      after_.push_back((i + 1) % count);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_convex(i)) dents_.push_back(i);
    }
  }

  std::size_t before(std::size_t i) const { return before_[i]; }
  std::size_t after(std::size_t i) const { return after_[i]; }

  bool is_ear(std::size_t i) const {
    const glm::dvec2 a = points_[before(i)];
    const glm::dvec2 b = points_[i];
    const glm::dvec2 c = points_[after(i)];
    return is_convex(i) && std::none_of(dents_.begin(), dents_.end(), [&](std::size_t dent) {
             const glm::dvec2 p = points_[dent];
             if (p == a || p == b || p == c) return false;  // The cut that leads to a hole.
             return area(a, b, p) >= 0 && area(b, c, p) >= 0 && area(c, a, p) >= 0;
           });
  }

  void remove(std::size_t i) {
    after_[before(i)] = after(i);
    before_[after(i)] = before(i);
    std::erase(dents_, i);
  }

 private:
  bool is_convex(std::size_t i) const {
    return area(points_[before(i)], points_[i], points_[after(i)]) > 0;
  }

  std::vector<glm::dvec2> points_;
  std::vector<std::size_t> before_;
  std::vector<std::size_t> after_;
  std::vector<std::size_t> dents_;  // If any corner lies in a would-be ear, one of these does.
};

}  // namespace

void add_polygon(std::span<const std::uint32_t> corners, Shape& shape) {
  if (corners.size() < 3) return;
  if (corners.size() == 3) {
    shape.indices.insert(shape.indices.end(), corners.begin(), corners.end());
    return;
  }
  Ring ring(flattened(corners, shape));
  std::size_t tip = 1;
  bool tangled = false;  // It has no ear, so it crosses itself or has no area: any filling will do.
  for (std::size_t left = corners.size(); left >= 3; --left) {
    for (std::size_t tried = 0; left > 3 && !tangled && !ring.is_ear(tip); tip = ring.after(tip)) {
      tangled = ++tried == left;
    }
    shape.indices.insert(shape.indices.end(),
                         {corners[ring.before(tip)], corners[tip], corners[ring.after(tip)]});
    ring.remove(tip);
    tip = ring.after(tip);
  }
}

}  // namespace wary::importer
