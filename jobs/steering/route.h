// Following straight legs, one after another.
#pragma once

#include <vector>

#include "geometry/walk/terrain.h"
#include "jobs/steering/pilot.h"
#include "jobs/world/moves.h"

namespace wary {

class Route {
 public:
  Route() = default;
  // `corners` lie between `start` and the goal.
  Route(Vec3 start, std::vector<Vec3> corners) : behind_(start), corners_(std::move(corners)) {}

  bool on_last_leg() const { return next_ == corners_.size(); }
  std::span<const Vec3> corners_left() const { return std::span(corners_).subspan(next_); }
  // The leg to take from `feet`: to the next corner that it has not passed, or else `last`.
  Leg leg(const Moment& moment, Vec3 feet, Leg last);

  std::size_t bytes() const { return corners_.capacity() * sizeof(Vec3); }
  float length_left(Vec3 feet, Vec3 goal) const;
  // Whether a part now stands in the rest of the way.
  bool is_shut(const Scene& scene, const Body& body, Vec3 feet, Vec3 goal) const;

 private:
  Vec3 behind_{0};
  std::vector<Vec3> corners_;
  std::size_t next_ = 0;
};

// A MoveTo or a Chase with find_path: its route, and when to find another.
//
// At the end of a route that the search's limit cut short, it searches again with a higher limit.
// The same one could leave it for ever in the bay that comes nearest to its goal.
class PathFollower {
 public:
  // Once a tick. `mesh` is what the world has for this body. Returns whether it needs a new route.
  bool review(const Scene& scene, const Body& body, Vec3 feet, Vec3 goal, RouteStatus mesh);
  // Without a terrain, `mesh` says why. Returns how many portals it searched.
  std::size_t replan(const Scene& scene, const Terrain* terrain, RouteStatus mesh, Vec3 feet,
                     Vec3 goal);

  // With no route, that is `last` itself.
  Leg leg(const Moment& moment, Vec3 feet, const Leg& last);
  // After each moment. Returns what the outcome means for the whole way.
  Outcome went(Outcome outcome, float steps);

  RouteStatus status() const { return status_; }
  const Route& route() const { return route_; }
  bool has_route() const {
    return status_ == RouteStatus::kWhole || status_ == RouteStatus::kPartial;
  }
  Vec3 end() const { return end_; }
  // The portals that its next search may cover.
  std::size_t most_search() const { return most_search_; }

 private:
  RouteStatus status_ = RouteStatus::kNone;
  Route route_;
  Vec3 end_{0};
  Vec3 goal_then_{0};
  Vec3 feet_then_{0};  // At the last review.
  std::uint64_t revision_ = 0;
  float steps_ = 0;        // Since the route was found.
  bool hindered_ = false;  // Likewise.
  bool cut_short_ = false;
  bool ran_out_ = false;  // It has come to the end of a route that was cut short.
  std::size_t searched_ = 0;
  std::size_t most_search_ = kMostPathSearch;
};

}  // namespace wary
