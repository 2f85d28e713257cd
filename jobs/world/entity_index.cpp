#include "jobs/world/entity_index.h"

#include <mutex>

#include <absl/container/flat_hash_map.h>

#include "jobs/world/bytes.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

constexpr std::size_t kGrain = 1024;            // Bodies, to a job.
constexpr std::size_t kMostTeamsMarked = 1024;  // A search in a crowd considers each.
constexpr std::size_t kLastMark = std::numeric_limits<PointTree::Marks>::digits - 1;

// For a layer's nth team. The last mark is for those that it does not list.
PointTree::Marks mark_of(std::size_t nth) {
  return PointTree::Marks{1} << (nth < kMostTeamsMarked ? nth % kLastMark : kLastMark);
}

// The teams with at least an eighth of the entities, in order.
std::vector<Team> large_teams(const Entities& entities) {
  absl::flat_hash_map<Team, std::size_t> sizes;
  std::size_t total = 0;
  for (Slot slot = 0; slot < entities.slots(); ++slot) {
    if (!entities.is_alive(slot) || entities.body[slot]->intangible) continue;
    ++sizes[entities.team[slot]];
    ++total;
  }
  std::vector<Team> large;
  for (const auto& [team, size] : sizes) {
    if (size * 8 >= total) large.push_back(team);
  }
  std::sort(large.begin(), large.end());
  return large;
}

void mark_teams(EntityIndex::Layer& layer) {
  layer.teams.clear();
  absl::flat_hash_map<Team, std::size_t> marks;
  std::vector<PointTree::Marks> leaves((layer.figures.size() + PointTree::kFan - 1) /
                                       PointTree::kFan);
  for (std::size_t place = 0; place < layer.figures.size(); ++place) {
    const Figure& figure = layer.figures[place];
    if (figure.slot == kNoSlot) continue;
    std::size_t mark = kMostTeamsMarked;
    if (const auto known = marks.find(figure.team); known != marks.end()) {
      mark = known->second;
    } else if (layer.teams.size() < kMostTeamsMarked) {
      mark = marks[figure.team] = layer.teams.size();
      layer.teams.push_back(figure.team);
    }
    leaves[place / PointTree::kFan] |= mark_of(mark);
  }
  layer.tree.mark(std::move(leaves));
}

}  // namespace

PointTree::Marks EntityIndex::Layer::marks_of(const Viewpoint& view, Attitude attitude) const {
  PointTree::Marks marks = teams.size() < kMostTeamsMarked ? 0 : mark_of(kMostTeamsMarked);
  for (std::size_t nth = 0; nth < teams.size(); ++nth) {
    if (view.toward(teams[nth]) == attitude) marks |= mark_of(nth);
  }
  return marks;
}

void EntityIndex::file(const Entities& entities, Slot slot) {
  if (!entities.is_alive(slot)) return;
  if (entities.body[slot]->intangible) return intangibles_.push_back(slot);
  const auto own = std::find(large_teams_.begin(), large_teams_.end(), entities.team[slot]);
  layers_[own - large_teams_.begin()].tree.points().push_back(
      {entities.centre(slot), slot, entities.id[slot]});
}

void EntityIndex::refile_changed(const Entities& entities) {
  std::vector<bool> changed(entities.slots());
  std::erase_if(to_refile_, [&](Slot slot) {
    const bool repeat = changed[slot];
    changed[slot] = true;
    return repeat;
  });
  std::erase_if(intangibles_, [&](Slot slot) -> bool { return changed[slot]; });
  for (Layer& layer : layers_) {
    for (PointTree::Point& point : layer.tree.points()) {
      if (!point.removed() && changed[point.item]) point.remove();
    }
  }
  for (const Slot slot : to_refile_) file(entities, slot);
  to_refile_.clear();
  release_if_large(to_refile_);
}

// A team keeps its tree down to a sixteenth, or one near an eighth would regroup on every tick.
bool EntityIndex::well_grouped(const Entities& entities) const {
  std::size_t total = 0;
  std::size_t smallest_large = entities.slots();
  for (const Layer& layer : std::span(layers_).first(large_teams_.size())) {
    const auto& points = layer.tree.points();
    const std::size_t size = std::count_if(points.begin(), points.end(),
                                           [](const auto& point) { return !point.removed(); });
    smallest_large = std::min(smallest_large, size);
    total += size;
  }
  absl::flat_hash_map<Team, std::size_t> sizes;
  std::size_t largest_small = 0;
  for (const PointTree::Point& point : layers_.back().tree.points()) {
    if (point.removed()) continue;
    largest_small = std::max(largest_small, ++sizes[entities.team[point.item]]);
    ++total;
  }
  return smallest_large * 16 >= total && largest_small * 8 < total;
}

void EntityIndex::group(const Entities& entities) {
  large_teams_ = large_teams(entities);
  layers_ = std::vector<Layer>(large_teams_.size() + 1);
  for (std::size_t i = 0; i < large_teams_.size(); ++i) layers_[i].teams = {large_teams_[i]};
  intangibles_.clear();
  for (Slot slot = 0; slot < entities.slots(); ++slot) file(entities, slot);
}

void EntityIndex::copy_figure(const Entities& entities, Slot slot, std::size_t place) {
  figures_[place] = {entities.id[slot],
                     entities.body[slot],
                     entities.position[slot],
                     entities.velocity[slot],
                     slot,
                     entities.team[slot],
                     entities.visibility[slot]};
  // Places seldom change, and a write would take the line from other cores.
  if (place_by_slot_[slot] != place) place_by_slot_[slot] = place;
}

// And measures the layer's bodies.
void EntityIndex::copy_figures(const Entities& entities, Layer& layer, std::size_t first) {
  const std::vector<PointTree::Point>& points = layer.tree.points();
  std::mutex mutex;
  layer.most_extent = layer.most_visibility = 0;
  for_each_run(points.size(), kGrain, [&](std::size_t i, std::size_t end) {
    float extent = 0;
    float visibility = 0;
    for (; i < end; ++i) {
      Figure& figure = figures_[first + i];
      if (points[i].removed()) {
        figure = {};
        continue;
      }
      copy_figure(entities, points[i].item, first + i);
      extent = std::max({extent, figure.body->radius, figure.body->height / 2});
      visibility = std::max(visibility, figure.visibility);
    }
    const std::lock_guard guard(mutex);
    layer.most_extent = std::max(layer.most_extent, extent);
    layer.most_visibility = std::max(layer.most_visibility, visibility);
  });
}

void EntityIndex::update(const Entities& entities) {
  if (!to_refile_.empty()) {
    refile_changed(entities);
    if (!well_grouped(entities)) group(entities);
  }
  std::size_t count = intangibles_.size();
  for (Layer& layer : layers_) {
    const std::span points(layer.tree.points());
    for_each_run(points.size(), kGrain, [&](std::size_t begin, std::size_t end) {
      for (PointTree::Point& point : points.subspan(begin, end - begin)) {
        if (!point.removed()) point.position = entities.centre(point.item);
      }
    });
    layer.tree.refit();
    count += layer.tree.points().size();
  }

  figures_.resize(count);
  place_by_slot_.resize(entities.slots());
  trim(figures_, place_by_slot_);
  most_extent_ = 0;
  std::size_t place = 0;
  for (Layer& layer : layers_) {
    layer.figures = std::span(figures_).subspan(place, layer.tree.points().size());
    copy_figures(entities, layer, place);
    place += layer.figures.size();
    most_extent_ = std::max(most_extent_, layer.most_extent);
  }
  mark_teams(layers_.back());
  for (const Slot slot : intangibles_) copy_figure(entities, slot, place++);
}

std::size_t EntityIndex::bytes() const {
  std::size_t sum = bytes_of(to_refile_, intangibles_, figures_, place_by_slot_);
  for (const Layer& layer : layers_) sum += layer.tree.bytes();
  return sum;
}

}  // namespace wary
