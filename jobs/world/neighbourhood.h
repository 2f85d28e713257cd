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

  // Both stay valid until the last find().
  void begin(const EntityIndex& index, std::span<const Search> searches) {
    index_ = &index;
    searches_ = searches;
    group_end_ = 0;
  }

  // As EntityIndex::find(), for each search in turn.
  template <class Accept, class Sieve = NoSieve>
  bool find(std::size_t turn, const Accept& accept, std::vector<Nearby>& found,
            const Sieve& sieve = {}) {
    if (turn >= group_end_) gather_from(turn);
    const Search& search = searches_[turn];
    if (crowded_) return index_->find(search, accept, found, sieve);

    std::uint32_t* end = passed_.data();
    for (std::size_t block = 0; block * Lanes::kCount < count_; ++block) {
      const Lanes distances = centres_[block].distance_squared(search.centre);
      distances_[block] = distances;
      end = list_lanes((distances <= reach_squared_).bits() & sieve(centres_[block]),
                       block * Lanes::kCount, end);
    }
    found.resize(end - passed_.data());
    Nearby* next = found.data();
    for (const std::uint32_t i : std::span(passed_.data(), end)) {
      const Figure& figure = *figures_[i];
      const Nearby near{distances_[i / Lanes::kCount][i % Lanes::kCount],
                        search.view.toward(figure.team), &figure};
      *next = near;
      next += search.view.notices.has(near.attitude) && accept(figure, near.distance_squared);
    }
    found.resize(next - found.data());
    return true;
  }

 private:
  void gather_from(std::size_t first);
  void pack(const EntityIndex::Layer& layer, BoxTree::Places leaves, const Box& box);

  const EntityIndex* index_ = nullptr;
  std::span<const Search> searches_;
  std::size_t group_end_ = 0;
  bool crowded_ = false;  // Too many to pack, so each of the group searches by itself.

  float reach_squared_ = 0;
  std::size_t count_ = 0;  // Bodies. The lists below only grow.
  std::vector<PointLanes> centres_;
  std::vector<const Figure*> figures_;
  std::vector<Lanes> distances_;
  std::vector<std::uint32_t> passed_;
};

// As std::sort(), but without its branches for the few that most searches find.
void sort_nearest_first(std::vector<Nearby>& found);

}  // namespace wary
