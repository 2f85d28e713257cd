// A capsule is every point within its radius of its axis. As the axis moves in a straight line, its
// distance from a triangle is a convex function of time. So Newton's method, started early enough,
// closes in on the first touch from before it and cannot step over it; and once the distance stops
// falling, it never falls again. Faces take one iteration, edges and corners a few.
//
// The work is in doubles, relative to the start, so distance from the origin costs no precision.
#include "geometry/trace/sweep.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace wary {
namespace {

using Point = glm::dvec3;

struct Interval {
  double from;
  double to;
};

struct Separation {
  double distance;
  Point normal;  // From the triangle toward the axis.
};

struct Touch {
  double time;  // As a fraction of the motion.
  Separation apart;
};

// The space in which a capsule's axis starts at the origin. A squashed one is stretched round.
class CapsuleSpace {
 public:
  CapsuleSpace(const Capsule& capsule, Vec3 feet)
      : radius(capsule.radius),
        axis_length(std::max(0.0, capsule.height - 2 * radius)),
        stretch_(1, std::max(1.0, 2 * radius / capsule.height), 1),
        feet_(feet) {}

  Point point_in(Vec3 point) const {
    return (Point(point) - feet_) * stretch_ - Point(0, radius, 0);
  }
  Point offset_in(Vec3 offset) const { return Point(offset) * stretch_; }
  Vec3 offset_out(Point offset) const { return offset / stretch_; }
  Vec3 normal_out(Point normal) const { return glm::normalize(normal * stretch_) + Point(0); }

  const double radius;
  const double axis_length;

 private:
  Point stretch_;
  Point feet_;
};

// A face in a capsule's space.
class Obstacle {
 public:
  Obstacle(const CapsuleSpace& space, const Face& face)
      : corners_{space.point_in(face.corners[0]), space.point_in(face.corners[1]),
                 space.point_in(face.corners[2])},
        normal_(glm::cross(corners_[1] - corners_[0], corners_[2] - corners_[0])),
        axis_length_(space.axis_length) {
    const double twice_area = glm::length(normal_);
    has_area_ = twice_area > 1e-14;
    if (has_area_) normal_ /= twice_area;
  }

  // A cheap test, which most faces fail: the part of `motion`, as fractions up to `until`, in which
  // the axis is within `reach` of the triangle's plane and of its bounds.
  std::optional<Interval> might_come_within(double reach, Point motion, double until) const {
    Interval when{0, until};
    const auto narrow = [&](double low, double high, double speed) {
      if (speed == 0) return low < 0 && high > 0;
      const double inverse = 1 / speed;
      when.from = std::max(when.from, std::min(low * inverse, high * inverse));
      when.to = std::min(when.to, std::max(low * inverse, high * inverse));
      return when.from <= when.to;
    };
    const double plane = glm::dot(normal_, corners_[0]);
    const double up = normal_.y * axis_length_;
    const Point low = glm::min(glm::min(corners_[0], corners_[1]), corners_[2]) - reach;
    const Point high = glm::max(glm::max(corners_[0], corners_[1]), corners_[2]) + reach;
    if (has_area_ &&
        narrow(plane - std::max(up, 0.0) - reach, plane - std::min(up, 0.0) + reach,
               glm::dot(normal_, motion)) &&
        narrow(low.x, high.x, motion.x) && narrow(low.y - axis_length_, high.y, motion.y) &&
        narrow(low.z, high.z, motion.z)) {
      return when;
    }
    return std::nullopt;
  }

  // The farthest that any corner lies along `direction`.
  double extent_along(Point direction) const {
    return std::max({glm::dot(direction, corners_[0]), glm::dot(direction, corners_[1]),
                     glm::dot(direction, corners_[2])});
  }

  Separation from_axis_at(Point base) const {
    const Point top = base + Point(0, axis_length_, 0);
    const double base_height = glm::dot(normal_, base - corners_[0]);
    const double top_height = base_height + normal_.y * axis_length_;
    const Point centre_side = base_height + top_height >= 0 ? normal_ : -normal_;

    if (base_height * top_height < 0) {
      const Point crossing = glm::mix(base, top, base_height / (base_height - top_height));
      if (covers(crossing)) return {0, centre_side};
    } else if (covers(std::abs(base_height) <= std::abs(top_height) ? base : top)) {
      return {std::min(std::abs(base_height), std::abs(top_height)), centre_side};
    }

    Point shortest = from_edge(corners_[2] - base, corners_[0] - base);
    for (int i = 0; i < 2; ++i) {
      const Point gap = from_edge(corners_[i] - base, corners_[i + 1] - base);
      if (glm::dot(gap, gap) < glm::dot(shortest, shortest)) shortest = gap;
    }
    const double distance = glm::length(shortest);
    return {distance, distance > 1e-9 ? shortest / distance : centre_side};
  }

  // When, up to `until`, the axis comes within `reach`.
  std::optional<Touch> first_within(double reach, Point motion, double until) const {
    const auto when = might_come_within(reach, motion, until);
    if (!when) return std::nullopt;
    return close_in({when->from, from_axis_at(motion * when->from)}, reach, motion, when->to);
  }

  // The same, going on from a time that is no later.
  std::optional<Touch> close_in(Touch now, double reach, Point motion, double until) const {
    for (int iteration = 0; iteration < 48; ++iteration) {
      const double gap = now.apart.distance - reach;
      if (gap < 1e-6) break;
      const double closing = -glm::dot(now.apart.normal, motion);
      if (gap > closing * (until - now.time) + 1e-9) return std::nullopt;
      now.time += gap / closing;
      now.apart = from_axis_at(motion * now.time);
    }
    return now;
  }

 private:
  // Whether `point` lies over the triangle, seen along its normal.
  bool covers(Point point) const {
    for (int i = 0, last = 2; i < 3; last = i++) {
      const Point edge = corners_[i] - corners_[last];
      if (glm::dot(glm::cross(edge, point - corners_[last]), normal_) < 0) return false;
    }
    return true;
  }

  // The shortest vector from an edge to the axis, whose base is at the origin.
  [[gnu::always_inline]] Point from_edge(Point start, Point end) const {
    const Point edge = end - start;
    const double across = edge.x * edge.x + edge.z * edge.z;
    double along = across > 1e-18 ? -(start.x * edge.x + start.z * edge.z) / across : 0;
    Point on_edge = start + edge * std::clamp(along, 0.0, 1.0);
    const Point on_axis(0, std::clamp(on_edge.y, 0.0, axis_length_), 0);
    if (on_axis.y != on_edge.y) {
      along = glm::dot(on_axis - start, edge) / glm::dot(edge, edge);
      on_edge = start + edge * std::clamp(along, 0.0, 1.0);
    }
    return on_axis - on_edge;
  }

  std::array<Point, 3> corners_;
  Point normal_;
  double axis_length_;
  bool has_area_;
};

double graze_reach(const CapsuleSpace& space) {
  return space.radius - std::min<double>(kGraze, space.radius / 8);
}

// Calls `visit(face, obstacle, separation)` for each face that the capsule is sunk into.
template <class Visit>
void for_each_overlap(std::span<const Face> faces, const CapsuleSpace& space, const Box& bounds,
                      Visit visit) {
  const double reach = graze_reach(space) + 2e-6;
  for (const Face& face : faces) {
    if (!face.bounds.overlaps(bounds) || face.is_water()) continue;
    const Obstacle obstacle(space, face);
    if (!obstacle.might_come_within(reach, Point(0), 0)) continue;
    const Separation apart = obstacle.from_axis_at(Point(0));
    if (apart.distance < reach) visit(face, obstacle, apart);
  }
}

auto order_of(const Hit& hit) {
  return std::tuple(hit.distance, hit.mesh, hit.part, hit.normal.x, hit.normal.y, hit.normal.z);
}

// A plane that the capsule starts sunk into and does not go deeper into. Nothing behind it can stop
// the capsule, which is what lets it slide over the seams of a wall that it is pressed against.
struct Backing {
  Point normal;
  double offset;
};

// Valid until the next call on this thread.
std::span<const Backing> backings_of(std::span<const Face> faces, const CapsuleSpace& space,
                                     const Box& bounds, Point motion, PartId ignored) {
  thread_local std::vector<Backing> backings;
  backings.clear();
  const double sliding = -1e-4 * glm::length(motion);
  for_each_overlap(faces, space, bounds,
                   [&](const Face& face, const Obstacle& obstacle, const Separation& apart) {
                     if ((ignored == kNoPart || face.part != ignored) &&
                         glm::dot(apart.normal, motion) >= sliding) {
                       backings.push_back({apart.normal, obstacle.extent_along(apart.normal)});
                     }
                   });
  // A body sunk into thousands of faces would otherwise test each against all the others.
  constexpr std::size_t kMostBackings = 32;
  if (backings.size() <= kMostBackings) return backings;
  const auto depth = [](const Backing& b) {
    return std::tuple(b.offset, b.normal.x, b.normal.y, b.normal.z);
  };
  std::nth_element(backings.begin(), backings.begin() + kMostBackings, backings.end(),
                   [&](const Backing& a, const Backing& b) { return depth(a) > depth(b); });
  return std::span(backings).first(kMostBackings);
}

}  // namespace

Box bounds_of(const Capsule& capsule, const Segment& path) {
  const float radius = capsule.radius;
  return {glm::min(path.start, path.end) - Vec3(radius, 0, radius),
          glm::max(path.start, path.end) + Vec3(radius, capsule.height, radius)};
}

Hit sweep_faces(std::span<const Face> faces, const Capsule& capsule, const Segment& path,
                PartId ignored) {
  const float length = glm::distance(path.start, path.end);
  const Box swept = bounds_of(capsule, path);
  const auto in_the_way = [&](const Face& face) {
    return face.bounds.overlaps(swept) && !face.is_water() &&
           (ignored == kNoPart || face.part != ignored);
  };
  faces = faces.subspan(std::find_if(faces.begin(), faces.end(), in_the_way) - faces.begin());
  if (faces.empty() || length == 0) return {.distance = length};

  const CapsuleSpace space(capsule, path.start);
  const Point motion = space.offset_in(path.end - path.start);

  struct First {
    Hit hit;
    const Face* face = nullptr;
    Touch touch{};
  };
  const auto first_touch = [&](auto counts) {
    First first{{.distance = length}};
    double until = 1;
    for (const Face& face : faces) {
      if (!in_the_way(face)) continue;
      const Obstacle obstacle(space, face);
      const auto touch = obstacle.first_within(space.radius, motion, until);
      if (!touch || !counts(obstacle, *touch)) continue;
      const Hit hit{static_cast<float>(touch->time) * length, space.normal_out(touch->apart.normal),
                    face.mesh, face.part};
      if (order_of(first.hit) < order_of(hit)) continue;
      first = {hit, &face, *touch};
      until = std::min(1.0, touch->time + 1e-4);  // Ties must still be found, to be broken fairly.
    }
    return first;
  };

  std::optional<std::span<const Backing>> backings;
  const auto stops = [&](const Obstacle& obstacle, const Touch& touch) {
    if (!obstacle.close_in(touch, graze_reach(space), motion, 1)) return false;
    if (!backings) {
      const Box at_start = bounds_of(capsule, {path.start, path.start});
      backings = backings_of(faces, space, at_start, motion, ignored);
    }
    return std::none_of(backings->begin(), backings->end(), [&](const Backing& backing) {
      return obstacle.extent_along(backing.normal) <= backing.offset + kGraze;
    });
  };

  // What it touches first nearly always stops it, which spares asking that of the others.
  const First first = first_touch([](const Obstacle&, const Touch&) { return true; });
  if (first.face == nullptr || stops(Obstacle(space, *first.face), first.touch)) return first.hit;
  return first_touch(stops).hit;
}

Vec3 stop_short(const Segment& path, const Hit& hit) {
  if (!hit) return path.end;
  const Vec3 direction = direction_or(path.end - path.start, Vec3(0));
  const float closing = std::max(-glm::dot(direction, hit.normal), 1e-3F);
  return path.start + direction * std::max(0.0F, hit.distance - kSkin / closing);
}

std::optional<Vec3> way_out(std::span<const Face> faces, const Capsule& capsule, Vec3 feet) {
  const CapsuleSpace space(capsule, feet);
  std::optional<std::tuple<double, double, double, double>> deepest;
  for_each_overlap(faces, space, bounds_of(capsule, {feet, feet}),
                   [&](const Face&, const Obstacle& obstacle, const Separation& apart) {
                     const Point out = apart.normal;
                     const double axis_extent = std::min(0.0, out.y * space.axis_length);
                     const double depth = obstacle.extent_along(out) - axis_extent + space.radius;
                     const std::tuple overlap(depth, out.x, out.y, out.z);
                     if (!deepest || overlap > *deepest) deepest = overlap;
                   });
  if (!deepest) return std::nullopt;
  const auto [depth, x, y, z] = *deepest;
  return space.offset_out(Point(x, y, z) * depth);
}

}  // namespace wary
