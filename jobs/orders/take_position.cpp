// Goes to the best spot that nobody else has, and holds it for as long as it passes its tests.
#include <algorithm>

#include "jobs/orders/kinds.h"
#include "jobs/orders/scout.h"
#include "jobs/orders/travel.h"
#include "jobs/senses/recall.h"

namespace wary {
namespace {

// In seconds.
constexpr float kBetweenChecks = 0.25F;
constexpr float kBetweenTries = 0.5F;  // While no spot passes. On average.
constexpr float kMostBlocked = 2;

constexpr float kThere = 0.02F;  // Metres. A step short of cover is no cover.
constexpr std::size_t kMostShunned = 4;
constexpr std::uint32_t kMostRaysATest = 8;

class TakePositionOrder final : public TravelOrder {
 public:
  TakePositionOrder(TakePosition order, Targets& targets)
      : TravelOrder(true),
        order_(std::move(order)),
        entity_(order_.entity ? targets.bind(*order_.entity, "take_position.entity")
                              : EntityRef()) {}

  bool carry_on(StandingOrder& last) override {
    auto& same = static_cast<TakePositionOrder&>(last);
    if (entity_ != same.entity_ || order_ != same.order_) return false;
    take_over_route(same);
    origin_ = same.origin_;
    target_ = same.target_;
    post_ = std::move(same.post_);
    return true;
  }

  void restart(Vec3 facing) override {
    TravelOrder::restart(facing);
    post_ = {};
  }

  bool review(const Planning& planning) override {
    const Npc& npc = planning.npc;
    if (!origin_) origin_ = npc.feet;
    find_target(npc);
    if (has_lost_its_target()) {
      if (post_.spot) change_destination(planning);
      post_ = {};
      return false;
    }
    post_.is_there = post_.spot && is_over(planning, kMostBlocked);
    if (post_.is_there && planning.last_state != MoveState::kArrived) {
      if (post_.shunned.size() == kMostShunned) post_.shunned.erase(post_.shunned.begin());
      post_.shunned.push_back(*post_.spot);
      leave(planning);
    }
    post_.facing.reset();
    if (target_ && (post_.is_there || post_.is_at_a_loss))
      post_.facing = direction_or(planning.legs().steerable(target_->feet - npc.feet), {1, 0, 0});
    post_.scout.review(planning);
    post_.wants_a_route = TravelOrder::review(planning);
    return post_.wants_a_route || is_due(npc);
  }

  PlanNeeds needs(const Npc& npc) const override {
    const PlanNeeds route = post_.wants_a_route ? TravelOrder::needs(npc) : PlanNeeds();
    if (!post_.spot) return post_.scout.needs(route);
    // A check that fails, or a lost claim, starts a search at once.
    return {Searched::kSlice + kMostRaysATest * most_rows::kPositionQueryTests,
            route.usual_effort + 30, std::max(route.pause, PlanNeeds::Pause::kIfItMay)};
  }

  Planned plan(const Planning& planning) override {
    const Npc& npc = planning.npc;
    const Asker asker = asker_for(npc);
    if (post_.spot && !post_.is_there && planning.claims.conflicts(claim_on(*post_.spot, npc)))
      leave(planning);
    if (post_.spot && is_due(npc)) {
      note_the_scene(npc, kBetweenChecks);
      if (planning.legs().shunning().is_barred(*post_.spot) ||
          !still_serves(*post_.spot, order_.query, asker, planning.tracer)) {
        leave(planning);
      }
    }
    if (!post_.spot) return planning.terms.stopgap ? Planned() : find_a_spot(planning, asker);
    return post_.wants_a_route ? TravelOrder::plan(planning) : Planned();
  }

  std::optional<Stake> stake(const Npc& npc) const override {
    if (!post_.spot) return std::nullopt;
    return Stake{claim_on(*post_.spot, npc), post_.is_there};
  }

  Intent set_out(const Npc& npc) const override {
    if (has_lost_its_target()) return {MoveState::kNoTarget};
    if (post_.spot) return TravelOrder::set_out(npc);
    return {post_.is_at_a_loss ? MoveState::kCornered : MoveState::kMoving};
  }

  OrderStatus status() const override {
    OrderStatus status = status_toward(OrderStatus::Aim::kPlace);
    status.facing = post_.facing;
    return status;
  }

  std::string in_words() const override {
    return "take a position" + (order_.entity ? " against " + std::to_string(*order_.entity) : "") +
           (order_.last_known ? ", as last known" : "") + (order_.sneak ? "; out of sight" : "");
  }
  std::size_t bytes() const override {
    return sizeof(*this) + route_bytes() + bytes_of(order_.query.tests, post_.shunned) +
           post_.scout.bytes();
  }

 private:
  struct Whereabouts {
    Vec3 feet;
    const Body* body;  // Valid for this tick.
  };
  struct Post {
    std::optional<Vec3> spot;
    bool is_there = false;
    bool is_at_a_loss = false;  // Its last search found nothing.
    bool wants_a_route = false;
    std::optional<Vec3> facing;

    // Its spot is checked again, no sooner than this, once the target or the scene has changed.
    double next_try = kBeforeTime;
    Vec3 target_then{0};
    std::uint64_t scene_then = 0;

    std::vector<Vec3> shunned;  // Spots that it could not get to, the latest last.
    Scout scout;
  };

  std::optional<Leg> destination(const Npc& npc) const override {
    if (!post_.spot) return std::nullopt;
    return Leg{*post_.spot, std::min(npc.steering.arrive_distance, kThere)};
  }
  Vec3 end_of_flight(const Npc& /*npc*/) const override { return *post_.spot; }
  std::optional<Vec3> eye_to_avoid(const Npc& /*npc*/) const override {
    if (!order_.sneak || post_.is_there) return std::nullopt;
    return target_->feet + kUp * target_->body->eye_height;
  }

  bool has_lost_its_target() const { return order_.entity && !target_; }
  static Claim claim_on(Vec3 spot, const Npc& npc) {
    return {npc.slot, spot, npc.body.radius, npc.body.height};
  }
  Asker asker_for(const Npc& npc) const {
    return {npc.body, npc.feet, *origin_,
            target_ ? std::optional(Target{target_->feet, *target_->body}) : std::nullopt};
  }
  static std::uint64_t version_of(const Scene& scene) {
    return scene.revision() + scene.volumes().zones()->last_serial();
  }

  void find_target(const Npc& npc) {
    const Entities& entities = npc.world.entities;
    const Slot slot = entities.slot_of(entity_);
    target_.reset();
    if (slot == kNoSlot) return;
    if (!order_.last_known) {
      target_ = {entities.position[slot], entities.body[slot]};
    } else if (const auto contact = recall(npc.world, npc.slot, slot)) {
      target_ = {contact->position, entities.body[slot]};
    }
  }

  bool is_due(const Npc& npc) const {
    return npc.world.time >= post_.next_try &&
           (!post_.spot || (target_ && target_->feet != post_.target_then) ||
            version_of(npc.world.scene) != post_.scene_then);
  }
  void note_the_scene(const Npc& npc, float seconds_to_next) {
    post_.next_try = npc.world.time + seconds_to_next;
    post_.target_then = target_ ? target_->feet : Vec3(0);
    post_.scene_then = version_of(npc.world.scene);
  }

  void leave(const Planning& planning) {
    post_.spot.reset();
    post_.is_there = post_.wants_a_route = false;
    post_.next_try = kBeforeTime;
    change_destination(planning);
  }

  Planned find_a_spot(const Planning& planning, const Asker& asker) {
    const Npc& npc = planning.npc;
    const auto is_taken = [&](Vec3 spot) {
      const auto is_on = [&](Vec3 feet, const Body& body) {
        return glm::distance(flat(spot), flat(feet)) < npc.body.radius + body.radius &&
               spot.y < feet.y + body.height && feet.y < spot.y + npc.body.height;
      };
      return planning.claims.conflicts(claim_on(spot, npc)) ||
             (target_ && is_on(target_->feet, *target_->body)) ||
             std::ranges::any_of(post_.shunned, [&](Vec3 each) { return is_on(each, npc.body); });
    };
    if (!post_.scout.is_searching()) note_the_scene(npc, 0);
    std::vector<ScoredSpot> found;
    const Planned planned = post_.scout.search(planning, order_.query, asker, {}, is_taken, found);
    if (planned.state != Planned::State::kDone) return planned;
    post_.is_at_a_loss = found.empty();
    if (found.empty()) {
      post_.shunned.clear();
      post_.next_try =
          npc.world.time + kBetweenTries * planning.decisions.next().between(0.5F, 1.5F);
      return planned;
    }
    post_.spot = found.front().feet;
    post_.facing.reset();
    post_.next_try = npc.world.time + kBetweenChecks;
    change_destination(planning);
    post_.wants_a_route = TravelOrder::review(planning);
    return planned;
  }

  const TakePosition order_;
  const EntityRef entity_;
  std::optional<Vec3> origin_;  // Where it stood when it was given the order.
  std::optional<Whereabouts> target_;
  Post post_;
};

}  // namespace

std::unique_ptr<StandingOrder> make_order(const TakePosition& take_position, Targets& targets) {
  return std::make_unique<TakePositionOrder>(take_position, targets);
}

}  // namespace wary
