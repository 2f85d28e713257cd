#include "geometry/ground/backtrack.h"

namespace wary {

void Backtrack::start_from(const Polygon& goal) {
  state_ = State::kSearching;
  see(goal);
}

void Backtrack::see(const Polygon& polygon) {
  if (&polygon == start_.polygon) state_ = State::kFoundStart;
  if (!seen_.insert(&polygon).second) return;
  bounds_.add(polygon.bounds);
  open_.push({length_squared(polygon.centre - start_.point),
              static_cast<std::uint32_t>(seen_.size()), &polygon});
}

std::optional<TileKey> Backtrack::see_drops_into(const Polygon& polygon) {
  const Tiling& tiling = navmesh_->tiling();
  const Box around = polygon.bounds.grown(kUp * navmesh_->walker().capsule.height +
                                          horizontal(Vec3(navmesh_->walker().capsule.radius)));
  std::optional<TileKey> missing;
  tiling.keys_in(polygon.bounds.grown(tiling.reach())).for_each([&](TileKey key) {
    const Tile* tile = navmesh_->tile(key);
    if (tile == nullptr) missing = key;
    if (tile == nullptr) return;
    for (const Drop& drop : tile->drops) {
      if (!around.contains({drop.landing, drop.landing})) continue;
      const auto landing = navmesh_->landing_of(*tile, drop);
      const Polygon& from = tile->polygons[drop.from];
      if (landing && landing->polygon == &polygon && !is_barred(from)) see(from);
    }
  });
  const auto see_link = [&](const LinkEnd& end, const Place& /*here*/, const Place& there) {
    if (end.leads_in() && Flood::fare(*end.link, *abilities_) < kInfinity) see(*there.polygon);
  };
  return missing ? missing : navmesh_->for_each_link_end(polygon, see_link);
}

// Drops come last, since most searches end before they are needed, and they take more tiles.
std::optional<TileKey> Backtrack::step() {
  if (!open_.empty()) {
    const Open next = open_.top();
    open_.pop();
    const auto see_beyond = [&](const Exit& exit) {
      if (!exit.drop && !is_barred(*exit.to)) see(*exit.to);
    };
    const auto missing = navmesh_->for_each_exit<Navmesh::kThroughGates>(*next.polygon, see_beyond);
    missing ? open_.push(next) : without_drops_.push_back(next.polygon);
    return missing;
  }
  if (without_drops_.empty()) {
    state_ = State::kRanOut;
    return std::nullopt;
  }
  const auto missing = see_drops_into(*without_drops_.back());
  if (!missing) without_drops_.pop_back();
  return missing;
}

}  // namespace wary
