#include "geometry/ground/islands.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

namespace wary {

std::vector<Island> islands_of(const Navmesh& navmesh, std::span<const TileKey> keys) {
  const absl::flat_hash_set<TileKey> wanted(keys.begin(), keys.end());
  absl::flat_hash_set<const Polygon*> seen;
  std::vector<Island> islands;
  for (const TileKey key : keys) {
    for (const Polygon& first : navmesh.tile(key)->polygons) {
      if (navmesh.is_shut(first) || !seen.insert(&first).second) continue;
      Island& island = islands.emplace_back(Island{{&first}});
      for (std::size_t i = 0; i < island.polygons.size(); ++i) {
        island.area += island.polygons[i]->area();
        navmesh.for_each_exit(*island.polygons[i], [&](const Exit& exit) {
          if (exit.drop || !wanted.contains(exit.to->tile->key)) return;
          if (seen.insert(exit.to).second) island.polygons.push_back(exit.to);
        });
      }
    }
  }
  std::ranges::stable_sort(islands, std::greater(), &Island::area);
  return islands;
}

}  // namespace wary
