// The step phase: each mover rides, drifts and steers through the tick, a moment at a time.
#include "geometry/trace/sweep.h"
#include "jobs/perception/recall.h"
#include "jobs/steering/sphere_average.h"
#include "jobs/tick/parallel.h"
#include "jobs/tick/phases.h"
#include "jobs/tick/prefetch.h"

namespace wary {
namespace {

// Steps never wait for the budget, so an NPC that has traced this much loses the rest of its tick.
constexpr std::uint64_t kMostTraces = 32'768;
constexpr float kFallSpeed = 10;  // Metres a second.
// Knocked back faster than this share of its own speed, an NPC cannot steer.
constexpr float kStunningShare = 0.25F;

std::optional<Leg> chase_leg(const World& world, const Entity& npc, const Chase& chase,
                             float arrive) {
  const Slot slot = world.slot_of(chase.entity);
  if (slot == kNoSlot) return std::nullopt;
  const Entity& target = world[slot];
  Vec3 feet = target.position;
  if (chase.last_known) {
    const Contact* contact = recall(world, npc, chase.entity);
    if (contact == nullptr) return std::nullopt;
    feet = contact->position;
  }
  // A flyer makes for the nearest height at which it would be beside the target.
  const Body& body = target.body;
  if (npc.body.flies) {
    const float top = feet.y + std::max(0.0F, body.height - body.radius);
    feet.y = std::clamp(npc.position.y, std::min(top, feet.y + body.radius - npc.body.height), top);
  }
  // Nobody can get nearer than touching.
  return Leg{.goal = feet,
             .arrive_distance = body.radius + std::max(arrive, npc.body.radius + 2 * kSkin),
             .to_a_body = true};
}

MoveState state_after(Outcome outcome, MoveState moving) {
  switch (outcome) {
    case Outcome::kDetouring:
      return MoveState::kDetouring;
    case Outcome::kBlocked:
      return MoveState::kBlocked;
    default:
      return moving;
  }
}

// One mover's way through one tick.
class Journey {
 public:
  Journey(const World& world, Slot slot, Mover& mover, Tracer& tracer, float seconds)
      : world_(world),
        npc_(world[slot]),
        mover_(mover),
        steering_(mover.steering(npc_)),
        seconds_(seconds),
        legs_(tracer, npc_.body,
              lies_still() ? std::span<const Bystander>() : bystanders_of(world, slot, reach())),
        feet_(npc_.position) {}

  std::optional<Move> run() {
    const Vec3 posed = feet_;
    const bool drifting = mover_.knockback.speed() > 0;
    const bool idle = std::holds_alternative<Stop>(mover_.order.kind);
    const Ride ride = std::exchange(mover_.ride, {});
    if (ride.part != kNoPart)
      feet_ = carry(legs_.tracer(), walker_of(npc_.body), feet_, ride.offset, ride.part);
    const std::uint64_t traces_before = legs_.tracer().traces();
    const bool firm = mover_.locale.is_firm(world_.scene, npc_.body, feet_);
    if (!world_.plain && !(firm && lies_still())) {
      const Vec3 pace = mover_.move ? mover_.move->velocity : Vec3(0);
      mover_.locale.look_around(legs_.tracer(), npc_.body, steering_, feet_, pace, seconds_);
    }
    if (!firm) {
      const Vec3 wedged = std::exchange(feet_, legs_.ease_out(feet_));
      mover_.flight.eased(feet_ - wedged);
    }
    set_out();

    const Vec3 start = feet_;
    const int moments =
        std::max(1, static_cast<int>(std::lround(seconds_ / steering_.step_seconds)));
    const std::uint64_t most_traces = legs_.tracer().traces() + kMostTraces;
    for (int i = 0; i < moments && seconds_ > 0 && legs_.tracer().traces() < most_traces; ++i) {
      const Vec3 before = feet_;
      live({legs_, steering_, mover_.decisions, seconds_ / moments});
      if (i > 0 && cuts_a_corner(start)) {
        feet_ = before;
        break;
      }
    }
    const Vec3 velocity = seconds_ > 0 ? (feet_ - start) / seconds_ : Vec3(0);

    if (!firm || feet_ != start) mover_.locale.leave_footing();
    if (!firm && !npc_.body.flies && mover_.ever_ordered && feet_ == start) {
      feet_ = fall(legs_.tracer(), walker_of(npc_.body), feet_, kFallSpeed * seconds_);
      if (feet_ != start && state_ != MoveState::kArrived) state_ = MoveState::kDrifting;
      const bool undisturbed = feet_ == posed && start == posed && ride.part == kNoPart &&
                               legs_.tracer().traces() == traces_before;
      if (undisturbed && seconds_ > 0 && !world_.plain) {
        mover_.locale.note_footing(world_.scene, npc_.body, feet_);
      }
    }
    mover_.falling = velocity == Vec3(0) && feet_ != start;
    if (idle && !drifting && feet_ == posed) return std::nullopt;
    return Move{npc_.id, feet_, velocity, facing(idle), leg_ ? leg_->goal : feet_, state_, route()};
  }

 private:
  // Then no other body can matter.
  bool lies_still() const {
    const auto& plan = mover_.flight.plan();
    return plan && mover_.knockback.speed() == 0 &&
           (plan->state == MoveState::kHidden ||
            (plan->state == MoveState::kCornered && !npc_.body.flies));
  }

  // How far from its body anything can matter this tick.
  float reach() const {
    const bool looks_ahead = steering_.avoidance && !npc_.body.flies;
    return (npc_.body.speed + mover_.knockback.speed()) * seconds_ +
           std::max(1.5F * npc_.body.radius, looks_ahead ? steering_.avoidance->distance : 0);
  }

  // Finds this tick's leg, if it has one, and its state before it moves.
  void set_out() {
    const auto& kind = mover_.order.kind;
    const auto& plan = mover_.flight.plan();
    if (std::holds_alternative<MoveTo>(kind) || std::holds_alternative<Chase>(kind)) {
      leg_ = destination(world_, npc_, mover_);
      if (!leg_) intent_ = MoveState::kNoTarget;
    } else if (std::holds_alternative<Stop>(kind)) {
      intent_ = MoveState::kDrifting;
    } else if (mover_.threats.empty()) {
      intent_ = MoveState::kNoTarget;
    } else if (plan) {
      intent_ = plan->state;
      if (intent_ == MoveState::kMoving || intent_ == MoveState::kToCover) {
        leg_ = {plan->goal, 0, Leg::GivesUp::kAtTheLevel};
      }
    }
    state_ = leg_ && !leg_->replannable() && has_arrived(legs_, feet_, *leg_) ? MoveState::kArrived
                                                                              : intent_;
  }

  Outcome steer(const Moment& moment) {
    if (const Chase* chase = eight_way_chase()) {
      return mover_.eight_way.step(moment, *leg_, chase->allow_reverse, feet_);
    }
    if (leg_->replannable())
      return mover_.pilot.step(moment, mover_.flight.leg(moment, feet_), feet_);
    Wayfinder* wayfinder = mover_.wayfinder.get();
    if (wayfinder == nullptr) return mover_.pilot.step(moment, *leg_, feet_);
    const Leg leg = wayfinder->leg(moment, feet_, *leg_);
    return wayfinder->went(mover_.pilot.step(moment, leg, feet_), moment.steps());
  }

  RouteStatus route() const {
    if (mover_.wayfinder) return mover_.wayfinder->status();
    return mover_.flight.plan() ? mover_.flight.plan()->route : RouteStatus::kNone;
  }

  void live(const Moment& moment) {
    const bool stunned = mover_.knockback.speed() > kStunningShare * npc_.body.speed;
    if (mover_.knockback.drift(moment, feet_)) mover_.eight_way.stumble();
    if (stunned) {
      state_ = MoveState::kDrifting;
      return;
    }

    const Vec3 before = feet_;
    const Outcome outcome = leg_ ? steer(moment) : Outcome::kMoving;
    state_ = outcome == Outcome::kArrived && !leg_->replannable() ? MoveState::kArrived
                                                                  : state_after(outcome, intent_);

    const bool lying_low = intent_ == MoveState::kHidden || intent_ == MoveState::kDrifting;
    if (npc_.body.flies && steering_.avoidance && !lying_low) keep_clear(moment, before);
    mover_.flight.went(outcome, feet_ - before, moment.steps());
  }

  // Pushes a flyer toward the sphere's average, within its speed limit.
  void keep_clear(const Moment& moment, Vec3 before) {
    const Avoidance& avoidance = *steering_.avoidance;
    const Vec3 centre = feet_ + kUp * (npc_.body.height / 2);
    const float most = avoidance.speed.value_or(npc_.body.speed / 2) * moment.seconds;
    Vec3 push = push_of(average_sphere(legs_.tracer(), centre, avoidance), centre, avoidance, most);
    if (push == Vec3(0)) return;
    // Cover is beside a wall, so the push lets go on the way in.
    if (intent_ == MoveState::kToCover)
      push *= std::min(1.0F, glm::distance(feet_, leg_->goal) / avoidance.distance);

    // Or a strong push would hold it for ever before a doorway that it fits through.
    const Vec3 stepped = feet_ - before;
    const float undone = -glm::dot(push, stepped) / std::max(length_squared(stepped), 1e-12F);
    if (undone > 0.5F) push += stepped * (undone - 0.5F);

    Vec3 whole = feet_ + push - before;
    if (glm::length(whole) > moment.stride()) whole *= moment.stride() / glm::length(whole);
    if (state_ == MoveState::kArrived && !has_arrived(legs_, before + whole, *leg_)) return;
    feet_ = legs_.move(feet_, before + whole - feet_).feet;
  }

  // A game draws the tick's move as one straight line, so a long curve must not wrap round a wall.
  bool cuts_a_corner(Vec3 start) const {
    if (glm::distance(start, feet_) < npc_.body.radius) return false;
    const Vec3 middle = kUp * (npc_.body.height / 2);
    const Vec3 head = kUp * (0.9F * npc_.body.height);
    return legs_.tracer().blocked({start + middle, feet_ + middle}, Channel::kMovement) ||
           legs_.tracer().blocked({start + head, feet_ + head}, Channel::kMovement);
  }

  const Chase* eight_way_chase() const {
    const auto* chase = std::get_if<Chase>(&mover_.order.kind);
    return chase != nullptr && chase->eight_way ? chase : nullptr;
  }

  Vec3 facing(bool idle) const {
    if (idle || steering_.keep_facing) return npc_.facing;
    return eight_way_chase() != nullptr ? mover_.eight_way.heading()
                                        : mover_.pilot.heading(npc_.body.flies);
  }

  const World& world_;
  const Entity& npc_;
  Mover& mover_;
  const Steering& steering_;
  const float seconds_;
  const Locomotion legs_;
  Vec3 feet_;
  std::optional<Leg> leg_;
  MoveState intent_ = MoveState::kMoving;  // Its state when nothing is in the way.
  MoveState state_ = MoveState::kMoving;
};

bool has_cause_to_move(const TickState& state, const Mover& mover) {
  return !std::holds_alternative<Stop>(mover.order.kind) || mover.knockback.speed() > 0 ||
         mover.falling || state.parts_changed;
}

}  // namespace

std::optional<Leg> destination(const World& world, const Entity& npc, const Mover& mover) {
  const float arrive = mover.steering(npc).arrive_distance;
  if (const auto* move_to = std::get_if<MoveTo>(&mover.order.kind))
    return Leg{move_to->position, arrive};
  const auto* chase = std::get_if<Chase>(&mover.order.kind);
  return chase != nullptr ? chase_leg(world, npc, *chase, arrive) : std::nullopt;
}

void step(TickState& state) {
  const auto advance = [&](std::span<const Slot> rest, Tracer& tracer) {
    prefetch_steps(state, rest);
    const Slot slot = rest.front();
    Mover& mover = *state.movers[slot];
    tracer.record_to(state.watchlist.traces(slot, Watchlist::kStep));
    mover.move = has_cause_to_move(state, mover)
                     ? Journey(state.world, slot, mover, tracer, state.seconds).run()
                     : std::nullopt;
  };
  state.output.traces +=
      for_each_tracing<Slot>(state.world.scene, state.movers_by_place, 16, advance);

  for (Slot slot = 0; slot < state.movers.size(); ++slot) {
    const Mover* mover = state.movers[slot].get();
    if (mover == nullptr) continue;
    if (mover->move) state.output.moves.push_back(*mover->move);
    if (!mover->ever_ordered && mover->knockback.speed() == 0) state.remove_mover(slot);
  }
}

}  // namespace wary
