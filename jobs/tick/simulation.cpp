#include "jobs/tick/simulation.h"

#include <chrono>

#include "jobs/senses/kinds.h"
#include "jobs/tick/phases.h"

namespace wary {
namespace {

constexpr double kLongestTick = 0.5;  // Seconds. After a hitch, NPCs do not leap.

template <class Phase>
void timed(double& seconds, Phase phase) {
  const auto start = std::chrono::steady_clock::now();
  phase();
  seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<EntryTable*> tables_of(TickState& state) {
  std::vector<EntryTable*> tables;
  tables.reserve(Blackboards::kMerged + 1);
  for (const auto& sense : state.senses) tables.push_back(&sense->table());
  tables.insert(tables.end(), {&state.reports, &state.squads});
  return tables;
}

}  // namespace

TickState::TickState(const WorldSetup& setup)
    : senses(make_senses(std::type_identity<Sense>())),
      world(setup, tables_of(*this)),
      navigation(setup.tiles, world.scene) {}

void TickState::remove_mover(Slot slot) {
  if (!movers[slot]) return;
  if (movers[slot]->claim) claims.remove(*movers[slot]->claim);
  movers[slot].reset();
  --mover_count;
}

// A crowd and its level are far larger than a core's cache. A mover leads to its order, and that to
// its route.
void TickState::prefetch_movers(std::size_t i, std::size_t end, Mover::Phase phase) const {
  constexpr std::size_t kOrderBytes = 448;
  if (i + 3 >= end) return;
  const Slot later = slot_at(i + 3);
  movers[later]->prefetch_for(phase);
  const Entities& all = world.entities;
  prefetch_each(&all.position[later], &all.id[later], &all.profile[later], &all.body[later]);
  prefetch(reinterpret_cast<const char*>(mover_at(i + 2).order.get()), kOrderBytes);
  const std::span<const Vec3> corners = mover_at(i + 1).order->status().corners_left;
  if (!corners.empty()) prefetch_each(&corners.front(), &corners.back());
}

Simulation::Simulation(WorldSetup setup) {
  if (!setup.tiles) setup.tiles = std::make_shared<TileStores>(setup.level);
  state_ = std::make_unique<TickState>(setup);
  state_->navigation.bake_level(setup.profiles, setup.check);
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const TickOutput& Simulation::tick(const TickInput& input) {
  TickState& state = *state_;
  World& world = state.world;
  const double elapsed = world.tick > 0 ? input.time - world.time : 0;
  world.time = input.time;
  ++world.tick;
  // Under a microsecond, a velocity would be all rounding.
  state.seconds = elapsed >= 1e-6 ? static_cast<float>(std::min(elapsed, kLongestTick)) : 0;

  TickOutput& output = state.output;
  output = {.moves = std::move(output.moves), .changes = std::move(output.changes)};
  PhaseSeconds& seconds = output.seconds;
  timed(seconds.apply, [&] { apply(state, input); });
  timed(seconds.index, [&] {
    world.entities.tidy();
    trim(state.movers, state.posed_slots);
    world.entities.infer_velocities(elapsed);
    world.index.update(world.entities);
  });
  timed(seconds.perceive, [&] { perceive(state); });
  timed(seconds.merge, [&] { state.squads.merge(world); });
  timed(seconds.propose, [&] { propose_goals(state); });
  timed(seconds.claim, [&] {
    claim_spots(state);
    take_turns(state);
  });
  timed(seconds.step, [&] { step(state); });
  timed(seconds.collect, [&] { collect(state, input); });
  return output;
}

std::optional<std::vector<EntryView>> Simulation::blackboard(EntityId owner) const {
  const Slot slot = world().entities.slot_of(owner);
  if (slot == kNoSlot) return std::nullopt;
  return world().blackboards.read(slot);
}

MoverView Simulation::mover(Slot slot) const {
  const Mover* mover = state_->movers[slot].get();
  if (mover == nullptr) return {.steering = &world().entities.profile[slot]->steering};
  MoverView view{mover->ever_ordered ? mover->order.get() : nullptr,
                 &mover->npc(world(), slot).steering};
  if (mover->move_row != Mover::kNoMove) view.move = state_->output.moves[mover->move_row];
  if (mover->gives_way) view.manners = &mover->manners;
  return view;
}

const World& Simulation::world() const { return state_->world; }
const Scene& Simulation::scene() const { return world().scene; }
const Navigation& Simulation::navigation() const { return state_->navigation; }
std::size_t Simulation::entity_count() const { return world().entities.population(); }

const Profile* Simulation::find_profile(std::string_view name) const {
  return world().find_profile(name);
}

std::optional<double> Simulation::time() const {
  if (world().tick == 0) return std::nullopt;
  return world().time;
}

}  // namespace wary
