#include "jobs/tick/simulation.h"

#include <chrono>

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

}  // namespace

Simulation::Simulation(WorldSetup setup) {
  if (!setup.navmeshes) setup.navmeshes = std::make_shared<Navmeshes>(setup.level);
  state_ = std::make_unique<TickState>(setup);
  for (const Profile& profile : setup.profiles) {
    state_->world.set_profile(profile);
    if (needs_navmesh(profile)) state_->navigation.request(state_->world, profile);
  }
  state_->navigation.finish_builds();
  for (const Relation& relation : setup.relations) state_->world.relations.set(relation);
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
  state.backlog = output.deferred > 0;
  output.moves.clear();
  output = {.moves = std::move(output.moves)};
  PhaseSeconds& seconds = output.seconds;
  timed(seconds.apply, [&] { apply(state, input); });
  timed(seconds.index, [&] { world.update_index(elapsed); });
  timed(seconds.perceive, [&] { perceive(state); });
  timed(seconds.merge, [&] { merge_squads(state); });
  timed(seconds.propose, [&] { propose_goals(state); });
  timed(seconds.claim, [&] { claim_cover(state); });
  timed(seconds.step, [&] { step(state); });
  output.debug = state.watchlist.take();
  return output;
}

const ChangeReport& Simulation::collect_changes(const ChangeRoom& room) {
  collect(*state_, room);
  return state_->report;
}

std::optional<std::vector<EntryView>> Simulation::blackboard(EntityId owner) const {
  const Slot slot = world().slot_of(owner);
  if (slot == kNoSlot) return std::nullopt;
  std::vector<EntryView> views;
  for (const auto* entries : {&world()[slot].entries, &world()[slot].merged}) {
    for (const Entry& entry : *entries) {
      if (!entry.merged_over) views.push_back({*entry.key, entry.refreshed_at, entry.contacts});
    }
  }
  std::sort(views.begin(), views.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
  return views;
}

Errand Simulation::errand(Slot slot) const {
  const Mover* mover = state_->movers[slot].get();
  if (mover == nullptr) return {};
  return {mover->ever_ordered ? &mover->order : nullptr, mover->move ? &*mover->move : nullptr};
}

std::span<const Vec3> Simulation::corners_left(Slot slot) const {
  const Mover* mover = state_->movers[slot].get();
  if (mover == nullptr) return {};
  return (mover->wayfinder ? mover->wayfinder->route() : mover->flight.route()).corners_left();
}

const World& Simulation::world() const { return state_->world; }
const Scene& Simulation::scene() const { return world().scene; }
Navmeshes& Simulation::navmeshes() const { return state_->navigation.navmeshes(); }
std::size_t Simulation::entity_count() const { return world().population(); }

const Profile* Simulation::find_profile(std::string_view name) const {
  return world().find_profile(name).get();
}

std::optional<double> Simulation::time() const {
  if (world().tick == 0) return std::nullopt;
  return world().time;
}

}  // namespace wary
