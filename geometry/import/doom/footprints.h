// What each sector covers, seen from above. Lengths are map units.
#pragma once

#include <array>
#include <vector>

#include "geometry/import/doom/floor_plan.h"

namespace wary::importer::doom {

class Footprints {
 public:
  Footprints(const Map& map, const FloorPlan& plan);

  int sector_at(glm::dvec2 point) const;  // Or kVoid.
  // From 0 to 1: how much of the upright box round it a sector fills.
  double share_of_its_box(int sector) const;

 private:
  struct Footprint {
    std::vector<std::array<glm::dvec2, 3>> triangles;  // Anticlockwise.
    glm::dvec2 low{kInfinity};
    glm::dvec2 high{-kInfinity};

    bool holds(glm::dvec2 point) const;
  };

  std::vector<Footprint> by_sector_;
};

}  // namespace wary::importer::doom
