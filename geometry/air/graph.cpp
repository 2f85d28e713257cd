#include "geometry/air/graph.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kApproach = 4;  // Radii.
constexpr std::size_t kMostTries = 24;

AirSpan span_of(const AirRegion& region, std::uint32_t box) {
  const AirSpan whole = region.block.span();
  return region.tile ? region.tile->boxes[box].span(whole.min) : whole;
}

}  // namespace

std::size_t AirGraph::bytes() const {
  return (surveyed_.capacity() + emptiness_.capacity()) * (sizeof(AirBlock) + sizeof(void*) + 1) +
         regions_.size() * sizeof(AirRegion) + cells_.capacity() * sizeof(AirCell) + own_bytes_;
}

const AirRegion* AirGraph::add(const AirBlock& block, std::shared_ptr<const AirTile> tile,
                               bool is_empty) {
  const std::uint32_t count = tile ? tile->cell_count : is_empty ? 1 : 0;
  tile_count_ += tile ? 1 : 0;
  const AirRegion& region = regions_.emplace_back(
      AirRegion{block, std::move(tile), static_cast<AirCellId>(cells_.size()), count});
  for (std::uint32_t box = 0; box < count; ++box) cells_.push_back({span_of(region, box), &region});
  return surveyed_[block] = &region;
}

bool AirGraph::is_empty(const AirBlock& block) {
  if (block.level == 0 && air_.has(block.at)) return false;
  const auto [known, is_new] = emptiness_.try_emplace(block);
  if (is_new) known->second = surfaces_.is_empty(lattice().surroundings(block));
  return known->second;
}

const AirRegion* AirGraph::surveyed(const AirBlock& block) const {
  const auto found = surveyed_.find(block);
  return found != surveyed_.end() ? found->second : nullptr;
}

const AirRegion* AirGraph::survey(const AirBlock& block) {
  if (const AirRegion* known = surveyed(block)) return known;
  if (is_empty(block)) {
    const bool is_largest = block.level == AirBlock::kTopLevel || !is_empty(block.parent());
    if (is_largest) return add(block, nullptr, true);
    const AirRegion* larger = survey(block.parent());
    return surveyed_[block] = larger;
  }
  if (block.level > 0) return add(block, nullptr, false);
  if (auto tile = surfaces_.bake_if_fenced(lattice(), block.at)) {
    own_bytes_ += tile->bytes();
    return add(block, std::move(tile), false);
  }
  if (auto tile = air_.tile(block.at)) return add(block, std::move(tile), false);
  air_.want(block.at);
  return nullptr;
}

void AirGraph::add_spots(const AirRegion& region, Vec3 near, float reach,
                         std::vector<Spot>& spots) const {
  for (std::uint32_t box = 0; box < (region.tile ? region.tile->boxes.size() : 1); ++box) {
    const Vec3 point = nearest_in(lattice().box(span_of(region, box)), near);
    const float distance = glm::distance(point, near);
    if (distance <= reach) spots.push_back({&region, box, point, distance});
  }
}

AirApproach AirGraph::approach_by(const Spot& spot) {
  AirApproach approach{spot.point};
  std::uint32_t box = spot.box;
  for (; box >= spot.region->cell_count; box = spot.region->tile->exit_of(box))
    approach.nooks.push_back(span_of(*spot.region, box));
  approach.cell = spot.region->first_cell + box;
  return approach;
}

bool AirGraph::approach(const Capsule& capsule, Vec3 feet, std::optional<AirApproach>& found) {
  // Most places are in a box, and then one tile is enough.
  for (const float radii : {0.0F, kApproach}) {
    const Vec3 reach = lattice().step() * (radii * AirLattice::kStepsARadius);
    const Int3 first = lattice().tile_at(feet - reach);
    const Int3 last = lattice().tile_at(feet + reach);
    std::vector<Spot> spots;
    bool has_all = true;
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 at = first + AirBlock{Int3(0), 1}.child(corner).at;
      if (glm::min(at, last) != at) continue;
      const AirRegion* region = survey({at});
      has_all = has_all && region != nullptr;
      if (has_all) add_spots(*region, feet, reach.x, spots);
    }
    if (!has_all) return false;
    std::ranges::stable_sort(spots, {}, &Spot::distance);
    for (const Spot& spot : std::span(spots).first(std::min(spots.size(), kMostTries))) {
      if (spot.distance > 0 && !surfaces_.is_clear(capsule, {feet, spot.point})) continue;
      found = approach_by(spot);
      return true;
    }
  }
  return true;
}

AirApproach AirGraph::nearest_by(AirCellId cell, Vec3 point) const {
  std::vector<Spot> spots;
  add_spots(*cells_[cell].region, point, kInfinity, spots);
  std::ranges::stable_sort(spots, {}, &Spot::distance);
  return approach_by(
      *std::ranges::find(spots, cell, [](const Spot& spot) { return approach_by(spot).cell; }));
}

}  // namespace wary
