// How far a threat has to walk to each place around it. NPCs that flee one threat share its map.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "geometry/ground/flood.h"

namespace wary {

inline constexpr std::uint32_t kMostEscapeSearch = 1024;  // Portals, in any one flood of an escape.

// Its search goes only as far out as questions have needed. Any number of threads may ask: the
// search always takes the same steps, and no later step could change an answer, so neither the
// answers nor the search's length depend on who asked first. Reading takes no lock.
class ThreatMap {
 public:
  ThreatMap(const Navmesh& navmesh, const Place& threat, const Abilities& abilities = {});

  // No way there is shorter than the straight line.
  bool is_beyond(Vec3 point, float distance) const {
    return glm::dot(flat(point) - origin_, flat(point) - origin_) >= square(distance);
  }
  // No more than `most`, which is also the answer for a place that it has no way to. It may be too
  // short, but is never too long by more than about 0.1 m.
  float distance_to(const Place& place, float most) {
    return is_beyond(place.point, most) ? most : best_way_to(place, most).distance;
  }
  // The way that it would set out for `place`; zero if that is `most` away.
  Vec2 heading_for(const Place& place, float most);

  // Portals, since this was last asked. Not while anyone else is asking.
  std::uint32_t take_count() { return searched_ - std::exchange(counted_, searched_); }

 private:
  using Ticket = std::uint16_t;  // One more than an entry's number, or 0 for none.
  static constexpr std::uint32_t kPage = 128;
  static constexpr std::uint32_t kBuckets = 256;

  // A way into a polygon. It neither changes nor moves once it is in a bucket.
  struct Entry {
    const Polygon* polygon;
    Window window;
    float cost;
    Flood::Index node;
    Ticket next_in_bucket;
  };
  struct Way {
    float distance;
    const Entry* entry;
  };

  std::atomic<Ticket>& bucket_of(const Polygon* polygon) {
    return buckets_[reinterpret_cast<std::uintptr_t>(polygon) / sizeof(Polygon) % kBuckets];
  }
  Way best_way_to(const Place& place, float most);
  void search_past(float known);

  Vec2 origin_;
  std::atomic<float> known_ = 0;  // Every entry yet to come costs this much at least.
  float cut_off_ = kInfinity;     // Where it ran out of portals. Read it once `known_` is infinite.
  std::array<std::atomic<Ticket>, kBuckets> buckets_{};  // By polygon.
  std::array<std::unique_ptr<std::array<Entry, kPage>>, kMostEscapeSearch / kPage> pages_;

  std::mutex mutex_;  // Guards writing the above, and all of these.
  Flood flood_;
  std::optional<Flood::Index> next_;
  std::uint32_t searched_ = 0;
  std::uint32_t counted_ = 0;
};

// The maps of one tick or query on one navmesh. Any number of threads may call find() and count().
class ThreatMaps {
 public:
  explicit ThreatMaps(const Navmesh& navmesh) : navmesh_(&navmesh) {}

  const Navmesh& navmesh() const { return *navmesh_; }

  // Null for a threat that is nowhere near the navmesh.
  ThreatMap* find(Vec3 feet, const Abilities& abilities);

  // Portals searched, for maps and for the plans that use them, since this was last asked.
  void count(std::size_t portals) { searched_.fetch_add(portals, std::memory_order_relaxed); }
  std::uint64_t take_count();
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    std::once_flag made;
    std::unique_ptr<ThreatMap> map;
  };

  const Navmesh* navmesh_;
  std::atomic<std::uint64_t> searched_ = 0;
  std::mutex mutex_;  // Guards the keys alone.
  std::map<std::pair<std::array<float, 3>, Abilities>, Entry> entries_;
};

}  // namespace wary
