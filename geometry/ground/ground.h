// One world's surface for one size of walker, and the baking that keeps it where bodies and
// searches are, and true to the world's parts.
//
// A world pays a tile's whole effort for it even if another has done the work, so the tick on which
// it has the tile is always the same.
#pragma once

#include <deque>

#include <absl/container/flat_hash_set.h>

#include "geometry/ground/level_tiles.h"
#include "geometry/ground/navmesh.h"
#include "geometry/ground/tile_store.h"

namespace wary {

class Ground {
 public:
  enum Need : std::uint8_t {
    kUrgent,  // A search is waiting, or a part has changed.
    kUseful,  // A body is there, and makes do with its exact capsule meanwhile.
  };

  explicit Ground(std::shared_ptr<TileStore> store);

  const Navmesh& navmesh() const { return navmesh_; }
  TileStore& store() const { return *store_; }
  std::size_t bytes() const;

  // ---- From any job
  void want(TileKey key, Need need) const;
  // Whether it has the tiles there and their dead ends. If not, it soon will.
  bool is_charted(const Box& box) const;
  // Whether a part has changed there since the tiles were baked.
  bool is_stale_in(const Box& box) const;
  bool has_stale_tiles() const { return !stale_.empty(); }
  // A tile has been refused its memory of late, so wanting one is no use.
  bool is_starved() const { return starved_ticks_ > 0; }
  // Where tiles were replaced, or gates or links switched, since the last tick's orders looked.
  std::span<const Box> changes() const { return changes_; }

  // ---- Serial
  // Once a tick, before orders look.
  void publish_changes();
  void refurnish(const Arrangement& parts, std::span<const Box> changed);
  void set_links(std::shared_ptr<const OpenLinks> links, std::span<const Box> changed = {});
  // Goes on to the rest of the level, whenever nothing else is wanted.
  void want_all(const Arrangement& parts);

  bool has_work(Need need) const;
  // Spends about `most` at most, in the caller's oneTBB arena, and returns what it spent.
  Effort bake(const Arrangement& parts, Need need, Effort most);

  // For those who can wait: these tiles, and then all that is urgent.
  void bake_now(const Arrangement& parts, std::span<const TileKey> keys,
                const Checkpoint& check = {});

 private:
  struct Job {
    TileKey key;
    Furnishing furnishing;
    Effort paid = 0;
    std::shared_ptr<TileStore::Bake> bake;
    TileStore::Result result;
  };
  struct Lane {
    std::deque<TileKey> line;
    absl::flat_hash_set<TileKey> lined_up;  // With those of the jobs.
    std::vector<Job> jobs;
  };
  enum class Chart : std::uint8_t { kWanted, kFresh, kOutdated, kOutdatedAndWanted };

  Furnishing furnishing_of(const Arrangement& parts, TileKey key) const;
  bool is_current(TileKey key) const {
    return navmesh_.tile(key) != nullptr && !stale_.contains(key);
  }
  void line_up(TileKey key, Need need);
  void take_wants();
  Effort start_jobs(const Arrangement& parts, Need need);
  void adopt(const Arrangement& parts, Job& job);
  Effort draw_charts(Effort most);

  std::shared_ptr<TileStore> store_;
  Navmesh navmesh_;
  std::array<Lane, 2> lanes_;  // By Need.
  std::optional<LevelTiles> rest_of_level_;
  absl::flat_hash_map<TileKey, Box> stale_;
  absl::flat_hash_map<TileKey, Chart> charts_;  // By district.
  std::deque<TileKey> charts_to_draw_;
  std::vector<Box> changes_;
  std::vector<Box> unpublished_;
  int starved_ticks_ = 0;

  mutable std::mutex mutex_;  // Guards these.
  mutable std::array<absl::flat_hash_set<TileKey>, 2> wanted_;
  mutable absl::flat_hash_set<TileKey> wanted_charts_;
};

}  // namespace wary
