// A game with no physics, driving a Simulation: it queues rows for the next tick, and answers each
// move with a pose.
#pragma once

#include <map>

#include "jobs/tick/simulation.h"
#include "tests/support/dice.h"
#include "tests/support/level_builder.h"

namespace wary::test {

// An acceleration, for a test that counts on full speed from the first step.
inline constexpr float kAtOnce = 1e6;

std::vector<Move> rows_of(const Moves& moves);

class Game {
 public:
  explicit Game(const LevelData& level, std::vector<Profile> profiles = {}, std::uint64_t seed = 1)
      : Game(WorldSetup{std::make_shared<Level>(level), std::move(profiles), {}, seed}) {}
  explicit Game(WorldSetup setup) : simulation(std::move(setup)) {}

  // Queues a row: `game.add(&TickInput::despawns, 7)`.
  template <class T>
  void add(Rows<T> TickInput::*list, std::type_identity_t<T> value) {
    (next.*list).push_back({static_cast<std::uint32_t>((next.*list).size()), std::move(value)});
  }
  void spawn(EntityId id, const std::string& profile, Team team, Vec3 position,
             Vec3 facing = {1, 0, 0});
  void pose(EntityId id, Vec3 position, Vec3 facing = Vec3(0));
  template <class Kind>
  void order(EntityId npc, Kind kind, std::optional<Steering> steering = {}) {
    add(&TickInput::orders, {npc, std::move(kind), steering});
  }

  // The first is at time 0.
  const TickOutput& tick();
  void run(double seconds);
  // Returns how long it took, or infinity if `most` seconds were not enough.
  double run_until(EntityId npc, MoveState state, double most);

  Vec3 position(EntityId id) const { return positions_.at(id); }
  // Every move that the NPC has had, and its latest.
  const std::vector<Move>& trail(EntityId npc) { return trails_[npc]; }
  const Move& move(EntityId npc) const { return trails_.at(npc).back(); }

  Simulation simulation;
  TickInput next;
  double tick_seconds = 1.0 / 35;

 private:
  std::map<EntityId, Vec3> positions_;
  std::map<EntityId, std::vector<Move>> trails_;
};

}  // namespace wary::test
