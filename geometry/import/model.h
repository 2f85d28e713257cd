// What every reader produces: shapes and the nodes that place them, before naming rules apply.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "geometry/mesh.h"

namespace wary::importer {

struct Shape {
  std::string name;  // As the file spells it: perhaps empty, repeated or not UTF-8.
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> indices;  // Three a triangle, each within `vertices`.
};

// Faces keep their fronts under a mirror.
Shape transformed(Shape shape, const glm::dmat4& matrix);

enum class Motion { kStatic, kPart, kDisabledPart };

struct Node {
  std::string name;                   // As the file spells it.
  std::optional<std::size_t> parent;  // Always an earlier node.
  std::optional<std::size_t> shape;
  glm::dmat4 world{1};
  std::vector<glm::dmat4> instances;  // If any, the shape stands at `world * instance` for each.
  Surface surface;
  Motion motion = Motion::kStatic;
  bool lesser_detail = false;  // The file says that a sibling shows the same thing more finely.
  bool door = false;           // If it is a part.
};

struct ModelLink {
  Link link;
  std::array<std::size_t, 2> ground;  // The nodes that its ends stand on.
};

struct Model {
  Frame frame;
  bool frame_corrected = false;  // The reader has applied ImportOptions::file_frame itself.
  std::vector<Shape> shapes;
  std::vector<Node> nodes;
  std::vector<std::string> warnings;
  std::vector<ModelLink> links;

  // Adds a shape and a node of the same name that leaves it where it is.
  Node& place(Shape shape) {
    nodes.push_back({.name = shape.name, .shape = shapes.size()});
    shapes.push_back(std::move(shape));
    return nodes.back();
  }
};

}  // namespace wary::importer
