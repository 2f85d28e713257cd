#include "geometry/import/model.h"

#include <glm/matrix.hpp>

namespace wary::importer {

Shape transformed(Shape shape, const glm::dmat4& matrix) {
  if (matrix == glm::dmat4{1}) return shape;
  for (Vec3& vertex : shape.vertices) vertex = matrix * glm::dvec4(vertex, 1);
  if (glm::determinant(glm::dmat3(matrix)) >= 0) return shape;
  for (std::size_t i = 0; i < shape.indices.size(); i += 3) {
    std::swap(shape.indices[i + 1], shape.indices[i + 2]);
  }
  return shape;
}

}  // namespace wary::importer
