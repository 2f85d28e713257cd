// What a walker's searches for cover and for distance share: a flood that goes only where it would
// be first.
#pragma once

#include "jobs/flee/herd.h"
#include "jobs/flee/plan.h"
#include "jobs/flee/race.h"

namespace wary {

// The hidden spot that takes the least time in sight to get to.
std::optional<FleePlan> escape_to_cover(const Situation& situation, const Place& start,
                                        const Race& race);
// The spot farthest along from the threats. With `way_on_only`, a dead end will not do.
std::optional<FleePlan> escape_to_distance(const Situation& situation, const Place& start,
                                           const Race& race, bool way_on_only);

// Rays in one search for cover.
inline std::uint32_t most_looks(std::size_t threats) {
  return 1000 * std::min<std::size_t>(threats, 4);
}

class EscapeSearch {
 public:
  EscapeSearch(const Situation& situation, const Place& start, const Race& race);
  ~EscapeSearch() { situation_.maps->count(searched_); }

 protected:
  using Verdict = Candidate::Verdict;
  using Index = Flood::Index;

  struct Choice {
    Index node;
    float value;  // More is better.
  };

  static constexpr float kDeepest = 30;  // Metres. Deeper dead ends are all alike.

  std::optional<Index> next();

  const Polygon& polygon_of(Index node) const { return *flood_[node].polygon; }
  DeadEnd dead_end_of(Index node) const { return navmesh_.dead_end(polygon_of(node)); }

  void note(Vec3 spot, Verdict verdict) const {
    situation_.note(spot, Candidate::Source::kEscape, verdict);
  }

  // As far toward `end` from the node's entrance as the leash lets it go.
  Vec3 toward(Index node, Vec3 end) const {
    const Vec3 entrance = flood_[node].point;
    float reach = 1;
    while (reach > 0.1F && !situation_.within_leash(glm::mix(entrance, end, reach))) reach *= 0.7F;
    return glm::mix(entrance, end, reach);
  }

  // Where in the node's polygon it might stop: the middle, and `inset` of the way there from each
  // corner.
  template <class Visit>
  void for_each_spot(Index node, float inset, const Visit& visit) const {
    const Polygon& polygon = polygon_of(node);
    visit(toward(node, polygon.centre));
    if (length_squared(polygon.bounds.size()) < square(3 * situation_.body().radius)) return;
    // Corners on one curve are much alike.
    Vec3 last{kInfinity};
    for (const Side& side : polygon.sides()) {
      if (length_squared(side.start - last) < square(situation_.body().radius)) continue;
      last = side.start;
      visit(toward(node, glm::mix(last, polygon.centre, inset)));
    }
  }

  Vec3 on_the_ground(Index node, Vec3 spot) const {
    return navmesh_.on_ground(polygon_of(node), spot);
  }

  // For one of a herd, if the node is in a doorway: the metres that it could have run while it
  // waits for those ahead.
  std::optional<float> queue_at(Index node) const;

  // Makes `spot` the best, unless it cannot be got to.
  void consider(Index node, Vec3 spot, float value, std::optional<Choice>& best);
  FleePlan plan(MoveState state, Index end) const;

  const Situation& situation_;
  const Navmesh& navmesh_;
  const Race& race_;
  Flood flood_;

 private:
  std::uint32_t searched_ = 0;
};

}  // namespace wary
