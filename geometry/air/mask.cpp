// In steps of the lattice, a body is every point within kReach of an upright axis. The points
// within kReach of a triangle are a convex shape, so each column meets them in one interval. Its
// ends lie on the triangle's plane, moved out, or else on the capsule round an edge.
#include "geometry/air/mask.h"

#include <algorithm>
#include <optional>

namespace wary {
namespace {

using Point = glm::dvec3;

constexpr double kRadius = AirLattice::kStepsARadius;
// Over the root of kRadius squared plus 3/4: no place is farther from a cube's nearest corner.
constexpr double kReach = 3.15;

struct Interval {
  double low = kInfinity;
  double high = -kInfinity;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

class Edge {
 public:
  Edge(Point from, Point to) : from_(from), rise_(to.y - from.y) {
    const glm::dvec2 across(to.x - from.x, to.z - from.z);
    length_ = std::max(glm::length(across), 1e-9);
    along_ = length_ > 1e-9 ? across / length_ : glm::dvec2(1, 0);
    slope_ = rise_ / length_;
    sine_ = rise_ / std::sqrt(length_ * length_ + rise_ * rise_);
  }

  // Adds the heights between which that column is within reach of it.
  void add_heights(double x, double z, Interval& heights) const {
    const double aside = leftness(x, z);
    const double chord_squared = kReach * kReach - aside * aside;
    if (chord_squared <= 0) return;
    const double ahead = (x - from_.x) * along_.x + (z - from_.z) * along_.y;
    const double lead = std::sqrt(chord_squared) * sine_;
    for (const double sign : {-1.0, 1.0}) {
      const double centre = std::clamp(ahead + sign * lead, 0.0, length_);
      const double left = chord_squared - (ahead - centre) * (ahead - centre);
      if (left < -1e-9) return;
      heights.add(from_.y + centre * slope_ + sign * std::sqrt(std::max(left, 0.0)));
    }
  }

  // Adds the x of the ends of its stretch that is within reach of that row.
  void add_width(double z, Interval& width) const {
    const double low = z - kReach - from_.z;
    const double high = z + kReach - from_.z;
    const double end = along_.y * length_;
    if (low > std::max(end, 0.0) || high < std::min(end, 0.0)) return;
    const bool is_level = std::abs(end) < 1e-9;
    width.add(from_.x + along_.x * (is_level ? 0 : std::clamp(low / along_.y, 0.0, length_)));
    width.add(from_.x +
              along_.x * (is_level ? length_ : std::clamp(high / along_.y, 0.0, length_)));
  }

  // Keeps those x in that row that are on its left, or with a `side` of -1, on its right.
  void keep_beside(double z, double side, Interval& width) const {
    const double rate = along_.y * side;
    const double at_start = leftness(from_.x, z) * side;
    if (rate > 0) width.low = std::max(width.low, from_.x - at_start / rate);
    if (rate < 0) width.high = std::min(width.high, from_.x - at_start / rate);
    if (rate == 0 && at_start < 0) width = {};
  }

  // How far to its left a point is, seen from above.
  double leftness(double x, double z) const {
    return (x - from_.x) * along_.y - (z - from_.z) * along_.x;
  }

 private:
  Point from_;
  double rise_;
  double length_;  // Seen from above, as is the next.
  glm::dvec2 along_;
  double slope_;
  double sine_;
};

// The points within reach of a triangle.
class Halo {
 public:
  Halo(Point a, Point b, Point c) : edges_{{{a, b}, {b, c}, {c, a}}}, corner_(a) {
    const Point normal = glm::cross(b - a, c - a);
    has_top_ = std::abs(normal.y) > 1e-7 * glm::length(normal);
    if (!has_top_) return;
    winding_ = normal.y > 0 ? 1 : -1;
    out_ = glm::normalize(normal) * (winding_ * kReach);
    fall_ = {normal.x / normal.y, normal.z / normal.y};
  }

  Interval width(double z) const {
    Interval width;
    for (const Edge& edge : edges_) edge.add_width(z, width);
    return {width.low - kReach, width.high + kReach};
  }

  // The part of that row where both ends lie on the plane.
  Interval core(double z) const {
    if (!has_top_) return {};
    Interval core{-kInfinity, kInfinity};
    for (const Edge& edge : edges_) {
      edge.keep_beside(z - out_.z, winding_, core);
      edge.keep_beside(z + out_.z, winding_, core);
    }
    return {core.low + std::abs(out_.x), core.high - std::abs(out_.x)};
  }
  bool is_level_in_rows() const { return fall_.x == 0; }

  Interval heights_in_core(double x, double z) const {
    return {plane_at(x + out_.x, z + out_.z) - out_.y, plane_at(x - out_.x, z - out_.z) + out_.y};
  }

  Interval heights(double x, double z) const {
    Interval heights;
    add_plane(x, z, out_, heights);
    add_plane(x, z, -out_, heights);
    for (const Edge& edge : edges_) edge.add_heights(x, z, heights);
    return heights;
  }

 private:
  double plane_at(double x, double z) const {
    return corner_.y - (x - corner_.x) * fall_.x - (z - corner_.z) * fall_.y;
  }

  // Where the column passes through the triangle, moved by `shift`, if it does.
  void add_plane(double x, double z, Point shift, Interval& heights) const {
    x -= shift.x;
    z -= shift.z;
    const auto is_inside = [&](const Edge& edge) { return edge.leftness(x, z) * winding_ >= 0; };
    if (has_top_ && std::ranges::all_of(edges_, is_inside)) heights.add(plane_at(x, z) + shift.y);
  }

  std::array<Edge, 3> edges_;
  Point corner_;
  bool has_top_;
  double winding_ = 0;
  Point out_{0};  // Upward.
  glm::dvec2 fall_{0};
};

// The whole numbers in an interval, counted from `origin`, that are within a tile.
struct Steps {
  Steps(const Interval& interval, int origin)
      : first(static_cast<int>(std::clamp(std::ceil(interval.low) - origin, 0.0, 64.0))),
        last(static_cast<int>(std::clamp(std::floor(interval.high) - origin, -1.0, 63.0))) {}

  AirMask::Column bits() const { return first <= last ? AirMask::run(first, last) : 0; }

  int first;
  int last;
};

}  // namespace

Effort AirMask::carve(const Triangle& triangle, const AirLattice& lattice, Int3 tile) {
  constexpr Effort kWorkAnEffort = 8;
  const Int3 origin = tile * AirBlock::kTileSteps;
  const double axis_top = lattice.in_steps(kUp * lattice.capsule().height).y - kRadius;
  const auto feet_under = [&](const Interval& heights) {
    return Steps({heights.low - axis_top, heights.high - kRadius}, origin.y).bits();
  };
  const Box bounds = bounds_of(triangle);
  const Point low = lattice.in_steps(bounds.min) - (kReach + 1e-3);
  const Point high = lattice.in_steps(bounds.max) + (kReach + 1e-3);
  const Column at_most = feet_under({low.y, high.y});

  const Halo halo(lattice.in_steps(triangle[0]), lattice.in_steps(triangle[1]),
                  lattice.in_steps(triangle[2]));
  Effort work = kWorkAnEffort;
  const Steps rows({low.z, high.z}, origin.z);
  for (int z = rows.first; z <= rows.last; ++z, work += 8) {
    const Steps row(halo.width(origin.z + z), origin.x);
    const Steps core(halo.core(origin.z + z), origin.x);
    Column in_core = 0;
    for (int x = core.first; x <= core.last; ++x) {
      if (x == core.first || !halo.is_level_in_rows()) {
        in_core = feet_under(halo.heights_in_core(origin.x + x, origin.z + z));
        ++work;
      }
      at(x, z) &= ~in_core;
    }
    for (int x = row.first; x <= row.last; ++x) {
      if ((x >= core.first && x <= core.last) || (at(x, z) & at_most) == 0) continue;
      at(x, z) &= ~feet_under(halo.heights(origin.x + x, origin.z + z));
      work += 4;
    }
  }
  return work / kWorkAnEffort;
}

}  // namespace wary
