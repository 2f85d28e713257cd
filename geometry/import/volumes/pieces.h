// The connected pieces of a mesh that marks a volume, and the rectangles round them on a plan.
// All is in Wary's frame.
#pragma once

#include <span>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/mesh.h"

namespace wary::importer {

using Piece = std::vector<Triangle>;

// Metres. A piece that is thinner marks a surface, and not a space.
inline constexpr float kThinnestSolid = 0.5F;

// Triangles with a corner in common are in one piece.
std::vector<Piece> connected_pieces(std::span<const Triangle> triangles);
std::vector<Piece> connected_pieces(const Mesh& mesh, const Frame& frame);

Box bounds_of_piece(std::span<const Triangle> piece);

// Puts `items` in the tree's order.
BoxTree tree_of(std::vector<BoxTree::Item>& items);

// As seen from above: positive if it faces up.
double area_in_plan(const Triangle& corners);

// A rectangle on a plan, perhaps turned.
struct Plot {
  glm::dvec2 corner{0};
  glm::dvec2 along{1, 0};  // Its first axis, of unit length.
  glm::dvec2 size{0};

  glm::dvec2 across() const { return {-along.y, along.x}; }
  double area() const { return size.x * size.y; }
  // Under a centimetre wide, or not finite.
  bool is_a_line() const;

  // Metres along its axes from its corner, and back.
  glm::dvec2 offset_of(Vec3 point) const;
  glm::dvec2 point_at(glm::dvec2 offset) const {
    return corner + along * offset.x + across() * offset.y;
  }

  // The upright box over it.
  Transform cube(float bottom, float top) const;
};

// The smallest, or the one along the axes if that is nearly as small.
Plot plot_round(const Piece& piece);

}  // namespace wary::importer
