#include "jobs/flee/threat_map.h"

namespace wary {
namespace {

constexpr std::uint32_t kLeastStep = 8;  // Portals searched for each taking of the lock.

}  // namespace

ThreatMap::ThreatMap(const Navmesh& navmesh, const Place& threat, const Abilities& abilities)
    : origin_(flat(threat.point)), flood_(navmesh, threat, abilities), next_(flood_.next()) {}

void ThreatMap::search_past(float known) {
  const std::lock_guard guard(mutex_);
  if (known_.load(std::memory_order_relaxed) != known) return;  // Someone else just has.
  float cost = known;
  for (const std::uint32_t least = searched_ + kLeastStep;
       next_ && (searched_ < least || cost == known);) {
    const Flood::Node& node = flood_[*next_];
    auto& page = pages_[searched_ / kPage];
    if (!page) page = std::make_unique_for_overwrite<std::array<Entry, kPage>>();
    std::atomic<Ticket>& bucket = bucket_of(node.polygon);
    (*page)[searched_ % kPage] = {node.polygon, static_cast<const Window&>(node), cost, *next_,
                                  bucket.load(std::memory_order_relaxed)};
    bucket.store(++searched_, std::memory_order_release);

    flood_.spread(*next_);
    next_ = flood_.next();
    if (next_ && searched_ == kMostEscapeSearch) {
      cut_off_ = std::max(cost, flood_[*next_].cost);
      next_.reset();
    }
    cost = next_ ? std::max(cost, flood_[*next_].cost) : kInfinity;
  }
  known_.store(cost, std::memory_order_release);
}

ThreatMap::Way ThreatMap::best_way_to(const Place& place, float most) {
  for (;;) {
    const float known = known_.load(std::memory_order_acquire);
    Way best{most, nullptr};
    for (Ticket link = bucket_of(place.polygon).load(std::memory_order_acquire); link != 0;) {
      const Entry& entry = (*pages_[(link - 1U) / kPage])[(link - 1U) % kPage];
      link = entry.next_in_bucket;
      if (entry.polygon != place.polygon) continue;
      const float distance = std::max(entry.cost, entry.window.cost_to(flat(place.point)));
      if (distance <= best.distance) best = {distance, &entry};  // The earliest wins a tie.
    }
    if (known == kInfinity && best.distance > cut_off_) {
      best.distance =
          std::min(best.distance, std::max(cut_off_, glm::distance(origin_, flat(place.point))));
    }
    if (best.distance <= known) return best;
    search_past(known);
  }
}

Vec2 ThreatMap::heading_for(const Place& place, float most) {
  const Way way = best_way_to(place, most);
  if (way.distance >= most) return Vec2(0);
  if (way.entry == nullptr)
    return flat(direction_or(at_height(flat(place.point) - origin_, 0), Vec3(0)));
  const std::lock_guard guard(mutex_);
  Vec2 first = flat(place.point);
  for (Flood::Index node = way.entry->node; node != 0; node = flood_[node].parent) {
    if (glm::distance(flood_[node].bend, origin_) > 0.5F) first = flood_[node].bend;
  }
  return first == origin_ ? Vec2(0) : glm::normalize(first - origin_);
}

ThreatMap* ThreatMaps::find(Vec3 feet, const Abilities& abilities) {
  std::unique_lock guard(mutex_);
  Entry& entry = entries_[{{feet.x, feet.y, feet.z}, abilities}];
  guard.unlock();
  std::call_once(entry.made, [&] {
    // It may be slimmer than the navmesh's walker, or in the middle of a jump.
    const auto [radius, height] = navmesh_->walker().capsule;
    const auto place = navmesh_->locate(feet, {3 * radius, height, height / 2});
    if (place) entry.map = std::make_unique<ThreatMap>(*navmesh_, *place, abilities);
  });
  return entry.map.get();
}

std::uint64_t ThreatMaps::take_count() {
  std::uint64_t count = searched_.exchange(0);
  for (auto& [threat, entry] : entries_) count += entry.map ? entry.map->take_count() : 0;
  return count;
}

}  // namespace wary
