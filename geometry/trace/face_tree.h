// The triangles that block movement, filed for "which lie in this box?".
//
// Embree's point query could answer that, but by a sphere and one cache miss at a time; for a
// walker's step, that took several times as long as everything else together.
#pragma once

#include <span>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/trace/face.h"

namespace wary {

class FaceTree {
 public:
  FaceTree() = default;
  // Of the meshes at `ids`, but for walk-through ones and triangles with no area.
  FaceTree(std::span<const Mesh> meshes, std::span<const MeshId> ids);

  const Box& bounds() const { return bounds_; }

  // Appends those whose bounds overlap `box`, always in the same order.
  void gather(const Box& box, std::vector<Face>& faces) const {
    fetch(tree_.overlapping(box), faces);
  }

  // The same in two halves, so that a search can be kept.
  const BoxTree& tree() const { return tree_; }
  void fetch(BoxTree::Places places, std::vector<Face>& faces) const;
  void prefetch(BoxTree::Places places) const {
    for (const std::uint32_t place : places) wary::prefetch(&stored_[place]);
  }

 private:
  struct Stored {
    Triangle corners;
    MeshId mesh : 31;
    bool sky : 1;
  };

  BoxTree tree_;
  std::vector<Stored> stored_;  // By place in the tree.
  Box bounds_;
};

}  // namespace wary
