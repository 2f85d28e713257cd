// The tiles of air that have been baked on a level, for flyers of any size. All its worlds and
// queries share them. Any number of threads may call anything here.
#pragma once

#include "geometry/air/tile.h"
#include "geometry/ground/tile_store.h"

namespace wary {

class AirStore {
 public:
  // Tiles that nobody holds are dropped when there is this much more than after the last time.
  static constexpr std::size_t kSpareBytes = 64 << 20;

  // A tile is baked anew for each set of parts in it.
  struct Name {
    Capsule capsule;
    AirBlock tile;
    std::uint64_t parts;

    bool operator==(const Name&) const = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash,  // NOLINT(readability-identifier-naming)
                              const Name& name) {
      return Hash::combine(std::move(hash), name.capsule.radius, name.capsule.height, name.tile,
                           name.parts);
    }
  };

  // The level's one store, which is made when it is first asked for.
  static std::shared_ptr<AirStore> of(TileStores& navmeshes);

  AirStore(std::shared_ptr<const Level> level, TileAccount account)
      : level_(std::move(level)), account_(std::make_shared<TileAccount>(std::move(account))) {}

  const Level& level() const { return *level_; }
  std::size_t tile_count() const;
  std::size_t bytes() const;

  std::shared_ptr<const AirTile> find(const Name& name) const;
  // Null if there is no memory for it, even without the tiles that nobody holds.
  std::shared_ptr<const AirTile> add(const Name& name, std::unique_ptr<AirTile> tile);

 private:
  void drop_idle();

  const std::shared_ptr<const Level> level_;
  const std::shared_ptr<const TileAccount> account_;

  mutable std::mutex mutex_;  // Guards the rest.
  absl::flat_hash_map<Name, std::shared_ptr<const AirTile>> tiles_;
  std::size_t bytes_ = 0;
  std::size_t next_sweep_ = kSpareBytes;
};

}  // namespace wary
