#include "geometry/air/search.h"

#include <algorithm>

#include "geometry/air/sneak.h"
#include "geometry/ground/exposure.h"
#include "geometry/walk/swim.h"

namespace wary {
namespace {

// With no way to the goal, it gives up on getting nearer once it has seen this many more tiles, and
// as many again as it had.
constexpr std::size_t kTilesInVain = 128;
// Once the fronts have met. The first meeting of a short search is often a poor one.
constexpr std::size_t kStepsToImprove = 400;

}  // namespace

AirSearch::AirSearch(Surfaces surfaces, const Flyer& flyer, const Segment& trip, FindAir find_air)
    : surfaces_(std::move(surfaces)),
      flyer_(flyer),
      capsule_(flyer.capsule),
      trip_(trip),
      find_air_(std::move(find_air)),
      chore_(search()) {}

std::size_t AirSearch::bytes() const {
  return sizeof(*this) + (graph_ ? graph_->bytes() : 0) + (outward_ ? outward_->bytes() : 0) +
         (homeward_ ? homeward_->bytes() : 0) + path_.points.capacity() * sizeof(Vec3) +
         (flyer_.exposure ? flyer_.exposure->bytes() : 0);
}

Effort AirSearch::run(Effort most) {
  Effort spent = 0;
  for (awaits_tile_ = false; spent < most && !done_ && !awaits_tile_;) {
    done_ = !chore_.resume();
    spent += (done_ ? 0 : chore_.spent()) + surfaces_.take_effort();
    if (flyer_.exposure) spent += flyer_.exposure->take_effort();
  }
  return spent;
}

// There is room to go round the level and over it. Under it is the underside of the ground.
AirSpan AirSearch::bounds() const {
  constexpr int kMargin = 5 * AirLattice::kStepsARadius;
  Box bounds = surfaces_.bounds();
  bounds.add(box_around(trip_.start, trip_.end));
  const AirLattice& lattice = air_->lattice();
  return {Int3(glm::floor(lattice.in_steps(bounds.min))) - Int3(kMargin, 0, kMargin),
          Int3(lattice.in_steps(bounds.max)) + kMargin};
}

bool AirSearch::is_too_large() const {
  return graph_->tile_count() >= kMostTiles || graph_->cell_count() >= kMostCells;
}

AirFront::Step AirSearch::step(AirFront& front) {
  const AirFront::Step step = front.step();
  awaits_tile_ = step.awaits_tile;
  if (step.settled == AirFront::kNoCell || &front != &*outward_) return step;
  const Box box = air_->lattice().box(graph_->cell(step.settled).span);
  const float distance = glm::distance(nearest_in(box, trip_.end), trip_.end);
  if (distance < nearest_.distance) nearest_ = {step.settled, distance, graph_->tile_count()};
  return step;
}

Chore AirSearch::find_ends() {
  constexpr Effort kEffortAnEnd = 30;
  if (!air_) air_ = find_air_();
  graph_.emplace(*air_, surfaces_);
  for (bool has_start = false, has_goal = !goal_fits_; !has_start || !has_goal;) {
    has_start = has_start || graph_->approach(capsule_, trip_.start, start_);
    has_goal = has_goal || graph_->approach(capsule_, trip_.end, goal_);
    awaits_tile_ = !has_start || !has_goal;
    co_yield 2 * kEffortAnEnd;
  }
}

Chore AirSearch::meet() {
  homeward_.emplace(*graph_, bounds(), *goal_, trip_.start);
  float best = kInfinity;
  std::size_t steps = 0;
  std::size_t most_steps = ~std::size_t{0};
  while (std::max(outward_->estimate(), homeward_->estimate()) < best && steps < most_steps &&
         !is_too_large()) {
    const AirFront::Step taken =
        step(outward_->breadth() <= homeward_->breadth() ? *outward_ : *homeward_);
    steps += taken.awaits_tile ? 0 : 1;
    if (const float cost = outward_->cost_to_meet(*homeward_, taken.settled); cost < best) {
      best = cost;
      meeting_ = taken.settled;
      most_steps = std::min(most_steps, steps + kStepsToImprove);
    }
    co_yield taken.effort;
  }
  path_.cut_short = outward_->breadth() > 0 && homeward_->breadth() > 0;
  path_.enclosure = (outward_->breadth() == 0 ? outward_ : homeward_)->extent();
}

Chore AirSearch::get_near() {
  nearest_.tiles = graph_->tile_count();
  const auto has_hope = [&] {
    return graph_->tile_count() < 2 * nearest_.tiles + kTilesInVain && !is_too_large();
  };
  while (outward_->breadth() > 0 && (nearest_.cell == AirFront::kNoCell || has_hope()))
    co_yield step(*outward_).effort;
}

void AirSearch::thread_to(const AirApproach& end, AirCellId meeting) {
  std::vector<AirSpan> boxes;
  outward_->trace_back(meeting, boxes);
  boxes.insert(boxes.end(), start_->nooks.rbegin(), start_->nooks.rend());
  std::ranges::reverse(boxes);
  if (meeting != end.cell) {
    boxes.pop_back();
    homeward_->trace_back(meeting, boxes);
  }
  boxes.insert(boxes.end(), end.nooks.rbegin(), end.nooks.rend());
  path_.points = thread_boxes(air_->lattice(), boxes, start_->point, end.point);
}

Chore AirSearch::search() {
  for (Chore part = flyer_.areas ? find_cheapest() : find_way(); part.resume();)
    co_yield part.spent();
  if (!flyer_.exposure || path_.kind == Path::Kind::kNone) co_return;
  surfaces_.put_up({});  // It prices zones by itself.
  path_.points.insert(path_.points.begin(), path_.start);
  for (Chore part = sneak(surfaces_, flyer_, path_.points); part.resume();) co_yield part.spent();
  path_.points.erase(path_.points.begin());
}

Chore AirSearch::find_way() {
  path_ = {};
  outward_.reset();
  homeward_.reset();
  start_ = goal_ = std::nullopt;
  meeting_ = AirFront::kNoCell;
  nearest_ = {};
  const std::optional<Vec3> goal = surfaces_.ease_out(capsule_, trip_.end);
  const auto is_wet = [&](Vec3 feet) { return is_under_water(surfaces_.waters(), capsule_, feet); };
  goal_fits_ = goal && is_wet(*goal) == is_wet(trip_.start);
  trip_ = {surfaces_.ease_out(capsule_, trip_.start).value_or(trip_.start),
           goal.value_or(trip_.end)};
  if (goal_fits_ && surfaces_.is_clear(capsule_, trip_)) {
    path_ = {Path::Kind::kWhole, trip_.start, {trip_.end}};
    co_return;
  }

  for (Chore part = find_ends(); part.resume();) co_yield part.spent();
  if (!start_) co_return;
  path_.start = trip_.start;
  path_.enclosure = box_around(trip_.end, trip_.end).grown(Vec3(4 * capsule_.radius));
  outward_.emplace(*graph_, bounds(), *start_, trip_.end);
  if (goal_) {
    for (Chore part = meet(); part.resume();) co_yield part.spent();
  }
  if (meeting_ != AirFront::kNoCell) {
    path_.kind = Path::Kind::kWhole;
    thread_to(*goal_, meeting_);
    path_.points.push_back(trip_.end);
  } else {
    for (Chore part = get_near(); part.resume();) co_yield part.spent();
    path_.kind = Path::Kind::kPartial;
    thread_to(graph_->nearest_by(nearest_.cell, trip_.end), nearest_.cell);
  }
  co_yield std::ssize(path_.points);

  path_.points.insert(path_.points.begin(), trip_.start);
  for (Chore part = straighten(surfaces_, flyer_, path_.points); part.resume();)
    co_yield part.spent();
  path_.points.erase(path_.points.begin());
}

}  // namespace wary
