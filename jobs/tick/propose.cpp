// The propose and claim phases: orders make plans in parallel, then take their spots in id order.
#include <numeric>

#include "jobs/steering/company.h"
#include "jobs/tick/phases.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

// NPCs that lose their spot to a lower id plan again at once, serially. Past this many in one tick
// they wait for the next.
constexpr int kMostSecondThoughts = 64;
constexpr Effort kEffortForSecondThoughts = 5000;  // Besides what the plans have left.

template <class Call>
auto with_planning(TickState& state, Slot slot, Tracer& tracer, const Call& call) {
  Mover& mover = *state.movers[slot];
  const Npc npc = mover.npc(state.world, slot);
  const bool has_aim = mover.order->status().aim != OrderStatus::Aim::kNone;
  std::optional<Footwork> footwork =
      has_aim ? state.navigation.footwork(npc.body, mover.foothold) : std::nullopt;
  tracer.record_to(state.watchlist.traces(slot, Watchlist::kFlee));
  return call(*mover.order,
              Planning{npc, mover.ride.offset, tracer, footwork ? &*footwork : nullptr,
                       state.navigation, state.claims, mover.pilot, mover.decisions,
                       state.watchlist.candidates(slot), mover.state});
}

std::optional<Claim> wanted_claim(const Mover& mover, const Npc& npc) {
  const auto stake = mover.order->stake(npc);
  return stake ? std::optional(stake->claim) : std::nullopt;
}

void list_movers(TickState& state) {
  std::vector<Slot>& slots = state.movers_by_slot;
  slots.clear();
  for (Slot slot = 0; slot < state.movers.size() && slots.size() < state.mover_count; ++slot) {
    if (state.movers[slot]) slots.push_back(slot);
  }
  state.movers_by_place.resize(slots.size());
  std::iota(state.movers_by_place.begin(), state.movers_by_place.end(), 0);
  state.world.index.sort_by_place(state.movers_by_place, [&](std::uint32_t i) { return slots[i]; });
}

// Returns whether its plan, its claim or its turn may change.
bool review(TickState& state, Slot slot, Tracer& tracer) {
  Mover& mover = *state.movers[slot];
  const auto wants_plan = [](StandingOrder& order, const Planning& planning) {
    return order.review(planning);
  };
  if (mind_crossing(state, slot, tracer) || !with_planning(state, slot, tracer, wants_plan)) {
    mover.waiting_since = 0;
  } else if (mover.waiting_since == 0) {
    mover.waiting_since = state.world.tick;
  }
  return mover.waiting_since != 0 || mover.granted != 0 || mover.crossing ||
         mover.claim != wanted_claim(mover, mover.npc(state.world, slot));
}

// Fills in its place in the crowd, and finds what the game has yet to show of its moves.
void enlist(TickState& state, std::uint32_t place) {
  const Slot slot = state.slot_at(place);
  Mover& mover = *state.movers[slot];
  const Entities& entities = state.world.entities;
  const Body& body = *entities.body[slot];
  mover.lag.advise(mover.velocity * state.last_seconds);
  const Vec3 pending = mover.lag.pending(entities.position[slot]);
  const Vec3 feet = entities.position[slot] + pending;
  state.stances[place].start = pending;
  state.stances[place].keeps_off.reset();
  // One that is stopped where it arrived still counts in its gathering, until it is moved.
  if (!mover.gives_way &&
      (mover.manners.rest != Rest::kArrived ||
       length_squared(entities.position[slot] - mover.advised) > square(body.radius))) {
    mover.manners.rest = Rest::kNone;
  }
  state.crowd.enlist(place, body.intangible ? kNoSlot : slot,
                     Company::member(mover.manners, body, entities.id[slot], feet,
                                     mover.gives_way ? mover.velocity : entities.velocity[slot],
                                     !mover.gives_way));
}

// Each mover's memory is fetched once, for its review and its place in the crowd.
void review_all(TickState& state) {
  std::vector<std::uint8_t> unsettled(state.movers_by_place.size());
  state.crowd.open(state.movers.size(), unsettled.size());
  state.stances.resize(unsettled.size());
  trim(state.stances);
  const auto review_run = [&](std::size_t i, std::size_t end, Tracer& tracer) {
    for (; i < end; ++i) {
      state.prefetch_movers(i, end, Mover::Phase::kPropose);
      unsettled[i] = review(state, state.slot_at(i), tracer);
      enlist(state, i);
    }
  };
  state.output.traces += trace_in_runs(state.world.scene, unsettled.size(), 64, review_run);
  state.unsettled_movers.clear();
  for (std::size_t i = 0; i < unsettled.size(); ++i) {
    if (unsettled[i] != 0) state.unsettled_movers.push_back(state.slot_at(i));
  }
}

}  // namespace

Planned plan_order(TickState& state, Slot slot, Tracer& tracer, PlanTerms terms) {
  if (auto* candidates = state.watchlist.candidates(slot)) candidates->clear();
  const Effort before = tracer.effort();
  Planned planned =
      with_planning(state, slot, tracer, [&](StandingOrder& order, Planning planning) {
        planning.terms = terms;
        return order.plan(planning);
      });
  planned.effort += tracer.effort() - before;
  if (planned.state == Planned::State::kDone) state.movers[slot]->waiting_since = 0;
  // It has had its turn, so it goes behind even those who ask on the next tick.
  if (planned.state == Planned::State::kPaused && terms.may_pause) {
    state.movers[slot]->waiting_since = state.world.tick + 2;
  }
  return planned;
}

void propose_goals(TickState& state) {
  state.effort = effort_for_a_tick(state);
  state.effort -= state.navigation.bake(Ground::kUrgent, state.effort / 2);
  state.navigation.begin_review(state.world.time);
  state.parties.meet(state.world);
  list_movers(state);
  review_all(state);
  state.navigation.add_wanted_sizes();
  make_plans(state);
}

void claim_spots(TickState& state) {
  const World& world = state.world;
  std::vector<Slot> claimants;
  for (const Slot slot : state.unsettled_movers) {
    Mover& mover = *state.movers[slot];
    const auto wanted = wanted_claim(mover, mover.npc(world, slot));
    if (mover.claim == wanted) continue;
    if (mover.claim) state.claims.remove(*std::exchange(mover.claim, std::nullopt));
    if (wanted) claimants.push_back(slot);
  }
  std::sort(claimants.begin(), claimants.end(),
            [&](Slot a, Slot b) { return world.entities.id[a] < world.entities.id[b]; });

  Tracer tracer(world.scene);
  int second_thoughts = 0;
  std::uint64_t searched = 0;
  Effort effort = state.effort + kEffortForSecondThoughts;
  for (const Slot slot : claimants) {
    Mover& mover = *state.movers[slot];
    const Npc npc = mover.npc(world, slot);
    if (const Stake stake = *mover.order->stake(npc);
        !stake.occupied && state.claims.conflicts(stake.claim)) {
      const std::uint64_t most = tracer.traces() + searched + mover.order->needs(npc).most_traces;
      const bool has_traces = most <= state.budget.left();
      if (++second_thoughts <= kMostSecondThoughts && has_traces && effort > 0) {
        Planned planned = plan_order(state, slot, tracer, {});
        if (planned.state != Planned::State::kDone) {
          planned = plan_order(state, slot, tracer, {.stopgap = true});
        }
        effort -= planned.effort;
        const std::uint64_t portals = state.navigation.take_count();
        searched += portals;
        effort -= kEffortAPortal * static_cast<Effort>(portals);
      } else {
        state.backlog = state.backlog || !has_traces;
        mover.order->restart(world.entities.facing[slot]);
        mover.waiting_since = world.tick;
        ++state.output.plans_deferred;
      }
    }
    mover.claim = wanted_claim(mover, npc);
    if (mover.claim) state.claims.add(*mover.claim);
  }
  state.output.traces += tracer.traces() + searched;
  state.navigation.forget_threats();
}

}  // namespace wary
