// A search from a goal, against the way that walkers go, for a start. Beside the search from the
// start, it proves cheaply that a roof is out of reach: the small side runs out.
#pragma once

#include <queue>

#include <absl/container/flat_hash_set.h>

#include "geometry/ground/flood.h"

namespace wary {

class Backtrack {
 public:
  enum class State : std::uint8_t { kSearching, kFoundStart, kRanOut };

  // The navmesh and the abilities outlive it.
  Backtrack(const Navmesh& navmesh, const Place& start, const Abilities& abilities)
      : navmesh_(&navmesh), start_(start), abilities_(&abilities) {}

  // Once it has run out, it may go on from another goal. What it has seen stays out of reach.
  void start_from(const Polygon& goal);
  // Takes in one polygon; or else returns a tile that the navmesh lacks for that.
  std::optional<TileKey> step();

  State state() const { return state_; }
  bool has_seen(const Polygon& polygon) const { return seen_.contains(&polygon); }
  const Box& bounds() const { return bounds_; }  // Of all that it has seen.
  std::size_t bytes() const { return seen_.capacity() * 3 * sizeof(Polygon*); }

 private:
  struct Open {
    float distance;
    std::uint32_t order;
    const Polygon* polygon;

    bool operator<(const Open& other) const {
      return std::pair(distance, order) > std::pair(other.distance, other.order);
    }
  };

  bool is_barred(const Polygon& polygon) const {
    return navmesh_->is_shut(polygon) && !(abilities_->opens_doors && navmesh_->door_at(polygon));
  }
  void see(const Polygon& polygon);
  std::optional<TileKey> see_drops_into(const Polygon& polygon);

  const Navmesh* navmesh_;
  Place start_;
  const Abilities* abilities_;
  State state_ = State::kRanOut;
  absl::flat_hash_set<const Polygon*> seen_;
  std::priority_queue<Open> open_;             // The nearest to the start first.
  std::vector<const Polygon*> without_drops_;  // Seen, but for the drops and links into them.
  Box bounds_;
};

}  // namespace wary
