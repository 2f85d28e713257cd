// The triangles that block movement, filed for "which lie in this box?".
//
// Embree's point query could answer that, but by a sphere and one cache miss at a time; for a
// walker's step, that took several times as long as everything else together.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/trace/face.h"

namespace wary {

class FaceTree {
 public:
  FaceTree() = default;
  // Of the meshes at `ids`, which rise, but for walk-through ones and triangles with no area.
  FaceTree(std::span<const Mesh> meshes, std::span<const MeshId> ids);

  const Box& bounds() const { return bounds_; }

  // Appends those whose bounds overlap `box`, always in the same order.
  void gather(const Box& box, std::vector<Face>& faces) const {
    fetch(tree_.overlapping(box), faces);
  }

  // The same, where `transform` puts them.
  void gather(const Transform& transform, const Box& box, std::vector<Face>& faces) const;
  Box bounds(const Transform& transform) const;

  // The same in two halves, so that a search can be kept.
  const BoxTree& tree() const { return tree_; }
  void fetch(BoxTree::Places places, std::vector<Face>& faces) const;
  void prefetch(BoxTree::Places places) const {
    for (const std::uint32_t place : places) wary::prefetch(&stored_[place]);
  }

  // Absent if it is not here, or its mesh has no such triangle.
  std::optional<std::uint32_t> place_of(MeshId mesh, std::uint32_t triangle) const;
  const Triangle& corners(std::uint32_t place) const { return stored_[place].corners; }

 private:
  static constexpr std::uint32_t kNowhere = ~0U;

  struct Stored {
    Triangle corners;
    MeshId mesh : 31;
    bool sky : 1;
  };

  BoxTree tree_;
  std::vector<Stored> stored_;  // By place in the tree.
  // By triangle, mesh after mesh from `first_mesh_` on; and where each mesh's run starts and ends.
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> mesh_starts_;
  MeshId first_mesh_ = 0;
  Box bounds_;
};

}  // namespace wary
