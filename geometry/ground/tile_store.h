// The tiles that have been baked on a level, which all its worlds and queries share. Any number of
// threads may call anything here.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include <absl/container/flat_hash_map.h>

#include "geometry/checkpoint.h"
#include "geometry/ground/furnishing.h"
#include "geometry/ground/tile.h"

namespace wary {

class AirStore;

// Where tiles ask for their memory, from any thread. Empty: they need not ask.
struct TileAccount {
  std::function<bool(std::size_t bytes)> take;
  std::function<void(std::size_t bytes)> give_back;
};

// For one size of walker.
class TileStore {
 public:
  // A tile is baked anew for each set of parts in it.
  struct Name {
    TileKey key;
    std::uint64_t furnishing;

    auto operator<=>(const Name&) const = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash,
                              const Name& name) {  // NOLINT(readability-identifier-naming)
      return Hash::combine(std::move(hash), name.key, name.furnishing);
    }
  };

  // One tile's bake. Whoever holds it may take it further, and it is dropped when nobody does.
  class Bake;
  struct Result {
    bool finished = false;
    std::shared_ptr<const Tile> tile;  // Null if it is finished, and there was no memory for it.
  };

  TileStore(std::shared_ptr<const Level> level, const Walker& walker, TileAccount account = {});

  const Level& level() const { return *level_; }
  const Walker& walker() const { return walker_; }

  // Sees `effort` of the tile's bake done in all, with `bake` kept from the last call. It is
  // finished once that is all that it takes, whoever really did the work, and when.
  Result advance(TileKey key, const Furnishing& furnishing, Effort effort,
                 std::shared_ptr<Bake>& bake);
  // All of it. Calls `check` now and then, if there is work to do.
  std::shared_ptr<const Tile> finish(TileKey key, const Furnishing& furnishing,
                                     const Checkpoint& check = {});

  std::size_t tile_count() const;
  // In order of name.
  std::vector<std::pair<Name, std::shared_ptr<const Tile>>> tiles() const;
  // Takes one that was baked before. Null if there is no memory for it.
  std::shared_ptr<const Tile> add(const Name& name, std::unique_ptr<Tile> tile);
  // How many it has baked itself.
  std::uint64_t bake_count() const { return bake_count_; }

  // A bake of the whole level says how far it has come, so that one that is given up can be
  // dropped.
  enum class Coverage : std::uint8_t { kAsUsed, kUnderWay, kLeftOff, kWhole };
  std::atomic<Coverage> coverage = Coverage::kAsUsed;

 private:
  void drop_unused_furnishings();

  const std::shared_ptr<const Level> level_;
  const Walker walker_;
  const std::shared_ptr<const TileAccount> account_;
  std::atomic<std::uint64_t> bake_count_ = 0;

  mutable std::mutex mutex_;  // Guards the rest.
  absl::flat_hash_map<Name, std::shared_ptr<const Tile>> tiles_;
  absl::flat_hash_map<Name, std::weak_ptr<Bake>> bakes_;
  std::vector<Name> furnished_;  // Oldest first.
  std::size_t next_sweep_ = 0;
};

// A level's stores, by size of walker. When memory is short, those that nobody holds make way.
class TileStores : public std::enable_shared_from_this<TileStores> {
 public:
  static constexpr std::size_t kMostIdle = 8;  // Kept besides those that someone holds.

  explicit TileStores(std::shared_ptr<const Level> level, TileAccount account = {})
      : level_(std::move(level)), account_(std::move(account)) {}

  std::shared_ptr<TileStore> find(const Walker& walker);
  std::vector<std::shared_ptr<TileStore>> all() const;
  // Drop those that nobody holds, or just those whose bake of the level nobody has come back for
  // since the last call. True if there was one.
  bool drop_idle();
  bool drop_abandoned();

 private:
  friend class AirStore;

  const std::shared_ptr<const Level> level_;
  const TileAccount account_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<TileStore>> stores_;  // The last asked for is last.
  std::shared_ptr<AirStore> air_;                   // For flyers, on the same account.
};

}  // namespace wary
