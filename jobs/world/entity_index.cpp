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

}  // namespace

void EntityIndex::group(std::span<const Entity> entities) {
  const std::vector<Team> large = large_teams(entities);
  layers_.assign(large.size() + 1, {});
  intangibles_.clear();
  for (Slot slot = 0; slot < entities.size(); ++slot) {
    const Entity& entity = entities[slot];
    if (!entity.alive) continue;
    if (entity.body.intangible) {
      intangibles_.push_back(slot);
      continue;
    }
    Layer& layer = layers_[std::find(large.begin(), large.end(), entity.team) - large.begin()];
    if (layer.tree.points().empty()) layer.team = entity.team;
    if (layer.team != entity.team) layer.team.reset();
    layer.tree.points().push_back({entity.centre(), slot, entity.id});
  }
  if (layers_.back().tree.points().empty()) layers_.pop_back();
}

void EntityIndex::update(std::span<const Entity> entities, bool regroup) {
  if (regroup) group(entities);
  by_place_ = intangibles_;
  for (Layer& layer : layers_) {
    layer.most_extent = layer.most_visibility = 0;
    for (PointTree::Point& point : layer.tree.points()) {
      const Entity& entity = entities[point.item];
      point.position = entity.centre();
      layer.most_extent = std::max({layer.most_extent, entity.body.radius, entity.body.height / 2});
      layer.most_visibility = std::max(layer.most_visibility, entity.visibility);
    }
    regroup ? layer.tree.rebuild() : layer.tree.refit();
    for (const PointTree::Point& point : layer.tree.points()) by_place_.push_back(point.item);
  }
}

void EntityIndex::touching(std::span<const Entity> entities, Vec3 centre, float radius,
                           std::size_t most, Slot except, std::vector<Neighbour>& found) const {
  found.clear();
  for (const Layer& layer : layers_) {
    touching(
        layer, entities, centre, radius, most, [&](Slot slot) { return slot != except; }, found);
  }
  std::sort(found.begin(), found.end());
  if (found.size() > most) found.resize(most);
}

}  // namespace wary
