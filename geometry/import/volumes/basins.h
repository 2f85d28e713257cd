// Cuts a surface of water into rectangles, each with one height and no dry ground in it.
//
// It starts with one round the whole surface. The worst is cut in two, and each half shrinks to the
// water in it, until none is at fault or there are as many as are allowed.
#pragma once

#include "geometry/import/volumes/soundings.h"

namespace wary::importer {

struct Basin {
  Plot plot;
  float surface = 0;
  float bed = 0;      // The lowest. -kInfinity if some of the water has nothing under it.
  bool fits = false;  // Otherwise it needed another cut.
};

std::vector<Basin> basins_of(const Soundings& grid, std::size_t most);

}  // namespace wary::importer
