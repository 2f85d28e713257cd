#include "geometry/air/airspace.h"

#include <algorithm>

namespace wary {

std::size_t Airspace::bytes() const {
  std::size_t bytes = 0;
  for (const auto& [key, size] : sizes_) bytes += size.air->bytes();
  return bytes;
}

std::shared_ptr<const Air> Airspace::air_for(const Capsule& capsule, const DoorKeys& keys) const {
  const Capsule stock = stock_size(capsule);
  const std::lock_guard guard(mutex_);
  Size& size = sizes_[{stock.radius, stock.height, keys}];
  if (!size.air) size.air = std::make_shared<Air>(AirStore::of(*navmeshes_), stock);
  size.used = true;
  return size.air;
}

void Airspace::follow_parts(std::span<const Box> changed) {
  for (const auto& [key, size] : sizes_) size.air->follow_parts(changed);
}

void Airspace::drop_unused() {
  std::erase_if(sizes_, [](const auto& entry) {
    return !entry.second.used && entry.second.air.use_count() == 1;
  });
  for (auto& [key, size] : sizes_) size.used = false;
}

bool Airspace::has_work() const {
  return std::ranges::any_of(sizes_,
                             [](const auto& entry) { return entry.second.air->has_work(); });
}

Effort Airspace::bake(const Arrangement& parts, Effort most) {
  constexpr Effort kTurn = 24'000;
  Effort spent = 0;
  while (spent < most && has_work()) {
    auto next = sizes_.upper_bound(turn_);
    if (next == sizes_.end()) next = sizes_.begin();
    turn_ = next->first;
    Air& air = *next->second.air;
    if (!air.has_work()) continue;
    spent += air.bake(std::get<DoorKeys>(turn_).applied_to(parts), std::min(kTurn, most - spent));
  }
  return spent;
}

}  // namespace wary
