// The triangles that block movement, filed for "which lie in this box?".
//
// Embree's point query could answer that, but by a sphere and one cache miss at a time; for a
// walker's step, that took several times as long as everything else together.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/trace/face.h"

namespace wary {

class Terrains;

class FaceTree {
 public:
  FaceTree() = default;
  // Of the meshes at `ids`, which rise, but for walk-through ones and triangles with no area.
  FaceTree(std::span<const Mesh> meshes, std::span<const MeshId> ids);
  FaceTree(const Mesh& mesh, MeshId id);

  // From now on it answers for these too. They outlive it, and their faces are made when asked for.
  void include(const Terrains& terrains);

  const Box& bounds() const { return bounds_; }

  // Appends those whose bounds overlap `box`, always in the same order.
  void gather(const Box& box, std::vector<Face>& faces) const;

  // The same, where `transform` puts them.
  void gather(const Transform& transform, const Box& box, std::vector<Face>& faces) const;
  Box bounds(const Transform& transform) const;

  // The same in two halves, so that a search can be kept. The searches are as a BoxTree's.
  BoxTree::Places overlapping(const Box& box) const {
    return *overlapping_at_most(box, ~std::size_t{0});
  }
  std::optional<BoxTree::Places> overlapping_at_most(const Box& box, std::size_t most) const;
  void fetch(BoxTree::Places places, std::vector<Face>& faces) const;
  void prefetch(BoxTree::Places places) const {
    for (const std::uint32_t place : stored_among(places)) wary::prefetch(&stored_[place]);
  }

  // Absent if it is not here, or its mesh has no such triangle.
  std::optional<std::uint32_t> place_of(MeshId mesh, std::uint32_t triangle) const;
  const Triangle& corners(std::uint32_t place) const { return stored_[place].corners; }

 private:
  static constexpr std::uint32_t kNowhere = ~0U;
  static constexpr std::uint32_t kFirstOfTerrains = 1U << 31;  // Places. In a list, they come last.

  struct Stored {
    Triangle corners;
    MeshId mesh : 25;
    MeshId area : 6;
    bool sky : 1;
  };

  void file(std::span<const MeshId> ids, const std::function<const Mesh&(MeshId)>& mesh_of);
  BoxTree::Places stored_among(BoxTree::Places places) const {
    if (terrains_ == nullptr) return places;
    return {places.begin(), std::ranges::lower_bound(places, kFirstOfTerrains)};
  }

  BoxTree tree_;
  std::vector<Stored> stored_;  // By place in the tree.
  // By triangle, mesh after mesh from `first_mesh_` on; and where each mesh's run starts and ends.
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> mesh_starts_;
  MeshId first_mesh_ = 0;
  const Terrains* terrains_ = nullptr;
  Box bounds_;
};

}  // namespace wary
