// Goes to a spot.
#include "geometry/trace/sweep.h"
#include "geometry/walk/fly.h"
#include "jobs/orders/kinds.h"
#include "jobs/orders/travel.h"

namespace wary {
namespace {

// Beside the wall or on the ledge that the body would be sunk into at `spot`, if it fits there.
Vec3 room_at(Tracer& tracer, const Capsule& capsule, Vec3 spot) {
  const Vec3 feet = ease_out(tracer, capsule, spot);
  return way_out(tracer.faces_near(bounds_of(capsule, {feet, feet})), capsule, feet) ? spot : feet;
}

class MoveToOrder final : public TravelOrder {
 public:
  explicit MoveToOrder(const MoveTo& order)
      : TravelOrder(order.find_path), ordered_(order.position) {}

  bool carry_on(StandingOrder& last) override {
    auto& same = static_cast<MoveToOrder&>(last);
    if (glm::distance(ordered_, same.ordered_) >= 1) return false;
    if (ordered_ == same.ordered_ && finds_path() == same.finds_path()) {
      goal_ = same.goal_;
      flies_ = same.flies_;
    }
    take_over_route(same);
    return true;
  }

  // A game may know only roughly how high the ground is.
  bool review(const Planning& planning) override {
    const Body& body = planning.npc.body;
    if (std::exchange(flies_, body.flies) != body.flies) goal_.reset();
    if (!goal_ && body.flies) {
      goal_ = finds_path() ? room_at(planning.tracer, capsule_of(body), ordered_) : ordered_;
    } else if (!goal_) {
      goal_ = nearest_ground(planning.tracer, walker_of(body), ordered_).value_or(ordered_);
    }
    return TravelOrder::review(planning);
  }

  OrderStatus status() const override { return status_toward(OrderStatus::Aim::kPlace); }
  std::string in_words() const override { return "move to a position"; }
  std::size_t bytes() const override { return sizeof(*this) + route_bytes(); }

 private:
  std::optional<Leg> destination(const Npc& npc) const override {
    return Leg{goal_.value_or(ordered_), npc.steering.arrive_distance};
  }
  Vec3 end_of_flight(const Npc& /*npc*/) const override { return goal_.value_or(ordered_); }

  const Vec3 ordered_;
  std::optional<Vec3> goal_;  // That, on the ground, or for a flyer clear of it.
  bool flies_ = false;        // When that was found.
};

}  // namespace

std::unique_ptr<StandingOrder> make_order(const MoveTo& move_to, Targets& /*targets*/) {
  return std::make_unique<MoveToOrder>(move_to);
}

}  // namespace wary
