#include "jobs/world/entity_index.h"

#include <absl/container/flat_hash_map.h>

namespace wary {
namespace {

// The teams with at least an eighth of the entities, in order.
std::vector<Team> large_teams(std::span<const Entity> entities) {
  absl::flat_hash_map<Team, std::size_t> sizes;
  std::size_t total = 0;
  for (const Entity& entity : entities) {
    if (!entity.alive || entity.body.intangible) continue;
    ++sizes[entity.team];
    ++total;
  }
  std::vector<Team> large;
  for (const auto& [team, size] : sizes) {
    if (size * 8 >= total) large.push_back(team);
  }
  std::sort(large.begin(), large.end());
  return large;
}

// Moves the layer's points to where their entities are now.
void follow(EntityIndex::Layer& layer, std::span<const Entity> entities) {
  float extent = 0;
  float visibility = 0;
  Team lowest = std::numeric_limits<Team>::max();
  Team highest = std::numeric_limits<Team>::min();
  for (PointTree::Point& point : layer.tree.points()) {
    if (point.removed()) continue;
    const Entity& entity = entities[point.item];
    point.position = entity.centre();
    extent = std::max({extent, entity.body.radius, entity.body.height / 2});
    visibility = std::max(visibility, entity.visibility);
    lowest = std::min(lowest, entity.team);
    highest = std::max(highest, entity.team);
  }
  layer.team = lowest == highest ? std::optional(lowest) : std::nullopt;
  layer.most_extent = extent;
  layer.most_visibility = visibility;
  layer.tree.refit();
}

}  // namespace

void EntityIndex::file(const Entity& entity, Slot slot) {
  if (!entity.alive) return;
  if (entity.body.intangible) return intangibles_.push_back(slot);
  const auto own = std::find(large_teams_.begin(), large_teams_.end(), entity.team);
  layers_[own - large_teams_.begin()].tree.points().push_back({entity.centre(), slot, entity.id});
}

void EntityIndex::refile_changed(std::span<const Entity> entities) {
  std::vector<bool> changed(entities.size());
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
  for (const Slot slot : to_refile_) file(entities[slot], slot);
  to_refile_.clear();
}

// A team keeps its tree down to a sixteenth, or one near an eighth would regroup on every tick.
bool EntityIndex::well_grouped(std::span<const Entity> entities) const {
  std::size_t total = 0;
  std::size_t smallest_large = entities.size();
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
    largest_small = std::max(largest_small, ++sizes[entities[point.item].team]);
    ++total;
  }
  return smallest_large * 16 >= total && largest_small * 8 < total;
}

void EntityIndex::group(std::span<const Entity> entities) {
  large_teams_ = large_teams(entities);
  layers_.assign(large_teams_.size() + 1, {});
  intangibles_.clear();
  for (Slot slot = 0; slot < entities.size(); ++slot) file(entities[slot], slot);
}

void EntityIndex::update(std::span<const Entity> entities) {
  if (!to_refile_.empty()) {
    refile_changed(entities);
    if (!well_grouped(entities)) group(entities);
  }
  by_place_ = intangibles_;
  for (Layer& layer : layers_) {
    follow(layer, entities);
    for (const PointTree::Point& point : layer.tree.points()) {
      if (!point.removed()) by_place_.push_back(point.item);
    }
  }
}

void EntityIndex::update_grid() {
  most_extent_ = 0;
  for (const Layer& layer : layers_) most_extent_ = std::max(most_extent_, layer.most_extent);
  grid_.fill(by_place_.size(), [&](auto visit) {
    for (const Layer& layer : layers_) {
      for (const PointTree::Point& point : layer.tree.points()) {
        if (!point.removed()) visit(point.position, point.item);
      }
    }
  });
}

bool EntityIndex::all_touching(std::span<const Entity> entities, Vec3 centre, float radius,
                               Slot except, std::vector<Neighbour>& found) const {
  PointGrid::Buffer buffer;
  const auto slots = grid_.within(centre, radius + most_extent_ + kRounding, buffer);
  found.clear();
  if (!slots) return false;
  for (const Slot slot : *slots) __builtin_prefetch(&entities[slot]);
  found.resize(slots->size());
  std::size_t count = 0;
  for (const Slot slot : *slots) {
    const Entity& other = entities[slot];
    const float distance_squared = length_squared(other.centre() - centre);
    found[count] = {distance_squared, slot, other.id};
    count += static_cast<int>(slot != except) &
             static_cast<int>(is_touching(other, centre, radius, distance_squared));
  }
  found.resize(count);
  return true;
}

void EntityIndex::touching(std::span<const Entity> entities, Vec3 centre, float radius,
                           std::size_t most, Slot except, std::vector<Neighbour>& found) const {
  if (!all_touching(entities, centre, radius, except, found)) {
    for (const Layer& layer : layers_) {
      touching(
          layer, entities, centre, radius, most, [&](Slot slot) { return slot != except; }, found);
    }
  }
  std::sort(found.begin(), found.end());
  if (found.size() > most) found.resize(most);
}

}  // namespace wary
