// The propose and claim phases: orders make plans in parallel, then take their spots in id order.
#include <numeric>

#include "jobs/tick/phases.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

// NPCs that lose their spot to a lower id plan again at once, serially. Past this many in one tick
// they wait for the next.
constexpr int kMostSecondThoughts = 64;

Planning planning_for(TickState& state, Slot slot, Tracer& tracer) {
  Mover& mover = *state.movers[slot];
  tracer.record_to(state.watchlist.traces(slot, Watchlist::kFlee));
  return {mover.npc(state.world, slot),
          mover.ride.offset,
          tracer,
          state.navigation,
          state.claims,
          mover.pilot,
          mover.decisions,
          state.watchlist.candidates(slot)};
}

void plan(TickState& state, Slot slot, Tracer& tracer) {
  state.movers[slot]->order->plan(planning_for(state, slot, tracer));
  state.movers[slot]->waiting_since = 0;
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

// Returns whether its plan or its claim may change.
bool review(TickState& state, Slot slot, Tracer& tracer) {
  Mover& mover = *state.movers[slot];
  const Planning planning = planning_for(state, slot, tracer);
  if (!mover.order->review(planning)) {
    mover.waiting_since = 0;
  } else if (mover.waiting_since == 0) {
    mover.waiting_since = state.world.tick;
  }
  return mover.waiting_since != 0 || mover.granted != 0 ||
         mover.claim != wanted_claim(mover, planning.npc);
}

void review_all(TickState& state) {
  const auto slot_at = [&](std::size_t i) {
    return state.movers_by_slot[state.movers_by_place[i]];
  };
  std::vector<std::uint8_t> unsettled(state.movers_by_place.size());
  state.output.traces += trace_in_runs(state.world.scene, unsettled.size(), 64,
                                       [&](std::size_t i, std::size_t end, Tracer& tracer) {
                                         for (; i < end; ++i) {
                                           state.prefetch_movers(i, end);
                                           unsettled[i] = review(state, slot_at(i), tracer);
                                         }
                                       });
  state.unsettled_movers.clear();
  for (std::size_t i = 0; i < unsettled.size(); ++i) {
    if (unsettled[i] != 0) state.unsettled_movers.push_back(slot_at(i));
  }
}

}  // namespace

void propose_goals(TickState& state) {
  const World& world = state.world;
  state.navigation.advance_builds();
  list_movers(state);
  review_all(state);

  std::vector<Request> granted;
  state.requests.clear();
  for (const Slot slot : state.unsettled_movers) {
    Mover& mover = *state.movers[slot];
    const std::uint32_t set_aside = std::exchange(mover.granted, 0);
    state.budget.refund(set_aside);
    if (mover.waiting_since == 0) continue;
    const Npc npc = mover.npc(world, slot);
    const PlanNeeds needs = mover.order->needs(npc);
    if (needs.navmesh) {
      state.navigation.request(world, npc.profile);
      state.navigation.prepare(world.scene, npc.profile);
    }
    (set_aside > 0 ? granted : state.requests)
        .push_back({slot, Request::kPlan, 0, needs.most_traces, mover.waiting_since});
  }
  const auto run = [&](std::span<const Request> wave) {
    std::uint64_t traces =
        for_each_tracing(world.scene, wave.size(), 2,
                         [&](std::size_t i, Tracer& tracer) { plan(state, wave[i].slot, tracer); });
    traces += state.navigation.take_count();
    state.output.traces += traces;
    return traces;
  };
  state.budget.spend(run(granted));
  state.output.deferred += state.budget.serve(state.requests, run).size();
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
  for (const Slot slot : claimants) {
    Mover& mover = *state.movers[slot];
    const Npc npc = mover.npc(world, slot);
    if (const Stake stake = *mover.order->stake(npc);
        !stake.occupied && state.claims.conflicts(stake.claim)) {
      const std::uint64_t most = tracer.traces() + searched + mover.order->needs(npc).most_traces;
      if (++second_thoughts <= kMostSecondThoughts && most <= state.budget.left()) {
        if (auto* candidates = state.watchlist.candidates(slot)) candidates->clear();
        // A claim can change with its holder's size, on a tick when nobody has planned.
        state.navigation.prepare(world.scene, npc.profile);
        plan(state, slot, tracer);
        searched += state.navigation.take_count();
      } else {
        mover.order->restart(world.entities.facing[slot]);
        mover.waiting_since = world.tick;
        ++state.output.deferred;
      }
    }
    mover.claim = wanted_claim(mover, npc);
    if (mover.claim) state.claims.add(*mover.claim);
  }
  state.output.traces += tracer.traces() + searched;
  state.navigation.forget_threats();
}

}  // namespace wary
