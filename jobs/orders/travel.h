// For orders that lead to a destination, straight or by a route. Such an order says only
// where that is.
#pragma once

#include <memory>
#include <variant>

#include "jobs/orders/order.h"
#include "jobs/steering/air_follower.h"
#include "jobs/steering/path_follower.h"

namespace wary {

class TravelOrder : public StandingOrder {
 public:
  void restart(Vec3 facing) override;
  bool review(const Planning& planning) override;
  PlanNeeds needs(const Npc& npc) const final;
  Planned plan(const Planning& planning) final;
  void crossed(bool is_through) final;
  std::optional<Stake> stake(const Npc& /*npc*/) const final { return std::nullopt; }
  Intent set_out(const Npc& npc) const override;
  Outcome steer(const Moment& moment, const Leg& leg, Pilot& pilot, Vec3& feet) override;
  void went(Outcome /*outcome*/, Vec3 /*moved*/, float /*steps*/) final {}
  void jolted(Vec3 /*offset*/, bool /*slammed*/) override {}

 protected:
  explicit TravelOrder(bool find_path);

  // Nothing, if that is not known.
  virtual std::optional<Leg> destination(const Npc& npc) const = 0;
  // Where a flyer's route to it should end, wherever the flyer is.
  virtual Vec3 end_of_flight(const Npc& npc) const = 0;

  bool finds_path() const { return path_.has_value(); }
  void take_over_route(TravelOrder& last);
  OrderStatus status_toward(OrderStatus::Aim aim) const;
  std::size_t route_bytes() const;

 private:
  using Follower = std::variant<PathFollower, AirFollower>;

  std::optional<Follower> path_;  // Absent without find_path.
};

}  // namespace wary
