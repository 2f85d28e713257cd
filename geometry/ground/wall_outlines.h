// Walls that meet form outlines: one round the outside, and one round each pillar or block of
// rooms.
#pragma once

#include "geometry/ground/circuit.h"
#include "geometry/ground/district_view.h"

namespace wary {

class WallOutlines {
 public:
  static constexpr std::uint32_t kNone = ~0U;

  struct Touch {
    std::uint32_t tightest = kNone;
    bool has_more = false;
  };

  // Circuits get stations only if they come into `wanted`. The view outlives it.
  WallOutlines(const Navmesh& navmesh, const DistrictView& view, const Box& wanted);

  // Posts that are too thin to run round do not count.
  Touch touched_by(std::uint32_t polygon);
  // Metres. Infinite unless it goes all round an obstacle, within the view.
  float way_round(std::uint32_t outline) const { return lengths_[outline]; }
  const std::vector<Circuit>& circuits() const { return circuits_; }

 private:
  std::uint32_t corner_at(std::uint32_t id, Vec3 point) const;
  void join_walls(std::uint32_t id);
  void find_circuits(const Navmesh& navmesh, const Box& wanted);
  std::uint32_t find(std::uint32_t corner);
  void join(std::uint32_t a, std::uint32_t b);

  const DistrictView& view_;
  const float radius_;
  // Polygons' corners, in sets that lie on one outline.
  std::vector<std::uint32_t> parents_;
  std::vector<float> lengths_;  // At each set's root: first of its walls, then of the way round.
  std::vector<Circuit> circuits_;
};

}  // namespace wary
