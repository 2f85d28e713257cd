// Where the tangible entities are, by their centres, as of the tick's index phase.
//
// Each large team has a tree to itself, so that an NPC looking for enemies never wades through its
// own army. The small teams share the last. A grid of them all is a shortcut for short reaches.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "jobs/world/entity.h"
#include "jobs/world/point_grid.h"
#include "jobs/world/point_tree.h"

namespace wary {

class EntityIndex {
 public:
  struct Layer {
    std::optional<Team> team;  // Absent: several.
    PointTree tree;            // Items are slots, and ranks are ids.
    float most_extent = 0;     // Of any body, from its centre.
    float most_visibility = 0;
  };

  // Says that the slot's entity spawned, despawned, changed team, or became tangible or not.
  void refile(Slot slot) { to_refile_.push_back(slot); }
  void update(std::span<const Entity> entities);
  // After every update(), or never.
  void update_grid();

  std::span<const Layer> layers() const {
    return std::span(layers_).first(layers_.size() -
                                    (layers_.back().tree.points().empty() ? 1 : 0));
  }

  const PointGrid& grid() const { return grid_; }

  // Every living entity, with neighbours near one another: the order that is kindest to caches.
  std::span<const Slot> by_place() const { return by_place_; }

  // The nearest `most` bodies that touch a sphere, nearest centre first, but for `except`.
  void touching(std::span<const Entity> entities, Vec3 centre, float radius, std::size_t most,
                Slot except, std::vector<Neighbour>& found) const;
  // All of them, in no order. False if the grid cannot say, as in a crowd.
  bool all_touching(std::span<const Entity> entities, Vec3 centre, float radius, Slot except,
                    std::vector<Neighbour>& found) const;
  // The nearest `most` in one layer: appended, in no order.
  template <class Accept>
  static void touching(const Layer& layer, std::span<const Entity> entities, Vec3 centre,
                       float radius, std::size_t most, Accept accept,
                       std::vector<Neighbour>& found) {
    const auto touches = [&](Slot slot, float distance_squared) {
      return is_touching(entities[slot], centre, radius, distance_squared) && accept(slot);
    };
    layer.tree.nearest(centre, radius + layer.most_extent + kRounding, most, touches, found);
  }

 private:
  static constexpr float kRounding = 0.1F;  // Of a body's centre, far from the origin. Metres.

  static bool is_touching(const Entity& other, Vec3 centre, float radius, float distance_squared) {
    const float to_body = distance_to_body(centre, other.body, other.position);
    return std::min(distance_squared - square(radius), to_body - radius) <= 0;
  }

  void file(const Entity& entity, Slot slot);
  void refile_changed(std::span<const Entity> entities);
  bool well_grouped(std::span<const Entity> entities) const;
  void group(std::span<const Entity> entities);

  std::vector<Team> large_teams_;
  std::vector<Layer> layers_{1};  // One for each of those, and the shared one.
  std::vector<Slot> to_refile_;
  std::vector<Slot> intangibles_;
  std::vector<Slot> by_place_;
  PointGrid grid_;
  float most_extent_ = 0;  // In the grid.
};

}  // namespace wary
