// How far a threat has to walk to each place around it. NPCs that flee one threat share its map.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "geometry/walk/flood.h"

namespace wary {

inline constexpr std::uint32_t kMostEscapeSearch = 1024;  // Portals, in any one flood of an escape.

class ThreatMap {
 public:
  ThreatMap(const Terrain& terrain, const Place& threat, float range);

  // Infinite beyond the range.
  float distance_to(const Place& place) const;
  // The way that it would set out for `place`; zero beyond the range.
  Vec2 heading_for(const Place& place) const;
  std::size_t searched() const { return searched_; }

 private:
  std::pair<float, Flood::Index> best_way_to(const Place& place) const;

  Flood flood_;
  std::size_t searched_ = 0;
  // The nodes that enter each polygon, as a list: the last of them, and for each the one before.
  absl::flat_hash_map<PolygonId, Flood::Index> last_entry_;
  std::vector<Flood::Index> earlier_entry_;
};

// The maps of one tick or query on one terrain. Any number of threads may call find(): each map is
// made once, by whoever asks first, so neither the maps nor their cost depend on who that was.
class ThreatMaps {
 public:
  explicit ThreatMaps(const Terrain& terrain) : terrain_(&terrain) {}

  const Terrain& terrain() const { return *terrain_; }

  // Null for a threat that is nowhere near the navmesh.
  const ThreatMap* find(Vec3 feet, float range);

  // Portals searched, for maps and for the plans that use them, since this was last asked.
  void count(std::size_t portals) { searched_.fetch_add(portals, std::memory_order_relaxed); }
  std::uint64_t take_count() { return searched_.exchange(0); }

 private:
  struct Entry {
    std::once_flag made;
    std::optional<ThreatMap> map;
  };

  const Terrain* terrain_;
  std::atomic<std::uint64_t> searched_ = 0;
  std::mutex mutex_;  // Guards the keys alone.
  std::map<std::array<float, 4>, Entry> entries_;
};

}  // namespace wary
