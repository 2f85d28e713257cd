#include "geometry/air/store.h"

namespace wary {
namespace {

std::size_t price_of(const AirTile& tile) {
  constexpr std::size_t kEntryBytes = 192;
  return tile.bytes() + kEntryBytes;
}

}  // namespace

std::shared_ptr<AirStore> AirStore::of(TileStores& navmeshes) {
  const std::lock_guard guard(navmeshes.mutex_);
  if (!navmeshes.air_)
    navmeshes.air_ = std::make_shared<AirStore>(navmeshes.level_, navmeshes.account_);
  return navmeshes.air_;
}

std::size_t AirStore::tile_count() const {
  const std::lock_guard guard(mutex_);
  return tiles_.size();
}

std::size_t AirStore::bytes() const {
  const std::lock_guard guard(mutex_);
  return bytes_;
}

std::shared_ptr<const AirTile> AirStore::find(const Name& name) const {
  const std::lock_guard guard(mutex_);
  const auto found = tiles_.find(name);
  return found != tiles_.end() ? found->second : nullptr;
}

std::shared_ptr<const AirTile> AirStore::add(const Name& name, std::unique_ptr<AirTile> tile) {
  const std::size_t bytes = price_of(*tile);
  const auto has_room = [&] { return !account_->take || account_->take(bytes); };
  const std::lock_guard guard(mutex_);
  if (const auto found = tiles_.find(name); found != tiles_.end()) return found->second;
  if (bytes_ >= next_sweep_) drop_idle();
  if (!has_room()) {
    drop_idle();
    if (!has_room()) return nullptr;
  }
  bytes_ += bytes;
  return tiles_[name] = {tile.release(), [account = account_, bytes](const AirTile* done) {
                           delete done;
                           if (account->give_back) account->give_back(bytes);
                         }};
}

void AirStore::drop_idle() {
  absl::erase_if(tiles_, [&](const auto& entry) {
    const bool is_idle = entry.second.use_count() == 1;
    if (is_idle) bytes_ -= price_of(*entry.second);
    return is_idle;
  });
  next_sweep_ = bytes_ + kSpareBytes;
}

}  // namespace wary
