#include "jobs/orders/travel.h"

#include "geometry/trace/sweep.h"
#include "geometry/walk/fly.h"

namespace wary {

TravelOrder::TravelOrder(bool find_path) {
  if (find_path) path_.emplace();
}

void TravelOrder::restart(Vec3 /*facing*/) {
  if (path_) path_.emplace();
  last_unblocked_ = kNever;
}

// A flyer goes beside the wall or on the ledge that it would be sunk into, if it fits there.
Vec3 TravelOrder::settle_goal(const Planning& planning, Vec3 spot) {
  Tracer& tracer = planning.tracer;
  const Body& body = planning.npc.body;
  if (!body.flies) return nearest_ground(tracer, walker_of(body), spot).value_or(spot);
  const Capsule capsule = capsule_of(body);
  const Vec3 feet = ease_out(tracer, capsule, spot);
  return way_out(tracer.faces_near(bounds_of(capsule, {feet, feet})), capsule, feet) ? spot : feet;
}

void TravelOrder::change_destination(const Planning& planning) {
  path_.emplace();
  last_unblocked_ = kNever;
  planning.pilot.change_goal();
}

bool TravelOrder::is_over(const Planning& planning, float most_blocked) {
  const double now = planning.npc.world.time;
  if (planning.last_state != MoveState::kBlocked || last_unblocked_ == kNever)
    last_unblocked_ = now;
  return planning.last_state == MoveState::kArrived || now - last_unblocked_ >= most_blocked;
}

std::optional<Watcher> TravelOrder::watcher_of(const Npc& npc) const {
  const std::optional<Vec3> eye = eye_to_avoid(npc);
  if (!eye) return std::nullopt;
  return Watcher{*eye, npc.steering.exposed_range, npc.steering.exposed_cost};
}

bool TravelOrder::review(const Planning& planning) {
  if (!path_) return false;
  const Npc& npc = planning.npc;
  const auto leg = destination(npc);
  const bool flew = std::holds_alternative<AirFollower>(*path_);
  if (!leg || (flew && !npc.body.flies)) path_.emplace();
  if (!leg) return false;
  const std::optional<Watcher> watcher = watcher_of(npc);
  const Watcher* watched_by = watcher ? &*watcher : nullptr;
  if (!npc.body.flies)
    return std::get<PathFollower>(*path_).review(planning.legs(), npc.feet, leg->goal, watched_by);
  AirFollower& follower = flew ? std::get<AirFollower>(*path_) : path_->emplace<AirFollower>();
  return follower.review(planning.legs(), planning.navigation.furniture(), npc.feet,
                         end_of_flight(npc), watched_by);
}

PlanNeeds TravelOrder::needs(const Npc& /*npc*/) const {
  using enum PlanNeeds::Pause;
  if (!path_) return {};
  const auto pause = [](const auto& follower) {
    return follower.is_searching() ? kHas : follower.needs_a_long_search() ? kMust : kIfItMay;
  };
  return {Searched::kSlice, Searched::kSlice / 2, std::visit(pause, *path_)};
}

Planned TravelOrder::plan(const Planning& planning) {
  using enum Planned::State;
  const Npc& npc = planning.npc;
  const Navigation& navigation = planning.navigation;
  const bool may_pause = planning.terms.may_pause;
  const std::optional<Watcher> watcher = watcher_of(npc);
  const Watcher* watched_by = watcher ? &*watcher : nullptr;
  auto* flyer = std::get_if<AirFollower>(&*path_);
  const auto [effort, done, awaits_tiles] =
      flyer != nullptr
          ? flyer->search(planning.legs(), navigation.furniture(), navigation.airspace(),
                          {npc.feet, end_of_flight(npc)}, watched_by, may_pause)
          : std::get<PathFollower>(*path_).search(planning.legs(), npc.feet + planning.ride,
                                                  destination(npc)->goal, watched_by, may_pause);
  const auto has_route = [](const auto& follower) { return follower.has_route(); };
  if (done && std::visit(has_route, *path_)) planning.pilot.change_route();
  return {done ? kDone : awaits_tiles ? kAwaitsGround : kPaused, effort};
}

void TravelOrder::crossed(bool is_through) {
  std::visit([&](auto& follower) { follower.crossed(is_through); }, *path_);
}

Intent TravelOrder::set_out(const Npc& npc) const {
  const auto leg = destination(npc);
  return {leg ? MoveState::kMoving : MoveState::kNoTarget, leg};
}

Outcome TravelOrder::steer(const Moment& moment, const Leg& leg, Pilot& pilot, Vec3& feet) {
  if (!path_) return pilot.step(moment, leg, feet);
  return std::visit([&](auto& follower) { return follower.steer(moment, leg, pilot, feet); },
                    *path_);
}

void TravelOrder::take_over_route(TravelOrder& last) {
  if (path_ && last.path_) path_ = std::move(last.path_);
  last_unblocked_ = last.last_unblocked_;
}

OrderStatus TravelOrder::status_toward(OrderStatus::Aim aim) const {
  if (!path_) return {aim};
  const auto status = [&](const auto& follower) {
    return OrderStatus{aim, follower.status(), follower.route().corners_left()};
  };
  OrderStatus found = std::visit(status, *path_);
  if (const auto* walker = std::get_if<PathFollower>(&*path_)) {
    // One that waits at a door may still have its jamb to go round.
    const Passage* next = walker->route().next_passage();
    const bool is_a_door = next != nullptr && next->kind == Passage::Kind::kDoor;
    found.passage = is_a_door ? next : walker->route().passage();
  } else if (const auto& flyer = std::get<AirFollower>(*path_); flyer.door() != nullptr) {
    found.passage = flyer.door();
    found.corners_left = flyer.route().points_left();
  }
  return found;
}

std::size_t TravelOrder::route_bytes() const {
  return path_ ? std::visit([](const auto& follower) { return follower.bytes(); }, *path_) : 0;
}

}  // namespace wary
