#include "geometry/ground/tile_store.h"

#include <algorithm>

#include "geometry/ground/bake/bake.h"

namespace wary {
namespace {

constexpr std::size_t kEntryBytes = 128;
// Tiles with parts in them that are kept although no world has them, for doors and lifts that
// come back to where they were.
constexpr std::size_t kSpareFurnishings = 1024;
constexpr Effort kEffortBetweenChecks = 20'000;

bool is_idle(const std::shared_ptr<TileStore>& store) { return store.use_count() == 1; }

}  // namespace

class TileStore::Bake {
 public:
  Bake(const TileStore& store, TileKey key, Furnishing with)
      : furnishing(std::move(with)),
        chore(bake_tile(store.level(), furnishing, store.walker(), *tile)) {
    tile->key = key;
  }

  const Furnishing furnishing;
  std::mutex mutex;  // Guards the rest. It is held for one step at a time.
  std::unique_ptr<Tile> tile = std::make_unique<Tile>();
  Chore chore;
  Effort effort = 0;
  bool failed = false;  // A step threw.
  Result result;
};

TileStore::TileStore(std::shared_ptr<const Level> level, const Walker& walker, TileAccount account)
    : level_(std::move(level)),
      walker_(walker),
      account_(std::make_shared<TileAccount>(std::move(account))),
      next_sweep_(2 * kSpareFurnishings) {}

TileStore::Result TileStore::advance(TileKey key, const Furnishing& furnishing, Effort effort,
                                     std::shared_ptr<Bake>& bake) {
  const Name name{key, furnishing.fingerprint()};
  if (!bake) {
    const std::lock_guard guard(mutex_);
    if (const auto found = tiles_.find(name); found != tiles_.end()) {
      return found->second->effort <= effort ? Result{true, found->second} : Result{};
    }
    std::weak_ptr<Bake>& shared = bakes_[name];
    bake = shared.lock();
    if (!bake) shared = bake = std::make_shared<Bake>(*this, key, furnishing);
    if (bakes_.size() % 256 == 0) {
      absl::erase_if(bakes_, [](const auto& entry) { return entry.second.expired(); });
    }
  }
  for (;;) {
    const std::lock_guard guard(bake->mutex);
    if (bake->effort > effort) return {};
    if (bake->result.finished) return bake->result;
    if (std::exchange(bake->failed, true)) return {true};
    if (bake->chore.resume()) {
      bake->effort += bake->chore.spent();
    } else {
      bake->chore = {};
      bake->tile->effort = bake->effort;
      bake->result = {true, add(name, std::move(bake->tile))};
      ++bake_count_;
    }
    bake->failed = false;
  }
}

std::shared_ptr<const Tile> TileStore::finish(TileKey key, const Furnishing& furnishing,
                                              const Checkpoint& check) {
  {
    const std::lock_guard guard(mutex_);
    const auto found = tiles_.find(Name{key, furnishing.fingerprint()});
    if (found != tiles_.end()) return found->second;
  }
  std::shared_ptr<Bake> bake;
  for (Effort effort = kEffortBetweenChecks;; effort += kEffortBetweenChecks) {
    if (check) check();
    Result result = advance(key, furnishing, effort, bake);
    if (result.finished) return std::move(result.tile);
  }
}

std::shared_ptr<const Tile> TileStore::add(const Name& name, std::unique_ptr<Tile> tile) {
  const std::size_t bytes = tile->bytes() + kEntryBytes;
  std::shared_ptr<const Tile> shared;
  if (!account_->take || account_->take(bytes)) {
    shared = {tile.release(), [account = account_, bytes](const Tile* done) {
                delete done;
                if (account->give_back) account->give_back(bytes);
              }};
  }
  const std::lock_guard guard(mutex_);
  bakes_.erase(name);
  if (shared && tiles_.try_emplace(name, shared).second && name.furnishing != 0) {
    furnished_.push_back(name);
  }
  if (furnished_.size() >= next_sweep_) drop_unused_furnishings();
  return shared;
}

void TileStore::drop_unused_furnishings() {
  const auto recent = furnished_.end() - kSpareFurnishings;
  furnished_.erase(std::remove_if(furnished_.begin(), recent,
                                  [&](const Name& name) {
                                    return tiles_.at(name).use_count() == 1 &&
                                           tiles_.erase(name) > 0;
                                  }),
                   recent);
  next_sweep_ = 2 * furnished_.size();
}

std::size_t TileStore::tile_count() const {
  const std::lock_guard guard(mutex_);
  return tiles_.size();
}

std::vector<std::pair<TileStore::Name, std::shared_ptr<const Tile>>> TileStore::tiles() const {
  std::unique_lock guard(mutex_);
  std::vector<std::pair<Name, std::shared_ptr<const Tile>>> tiles(tiles_.begin(), tiles_.end());
  guard.unlock();
  std::ranges::sort(tiles, {}, [](const auto& entry) { return entry.first; });
  return tiles;
}

std::shared_ptr<TileStore> TileStores::find(const Walker& walker) {
  const Walker size = stock_size(walker);
  std::shared_ptr<TileStore> dropped;  // After the lock has gone.
  const std::lock_guard guard(mutex_);
  const auto known = std::ranges::find(stores_, size, &TileStore::walker);
  if (known != stores_.end()) {
    std::rotate(known, known + 1, stores_.end());
    return stores_.back();
  }
  if (std::ranges::count_if(stores_, is_idle) >= std::ptrdiff_t{kMostIdle}) {
    const auto oldest = std::ranges::find_if(stores_, is_idle);
    dropped = std::move(*oldest);
    stores_.erase(oldest);
  }
  TileAccount account = account_;
  if (account.take) {
    account.take = [take = account_.take, stores = weak_from_this()](std::size_t bytes) {
      if (take(bytes)) return true;
      const std::shared_ptr<TileStores> all = stores.lock();
      return all && all->drop_idle() && take(bytes);
    };
  }
  return stores_.emplace_back(std::make_shared<TileStore>(level_, size, std::move(account)));
}

std::vector<std::shared_ptr<TileStore>> TileStores::all() const {
  const std::lock_guard guard(mutex_);
  return stores_;
}

bool TileStores::drop_idle() {
  const std::lock_guard guard(mutex_);
  return std::erase_if(stores_, is_idle) > 0;
}

bool TileStores::drop_abandoned() {
  using enum TileStore::Coverage;
  const std::lock_guard guard(mutex_);
  return std::erase_if(stores_, [](const std::shared_ptr<TileStore>& store) {
           const bool unfinished = store->coverage == kUnderWay || store->coverage == kLeftOff;
           return unfinished && is_idle(store) && store->coverage.exchange(kLeftOff) == kLeftOff;
         }) > 0;
}

}  // namespace wary
