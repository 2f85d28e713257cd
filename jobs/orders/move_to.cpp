// Goes to a spot.
#include "jobs/orders/kinds.h"
#include "jobs/orders/travel.h"

namespace wary {
namespace {

class MoveToOrder final : public TravelOrder {
 public:
  explicit MoveToOrder(const MoveTo& order) : TravelOrder(order.find_path), goal_(order.position) {}

  bool carry_on(StandingOrder& last) override {
    auto& same = static_cast<MoveToOrder&>(last);
    if (glm::distance(goal_, same.goal_) >= 1) return false;
    take_over_route(same);
    return true;
  }

  OrderStatus status() const override { return status_toward(OrderStatus::Aim::kPlace); }
  std::string in_words() const override { return "move to a position"; }
  std::size_t bytes() const override { return sizeof(*this) + route_bytes(); }

 private:
  std::optional<Leg> destination(const Npc& npc) const override {
    return Leg{goal_, npc.steering.arrive_distance};
  }

  const Vec3 goal_;
};

}  // namespace

std::unique_ptr<StandingOrder> make_order(const MoveTo& move_to, Targets& /*targets*/) {
  return std::make_unique<MoveToOrder>(move_to);
}

}  // namespace wary
