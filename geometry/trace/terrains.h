// All of a level's terrains as one thing to trace. They stop every channel, from both sides.
#pragma once

#include <span>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/trace/heightfield.h"

namespace wary {

// In all of a level's terrains, so that their triangles can be numbered in 31 bits.
inline constexpr std::size_t kMostTerrainSamples = std::size_t{1} << 30;

class Terrains {
 public:
  // `terrains` are in Wary's frame, and outlive this. Hits name them by ids from `first_id` on.
  Terrains(std::span<const Terrain> terrains, MeshId first_id);

  bool empty() const { return fields_.empty(); }
  const Box& bounds() const { return bounds_; }

  // As a Bvh's.
  bool blocked(const Segment& ray) const {
    Bvh::Nearest nearest;
    return find_nearer(ray, nearest);
  }
  bool find_nearer(const Segment& ray, Bvh::Nearest& nearest, float from = 0) const {
    return !empty() && trace(ray, nearest, from);
  }

  // As a Heightfield's, with the numbers running on from one terrain to the next.
  void gather(const Box& box, std::vector<Face>& faces) const;
  bool list(const Box& box, std::uint32_t first, std::size_t most,
            std::vector<std::uint32_t>& list) const;
  Face face(std::uint32_t number) const;

 private:
  bool trace(const Segment& ray, Bvh::Nearest& nearest, float from) const;
  // Calls `visit(place)`, in order.
  template <class Visit>
  void for_each_near(const Box& box, const Visit& visit) const;
  template <class Visit>
  void for_each_under(std::size_t level, std::size_t node, const Box& box,
                      const Visit& visit) const;

  std::vector<Heightfield> fields_;           // By place in the tree.
  std::vector<std::uint32_t> first_numbers_;  // Likewise.
  BoxTree tree_;
  Box bounds_;
};

}  // namespace wary
