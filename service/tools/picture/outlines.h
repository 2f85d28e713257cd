// The lines of a picture: steps, ledges and walls, drawn from the triangles themselves so that they
// are crisp at any scale; and the parts.
#pragma once

#include <string>
#include <vector>

#include "service/tools/picture/relief.h"

namespace wary {

// A line of the legend.
struct Key {
  std::string text;
  Color color;
};

// Returns a key for each special kind of thing that it drew.
std::vector<Key> draw_outlines(const Level& level, const Relief& relief,
                               const Projection& projection, Canvas& canvas);

}  // namespace wary
