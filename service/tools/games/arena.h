// How well a flee planner does: seeded starts on a level, each played twice through the real tick,
// in a world of its own. docs/escape.md gives the method.
#pragma once

#include <memory>
#include <vector>

#include "geometry/ground/ground.h"
#include "jobs/tick/simulation.h"
#include "service/observe/floor/floor.h"
#include "service/tools/games/oracle.h"

namespace wary {

enum class Hunters : std::uint8_t {
  kFollower,     // Makes for where the NPC is.
  kInterceptor,  // Heads it off.
  kPair,         // One of each, from different sides.
};

struct ArenaOptions {
  std::size_t starts = 200;
  std::uint64_t seed = 1;
  bool flyers = false;  // The NPC and its hunters all fly.
  Hunters hunters = Hunters::kFollower;
  float pace = 0.9F;  // Their speed over the NPC's.
};

struct Start {
  Vec3 npc;
  Vec3 threat;
  std::optional<Vec3> second_threat;  // Of a pair.
};

// One run against the hunters or the sentry.
struct ArenaRun {
  static constexpr double kHuntSeconds = 30;
  static constexpr double kWatchSeconds = 10;

  bool caught = false;
  double survived_seconds = 0;
  double exposed_seconds = 0;
  bool stuck = false;
  std::size_t violations = 0;
  bool cornered = false;        // It said so at some time.
  bool gave_up = false;         // It said so because it could not get along its route.
  bool hunter_stalled = false;  // A hunter kept to one spot for two seconds.
  std::size_t ticks = 0;
  std::size_t fallback_ticks = 0;  // On which the escape planner had handed over.
  std::vector<Vec3> npc_trail;
  std::vector<Vec3> threat_trail;
  std::vector<Vec3> second_threat_trail;  // Of a pair.
};

// Shares are of starts, and a start counts if either of its runs does.
struct Score {
  double caught = 0;
  double survived_seconds = 0;
  double exposed_seconds = 0;
  double stuck = 0;
  std::size_t violations = 0;
  double cornered = 0;
  double gave_up = 0;
  double hunter_stalled = 0;
  double fallback = 0;            // A share of ticks.
  std::vector<ArenaRun> hunts;    // By start.
  std::vector<ArenaRun> watches;  // Likewise.
};

class Arena {
 public:
  // Throws std::runtime_error if the level has no room for the starts.
  Arena(std::shared_ptr<const Level> level, const Floor& floor, const ArenaOptions& options);

  const std::vector<Start>& starts() const { return starts_; }

  // In parallel, with the same result on any number of threads.
  Score play(Planner planner) const;

 private:
  enum class Foe { kHunter, kSentry };

  ArenaRun play_run(Planner planner, std::size_t start, Foe foe) const;

  std::shared_ptr<const Level> level_;
  ArenaOptions options_;
  std::shared_ptr<TileStores> tiles_;
  Ground ground_;  // The hunters'.
  Oracle oracle_;
  std::vector<Start> starts_;
};

}  // namespace wary
