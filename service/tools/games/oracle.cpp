#include "service/tools/games/oracle.h"

#include <algorithm>

namespace wary {
namespace {

using Point = glm::dvec3;

bool stops(Surface surface, Channel channel) {
  switch (channel) {
    case Channel::kSight:
      return !surface.see_through && !surface.sky;
    case Channel::kMovement:
      return !surface.walk_through;
    case Channel::kSolid:
      return !surface.walk_through && !surface.sky;
    case Channel::kAllButSky:
      return !surface.sky;
  }
  return true;
}

double to_line(Point point, Point a, Point b) {
  const double length_squared = glm::dot(b - a, b - a);
  if (length_squared == 0) return glm::distance(point, a);
  const double along = std::clamp(glm::dot(point - a, b - a) / length_squared, 0.0, 1.0);
  return glm::distance(point, a + (b - a) * along);
}

// Solves for the point's place in the triangle's plane, then falls back on the edges.
double to_triangle(Point point, const Triangle& triangle) {
  const Point a = triangle[0];
  const Point b = triangle[1];
  const Point c = triangle[2];
  const Point normal = glm::normalize(glm::cross(b - a, c - a));
  const Point place = glm::inverse(glm::dmat3(b - a, c - a, normal)) * (point - a);
  if (place.x >= 0 && place.y >= 0 && place.x + place.y <= 1) return std::abs(place.z);
  return std::min({to_line(point, a, b), to_line(point, b, c), to_line(point, c, a)});
}

Box box_of(Vec3 a, Vec3 b, double margin) {
  return Box{glm::min(a, b), glm::max(a, b)}.grown(Vec3(static_cast<float>(margin)));
}

}  // namespace

void Oracle::add(const Mesh& mesh, const Part* part) {
  if (!stops(mesh.surface, channel_)) return;
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
    Triangle triangle = mesh.triangle(i);
    Box box;
    for (Vec3& corner : triangle)
      box.add(corner = part != nullptr ? part->transform(corner) : corner);
    const Point a = triangle[0];
    if (glm::length(glm::cross(Point(triangle[1]) - a, Point(triangle[2]) - a)) < 1e-12) continue;
    triangles_.push_back(triangle);
    bounds_.push_back(box);
  }
}

void Oracle::place_parts(const LevelData& level) {
  triangles_.resize(static_count_);
  bounds_.resize(static_count_);
  for_each_placed(level, [&](const Mesh& mesh, const Part* part) {
    if (part != nullptr) add(mesh, part);
  });
}

Oracle::Oracle(const LevelData& level, Channel channel) : channel_(channel) {
  const LevelData in_metres = converted(level, kWaryFrame);
  for (const Mesh& mesh : in_metres.meshes) {
    if (!mesh.prefab) add(mesh, nullptr);
  }
  for (const Terrain& terrain : in_metres.terrains) add(triangulated(terrain, UpAxis::kY), nullptr);
  static_count_ = triangles_.size();
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const glm::ivec3 low = glm::floor(bounds_[i].min / kCell);
    const glm::ivec3 high = glm::floor(bounds_[i].max / kCell);
    if ((high.x - low.x + 1.0) * (high.z - low.z + 1.0) > 1000) {
      huge_.push_back(i);
      continue;
    }
    for (int x = low.x; x <= high.x; ++x) {
      for (int z = low.z; z <= high.z; ++z) cells_[{x, z}].push_back(i);
    }
  }
  place_parts(in_metres);
}

std::vector<std::size_t> Oracle::triangles_in(const Box& box) const {
  std::vector<std::size_t> found;
  const auto keep = [&](const std::vector<std::size_t>& some) {
    std::copy_if(some.begin(), some.end(), std::back_inserter(found),
                 [&](std::size_t i) { return bounds_[i].overlaps(box); });
  };
  keep(huge_);
  for (std::size_t i = static_count_; i < bounds_.size(); ++i) {
    if (bounds_[i].overlaps(box)) found.push_back(i);
  }
  const glm::ivec3 low = glm::floor(box.min / kCell);
  const glm::ivec3 high = glm::floor(box.max / kCell);
  for (int x = low.x; x <= high.x; ++x) {
    const auto end = cells_.upper_bound({x, high.z});
    for (auto cell = cells_.lower_bound({x, low.z}); cell != end; ++cell) keep(cell->second);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<double> Oracle::crossings(const Segment& ray, double margin) const {
  const Point span = Point(ray.end) - Point(ray.start);
  std::vector<double> distances;
  for (const std::size_t i : triangles_in(box_of(ray.start, ray.end, 0.01))) {
    const Point a = triangles_[i][0];
    const Point b = triangles_[i][1];
    const Point c = triangles_[i][2];
    const glm::dmat3 system(b - a, c - a, -span);
    if (std::abs(glm::determinant(system)) < 1e-18) continue;
    const Point solved = glm::inverse(system) * (Point(ray.start) - a);
    const double edge = -margin - 1e-12;
    if (solved.x < edge || solved.y < edge || 1 - solved.x - solved.y < edge) continue;
    if (solved.z >= 0 && solved.z <= 1) distances.push_back(solved.z * glm::length(span));
  }
  std::sort(distances.begin(), distances.end());
  return distances;
}

std::optional<double> Oracle::raycast(const Segment& ray, double margin) const {
  const std::vector<double> all = crossings(ray, margin);
  if (all.empty()) return std::nullopt;
  return all.front();
}

double Oracle::clearance(Vec3 bottom, Vec3 top, double most) const {
  for (const std::size_t i : triangles_in(box_of(bottom, top, most))) {
    // Distance along a line has one minimum, so each round can drop a third of the line.
    Point low = bottom;
    Point high = top;
    // NOLINTNEXTLINE(bugprone-float-loop-counter): it shrinks by a third each time.
    for (double left = glm::distance(low, high); left > 1e-5; left *= 2.0 / 3) {
      const Point first = glm::mix(low, high, 1.0 / 3);
      const Point second = glm::mix(low, high, 2.0 / 3);
      const double to_first = to_triangle(first, triangles_[i]);
      if (to_first - left > most) break;
      to_first < to_triangle(second, triangles_[i]) ? high = second : low = first;
    }
    most = std::min(most, to_triangle(low, triangles_[i]));
  }
  return most;
}

std::optional<std::string> Oracle::fault_in_step(const Capsule& body, const Segment& step,
                                                 std::optional<float> drop) const {
  if (!is_finite(step.end)) return "it is not finite";
  // A walker's legs may brush a step, so only its upper half is held to a straight line.
  for (const float share : {drop ? 0.5F : 0.1F, 0.5F, 0.9F}) {
    const Vec3 up = kUp * (share * body.height);
    if (raycast({step.start + up, step.end + up})) return "it passes through the level";
  }
  const Vec3 chest = step.end + kUp * (body.height - body.radius);
  const Vec3 waist = drop ? chest : step.end + kUp * body.radius;
  if (clearance(waist, chest, body.radius) < body.radius - 0.01) return "it ends inside the level";
  if (!drop) return std::nullopt;

  if (step.start.y - step.end.y > *drop + 0.01F) return "it falls too far";
  const auto over_ground = [&](Vec3 foot) {
    return raycast({step.end + foot + kUp * 0.5F, step.end + foot - kUp * (*drop + 0.01F)}, 1e-6);
  };
  if (over_ground(Vec3(0))) return std::nullopt;
  int feet_down = 0;  // Over a crack, it has ground on most sides.
  for (int i = 0; i < 16; ++i) {
    feet_down += over_ground(turned_left({0.6F * body.radius, 0, 0}, i * kPi / 8)) ? 1 : 0;
  }
  if (feet_down < 10) return "it ends off the ground";
  return std::nullopt;
}

}  // namespace wary
