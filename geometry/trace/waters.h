// All of a world's water at one moment, as one body: boxes that touch or overlap have no wall
// between them. Immutable, so any number of threads may ask.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/cuboid.h"
#include "geometry/trace/face.h"

namespace wary {

class Waters {
 public:
  static constexpr float kSeam = 0.02F;  // Metres. Boxes that are no farther apart are joined.

  Waters() = default;
  explicit Waters(std::vector<Cuboid> boxes);

  bool empty() const { return boxes_.empty(); }
  const Box& bounds() const { return bounds_; }
  std::size_t bytes() const;

  // For walkers: appends the surface over any water in `box`, as faces that are water.
  void gather_tops(const Box& box, std::vector<Face>& faces) const;
  bool has_top_over(const Box& box) const { return tops_.has_any_in(box); }

  // For flyers and fish, who never cross it: appends the boundary in `box`, as solid faces.
  void gather_boundary(const Box& box, std::vector<Face>& faces) const;
  bool has_boundary_in(const Box& box) const { return boundary_.has_any_in(box); }

  bool contains(Vec3 point) const;
  // The height of the surface over a point that is in the water.
  std::optional<float> surface_over(Vec3 point) const;

 private:
  struct Filed {
    std::vector<Face> faces;
    BoxTree tree;

    void file();
    void gather(const Box& box, std::vector<Face>& out) const;
    bool has_any_in(const Box& box) const {
      return !faces.empty() && !tree.overlapping(box).empty();
    }
  };

  void add_sides(const Cuboid& box, std::span<const std::uint32_t> neighbours);
  float depth_under(Vec3 surface) const;

  std::vector<Cuboid> boxes_;  // By place in the tree.
  BoxTree tree_;
  Box bounds_;
  Filed tops_;
  Filed boundary_;
};

}  // namespace wary
