#include "geometry/ground/ground.h"

#include <algorithm>
#include <map>

#include <tbb/parallel_for_each.h>

#include "geometry/ground/dead_ends.h"

namespace wary {
namespace {

constexpr std::size_t kJobsAtOnce = 6;  // Each holds its lattice meanwhile.
constexpr Effort kLeastSlice = 500;
constexpr Effort kEffortToAdopt = 15;
constexpr int kTicksToStarve = 60;

std::vector<TileKey> take_in_order(absl::flat_hash_set<TileKey>& keys) {
  std::vector<TileKey> sorted(keys.begin(), keys.end());
  std::ranges::sort(sorted);
  keys.clear();
  return sorted;
}

}  // namespace

Ground::Ground(std::shared_ptr<TileStore> store)
    : store_(std::move(store)), navmesh_(store_->level(), store_->walker()) {}

std::size_t Ground::bytes() const {
  constexpr std::size_t kKeyBytes = 32;
  return sizeof(Ground) + navmesh_.bytes() +
         (lanes_[0].line.size() + lanes_[1].line.size() + stale_.size() + charts_.size()) *
             kKeyBytes;
}

// ---- From any job

void Ground::want(TileKey key, Need need) const {
  if (lanes_[need].lined_up.contains(key) || is_starved()) return;
  const std::lock_guard guard(mutex_);
  wanted_[need].insert(key);
}

bool Ground::is_charted(const Box& box) const {
  bool charted = true;
  districts_of(navmesh_.tiling().keys_in(box)).for_each([&](TileKey district) {
    const auto chart = charts_.find(district);
    const bool known = chart != charts_.end();
    charted = charted && known && chart->second != Chart::kWanted;
    if ((known && chart->second != Chart::kOutdated) || is_starved()) return;
    const std::lock_guard guard(mutex_);
    wanted_charts_.insert(district);
  });
  return charted;
}

bool Ground::is_stale_in(const Box& box) const {
  if (stale_.empty()) return false;
  bool stale = false;
  navmesh_.tiling().keys_in(box).for_each([&](TileKey key) {
    const auto found = stale_.find(key);
    stale = stale || (found != stale_.end() && found->second.overlaps(box));
  });
  return stale;
}

// ---- Parts

void Ground::publish_changes() {
  changes_ = std::exchange(unpublished_, {});
  if (starved_ticks_ == 0) return;
  if (--starved_ticks_ > 0) return;
  absl::flat_hash_set<TileKey> stale;
  for (const auto& [key, box] : stale_) stale.insert(key);
  for (const TileKey key : take_in_order(stale)) line_up(key, kUrgent);
}

Furnishing Ground::furnishing_of(const Arrangement& parts, TileKey key) const {
  const Tiling& tiling = navmesh_.tiling();
  return parts.furnishing_in(tiling.column({key, key}).grown(tiling.reach()));
}

void Ground::refurnish(const Arrangement& parts, std::span<const Box> changed) {
  const Tiling& tiling = navmesh_.tiling();
  std::map<TileKey, Box> touched;
  for (const Box& box : changed) {
    const TileRange range = tiling.keys_in(box.grown(tiling.reach()));
    for (const TileKey key : navmesh_.keys_in(range)) touched[key].add(box);
  }
  for (const auto& [key, box] : touched) {
    const Furnishing furnishing = furnishing_of(parts, key);
    const Furnishing& baked = navmesh_.furnishing(key);
    if (furnishing.fingerprint() != baked.fingerprint()) {
      stale_[key].add(box);
      line_up(key, kUrgent);
      continue;
    }
    stale_.erase(key);
    if (navmesh_.set_gates(key, furnishing, parts.shut_gates(furnishing)))
      unpublished_.push_back(box);
  }
  for (Lane& lane : lanes_) {
    for (Job& job : lane.jobs) {
      Furnishing furnishing = furnishing_of(parts, job.key);
      if (furnishing.fingerprint() != job.furnishing.fingerprint()) job = {job.key};
      job.furnishing = std::move(furnishing);
    }
  }
}

void Ground::set_links(std::shared_ptr<const OpenLinks> links, std::span<const Box> changed) {
  navmesh_.set_links(std::move(links));
  unpublished_.insert(unpublished_.end(), changed.begin(), changed.end());
}

// ---- Baking

void Ground::want_all(const Arrangement& parts) {
  Box bounds = navmesh_.level().static_faces().bounds();
  bounds.add(parts.bounds());
  rest_of_level_.emplace(navmesh_.level(), navmesh_.tiling(), bounds);
}

void Ground::line_up(TileKey key, Need need) {
  if (!is_current(key) && lanes_[need].lined_up.insert(key).second)
    lanes_[need].line.push_back(key);
}

void Ground::take_wants() {
  for (const Need need : {kUrgent, kUseful}) {
    for (const TileKey key : take_in_order(wanted_[need])) line_up(key, need);
  }
  for (const TileKey district : take_in_order(wanted_charts_)) {
    const auto [chart, is_new] = charts_.try_emplace(district, Chart::kWanted);
    if (!is_new) chart->second = Chart::kOutdatedAndWanted;
    charts_to_draw_.push_back(district);
    tiles_in_district(district).for_each([&](TileKey key) { line_up(key, kUrgent); });
  }
}

bool Ground::has_work(Need need) const {
  if (is_starved()) return false;
  return !lanes_[need].lined_up.empty() || !wanted_[need].empty() ||
         (need == kUrgent ? !wanted_charts_.empty() || !charts_to_draw_.empty()
                          : rest_of_level_.has_value());
}

Effort Ground::start_jobs(const Arrangement& parts, Need need) {
  Lane& lane = lanes_[need];
  Effort spent = 0;
  if (need == kUseful && lane.line.empty() && rest_of_level_) {
    std::vector<TileKey> keys;
    if (!rest_of_level_->list_more(parts, keys)) rest_of_level_.reset();
    for (const TileKey key : keys) line_up(key, need);
    spent += 300;
  }
  for (; lane.jobs.size() < kJobsAtOnce && !lane.line.empty(); lane.line.pop_front(), ++spent) {
    const TileKey key = lane.line.front();
    if (is_current(key)) {
      lane.lined_up.erase(key);
    } else {
      lane.jobs.push_back({key, furnishing_of(parts, key)});
    }
  }
  return spent;
}

void Ground::adopt(const Arrangement& parts, Job& job) {
  if (!job.result.tile) starved_ticks_ = kTicksToStarve;
  if (!job.result.tile || is_current(job.key)) return;
  const bool replaces = navmesh_.tile(job.key) != nullptr;
  if (replaces) {
    unpublished_.push_back(stale_.extract(job.key).mapped());
    if (const auto own = charts_.find(district_of(job.key)); own != charts_.end()) {
      if (own->second == Chart::kFresh || own->second == Chart::kOutdated) {
        charts_to_draw_.push_back(own->first);
      }
      own->second = Chart::kWanted;
    }
  }
  if (!charts_.empty() && (replaces || !job.result.tile->polygons.empty())) {
    districts_that_see(job.key).for_each([&](TileKey district) {
      const auto chart = charts_.find(district);
      if (chart != charts_.end() && chart->second == Chart::kFresh)
        chart->second = Chart::kOutdated;
    });
  }
  const std::uint64_t shut = parts.shut_gates(job.furnishing);
  navmesh_.put(std::move(job.result.tile), std::move(job.furnishing), shut);
}

Effort Ground::draw_charts(Effort most) {
  Effort spent = 0;
  while (spent < most && !charts_to_draw_.empty()) {
    const TileKey district = charts_to_draw_.front();
    bool ready = true;
    tiles_in_district(district).for_each([&](TileKey key) {
      if (navmesh_.tile(key) != nullptr) return;
      ready = false;
      line_up(key, kUrgent);
    });
    if (!ready) break;
    spent += measure_dead_ends(navmesh_, district);
    charts_[district] = Chart::kFresh;
    charts_to_draw_.pop_front();
  }
  return spent;
}

Effort Ground::bake(const Arrangement& parts, Need need, Effort most) {
  take_wants();
  Lane& lane = lanes_[need];
  // A chart is worth more once the tiles round it have come, but must not wait for ever.
  Effort spent = need == kUrgent && !lane.jobs.empty() ? draw_charts(most / 3) : 0;
  while (spent < most && has_work(need)) {
    spent += 1 + start_jobs(parts, need);
    if (lane.jobs.empty()) {
      if (need == kUrgent) spent += draw_charts(most - spent);
      continue;
    }
    const Effort slice = std::max(kLeastSlice, (most - spent) / std::ssize(lane.jobs));
    tbb::parallel_for_each(lane.jobs, [&](Job& job) {
      job.result = store_->advance(job.key, job.furnishing, job.paid += slice, job.bake);
    });
    for (Job& job : lane.jobs) {
      spent +=
          job.result.tile ? slice - (job.paid - job.result.tile->effort) + kEffortToAdopt : slice;
      if (!job.result.finished) continue;
      lane.lined_up.erase(job.key);
      adopt(parts, job);
    }
    std::erase_if(lane.jobs, [](const Job& job) { return job.result.finished; });
  }
  return spent;
}

void Ground::bake_now(const Arrangement& parts, std::span<const TileKey> keys,
                      const Checkpoint& check) {
  for (const TileKey key : keys) line_up(key, kUrgent);
  take_wants();
  Lane& lane = lanes_[kUrgent];
  constexpr std::size_t kAtOnce = 1024;
  while (!lane.line.empty() && !is_starved()) {
    std::vector<Job> jobs;
    for (; !lane.line.empty() && jobs.size() < kAtOnce; lane.line.pop_front()) {
      jobs.push_back({lane.line.front(), furnishing_of(parts, lane.line.front())});
      lane.lined_up.erase(jobs.back().key);
    }
    tbb::parallel_for_each(
        jobs, [&](Job& job) { job.result.tile = store_->finish(job.key, job.furnishing, check); });
    for (Job& job : jobs) adopt(parts, job);
  }
  while (!is_starved() && draw_charts(1) > 0) {
    if (check) check();
  }
}

}  // namespace wary
