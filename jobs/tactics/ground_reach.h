// How far one walker has to go to each place in a ring. Its flood goes only as far out as questions
// have needed, and no later step of it could change an answer.
#pragma once

#include "geometry/ground/flood.h"
#include "jobs/tactics/survey.h"

namespace wary {

class GroundReach {
 public:
  static constexpr std::size_t kMostPortals = 8192;

  // A polygon in the ring, and the least that a route to any of it can be.
  struct Reached {
    const Polygon* polygon;
    float least_route;
  };

  // The medium's ground outlives it.
  GroundReach(const Medium& medium, const Body& body, const Scope& scope);

  // Goes through one more portal.
  Survey::State step();

  // Where it stands. Absent until the first step is taken, and if that is off the navmesh.
  const std::optional<Place>& start() const { return start_; }
  std::span<const Reached> reached() const { return reached_; }  // So far, nearest first.
  // Metres. No way that is yet to be found is shorter.
  float horizon() const { return horizon_; }
  // The same for the ways that it has passed over as too long.
  float least_passed_over() const { return least_passed_over_; }
  // If so, some of a polygon that it has reached may be out of reach.
  bool heeds_zones() const { return zones_ != nullptr; }

  // Metres; infinite if there is no way. Nothing while it waits for tiles.
  std::optional<float> length_to(const Place& place);
  // The corners of that way, from the start to the place.
  std::vector<Vec3> way_to(const Place& place);

  void ask_for_tiles() const;
  Effort take_effort() { return std::exchange(effort_, 0); }
  std::size_t bytes() const;

 private:
  static constexpr std::uint32_t kNone = ~0U;

  // A way into a polygon of the ring.
  struct Entrance {
    Flood::Index node;
    float least_route;
    std::uint32_t earlier;  // Into the same polygon, or kNone.
  };
  struct Best {
    float length = kInfinity;
    Flood::Index node = 0;
  };

  Survey::State set_out();
  bool is_one_way(const Flood::Node& node) const;
  void enter(Flood::Index node);
  Best best_so_far(const Place& place);

  const Ground& ground_;
  const Scope scope_;
  const Abilities abilities_;
  const float climb_;              // Metres that it can come back up.
  std::unique_ptr<Hazard> zones_;  // Null unless some are forbidden to it.

  std::optional<Place> start_;
  std::optional<Flood> flood_;
  std::optional<Flood::Index> to_spread_;
  std::optional<TileKey> missing_;
  bool is_aimed_ = false;
  bool is_done_ = false;
  std::size_t portals_ = 0;
  float longest_;  // Metres.
  float horizon_ = 0;
  float least_passed_over_ = kInfinity;
  Effort effort_ = 0;

  std::vector<Reached> reached_;
  std::vector<Entrance> entrances_;
  absl::flat_hash_map<const Polygon*, std::uint32_t> last_entrances_;
};

}  // namespace wary
