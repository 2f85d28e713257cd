#include "jobs/orders/travel.h"

namespace wary {

TravelOrder::TravelOrder(bool find_path) {
  if (find_path) path_.emplace();
}

void TravelOrder::restart(Vec3 /*facing*/) {
  if (path_) *path_ = {};
}

bool TravelOrder::review(const Planning& planning) {
  if (!path_) return false;
  const auto leg = destination(planning.npc);
  if (!leg) *path_ = {};
  return leg && path_->review(planning.legs(), planning.npc.feet, leg->goal);
}

PlanNeeds TravelOrder::needs(const Npc& /*npc*/) const {
  using enum PlanNeeds::Pause;
  if (!path_) return {};
  return {PathFollower::kSlice, PathFollower::kSlice / 2,
          path_->is_searching()          ? kHas
          : path_->needs_a_long_search() ? kMust
                                         : kIfItMay};
}

Planned TravelOrder::plan(const Planning& planning) {
  using enum Planned::State;
  const Npc& npc = planning.npc;
  const auto [effort, done, awaits_ground] = path_->search(
      planning.legs(), npc.feet + planning.ride, destination(npc)->goal, planning.terms.may_pause);
  if (done && path_->has_route()) planning.pilot.change_route();
  return {done ? kDone : awaits_ground ? kAwaitsGround : kPaused, effort};
}

Intent TravelOrder::set_out(const Npc& npc) const {
  const auto leg = destination(npc);
  return {leg ? MoveState::kMoving : MoveState::kNoTarget, leg};
}

Outcome TravelOrder::steer(const Moment& moment, const Leg& leg, Pilot& pilot, Vec3& feet) {
  return path_ ? path_->steer(moment, leg, pilot, feet) : pilot.step(moment, leg, feet);
}

void TravelOrder::take_over_route(TravelOrder& last) {
  if (path_ && last.path_) path_ = std::move(last.path_);
}

OrderStatus TravelOrder::status_toward(OrderStatus::Aim aim) const {
  if (!path_) return {aim};
  return {aim, path_->status(), path_->route().corners_left()};
}

std::size_t TravelOrder::route_bytes() const { return path_ ? path_->bytes() : 0; }

}  // namespace wary
