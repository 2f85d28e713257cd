// Searches of the index, for a batch whose owners are in order of place. Those that stand together
// share one walk down the trees, which packs the bodies round them for each to sift.
#pragma once

#include <span>
#include <vector>

#include "jobs/world/entity_index.h"

namespace wary {

// Keep one for each thread.
class Neighbourhood {
 public:
  using Search = EntityIndex::Search;

  struct Found {
    std::span<Nearby> bodies;  // Nearest first. Valid until the next search.
    bool is_all;               // As EntityIndex::find() returns.
  };

  // Both stay valid until the last find().
  void begin(const EntityIndex& index, std::span<const Search> searches) {
    index_ = &index;
    searches_ = searches;
    group_end_ = 0;
  }

  // As EntityIndex::find(), for each search in turn.
  template <class Accept>
  Found find(std::size_t turn, const Accept& accept) {
    if (turn >= group_end_) gather_from(turn);
    const Search& search = searches_[turn];
    if (crowded_) {
      const bool is_all = index_->find(search, accept, found_);
      std::sort(found_.begin(), found_.end());
      return {found_, is_all};
    }

    const auto [points, is_in_order] = packed_.sift({search.centre, reach_, search.funnel});
    if (points.size() > found_.size()) found_.resize(points.size());
    const std::span figures = index_->figures();
    Nearby* next = found_.data();
    for (const auto [distance_squared, place] : points) {
      const Figure& figure = figures[place];
      const Attitude attitude = search.view.toward(figure.team);
      *next = {distance_squared, attitude, &figure};
      next += search.view.notices.has(attitude) && accept(figure, distance_squared);
    }
    if (!is_in_order) std::sort(found_.data(), next);
    return {{found_.data(), next}, true};
  }

 private:
  void gather_from(std::size_t first);

  const EntityIndex* index_ = nullptr;
  std::span<const Search> searches_;
  std::size_t group_end_ = 0;
  bool crowded_ = false;  // Too many to pack, so each of the group searches by itself.
  float reach_ = 0;
  PackedPoints packed_;
  std::vector<Nearby> found_;
};

// The nearest `most` bodies that touch a ball, nearest centre first, but for `except`. Valid until
// the next call on this thread.
std::span<Nearby> touching(const EntityIndex& index, Vec3 centre, float radius, std::uint32_t most,
                           Slot except = kNoSlot);

}  // namespace wary
