// A map's lifts and teleporters, as links. Lengths are map units.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/import/doom/footprints.h"
#include "geometry/import/doom/specials.h"
#include "geometry/mesh.h"

namespace wary::importer::doom {

struct MapLink {
  Link link;
  std::array<int, 2> sectors;  // That its start and its end stand in.
};

// Each end is on a floor, or on a lift at its starting height, with room to stand.
std::vector<MapLink> links_of(const Map& map, std::span<const Room> rooms,
                              const Footprints& footprints);

}  // namespace wary::importer::doom
