// A surface of water as a grid on its plot, and what the level has over and under each cell.
// All is in Wary's frame.
#pragma once

#include "geometry/import/volumes/pieces.h"

namespace wary::importer {

struct Sounding {
  enum class Place : std::uint8_t { kOn, kBeside, kAway };  // Beside: within a body's radius.

  float surface = 0;         // Off the water, that of the nearest cell on it.
  float under = -kInfinity;  // The highest face under the surface,
  float bed = -kInfinity;    // and the lowest that it gets in this cell.
  float over = kInfinity;    // The lowest face over the surface.
  bool buried = false;       // That faces up, so the surface is inside a bank or a wall.
  int banks = 0;             // Faces over the surface that face up, less those that face down.
  Place place = Place::kAway;

  // Not inside a bank, or tucked under a deck.
  bool is_open() const;
  // Whether water here would cover ground that the mesh leaves dry.
  bool is_dry_ground() const;
};

class Soundings {
 public:
  // `plot` is round `surface`, and is not a line. It has about `most_cells`, or fewer.
  Soundings(const Piece& surface, const Plot& plot, double most_cells);

  glm::ivec2 size() const { return size_; }
  const Sounding& at(int x, int y) const { return cells_[y * size_.x + x]; }
  // Of the cells from `low` up to, but not including, `high`.
  Plot plot_of(glm::ivec2 low, glm::ivec2 high) const;
  Box bounds() const;  // At every height.

  void meet(const Triangle& face);
  // `terrain` is in `frame`.
  void meet(const Terrain& terrain, const Frame& frame);

 private:
  // With each cell whose middle the face lies over or under, and its height there.
  template <class Visit>
  void each_cell_of(const Triangle& face, Visit visit);
  void spread_surface();

  Plot plot_;
  glm::ivec2 size_;
  glm::dvec2 cell_size_;
  std::vector<Sounding> cells_;  // Row by row.
};

}  // namespace wary::importer
