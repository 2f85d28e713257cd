// Convex polygons on the outlines' grid, as they are before they become a tile's.
#pragma once

#include "geometry/ground/bake/outlines.h"

namespace wary::bake {

struct Shape {
  struct Corner {
    GridPoint at;
    Beyond beyond;  // The side from here to the next corner.
  };

  std::vector<Corner> corners;  // Each turns left, or goes straight on.
  int sheet = 0;
  float low = 0;  // The ground is between these heights, or very nearly.
  float high = 0;
  std::uint64_t gates = 0;

  GridPoint after(std::size_t corner) const { return corners[(corner + 1) % corners.size()].at; }
};

inline Vec2 in_metres(const Site& site, Vec2 on_grid) {
  return on_grid * (site.cell / kGridInACell);
}

// Appends the shapes that fill one sheet's outlines.
void fill_sheet(Site& site, std::span<const Chain> chains, int sheet, std::vector<Shape>& shapes);

// For each side of each shape in turn: the side that runs back along it, in the same count.
inline constexpr std::uint32_t kNoTwin = ~0U;
std::vector<std::uint32_t> find_twins(std::span<const Shape> shapes);
// Whether each side between two sheets has its twin, as it may not if simplified lines cross.
bool seams_meet(std::span<const Shape> shapes);

// Takes the sheets from the highest down, and forgets the nodes above each.
Chore measure_heights(Site& site, Lattice& lattice, const Layers& layers, std::span<Shape> shapes);
// Of the ground at a point of the shape.
float height_at(Site& site, const Shape& shape, Vec2 on_grid);

}  // namespace wary::bake
