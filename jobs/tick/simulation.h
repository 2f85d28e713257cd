// One world and its tick: the way into jobs/ for everything above it.
//
// The const methods and the queries (queries.h) may run on any number of threads at once, but not
// beside tick(). Work is spread over the caller's oneTBB arena, and the
// answers do not depend on its size.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "jobs/tick/input.h"
#include "jobs/tick/output.h"
#include "jobs/world/world.h"

namespace wary {

class Navigation;
class StandingOrder;
struct TickState;

struct Manners;

// What an entity was told to do, and what came of it on the last tick.
struct MoverView {
  const StandingOrder* order = nullptr;  // Null if it has never had one.
  const Steering* steering = nullptr;    // The order's, or else its profile's.
  std::optional<Move> move;
  const Manners* manners = nullptr;  // Null if it gives way to nobody.
};

class Simulation {
 public:
  // Bakes the whole level for the profiles that ask for it.
  explicit Simulation(WorldSetup setup);
  Simulation(Simulation&&) noexcept;
  ~Simulation();

  // The result is valid until the next call.
  const TickOutput& tick(const TickInput& input);

  // In order of key. Absent for an unknown id.
  std::optional<std::vector<EntryView>> blackboard(EntityId owner) const;
  // For watchers. Valid until the next tick.
  MoverView mover(Slot slot) const;

  const TickState& state() const { return *state_; }
  const World& world() const;
  const Scene& scene() const;
  const Navigation& navigation() const;
  const Profile* find_profile(std::string_view name) const;
  std::size_t entity_count() const;
  std::optional<double> time() const;  // Of the last tick.

 private:
  std::unique_ptr<TickState> state_;
};

}  // namespace wary
