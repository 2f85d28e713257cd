#include "jobs/orders/navigation.h"

#include <algorithm>
#include <tuple>

#include "geometry/air/airspace.h"

namespace wary {
namespace {

constexpr double kSecondsUnused = 30;  // Before a size is dropped; or up to twice that.
constexpr Effort kLeastTurn = 3000;

auto order_of(const Walker& walker) {
  return std::tie(walker.capsule.radius, walker.capsule.height, walker.step_height,
                  walker.drop_height, walker.max_slope, walker.jump_height, walker.jump_distance,
                  walker.barred);
}

template <class Sizes>
auto place_of(Sizes& sizes, const Walker& stock) {
  return std::ranges::partition_point(sizes, [&](const auto& size) {
    return order_of(size->ground.navmesh().walker()) < order_of(stock);
  });
}

}  // namespace

Navigation::Navigation(std::shared_ptr<TileStores> tiles, const Scene& scene)
    : tiles_(std::move(tiles)),
      scene_(&scene),
      furniture_(scene),
      links_(scene.level().data().links),
      airspace_(std::make_unique<Airspace>(*tiles_)) {}

Navigation::~Navigation() = default;

std::size_t Navigation::bytes() const {
  std::size_t bytes = airspace_->bytes();
  for (const auto& size : sizes_) bytes += size->ground.bytes();
  return bytes;
}

const Navigation::Size* Navigation::find(const Walker& walker) const {
  // Most sizes are stock ones.
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Walker stock = attempt == 0 ? walker : stock_size(walker);
    const auto found = place_of(sizes_, stock);
    if (found != sizes_.end() && (*found)->ground.navmesh().walker() == stock) return found->get();
  }
  return nullptr;
}

Navigation::Size& Navigation::add(const Walker& walker) {
  const auto place = place_of(sizes_, stock_size(walker));
  if (find(walker) != nullptr) return **place;
  Size& size = **sizes_.insert(place, std::make_unique<Size>(tiles_->find(walker)));
  size.ground.set_links(links_.open());
  return size;
}

Navigation::Size* Navigation::add_ahead(const Profile& profile) {
  if (profile.body.flies || !profile.navmesh ||
      std::ranges::count(sizes_, true, &Size::baked_ahead) == kMostBakedAhead) {
    return nullptr;
  }
  Size& size = add(walker_of(profile.body));
  return std::exchange(size.baked_ahead, true) ? nullptr : &size;
}

void Navigation::bake_level(std::span<const Profile> profiles, const Checkpoint& check) {
  for (const Profile& profile : profiles) {
    Size* size = add_ahead(profile);
    if (size == nullptr) continue;
    const Arrangement parts = furniture_.at_rest();
    using enum TileStore::Coverage;
    std::atomic<TileStore::Coverage>& coverage = size->ground.store().coverage;
    if (coverage != kWhole) coverage = kUnderWay;
    size->ground.bake_now(parts, tiles_of(scene_->level(), size->ground.navmesh().tiling(), parts),
                          check);
    if (size->ground.is_starved()) throw NoRoomToBake();
    coverage = kWhole;
  }
}

void Navigation::bake_ahead(const Profile& profile) {
  if (Size* size = add_ahead(profile)) size->ground.want_all(furniture_.at_rest());
}

void Navigation::follow_parts(std::span<const PartId> named, std::span<const Box> flooded,
                              double time) {
  furniture_.update(*scene_, named, time, flooded);
  airspace_->follow_parts(furniture_.changes());
  if (sizes_.empty() || furniture_.changes().empty()) return;
  const Arrangement parts = furniture_.at_rest();
  for (const auto& size : sizes_) size->ground.refurnish(parts, furniture_.changes());
}

void Navigation::begin_review(double time) {
  const std::vector<Box> changed = links_.commit();
  for (const auto& size : sizes_) {
    if (!changed.empty()) size->ground.set_links(links_.open(), changed);
    size->ground.publish_changes();
  }
  if (time < next_sweep_) return;
  next_sweep_ = time + kSecondsUnused;
  airspace_->drop_unused();
  std::erase_if(sizes_,
                [](const auto& size) { return !size->used.exchange(false) && !size->baked_ahead; });
}

void Navigation::add_wanted_sizes() {
  for (const Walker& walker : std::exchange(wanted_, {})) add(walker);
}

void Navigation::forget_threats() {
  for (const auto& size : sizes_) size->maps->clear();
}

bool Navigation::has_work(Ground::Need need) const {
  return has_groundwork(need) || (need == Ground::kUrgent && airspace_->has_work());
}

// Air is baked only for searches, so all of it is urgent.
Effort Navigation::bake(Ground::Need need, Effort most) {
  Effort spent = 0;
  if (need == Ground::kUrgent && most > 0 && airspace_->has_work())
    spent = airspace_->bake(furniture_.at_rest(), has_groundwork(need) ? most / 2 : most);
  return spent + bake_ground(need, most - spent);
}

bool Navigation::has_groundwork(Ground::Need need) const {
  return std::ranges::any_of(sizes_, [&](const auto& size) { return size->ground.has_work(need); });
}

Effort Navigation::bake_ground(Ground::Need need, Effort most) {
  if (most <= 0 || !has_groundwork(need)) return 0;
  // Threats' maps know the navmesh as it was.
  forget_threats();
  const Arrangement parts = furniture_.at_rest();
  const Effort share = std::max(kLeastTurn, most / std::ssize(sizes_));
  Effort spent = 0;
  while (spent < most && has_groundwork(need)) {
    Ground& ground = sizes_[++turn_ % sizes_.size()]->ground;
    if (ground.has_work(need)) spent += ground.bake(parts, need, std::min(share, most - spent));
  }
  return spent;
}

std::uint64_t Navigation::take_count() {
  std::uint64_t count = 0;
  for (const auto& size : sizes_) count += size->maps->take_count();
  return count;
}

std::optional<Footwork> Navigation::footwork(const Body& body, const Foothold& last) const {
  if (body.flies) return std::nullopt;
  if (const Size* size = find(walker_of(body))) {
    if (!size->used.load(std::memory_order_relaxed)) size->used = true;
    return Footwork(size->ground, furniture_, last);
  }
  const Walker stock = stock_size(walker_of(body));
  const std::lock_guard guard(mutex_);
  if (std::ranges::find(wanted_, stock) == wanted_.end()) wanted_.push_back(stock);
  return std::nullopt;
}

}  // namespace wary
