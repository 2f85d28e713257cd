#include "geometry/import/hull.h"

#include <cstdio>
#include <memory>
#include <set>

// Qhull 2020's C++ headers are not valid C++20.
extern "C" {
#include <libqhull_r/libqhull_r.h>
}

namespace wary::importer {
namespace {

// The corners of each triangle, by the points' numbers. None if the points have no volume.
std::vector<std::uint32_t> hull_of(std::vector<double> coordinates) {
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> remarks(std::fopen("/dev/null", "we"), close);
  const auto release = [](qhT* state) {
    qh_freeqhull(state, False);
    int unused = 0;
    qh_memfreeshort(state, &unused, &unused);
  };
  qhT state;
  qh_zero(&state, remarks.get());
  const std::unique_ptr<qhT, decltype(release)> running(&state, release);
  std::string command = "qhull Qt";  // Triangles only.
  if (qh_new_qhull(&state, 3, static_cast<int>(coordinates.size() / 3), coordinates.data(), False,
                   command.data(), nullptr, remarks.get()) != 0) {
    return {};
  }
  std::vector<std::uint32_t> corners;
  for (const facetT* facet = state.facet_list; facet->next != nullptr; facet = facet->next) {
    for (const int i : {0, facet->toporient ? 2 : 1, facet->toporient ? 1 : 2}) {
      corners.push_back(qh_pointid(&state, SETelemt_(facet->vertices, i, vertexT)->point));
    }
  }
  return corners;
}

}  // namespace

Shape convex_hull(Shape shape) {
  Shape hull{shape.name};
  std::vector<double> coordinates;
  for (const std::uint32_t i : std::set(shape.indices.begin(), shape.indices.end())) {
    const Vec3 vertex = shape.vertices[i];
    if (!is_finite(vertex)) return shape;
    hull.vertices.push_back(vertex);
    coordinates.insert(coordinates.end(), {vertex.x, vertex.y, vertex.z});
  }
  if (hull.vertices.size() > 3) hull.indices = hull_of(std::move(coordinates));
  return hull.indices.empty() ? shape : hull;
}

}  // namespace wary::importer
