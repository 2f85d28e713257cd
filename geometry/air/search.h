// A search for a flyer's route that can pause: when its share of a tick is spent, and when it comes
// to a tile that is not baked. What is baked when it begins changes nothing but how long it takes.
//
// A clear straight line is the route. Otherwise a front spreads from each end, the narrower first,
// until they meet. So if either end is shut in, that front soon runs out, which proves that there
// is no way. The start's front then looks a while longer for the nearest place to the goal.
//
// For a flyer with areas, forbidden zones are solid. If its way then leads through dear ones, it
// searches again with those solid too, and keeps the cheapest. One with a watcher goes on to
// sneak.h.
#pragma once

#include <functional>

#include "geometry/air/front.h"
#include "geometry/air/legs.h"
#include "geometry/ground/route_search.h"

namespace wary {

class AirSearch {
 public:
  static constexpr std::size_t kMostTiles = 1U << 14U;
  static constexpr std::size_t kMostCells = 1U << 18U;

  // Asked once, from run(), and only if there is no straight way.
  using FindAir = std::function<std::shared_ptr<const Air>()>;

  AirSearch(Surfaces surfaces, const Flyer& flyer, const Segment& trip, FindAir find_air);
  AirSearch(const AirSearch&) = delete;
  AirSearch& operator=(const AirSearch&) = delete;

  // Goes on until it is done, lacks a tile, or has spent about `most`. Returns what it spent.
  Effort run(Effort most);

  bool is_done() const { return done_; }
  const Flyer& flyer() const { return flyer_; }
  // The air has been told which.
  bool awaits_tile() const { return awaits_tile_; }
  bool is_starved() const { return awaits_tile_ && air_->is_starved(); }
  // Its start is the trip's, eased out of any wall. kNone: there is no room to fly there.
  Path& path() { return path_; }
  std::size_t bytes() const;

 private:
  Chore search();
  Chore find_way();
  Chore find_ends();
  Chore meet();
  Chore get_near();

  AirSpan bounds() const;
  bool is_too_large() const;
  AirFront::Step step(AirFront& front);
  void thread_to(const AirApproach& end, AirCellId meeting);

  // ---- search_prices.cpp
  Chore find_cheapest();
  Vec3 outside_forbidden_zones(Vec3 feet, Vec3 other_end);
  float price_of(const Path& path, float below, float& dearest) const;

  Surfaces surfaces_;
  const Flyer flyer_;
  const Capsule capsule_;
  Segment trip_;
  FindAir find_air_;
  Chore chore_;
  bool awaits_tile_ = false;
  bool done_ = false;

  std::shared_ptr<const Air> air_;
  std::optional<AirGraph> graph_;
  bool goal_fits_ = false;
  std::optional<AirApproach> start_;
  std::optional<AirApproach> goal_;
  std::optional<AirFront> outward_;
  std::optional<AirFront> homeward_;
  AirCellId meeting_ = AirFront::kNoCell;
  struct {
    AirCellId cell = AirFront::kNoCell;
    float distance = kInfinity;
    std::size_t tiles = 0;  // That had been seen by then.
  } nearest_;
  Path path_;
};

}  // namespace wary
