// How metrics, recordings and the inspector hear what a Registry does. An observer runs on the
// caller's thread and holds up its reply, so it must be quick. It must not throw, or call the
// Registry. What it is shown is valid only during the call.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "jobs/world/ids.h"

namespace wary {

namespace v1 {
class CreateWorldRequest;
class Level;
class TickRequest;
class TickResponse;
class World;
}  // namespace v1

class Level;
class Refusal;
class Simulation;
struct DebugLog;
struct LevelData;
struct ServerLimits;

struct CreatedWorld {
  const v1::CreateWorldRequest& request;
  const v1::World& world;              // With its epoch.
  const v1::Level& level_description;  // With its digest.
  std::shared_ptr<const Level> level;  // As built, in Wary's frame.
  // Exactly as uploaded, in the game's frame. Null unless an observer needs_uploaded_levels().
  std::shared_ptr<const LevelData> uploaded_level;
  const ServerLimits& limits;
};

struct AppliedTick {
  const v1::TickRequest& request;
  const v1::TickResponse& reply;
  const Simulation& simulation;     // As the tick left it.
  std::span<const DebugLog> debug;  // Of the NPCs that the game or any observer asked about.
};

enum class WorldEnd : std::uint8_t { kDeleted, kReplaced, kExpired, kServerStopped };

// Hears of one world. Its methods are called one at a time and in order, from any thread.
class WorldObserver {
 public:
  virtual ~WorldObserver() = default;

  // Before each tick: append the NPCs whose debug logs this observer wants from it. The game's
  // reply stays as it would have been. An unknown id gets no log.
  virtual void choose_debugged(std::vector<EntityId>& /*npcs*/) {}

  // Inside the world's turn. Not for a retry, nor for a tick that was refused.
  virtual void tick_applied(const AppliedTick& /*tick*/) {}

  // The last call, once the world's running ticks have finished. A world that replaces this one
  // has been created by then.
  virtual void world_ended(WorldEnd /*why*/) {}
};

// Hears of a whole server, from any number of threads at once.
class Observer {
 public:
  virtual ~Observer() = default;

  // Whether the server must keep a second copy of each level, for CreatedWorld::uploaded_level.
  virtual bool needs_uploaded_levels() const { return false; }

  // Before the world's first tick. The world keeps what this returns, which may be null.
  virtual std::unique_ptr<WorldObserver> world_created(const CreatedWorld& /*world*/) {
    return nullptr;
  }

  // For each call through calls.h, and each tick of a stream. `call` is such as
  // "/wary.v1.Worlds/Tick", and lives for ever. `seconds` includes waiting for a turn.
  virtual void call_answered(const char* /*call*/, double /*seconds*/) {}
  virtual void call_refused(const char* /*call*/, const Refusal& /*refusal*/) {}
};

}  // namespace wary
