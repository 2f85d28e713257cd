// A map seen from above, as one triangulation in which each triangle belongs to a sector.
#pragma once

#include <vector>

#include "geometry/import/doom/map.h"
#include "geometry/triangulation.h"
#include "geometry/vec.h"

namespace wary::importer::doom {

// Floors, ceilings and walls are all raised from this one plan, so they share their corners and
// leave no cracks, however carelessly the map's sectors were closed.
class FloorPlan {
 public:
  explicit FloorPlan(const Map& map);

  // Its segments are the map's lines, with the same numbers.
  const Triangulation& triangles() const { return triangles_; }
  int sector_left_of(int edge) const { return sectors_[edge]; }  // Or kVoid.
  int sector_right_of(int edge) const { return sectors_[Triangulation::twin(edge)]; }
  Vec3 position(int vertex, float height) const;

 private:
  Triangulation triangles_;
  std::vector<int> sectors_;  // By edge.
};

}  // namespace wary::importer::doom
