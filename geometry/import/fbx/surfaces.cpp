#include "geometry/import/fbx/surfaces.h"

#include <algorithm>
#include <cmath>

#include <glm/gtc/type_ptr.hpp>

#include "geometry/import/input.h"
#include "geometry/import/polygon.h"

namespace wary::importer::fbx {
namespace {

void add_offsets(const Object& target, double weight, std::vector<double>& coordinates) {
  const std::vector<double> vertices = target["Indexes"].array();
  const std::vector<double> offsets = target["Vertices"].array();
  if (offsets.size() != 3 * vertices.size()) fail("a blend shape does not fit its mesh");
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const std::size_t vertex = vertex_number(vertices[i / 3], coordinates.size() / 3);
    coordinates[3 * vertex + i % 3] += weight * offsets[i];
  }
}

// A channel passes through its targets in turn, reaching each at a percentage of its own.
void blend(const Object& channel, std::vector<double>& coordinates) {
  const Record& saved = channel["DeformPercent"];
  const double percent =
      Properties(*channel.record).real("DeformPercent", saved.values.empty() ? 0 : saved.real(0));
  const std::vector<const Object*> targets = channel.all("Geometry", "Shape");
  if (percent == 0 || targets.empty()) return;
  std::vector<double> stops = channel["FullWeights"].array();
  if (stops.size() != targets.size()) stops.assign(1, 100);  // Blender has one for each vertex.
  std::size_t next = 0;
  while (next + 1 < stops.size() && stops[next] < percent) ++next;
  const double from = next > 0 ? stops[next - 1] : 0;
  const double part = stops[next] != from ? (percent - from) / (stops[next] - from) : 1;
  add_offsets(*targets[next], part, coordinates);
  if (next > 0) add_offsets(*targets[next - 1], 1 - part, coordinates);
}

// A place along one direction of a NURBS surface, as the shares of a run of control points.
struct Sample {
  std::size_t first = 0;
  std::vector<double> shares;
};

// The Cox-de Boor recurrence, for a `place` between knots[span] and the next.
Sample sample_at(const std::vector<double>& knots, std::size_t order, std::size_t span,
                 double place) {
  Sample sample{span + 1 - order, {1}};
  for (std::size_t degree = 1; degree < order; ++degree) {
    std::vector<double> raised(degree + 1);
    for (std::size_t i = 0; i < degree; ++i) {
      const double low = knots[span + 1 + i - degree];
      const double along = (place - low) / (knots[span + 1 + i] - low);
      raised[i] += sample.shares[i] * (1 - along);
      raised[i + 1] += sample.shares[i] * along;
    }
    sample.shares = std::move(raised);
  }
  return sample;
}

// `direction` is 0 for U and 1 for V.
std::vector<Sample> samples_along(const Object& surface, std::size_t direction) {
  constexpr std::int64_t kHighestOrder = 16;
  constexpr std::int64_t kMostSteps = 16;
  const std::vector<double> knots = surface[direction == 0 ? "KnotVectorU" : "KnotVectorV"].array();
  const std::int64_t order = surface["NurbsSurfaceOrder"].integer(direction);
  const std::int64_t points = surface["Dimensions"].integer(direction);
  if (order < 2 || order > kHighestOrder || std::ssize(knots) < 2 * order ||
      std::ssize(knots) >= points + 2 * order || !std::is_sorted(knots.begin(), knots.end())) {
    fail("a NURBS surface's knots do not suit its points and its order, {}", order);
  }
  const Record& asked = surface["Step"];
  const std::int64_t steps =
      std::clamp<std::int64_t>(asked.values.empty() ? 4 : asked.integer(direction), 1, kMostSteps);
  std::vector<Sample> samples;
  for (std::size_t span = order - 1; span + order < knots.size(); ++span) {
    if (!(knots[span] < knots[span + 1])) continue;
    for (std::int64_t step = samples.empty() ? 0 : 1; step <= steps; ++step) {
      const double along = static_cast<double>(step) / static_cast<double>(steps);
      samples.push_back(
          sample_at(knots, order, span, std::lerp(knots[span], knots[span + 1], along)));
    }
  }
  return samples;
}

}  // namespace

std::uint32_t vertex_number(double written, std::size_t count) {
  if (!(written >= 0 && written < static_cast<double>(count))) {
    fail("uses vertex {}, but there are {}", written, count);
  }
  return static_cast<std::uint32_t>(written);
}

Shape read_mesh(const Object& geometry, const glm::dmat4& to_wary) {
  std::vector<double> coordinates = geometry["Vertices"].array();
  if (coordinates.size() % 3 != 0) fail("its coordinates do not come in threes");
  for (const Object* deformer : geometry.all("Deformer", "BlendShape")) {
    for (const Object* channel : deformer->all("Deformer")) blend(*channel, coordinates);
  }
  Shape shape;
  for (std::size_t i = 0; i < coordinates.size(); i += 3) {
    shape.vertices.emplace_back(to_wary * glm::dvec4(glm::make_vec3(&coordinates[i]), 1));
  }
  const bool mirrored = glm::determinant(to_wary) < 0;
  std::vector<std::uint32_t> corners;
  for (const double written : geometry["PolygonVertexIndex"].array()) {
    const bool last = written < 0;  // A polygon's last corner has its bits flipped.
    corners.push_back(vertex_number(last ? -1 - written : written, shape.vertices.size()));
    if (!last) continue;
    if (mirrored) std::reverse(corners.begin(), corners.end());
    add_polygon(corners, shape);
    corners.clear();
  }
  return shape;
}

Shape read_nurbs(const Object& geometry, const glm::dmat4& to_wary) {
  const std::vector<double> points = geometry["Points"].array();  // x, y, z and a weight.
  const auto width = static_cast<std::size_t>(geometry["Dimensions"].integer(0));
  const auto height = static_cast<std::size_t>(geometry["Dimensions"].integer(1));
  if (std::min(width, height) == 0 || points.size() / 4 / width != height) {
    fail("a NURBS surface's points do not suit its dimensions");
  }
  const auto point_at = [&](const Sample& u, const Sample& v) {
    glm::dvec4 sum{0};
    for (std::size_t j = 0; j < v.shares.size(); ++j) {
      for (std::size_t i = 0; i < u.shares.size(); ++i) {
        // A closed or periodic surface comes round to its first points again.
        const double* point = &points[4 * ((v.first + j) % height * width + (u.first + i) % width)];
        sum += u.shares[i] * v.shares[j] * point[3] * glm::dvec4(glm::make_vec3(point), 1);
      }
    }
    return sum / sum.w;
  };
  const std::vector<Sample> columns = samples_along(geometry, 0);
  const auto row = static_cast<std::uint32_t>(columns.size());
  Shape shape;
  for (const Sample& v : samples_along(geometry, 1)) {
    for (const Sample& u : columns) {
      const auto at = static_cast<std::uint32_t>(shape.vertices.size());
      shape.vertices.emplace_back(point_at(u, v));
      if (at < row || at % row == 0) continue;
      shape.indices.insert(shape.indices.end(),
                           {at - row - 1, at - row, at, at, at - 1, at - row - 1});
    }
  }
  const Record& flip = geometry["FlipNormals"];
  if (!flip.values.empty() && flip.real(0) != 0) {
    std::reverse(shape.indices.begin(), shape.indices.end());
  }
  return transformed(std::move(shape), to_wary);
}

}  // namespace wary::importer::fbx
