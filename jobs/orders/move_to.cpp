// Goes to a spot.
#include "jobs/orders/kinds.h"
#include "jobs/orders/travel.h"

namespace wary {
namespace {

class MoveToOrder final : public TravelOrder {
 public:
  explicit MoveToOrder(const MoveTo& order)
      : TravelOrder(order.find_path), ordered_(order.position) {}

  bool carry_on(StandingOrder& last) override {
    auto& same = static_cast<MoveToOrder&>(last);
    if (glm::distance(ordered_, same.ordered_) >= 1) return false;
    if (ordered_ == same.ordered_) goal_ = same.goal_;
    take_over_route(same);
    return true;
  }

  // A game may know only roughly how high the ground is.
  bool review(const Planning& planning) override {
    const Body& body = planning.npc.body;
    if (!goal_ && !body.flies) {
      goal_ = nearest_ground(planning.tracer, walker_of(body), ordered_).value_or(ordered_);
    }
    return TravelOrder::review(planning);
  }

  OrderStatus status() const override { return status_toward(OrderStatus::Aim::kPlace); }
  std::string in_words() const override { return "move to a position"; }
  std::size_t bytes() const override { return sizeof(*this) + route_bytes(); }

 private:
  std::optional<Leg> destination(const Npc& npc) const override {
    return Leg{goal_ && !npc.body.flies ? *goal_ : ordered_, npc.steering.arrive_distance};
  }

  const Vec3 ordered_;
  std::optional<Vec3> goal_;  // That, on the ground.
};

}  // namespace

std::unique_ptr<StandingOrder> make_order(const MoveTo& move_to, Targets& /*targets*/) {
  return std::make_unique<MoveToOrder>(move_to);
}

}  // namespace wary
