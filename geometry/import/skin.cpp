#include "geometry/import/skin.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

namespace wary::importer {

Skinning::Skinning(Shape shape, const glm::dmat4& unbound)
    : shape_(std::move(shape)), unbound_(unbound), sums_(shape_.vertices.size(), glm::dvec4{0}) {}

void Skinning::pull(std::size_t vertex, const glm::dmat4& bone, double weight) {
  if (!(weight > 0)) return;
  const glm::dvec3 place = bone * glm::dvec4(shape_.vertices[vertex], 1);
  sums_[vertex] += weight * glm::dvec4(place, 1);
  handedness_ += std::copysign(weight, glm::determinant(glm::dmat3(bone)));
}

Shape Skinning::in_world() && {
  if (handedness_ == 0) handedness_ = glm::determinant(glm::dmat3(unbound_));
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    Vec3& vertex = shape_.vertices[i];
    vertex = sums_[i].w > 0 ? sums_[i] / sums_[i].w : unbound_ * glm::dvec4(vertex, 1);
  }
  if (handedness_ < 0) std::reverse(shape_.indices.begin(), shape_.indices.end());
  return std::move(shape_);
}

void place_in_world(Shape in_world, Node& node, Model& model) {
  if (!std::isnormal(glm::determinant(node.world))) node.world = glm::dmat4{1};
  node.shape = model.shapes.size();
  model.shapes.push_back(transformed(std::move(in_world), glm::inverse(node.world)));
}

}  // namespace wary::importer
