// The phases of a tick, in order, and the state that they share.
//
//   apply     serial     the game's rows change the world
//   index     serial     velocities are inferred and entities filed by place
//   perceive  parallel   each sense refreshes its due entries, in batches
//   merge     parallel   squads take in what their members know
//   propose   parallel   parties meet, NPCs review their plans and make new ones, and ground is
//   baked claim     serial     a spot goes to the lowest id that wants it, and a link to the next
//   in line step      parallel   each mover advances, and then those who overlap are pushed apart
//   collect   serial     blackboards, debug logs and changes fill the reply
//
// A job writes only its own entity's state, and reads others as earlier phases left them. So the
// answers are the same on any number of threads.
#pragma once

#include <memory>
#include <vector>

#include "jobs/senses/reports.h"
#include "jobs/senses/sense.h"
#include "jobs/senses/squads.h"
#include "jobs/tactics/parties.h"
#include "jobs/tick/budget.h"
#include "jobs/tick/input.h"
#include "jobs/tick/mover.h"
#include "jobs/tick/output.h"
#include "jobs/tick/watchlist.h"

namespace wary {

// Where a mover has got to in the step phase.
struct Stance {
  Vec3 start;
  Vec3 feet;
  std::array<Slot, kMostNeighbours> in_reach;  // Those whom it may be pushed by.
  std::uint32_t in_reach_count;
  // A spot at a link or a jump that it must leave free, for a body of this radius.
  struct Spot {
    Vec3 feet;
    float radius;
  };
  std::optional<Spot> keeps_off;
};

struct TickState {
  explicit TickState(const WorldSetup& setup);

  std::vector<std::unique_ptr<SenseKind>> senses;  // By Sense::index().
  ReportTable reports;
  SquadTable squads;
  World world;
  std::vector<std::unique_ptr<Mover>> movers;  // By slot; null for most.
  std::size_t mover_count = 0;
  Claims claims;
  Parties parties;
  Navigation navigation;
  std::vector<Slot> posed_slots;  // By row of the last tick's poses: only a guess at this one's.

  float last_seconds = 0;  // How far movers advanced on the last tick.

  // This tick's. Buffers are kept between ticks to spare the allocator.
  float seconds = 0;     // How far movers advance.
  bool backlog = false;  // Something is waiting for traces.
  bool parts_changed = false;
  Stimuli stimuli;
  Budget budget;
  Effort effort = 0;  // Left for plans and bakes.
  Watchlist watchlist;
  std::vector<Slot> movers_by_slot;
  std::vector<std::uint32_t> movers_by_place;  // Places in that list.
  std::vector<Slot> unsettled_movers;          // Whose plans or claims may change.
  std::vector<Slot> crossers;                  // Those of them that have a Crossing.
  std::vector<Request> requests;
  Crowd crowd;                  // In the order of movers_by_place,
  std::vector<Stance> stances;  // as are these.
  TickOutput output;

  void remove_mover(Slot slot);
  Slot slot_at(std::size_t place) const { return movers_by_slot[movers_by_place[place]]; }
  Mover& mover_at(std::size_t place) const { return *movers[slot_at(place)]; }
  // Asks for the memory of the movers after the `i`th by place, up to the `end` of this thread's
  // run.
  void prefetch_movers(std::size_t i, std::size_t end, Mover::Phase phase) const;
};

void apply(TickState& state, const TickInput& input);
void perceive(TickState& state);
void propose_goals(TickState& state);
// Makes the plans of the unsettled movers, and bakes, for as long as the tick's effort lasts.
void make_plans(TickState& state);
Effort effort_for_a_tick(const TickState& state);
inline constexpr Effort kEffortAPortal = 3;  // Of an escape.
// One call of the order's plan(). Its effort includes that of its traces.
Planned plan_order(TickState& state, Slot slot, Tracer& tracer, PlanTerms terms);
// Before its order's review. Returns whether it is under way, so that there is to be none.
bool mind_crossing(TickState& state, Slot slot, Tracer& tracer);
void claim_spots(TickState& state);
void take_turns(TickState& state);
void step(TickState& state);
void separate(TickState& state);
void collect(TickState& state, const TickInput& input);

}  // namespace wary
