#include "jobs/orders/travel.h"

namespace wary {

TravelOrder::TravelOrder(bool find_path)
    : path_(find_path ? std::make_unique<PathFollower>() : nullptr) {}

void TravelOrder::restart(Vec3 /*facing*/) {
  if (path_) *path_ = {};
  wants_route_ = false;
}

bool TravelOrder::review(const Planning& planning) {
  if (!path_) return false;
  const Npc& npc = planning.npc;
  const auto leg = destination(npc);
  if (!leg) *path_ = {};
  wants_route_ = leg && (path_->review(npc.world.scene, npc.body, npc.feet, leg->goal,
                                       planning.navigation.status(npc.profile)) ||
                         wants_route_);
  return wants_route_;
}

PlanNeeds TravelOrder::needs(const Npc& /*npc*/) const {
  if (!path_) return {};
  return {static_cast<std::uint32_t>(path_->most_search()), true};
}

void TravelOrder::plan(const Planning& planning) {
  const Npc& npc = planning.npc;
  ThreatMaps* maps = planning.navigation.maps(npc.profile);
  const std::size_t searched = path_->replan(
      npc.world.scene, maps != nullptr ? &maps->terrain() : nullptr,
      planning.navigation.status(npc.profile), npc.feet + planning.ride, destination(npc)->goal);
  if (maps != nullptr) maps->count(searched);
  if (path_->has_route()) planning.pilot.change_goal();
  wants_route_ = false;
}

Intent TravelOrder::set_out(const Npc& npc) const {
  const auto leg = destination(npc);
  return {leg ? MoveState::kMoving : MoveState::kNoTarget, leg};
}

Outcome TravelOrder::steer(const Moment& moment, const Leg& leg, Pilot& pilot, Vec3& feet) {
  if (!path_) return pilot.step(moment, leg, feet);
  return path_->went(pilot.step(moment, path_->leg(moment, feet, leg), feet), moment.steps());
}

void TravelOrder::take_over_route(TravelOrder& last) {
  if (!path_ || !last.path_) return;
  path_ = std::move(last.path_);
  wants_route_ = last.wants_route_;
}

OrderStatus TravelOrder::status_toward(OrderStatus::Aim aim) const {
  if (!path_) return {aim};
  return {aim, path_->status(), path_->route().corners_left()};
}

std::size_t TravelOrder::route_bytes() const {
  return path_ ? sizeof(PathFollower) + path_->route().bytes() : 0;
}

}  // namespace wary
