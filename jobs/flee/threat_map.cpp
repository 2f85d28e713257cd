#include "jobs/flee/threat_map.h"

namespace wary {
namespace {

constexpr Flood::Index kNoEntry = ~0U;

}  // namespace

ThreatMap::ThreatMap(const Terrain& terrain, const Place& threat, float range)
    : flood_(terrain, threat) {
  last_entry_.reserve(100);
  while (const auto node = flood_.next()) {
    if (flood_[*node].cost > range || searched_ == kMostEscapeSearch) break;
    ++searched_;
    if (*node >= earlier_entry_.size()) earlier_entry_.resize(2 * *node + 64);
    Flood::Index& last = last_entry_.try_emplace(flood_[*node].polygon, kNoEntry).first->second;
    earlier_entry_[*node] = std::exchange(last, *node);
    flood_.spread(*node);
  }
}

std::pair<float, Flood::Index> ThreatMap::best_way_to(const Place& place) const {
  std::pair best(kInfinity, kNoEntry);
  const auto last = last_entry_.find(place.polygon);
  if (last == last_entry_.end()) return best;
  for (Flood::Index node = last->second; node != kNoEntry; node = earlier_entry_[node]) {
    best = std::min(best, {flood_[node].cost_to(flat(place.point)), node});
  }
  return best;
}

float ThreatMap::distance_to(const Place& place) const { return best_way_to(place).first; }

Vec2 ThreatMap::heading_for(const Place& place) const {
  const Flood::Index entry = best_way_to(place).second;
  if (entry == kNoEntry) return Vec2(0);
  const Vec2 start = flat(flood_[0].point);
  Vec2 first = flat(place.point);
  for (Flood::Index node = entry; node != 0; node = flood_[node].parent) {
    if (glm::distance(flood_[node].bend, start) > 0.5F) first = flood_[node].bend;
  }
  return first == start ? Vec2(0) : glm::normalize(first - start);
}

const ThreatMap* ThreatMaps::find(Vec3 feet, float range) {
  std::unique_lock guard(mutex_);
  Entry& entry = entries_[{feet.x, feet.y, feet.z, range}];
  guard.unlock();
  std::call_once(entry.made, [&] {
    // It may be slimmer than the navmesh's walker, or in the middle of a jump.
    const auto [radius, height] = terrain_->mesh().walker().capsule;
    const auto place = terrain_->mesh().locate(feet, 3 * radius, height);
    if (place) count(entry.map.emplace(*terrain_, *place, range).searched());
  });
  return entry.map ? &*entry.map : nullptr;
}

}  // namespace wary
