// Likely mistakes that a level's triangles show without any tracing. The commands and the server
// share these, so that they warn alike.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/mesh.h"

namespace wary {

struct Inspection {
  std::uint64_t degenerate_triangles = 0;  // As placed.
  std::vector<std::string> warnings;       // Each names the setting that may help.
};

// `extent` is measure(level).
Inspection inspect(const LevelData& level, const Extent& extent);

// In Wary's frame: `extent`'s bounds, less any stray triangles that lie far from all the rest.
Box bounds_without_strays(const LevelData& level, const Extent& extent);

// Two triangles that slope across the bounds of `terrain`, in Wary's frame. None if it is all
// holes.
std::vector<Triangle> stand_in_for(const Terrain& terrain, const Frame& frame);

// Visits each triangle that for_each_placed does, where it stands in Wary's frame; and each
// terrain's stand-in, which is all that a survey of where things lie needs of it.
template <typename Visit>
void for_each_triangle(const LevelData& level, Visit visit) {
  const bool convert = level.frame != kWaryFrame;
  for_each_placed(level, [&](const Mesh& mesh, const Part* part) {
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      Triangle corners = mesh.triangle(i);
      for (Vec3& corner : corners) {
        if (part != nullptr) corner = part->transform(corner);
        if (convert) corner = level.frame.point_in(corner);
      }
      visit(corners);
    }
  });
  for (const Terrain& terrain : level.terrains) {
    for (const Triangle& corners : stand_in_for(terrain, level.frame)) visit(corners);
  }
}

}  // namespace wary
