// Traces against one terrain, straight from its heights.
//
// Cells are grouped four by four into blocks, and those likewise, in tiers. The ground of a block,
// and for half a block all round it, lies within a slab that is tilted to its slope. So a piece of
// a ray that is no longer than a block needs only the slab under its middle, and a ray at eye
// height passes over a hillside in a few tests. A piece that enters its slab is cut in four for the
// next tier down, and at last walks from cell to cell. It hits where its height over a triangle
// changes sign. That is worked out in doubles, with a tolerance, so that no ray slips between
// triangles.
#pragma once

#include <vector>

#include "geometry/trace/bvh.h"
#include "geometry/trace/face.h"

namespace wary {

class Heightfield {
 public:
  // `terrain` is in Wary's frame, has at least one cell, and outlives this.
  Heightfield(const Terrain& terrain, MeshId id);

  // What it holds, besides the terrain.
  static std::size_t bytes_for(const Terrain& terrain);

  // Of its triangles. Empty if it is all holes.
  const Box& bounds() const { return bounds_; }

  // As Bvh::find_nearer().
  bool find_nearer(const Segment& ray, Bvh::Nearest& nearest, float from) const;

  // Appends the faces whose bounds overlap `box`, always in the same order.
  void gather(const Box& box, std::vector<Face>& faces) const;

  // The same in two halves. Triangles are numbered, holes included, from 0 to below numbers().
  std::uint32_t numbers() const { return 2 * terrain_->heights.size(); }
  // Appends `first` plus each number. Gives up, with false, rather than make `list` pass `most`.
  bool list(const Box& box, std::uint32_t first, std::size_t most,
            std::vector<std::uint32_t>& list) const;
  Face face(std::uint32_t number) const;

 private:
  static constexpr int kTiers = 4;  // Of blocks. Tier 0 is the cells.

  // At an offset in cells from its block's corner, the ground is from `low` to `high` above
  // dot(slope, offset). In a block of holes, `low` is above `high`.
  struct Slab {
    Vec2 slope{0};
    float low = kInfinity;
    float high = -kInfinity;
  };
  struct Tier {
    glm::ivec2 blocks;
    std::vector<Slab> slabs;  // Row after row.

    const Slab& at(glm::ivec2 block) const {
      return slabs[static_cast<std::size_t>(blocks.x) * block.y + block.x];
    }
  };
  struct Line;

  Slab fit_slab(glm::ivec2 corner, int side) const;
  Triangle triangle(glm::ivec2 cell, int half) const;

  // These take the part of the line between two fractions of it.
  template <int kTier>
  bool skim(const Line& line, double from, double until, int pieces, Bvh::Nearest& nearest) const;
  bool march(const Line& line, double from, double until, Bvh::Nearest& nearest) const;
  bool cross_cell(const Line& line, glm::ivec2 cell, double from, double until,
                  Bvh::Nearest& nearest) const;

  // These call `visit(cell, half, corners)` until it returns false, and return whether it never
  // did.
  template <class Visit>
  bool for_each_in(const Box& box, const Visit& visit) const;
  template <class Visit>
  bool for_each_in(const Box& box, int tier, glm::ivec2 first, glm::ivec2 last,
                   const Visit& visit) const;

  const Terrain* terrain_;
  MeshId id_;
  glm::ivec2 cells_;
  double cells_a_metre_;
  Box bounds_;
  std::array<Tier, kTiers + 1> tiers_;  // The first has no slabs.
};

}  // namespace wary
