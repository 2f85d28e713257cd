// Where the entities are, as of the tick's index phase: the one way to ask who is near a place.
//
// It holds a copy of what others can sense of each body, in order of place, so a search reads
// neighbours from neighbouring memory. Each large team is a layer with a tree to itself, so that an
// NPC looking for enemies never wades through its own army. The small teams share the last.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "jobs/world/entities.h"
#include "jobs/world/point_tree.h"
#include "jobs/world/relations.h"

namespace wary {

// An entity as others sense it.
struct Figure {
  EntityId id = 0;
  const Body* body = nullptr;
  Vec3 feet{0};
  Vec3 velocity{0};
  Slot slot = kNoSlot;  // kNoSlot: a gap.
  Team team = 0;
  float visibility = 1;

  Vec3 centre() const { return feet + kUp * (body->height / 2); }
  Vec3 eyes() const { return feet + kUp * body->eye_height; }

  // Whether its body is within `radius` of `point`, whose distance from its centre is given. A body
  // that is lower than it is wide is a disc with a round rim.
  bool touches(Vec3 point, float radius, float distance_squared) const {
    const float rim = std::min(body->radius, body->height / 2);
    const Vec3 offset = point - feet;
    const float across = std::max(glm::length(horizontal(offset)) - (body->radius - rim), 0.0F);
    const float up = offset.y - std::clamp(offset.y, rim, body->height - rim);
    return std::min(distance_squared - square(radius),
                    square(across) + square(up) - square(radius + rim)) <= 0;
  }
};

struct Nearby {
  float distance_squared;  // To its centre.
  Attitude attitude;
  const Figure* figure;

  bool operator<(const Nearby& other) const {
    return distance_squared != other.distance_squared ? distance_squared < other.distance_squared
                                                      : figure->id < other.figure->id;
  }
};

class EntityIndex {
 public:
  // Tangible bodies, by their centres.
  struct Layer {
    PointTree tree;                   // Items are slots, and ranks are ids.
    std::span<const Figure> figures;  // By place in the tree.
    std::vector<Team> teams;          // They take the tree's marks in turn. There may be more.
    float most_extent = 0;            // Of any body, from its centre.
    float most_visibility = 0;

    bool is_one_team() const { return teams.size() == 1; }
    bool may_hold_any(const Viewpoint& view) const {
      return !is_one_team() || view.notices.has(view.toward(teams.front()));
    }

    // Appends the bodies of those leaves that are in `sieve`, that `view` notices, and for which
    // `accept(figure, distance_squared)` holds.
    template <class Accept>
    void find_in(BoxTree::Places leaves, const Sieve& sieve, const Viewpoint& view,
                 const Accept& accept, std::vector<Nearby>& found) const;
    // The same for the whole layer, in no order. In a crowd it finds only the nearest `most` of
    // each attitude, and returns false.
    template <class Accept>
    bool find(const Sieve& sieve, std::size_t most, const Viewpoint& view, const Accept& accept,
              std::vector<Nearby>& found) const;

    PointTree::Marks marks_of(const Viewpoint& view, Attitude attitude) const;
  };

  struct Search {
    // Bodies that may touch its sphere; or be seen from its centre, by their visibility.
    enum class For : std::uint8_t { kTouch, kSight } purpose;
    Vec3 centre;
    float radius;
    std::uint32_t most;  // Of each attitude, in a crowd.
    Viewpoint view;
    Funnel funnel;  // Their centres are in it.

    // Holds their centres. The margin is for rounding.
    Sieve sieve_in(const Layer& layer) const {
      const bool sees = purpose == For::kSight;
      return {centre, sees ? radius * layer.most_visibility : radius + layer.most_extent + 0.1F,
              funnel};
    }
    // More make a crowd.
    std::size_t most_leaves() const { return PointTree::few_leaves(most); }
    bool is_like(const Search& other) const {
      return purpose == other.purpose && radius == other.radius && most == other.most;
    }
  };

  // Says that the slot's entity spawned, despawned, changed team, or became tangible or not.
  void refile(Slot slot) { to_refile_.push_back(slot); }
  void update(const Entities& entities);

  std::span<const Layer> layers() const {
    return std::span(layers_).first(layers_.size() - (layers_.back().teams.empty() ? 1 : 0));
  }

  // Every living entity has a place, and neighbours have places near one another: the order that is
  // kindest to caches.
  std::size_t places() const { return figures_.size(); }
  std::uint32_t place_of(Slot slot) const { return place_by_slot_[slot]; }
  std::span<const Figure> figures() const { return figures_; }  // By place.
  const Figure& figure(Slot slot) const { return figures_[place_by_slot_[slot]]; }
  // The same for a slot that may be free.
  const Figure* find_figure(Slot slot) const {
    const std::uint32_t place = place_by_slot_[slot];
    return place < figures_.size() && figures_[place].slot == slot ? &figures_[place] : nullptr;
  }
  void prefetch_figure(Slot slot) const {
    if (place_by_slot_[slot] < figures_.size()) prefetch(&figure(slot));
  }

  // Sorts `items` by the place of `slot_of(item)`, roughly, and in linear time.
  template <class Item, class SlotOf>
  void sort_by_place(std::vector<Item>& items, const SlotOf& slot_of) const;

  // Layer::find() in every layer. It empties `found` first.
  template <class Accept>
  bool find(const Search& search, const Accept& accept, std::vector<Nearby>& found) const {
    found.clear();
    bool all = true;
    for (const Layer& layer : layers()) {
      all &= layer.find(search.sieve_in(layer), search.most, search.view, accept, found);
    }
    return all;
  }
  // Of any body, from its centre.
  float most_extent() const { return most_extent_; }

  std::size_t bytes() const;

 private:
  void file(const Entities& entities, Slot slot);
  void refile_changed(const Entities& entities);
  bool well_grouped(const Entities& entities) const;
  void group(const Entities& entities);
  void copy_figure(const Entities& entities, Slot slot, std::size_t place);
  void copy_figures(const Entities& entities, Layer& layer, std::size_t first);

  std::vector<Team> large_teams_;
  std::vector<Layer> layers_{1};  // One for each of those, and the shared one.
  std::vector<Slot> to_refile_;
  std::vector<Slot> intangibles_;
  std::vector<Figure> figures_;  // Each layer's, and then the intangibles'.
  std::vector<std::uint32_t> place_by_slot_;
  float most_extent_ = 0;
};

template <class Accept>
void EntityIndex::Layer::find_in(BoxTree::Places leaves, const Sieve& sieve, const Viewpoint& view,
                                 const Accept& accept, std::vector<Nearby>& found) const {
  const Attitude toward_first = view.toward(teams.front());
  const auto take = [&](std::uint32_t place, float distance_squared) {
    const Figure& figure = figures[place];
    const Attitude attitude = is_one_team() ? toward_first : view.toward(figure.team);
    if (view.notices.has(attitude) && accept(figure, distance_squared)) {
      found.push_back({distance_squared, attitude, &figure});
    }
  };
  const float radius_squared = sieve.radius_squared();
  for (const std::uint32_t leaf : leaves) {
    tree.visit_leaf(leaf, sieve, radius_squared, take);
  }
}

template <class Accept>
bool EntityIndex::Layer::find(const Sieve& sieve, std::size_t most, const Viewpoint& view,
                              const Accept& accept, std::vector<Nearby>& found) const {
  if (!may_hold_any(view)) return true;
  if (const auto leaves = tree.leaves_in(sieve.bounds(), PointTree::few_leaves(most))) {
    find_in(*leaves, sieve, view, accept, found);
    return true;
  }
  bool all = true;
  thread_local std::vector<Neighbour> nearest;
  for (const Attitude attitude : kAttitudes) {
    const PointTree::Marks marks = view.notices.has(attitude) ? marks_of(view, attitude) : 0;
    if (marks == 0) continue;
    const auto is_wanted = [&](std::uint32_t place, float distance_squared) {
      return (is_one_team() || view.toward(figures[place].team) == attitude) &&
             accept(figures[place], distance_squared);
    };
    nearest.clear();
    all = tree.nearest(sieve, most, is_wanted, nearest, marks) && all;
    for (const Neighbour& each : nearest) {
      found.push_back({each.distance_squared, attitude, &figures[each.place]});
    }
  }
  return all;
}

template <class Item, class SlotOf>
void EntityIndex::sort_by_place(std::vector<Item>& items, const SlotOf& slot_of) const {
  if (items.size() < 2) return;
  // About one bucket an item, and none smaller than a leaf.
  const int shift = std::max<int>(3, std::bit_width(places() / items.size()));
  const auto bucket_of = [&](const Item& item) { return place_of(slot_of(item)) >> shift; };
  std::vector<std::uint32_t> starts((places() >> shift) + 2);
  for (const Item& item : items) ++starts[bucket_of(item) + 1];
  for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
  std::vector<Item> sorted(items.size());
  for (const Item& item : items) sorted[starts[bucket_of(item)]++] = item;
  items = std::move(sorted);
}

}  // namespace wary
