// One world's tiles of air for one size of flyer: those that its searches have come to.
//
// As with the ground, a world pays a tile's whole effort for it even if another has done the work,
// so the tick on which it has the tile is always the same.
#pragma once

#include <array>
#include <set>

#include "geometry/air/store.h"
#include "geometry/ground/furniture.h"

namespace wary {

// Near sizes share their air, as they share a navmesh.
Capsule stock_size(const Capsule& capsule);

class Air {
 public:
  static constexpr std::size_t kMostTiles = 1U << 17U;  // Then it starts afresh.

  // `capsule` is of a stock size.
  Air(std::shared_ptr<AirStore> store, const Capsule& capsule)
      : store_(std::move(store)), lattice_(capsule) {}

  const Level& level() const { return store_->level(); }
  const AirLattice& lattice() const { return lattice_; }
  std::size_t bytes() const;

  // ---- From any job
  std::shared_ptr<const AirTile> tile(Int3 at) const;  // Null if it is not here.
  bool has(Int3 at) const { return tiles_.contains(AirBlock{at}); }
  void want(Int3 at) const;
  // A tile has been refused its memory of late, so wanting one is no use.
  bool is_starved() const { return starved_ticks_ > 0; }

  // ---- Serial
  // Once a tick, with where the parts at rest have changed.
  void follow_parts(std::span<const Box> changed);
  bool has_work() const { return !is_starved() && (!wanted_.empty() || !jobs_.empty()); }
  // Spends about `most` at most, in the caller's oneTBB arena, and returns what it spent.
  Effort bake(const Arrangement& parts, Effort most);

 private:
  struct Job {
    AirStore::Name name;
    std::unique_ptr<AirTile> draft;
    Chore chore;  // That fills it in.
    Effort paid = 0;
    std::shared_ptr<const AirTile> tile;
    bool is_refused = false;

    bool is_finished() const { return is_refused || (tile && tile->effort <= paid); }
  };

  void start_jobs(const Arrangement& parts);
  void advance(Job& job, Effort effort);
  void forget_tiles_near(const Box& box);

  std::shared_ptr<AirStore> store_;
  AirLattice lattice_;
  absl::flat_hash_map<AirBlock, std::shared_ptr<const AirTile>> tiles_;
  std::vector<Job> jobs_;
  int starved_ticks_ = 0;

  mutable std::mutex mutex_;
  mutable std::set<std::array<int, 3>> wanted_;  // Guarded.
};

}  // namespace wary
