// What every stage of a tile's bake works from: the walker, and the faces in and around the tile.
// Positions here are in metres from the tile's corner; heights are the level's own.
#pragma once

#include "geometry/ground/furnishing.h"
#include "geometry/ground/tile.h"
#include "geometry/walk/gait.h"

namespace wary::bake {

// Cells of ground beyond the tile that are looked at, so that neighbours agree on their border.
inline constexpr int kApron = 3;

// The surface keeps this many radii more than the body needs from a wall. That pays for cutting
// curves straight. A lattice needs 0.18 radii to find a way, and stock sizes take 0.02, which
// leaves the promised quarter of a radius.
inline constexpr float kMargin = 0.045F;

class Site {
 public:
  // The level and the furnishing outlive it.
  Site(const Level& of_level, const Furnishing& with, const Walker& for_walker, TileKey key);

  const Level& level;
  const Furnishing& furnishing;
  const Walker walker;
  const Gait gait;
  const float cell;
  const float climb;  // The highest step that it takes both up and down.
  const glm::dvec2 origin;
  const Box region;  // The tile, its apron and all that a body there touches.

  Chore gather_faces();
  std::span<const Face> faces() const { return faces_; }

  // After this, face i is at place i of the tree.
  void file_faces();
  const BoxTree& tree() const { return tree_; }
  // Valid until the next call.
  std::span<const Face> faces_in(const Box& box);
  // The highest surface at `point`, from `high` down to `low`.
  std::optional<Gait::Footing> probe(Vec2 point, float low, float high);

  bool is_ground(const Face& face) const;
  Vec3 in_level(Vec3 point) const { return at_height(origin + glm::dvec2(flat(point)), point.y); }

  // Stages add what they do here, and hand it on when they pause.
  void spend(Effort effort) { effort_ += effort; }
  Effort take_effort() { return std::exchange(effort_, 0); }

 private:
  void make_local(std::size_t first);

  std::vector<Face> faces_;
  BoxTree tree_;
  std::vector<Face> near_;
  Effort effort_ = 0;
};

}  // namespace wary::bake
