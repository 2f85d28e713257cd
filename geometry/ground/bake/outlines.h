// The lines that bound the free ground. Floors lie over one another, so the ground is first cut by
// height into layers, each of which can be drawn on one plan. A layer has a sheet for each area.
#pragma once

#include "geometry/ground/bake/lattice.h"
#include "geometry/triangulation.h"

namespace wary::bake {

inline constexpr int kGridInACell = 256;  // Outlines are on a finer grid than the lattice.
inline constexpr int kGridInARadius = kGridInACell * Tiling::kCellsInARadius;
inline constexpr int kGridInATile = kGridInACell * Tiling::kCells;

// What is on one side of a line: a sheet's number, or one of these.
using Beyond = int;
inline constexpr Beyond kNextTile = -1;
inline constexpr Beyond kWall = -2;
inline constexpr Beyond kLedge = -3;

inline constexpr int kSheetsInALayer = kDeepWater + 1;
constexpr int sheet_in(int layer, AreaId area) { return layer * kSheetsInALayer + area; }
constexpr int layer_of(int sheet) { return sheet / kSheetsInALayer; }
constexpr AreaId area_of(int sheet) { return sheet % kSheetsInALayer; }

// The heights at which the ground is cut. No layer has a ceiling within half a body of its top.
class Layers {
 public:
  Layers(Site& site, const Lattice& lattice);

  int count() const { return static_cast<int>(tops_.size()) + 1; }
  int at(float y) const {
    return static_cast<int>(std::lower_bound(tops_.begin(), tops_.end(), y) - tops_.begin());
  }

  // Over the first, and up to the second.
  std::pair<float, float> heights_of(int layer) const {
    return {layer > 0 ? tops_[layer - 1] : -kInfinity,
            layer + 1 < count() ? tops_[layer] : kInfinity};
  }

 private:
  std::vector<float> tops_;  // The last layer has none.
};

// A line from one junction to the next, or all the way round and back to its first point.
struct Chain {
  struct Point {
    GridPoint at;
    bool at_ledge = false;  // In a simplified chain: the line from here to the next is.
  };

  std::vector<Point> points;
  int left;      // A sheet.
  Beyond right;  // A lower sheet, kNextTile or kWall.
};

Chore trace_outlines(Site& site, Lattice& lattice, const Layers& layers,
                     std::vector<Chain>& chains);

}  // namespace wary::bake
