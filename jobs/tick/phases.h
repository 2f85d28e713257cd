// The phases of a tick, in order, and the state that they share.
//
//   apply     serial     the game's rows change the world
//   index     serial     velocities are inferred and entities filed by place (World::update_index)
//   perceive  parallel   due refreshes write their own entries
//   merge     parallel   squads take in what their members know
//   propose   parallel   NPCs review their flee plans and routes, and make new ones
//   claim     serial     cover goes to the lowest id that wants it
//   step      parallel   each mover advances, among bodies at their start-of-tick poses
//   collect   serial     changes are gathered for the reply
//
// A job writes only its own entity's state, and reads others as earlier phases left them. So the
// answers are the same on any number of threads.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <vector>

#include "jobs/flee/claims.h"
#include "jobs/perception/hearing.h"
#include "jobs/tick/budget.h"
#include "jobs/tick/input.h"
#include "jobs/tick/mover.h"
#include "jobs/tick/navigation.h"
#include "jobs/tick/output.h"
#include "jobs/tick/simulation.h"
#include "jobs/tick/watchlist.h"
#include "jobs/world/world.h"

namespace wary {

struct TickState {
  explicit TickState(const WorldSetup& setup)
      : world(setup.level, setup.seed, setup.limits, setup.plain), navigation(setup.navmeshes) {}

  World world;
  std::vector<std::unique_ptr<Mover>> movers;  // By slot; null for most.
  std::size_t mover_count = 0;
  Claims claims;
  Navigation navigation;
  std::vector<Slot> posed_slots;  // By row of the last tick's poses: only a guess at this one's.

  // The slots whose entries have news, longest waiting first, and by slot whether it is among them.
  std::deque<Slot> newsworthy;
  std::vector<std::uint8_t> has_news;
  std::vector<std::uint8_t> queued;

  // This tick's. Buffers are kept between ticks to spare the allocator.
  float seconds = 0;  // How far movers advance.
  bool resync = false;
  bool backlog = false;  // The last tick deferred something.
  bool parts_changed = false;
  Soundscape soundscape;
  Budget budget;
  Watchlist watchlist;
  std::vector<Slot> movers_by_place;
  std::vector<std::uint8_t> unsettled;  // For each of those: its plan or its claim may change.
  std::vector<Slot> unsettled_movers;
  std::vector<std::vector<Request>> requests_by_chunk;
  std::vector<Request> requests;
  TickOutput output;
  ChangeReport report;

  // Safe from any job, even two for one entity.
  void flag_news(Slot slot) { std::atomic_ref(has_news[slot]).store(1, std::memory_order_relaxed); }
  void remove_mover(Slot slot);
};

void apply(TickState& state, const TickInput& input);
void perceive(TickState& state);
void merge_squads(TickState& state);
void propose_goals(TickState& state);
void claim_cover(TickState& state);
void step(TickState& state);
void collect(TickState& state, const ChangeRoom& room);

// Where a MoveTo or a Chase leads. Nothing for another order, or a quarry that is not known.
std::optional<Leg> destination(const World& world, const Entity& npc, const Mover& mover);

// The most traces that the plan an NPC is waiting for can take.
std::uint32_t most_plan_traces(const Entity& entity, const Mover& mover);

}  // namespace wary
