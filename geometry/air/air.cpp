#include "geometry/air/air.h"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "geometry/air/bake.h"
#include "geometry/air/surfaces.h"

namespace wary {
namespace {

constexpr std::size_t kJobsAtOnce = 8;  // Each holds its mask and its faces meanwhile.
constexpr Effort kLeastSlice = 500;
constexpr Effort kEffortToAdopt = 15;
constexpr int kTicksToStarve = 60;

}  // namespace

Capsule stock_size(const Capsule& capsule) { return stock_size(Walker{capsule}).capsule; }

std::size_t Air::bytes() const {
  constexpr std::size_t kEntryBytes = 48;
  return sizeof(Air) + (tiles_.capacity() + wanted_.size()) * kEntryBytes +
         jobs_.size() * sizeof(AirMask);
}

std::shared_ptr<const AirTile> Air::tile(Int3 at) const {
  const auto found = tiles_.find(AirBlock{at});
  return found != tiles_.end() ? found->second : nullptr;
}

void Air::want(Int3 at) const {
  const std::lock_guard guard(mutex_);
  wanted_.insert({at.x, at.y, at.z});
}

void Air::forget_tiles_near(const Box& box) {
  const auto is_near = [&](const AirBlock& tile) {
    return lattice_.surroundings(tile).overlaps(box);
  };
  std::erase_if(jobs_, [&](const Job& job) { return is_near(job.name.tile); });
  const Int3 first = lattice_.tile_at(box.min - kUp * lattice_.capsule().height) - 1;
  const Int3 last = lattice_.tile_at(box.max) + 1;
  const glm::dvec3 count = last - first + 1;
  if (count.x * count.y * count.z > static_cast<double>(tiles_.size())) {
    absl::erase_if(tiles_, [&](const auto& entry) { return is_near(entry.first); });
    return;
  }
  for (AirBlock tile{first}; tile.at.z <= last.z; ++tile.at.z) {
    for (tile.at.y = first.y; tile.at.y <= last.y; ++tile.at.y) {
      for (tile.at.x = first.x; tile.at.x <= last.x; ++tile.at.x) {
        if (is_near(tile)) tiles_.erase(tile);
      }
    }
  }
}

void Air::follow_parts(std::span<const Box> changed) {
  if (starved_ticks_ > 0) --starved_ticks_;
  for (const Box& box : changed) forget_tiles_near(box);
}

void Air::start_jobs(const Arrangement& parts) {
  for (; jobs_.size() < kJobsAtOnce && !wanted_.empty(); wanted_.erase(wanted_.begin())) {
    const auto [x, y, z] = *wanted_.begin();
    const AirBlock tile{{x, y, z}};
    const auto has_it = [&](const Job& job) { return job.name.tile == tile; };
    if (tiles_.contains(tile) || std::ranges::any_of(jobs_, has_it)) continue;
    Furnishing solids = solid_parts_in(parts, lattice_.surroundings(tile));
    Job& job = jobs_.emplace_back(Job{{lattice_.capsule(), tile, solids.fingerprint()}});
    job.tile = store_->find(job.name);
    if (job.tile) continue;
    job.draft = std::make_unique<AirTile>();
    job.chore = bake_air(level(), std::move(solids), lattice_, tile.at, *job.draft);
  }
}

void Air::advance(Job& job, Effort effort) {
  job.paid += effort;
  while (job.draft && job.draft->effort <= job.paid) {
    if (job.chore.resume()) {
      job.draft->effort += job.chore.spent();
    } else {
      job.tile = store_->add(job.name, std::move(job.draft));
      job.is_refused = !job.tile;
    }
  }
}

Effort Air::bake(const Arrangement& parts, Effort most) {
  if (tiles_.size() >= kMostTiles) tiles_.clear();
  Effort spent = 0;
  while (spent < most && has_work()) {
    start_jobs(parts);
    if (jobs_.empty()) break;
    const Effort slice = std::max(kLeastSlice, (most - spent) / std::ssize(jobs_));
    tbb::parallel_for(std::size_t{0}, jobs_.size(),
                      [&](std::size_t i) { advance(jobs_[i], slice); });
    for (const Job& job : jobs_) {
      spent += slice;
      if (job.is_refused) starved_ticks_ = kTicksToStarve;
      if (job.is_refused || !job.is_finished()) continue;
      spent += kEffortToAdopt - (job.paid - job.tile->effort);
      tiles_[job.name.tile] = job.tile;
    }
    std::erase_if(jobs_, [](const Job& job) { return job.is_finished(); });
  }
  // The next routes may need less, and other tiles.
  if (is_starved()) tiles_.clear();
  return spent;
}

}  // namespace wary
