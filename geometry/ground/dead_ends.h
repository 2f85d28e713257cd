// How deep in a dead end each polygon is, and its stations. That is measured for a district of
// tiles at a time, from those and the tiles round them; ground that goes on beyond all those counts
// as a way out.
#pragma once

#include "geometry/ground/navmesh.h"

namespace wary {

inline constexpr int kDistrictShift = 2;  // Four tiles square.
inline constexpr int kDistrictView = 3;   // Tiles beyond it.

inline TileKey district_of(TileKey tile) {
  return {tile.x >> kDistrictShift, tile.z >> kDistrictShift};
}
inline TileRange districts_of(const TileRange& tiles) {
  return {district_of(tiles.low), district_of(tiles.high)};
}
inline TileRange districts_that_see(TileKey tile) {
  return districts_of({{tile.x - kDistrictView, tile.z - kDistrictView},
                       {tile.x + kDistrictView, tile.z + kDistrictView}});
}
inline TileRange tiles_in_district(TileKey district, int beyond = 0) {
  constexpr int kSide = 1 << kDistrictShift;
  return {{district.x * kSide - beyond, district.z * kSide - beyond},
          {(district.x + 1) * kSide - 1 + beyond, (district.z + 1) * kSide - 1 + beyond}};
}

// The navmesh has all the district's tiles. Gates count as open.
Effort measure_dead_ends(Navmesh& navmesh, TileKey district);

}  // namespace wary
