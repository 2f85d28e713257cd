// The propose and claim phases: fleeing NPCs pick goals in parallel, then take cover in id order.
#include "jobs/perception/recall.h"
#include "jobs/tick/parallel.h"
#include "jobs/tick/phases.h"
#include "jobs/tick/prefetch.h"

namespace wary {
namespace {

// NPCs that lose their cover to a lower id plan again at once, serially. Past this many in one tick
// they wait for the next.
constexpr int kMostSecondThoughts = 64;
constexpr std::uint32_t kMostEasingTraces = 3;
constexpr float kFreshNews = 1;  // Seconds.

// For a mover that has a threat or a destination.
bool wants_navmesh(const Entity& npc, const Mover& mover) {
  return mover.wayfinder ||
         (!npc.body.flies && mover.flee_settings(npc).planner == Planner::kEscape);
}

// A world with no room for another navmesh never takes the request.
RouteStatus navmesh_of(const TickState& state, const Entity& npc) {
  const RouteStatus status = state.navigation.status(*npc.profile);
  return status == RouteStatus::kNone ? RouteStatus::kNoNavmesh : status;
}

void find_threats(const World& world, const Entity& npc, const Flee& flee,
                  std::vector<Threat>& threats) {
  for (const EntityId id : flee.entities) {
    const Slot slot = world.slot_of(id);
    if (slot != kNoSlot)
      threats.push_back({world[slot].position, world[slot].body, world[slot].velocity});
  }
  for (const Vec3 position : flee.positions) threats.push_back({position, npc.body});
  if (!flee.known_enemies) return;
  for (const Contact* enemy : recall_enemies(world, npc, kMaxThreats - threats.size())) {
    const Entity* seen = enemy->slot != kNoSlot ? &world[enemy->slot] : nullptr;
    // It knows how an enemy moves only while its news of that enemy is fresh.
    const bool fresh = seen != nullptr && glm::distance(seen->position, enemy->position) <=
                                              kFreshNews * glm::length(seen->velocity);
    threats.push_back({enemy->position, seen != nullptr ? seen->body : npc.body,
                       fresh ? seen->velocity : Vec3(0)});
  }
}

Situation situation_of(TickState& state, Slot slot, Tracer& tracer, bool among_bodies) {
  const Entity& npc = state.world[slot];
  const Mover& mover = *state.movers[slot];
  tracer.record_to(state.watchlist.traces(slot, Watchlist::kFlee));
  const float reach = mover.flee_settings(npc).run_radius;
  Situation situation{
      {tracer, npc.body,
       among_bodies ? bystanders_of(state.world, slot, reach) : std::span<const Bystander>()},
      npc.position + mover.ride.offset,
      mover.threats,
      mover.flee_settings(npc),
      mover.steering(npc).arrive_distance,
      &state.claims,
      slot,
      nullptr,
      state.watchlist.candidates(slot)};
  if (const auto& leash = std::get<Flee>(mover.order.kind).leash) situation.leash = &*leash;
  if (wants_navmesh(npc, mover)) situation.mesh = navmesh_of(state, npc);
  return situation;
}

void review_route(TickState& state, const Entity& npc, Mover& mover) {
  const auto leg = destination(state.world, npc, mover);
  if (!leg) {
    *mover.wayfinder = {};
    mover.waiting_since = 0;
  } else if (mover.wayfinder->review(state.world.scene, npc.body, npc.position, leg->goal,
                                     navmesh_of(state, npc)) &&
             mover.waiting_since == 0) {
    mover.waiting_since = state.world.tick;
  }
}

void reroute(TickState& state, const Entity& npc, Mover& mover) {
  ThreatMaps* maps = state.navigation.maps(*npc.profile);
  const std::size_t searched = mover.wayfinder->replan(
      state.world.scene, maps != nullptr ? &maps->terrain() : nullptr, navmesh_of(state, npc),
      npc.position + mover.ride.offset, destination(state.world, npc, mover)->goal);
  if (maps != nullptr) maps->count(searched);
  if (mover.wayfinder->has_route()) mover.pilot.change_goal();
  mover.waiting_since = 0;
}

void review(TickState& state, Slot slot, Tracer& tracer) {
  const Entity& npc = state.world[slot];
  Mover& mover = *state.movers[slot];
  mover.threats.clear();
  if (mover.wayfinder) return review_route(state, npc, mover);
  if (const auto* flee = std::get_if<Flee>(&mover.order.kind))
    find_threats(state.world, npc, *flee, mover.threats);
  if (mover.threats.empty()) {
    if (mover.flight.plan()) mover.flight = {};
    mover.waiting_since = 0;
    return;
  }
  Situation situation = situation_of(state, slot, tracer, mover.flight.is_hemmed_in());
  if (mover.flight.has_cover() && !state.world.plain) situation.blockers = &mover.blockers;
  if (mover.flight.review(situation, mover.steering(npc)) && mover.waiting_since == 0) {
    mover.waiting_since = state.world.tick;
  }
}

void replan(TickState& state, Slot slot, Tracer& tracer) {
  Mover& mover = *state.movers[slot];
  const Entity& npc = state.world[slot];
  if (mover.wayfinder) return reroute(state, npc, mover);
  Situation situation = situation_of(state, slot, tracer, true);
  situation.maps = state.navigation.maps(*npc.profile);
  if (mover.flight.plan() && !mover.flight.is_resting())
    situation.heading = mover.pilot.heading(npc.body.flies);
  situation.feet = situation.legs.ease_out(situation.feet);
  mover.flight.replan(situation, mover.decisions);
  mover.pilot.change_goal();
  mover.waiting_since = 0;
}

std::optional<Claim> wanted_claim(const TickState& state, Slot slot) {
  const Flight& flight = state.movers[slot]->flight;
  if (!flight.holds_goal()) return std::nullopt;
  const Body& body = state.world[slot].body;
  return Claim{slot, flight.plan()->goal, body.radius, body.height};
}

void review_all(TickState& state) {
  const Scene& scene = state.world.scene;
  std::vector<Slot>& slots = state.movers_by_place;
  slots.clear();
  for (const Slot slot : state.world.index().by_place()) {
    if (state.movers[slot]) slots.push_back(slot);
  }
  state.unsettled.resize(slots.size());
  state.output.traces += for_each_tracing<Slot>(scene, slots, 64, [&](auto rest, Tracer& tracer) {
    prefetch_reviews(state, rest);
    const Slot slot = rest.front();
    review(state, slot, tracer);
    const Mover& mover = *state.movers[slot];
    state.unsettled[rest.data() - slots.data()] =
        mover.waiting_since != 0 || mover.granted != 0 || mover.claim != wanted_claim(state, slot);
  });
  state.unsettled_movers.clear();
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (state.unsettled[i] != 0) state.unsettled_movers.push_back(slots[i]);
  }
}

}  // namespace

std::uint32_t most_plan_traces(const Entity& entity, const Mover& mover) {
  if (mover.wayfinder) return mover.wayfinder->most_search();
  return kMostEasingTraces +
         most_traces(mover.flee_settings(entity), entity.body, mover.threats.size());
}

void propose_goals(TickState& state) {
  const Scene& scene = state.world.scene;
  state.navigation.advance_builds();
  review_all(state);

  std::vector<Request> granted;
  state.requests.clear();
  for (const Slot slot : state.unsettled_movers) {
    Mover& mover = *state.movers[slot];
    const std::uint32_t set_aside = std::exchange(mover.granted, 0);
    state.budget.refund(set_aside);
    if (mover.waiting_since == 0) continue;
    if (const Entity& npc = state.world[slot]; wants_navmesh(npc, mover)) {
      state.navigation.request(state.world, *npc.profile);
      state.navigation.prepare(scene, *npc.profile);
    }
    (set_aside > 0 ? granted : state.requests)
        .push_back({slot, Request::kPlan, most_plan_traces(state.world[slot], mover),
                    mover.waiting_since});
  }
  const auto run = [&](std::span<const Request> wave) {
    std::uint64_t traces = for_each_tracing(
        scene, wave.size(), 2,
        [&](std::size_t i, Tracer& tracer) { replan(state, wave[i].slot, tracer); });
    traces += state.navigation.take_count();
    state.output.traces += traces;
    return traces;
  };
  state.budget.spend(run(granted));
  state.output.deferred += state.budget.serve(state.requests, run).size();
}

void claim_cover(TickState& state) {
  std::vector<Slot> claimants;
  for (const Slot slot : state.unsettled_movers) {
    std::optional<Claim>& held = state.movers[slot]->claim;
    const auto wanted = wanted_claim(state, slot);
    if (held == wanted) continue;
    if (held) state.claims.remove(*std::exchange(held, std::nullopt));
    if (wanted) claimants.push_back(slot);
  }
  std::sort(claimants.begin(), claimants.end(),
            [&](Slot a, Slot b) { return state.world[a].id < state.world[b].id; });

  Tracer tracer(state.world.scene);
  int second_thoughts = 0;
  std::uint64_t searched = 0;
  for (const Slot slot : claimants) {
    Mover& mover = *state.movers[slot];
    // One that is hidden already has its spot by standing on it.
    const bool beaten = mover.flight.plan()->state != MoveState::kHidden &&
                        state.claims.conflicts(*wanted_claim(state, slot));
    if (beaten) {
      const std::uint64_t most =
          tracer.traces() + searched + most_plan_traces(state.world[slot], mover);
      if (++second_thoughts <= kMostSecondThoughts && most <= state.budget.left()) {
        if (auto* candidates = state.watchlist.candidates(slot)) candidates->clear();
        // A claim can change with its holder's size, on a tick when nobody has planned.
        state.navigation.prepare(state.world.scene, *state.world[slot].profile);
        replan(state, slot, tracer);
        searched += state.navigation.take_count();
      } else {
        mover.flight = {};
        mover.waiting_since = state.world.tick;
        ++state.output.deferred;
      }
    }
    mover.claim = wanted_claim(state, slot);
    if (mover.claim) state.claims.add(*mover.claim);
  }
  state.output.traces += tracer.traces() + searched;
  state.navigation.forget_threats();
}

}  // namespace wary
