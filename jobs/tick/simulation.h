// One world and its tick: the way into jobs/ for everything above it.
//
// The const methods and the queries (queries.h) may run on any number of threads at once, but not
// beside tick() or collect_changes(). Work is spread over the caller's oneTBB arena, and the
// answers do not depend on its size.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "jobs/tick/input.h"
#include "jobs/tick/output.h"
#include "jobs/world/limits.h"

namespace wary {

class Navmeshes;
class World;
struct TickState;

struct WorldSetup {
  std::shared_ptr<const Level> level;
  std::vector<Profile> profiles;    // Names differ, and are within the limit.
  std::vector<Relation> relations;  // At most Relations::kMost.
  std::uint64_t seed = 0;
  WorldLimits limits;
  std::shared_ptr<Navmeshes> navmeshes;  // To share with other worlds on the level. May be null.
  bool plain = false;  // Takes no shortcuts. The answers are the same, and slower to come.
};

// What an entity was told to do, and what came of it on the last tick. Either may be null.
struct Errand {
  const Order* order = nullptr;
  const Move* move = nullptr;
};

class Simulation {
 public:
  // Builds the navmeshes that the profiles need.
  explicit Simulation(WorldSetup setup);
  Simulation(Simulation&&) noexcept;
  ~Simulation();

  // Runs every phase but the last. The result is valid until the next call.
  const TickOutput& tick(const TickInput& input);

  // The last phase, apart so that a reply can take its moves first: what changed since it was last
  // reported, longest waiting first. The result is valid until the next call.
  const ChangeReport& collect_changes(const ChangeRoom& room = {});

  // In order of key. Absent for an unknown id.
  std::optional<std::vector<EntryView>> blackboard(EntityId owner) const;

  // For watchers. Valid until the next tick.
  Errand errand(Slot slot) const;
  std::span<const Vec3> corners_left(Slot slot) const;  // Of the route that it is on.

  const World& world() const;
  const Scene& scene() const;
  Navmeshes& navmeshes() const;
  const Profile* find_profile(std::string_view name) const;
  std::size_t entity_count() const;
  std::optional<double> time() const;  // Of the last tick.

 private:
  std::unique_ptr<TickState> state_;
};

}  // namespace wary
