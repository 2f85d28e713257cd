// Linear blend skinning, for a mesh that stands as its file's bones pose it.
#pragma once

#include <cstddef>
#include <vector>

#include "geometry/import/model.h"

namespace wary::importer {

class Skinning {
 public:
  // `unbound` takes a vertex that no bone pulls to the world.
  Skinning(Shape shape, const glm::dmat4& unbound);

  std::size_t size() const { return sums_.size(); }  // In vertices.

  // `bone` takes the shape's coordinates to the world. A vertex's weights need not sum to one.
  void pull(std::size_t vertex, const glm::dmat4& bone, double weight);

  Shape in_world() &&;

 private:
  Shape shape_;
  glm::dmat4 unbound_;
  std::vector<glm::dvec4> sums_;  // By vertex: weighted places, with the weight in w.
  double handedness_ = 0;         // Negative if the bones mostly mirror the shape.
};

// Gives `node` a new shape of `model`'s that stands at `in_world`, whatever the node's transform.
void place_in_world(Shape in_world, Node& node, Model& model);

}  // namespace wary::importer
