// What a tick gives back, in Wary's frame.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/trace/tracer.h"
#include "jobs/world/contact.h"
#include "jobs/world/orders.h"

namespace wary {

// A row that was skipped. The rest of the tick went on.
struct Rejection {
  enum class Code : std::uint8_t {
    kInvalidArgument,
    kNotFound,
    kAlreadyExists,
    kFailedPrecondition,
    kResourceExhausted,
  };

  std::string field;  // The request's list, such as "spawns" or "poses.teleported".
  std::uint32_t row = 0;
  Code code = Code::kInvalidArgument;
  std::string reason;
};

// What one NPC traced and weighed this tick.
struct DebugLog {
  struct Traces {
    std::string purpose;  // A blackboard key, "flee" or "step".
    std::vector<TraceRecord> traces;
  };

  EntityId owner = 0;
  std::vector<Traces> groups;
  std::vector<Candidate> candidates;
};

// Wall-clock seconds, for benchmarks and metrics. Nothing is decided by them.
struct PhaseSeconds {
  double apply = 0;
  double index = 0;
  double perceive = 0;
  double merge = 0;
  double propose = 0;
  double claim = 0;
  double step = 0;
};

struct TickOutput {
  static constexpr std::size_t kMostRejected = 1000;

  std::vector<Move> moves;
  std::vector<Rejection> rejected;
  std::uint64_t more_rejected = 0;  // Past kMostRejected, they are only counted.
  std::vector<DebugLog> debug;
  std::uint64_t traces = 0;
  std::uint64_t deferred = 0;        // Refreshes and plans that wait for a later tick.
  std::uint64_t events_dropped = 0;  // Noises and hits past what one entry can hold unreported.
  PhaseSeconds seconds;
};

// How much of a reply is left for changes, in bytes.
struct ChangeRoom {
  std::size_t total = std::numeric_limits<std::size_t>::max();
  std::size_t per_change = 1;
  std::size_t per_key = 0;    // The key's own length is counted too.
  std::size_t per_cause = 0;  // More for each change in a group with events. Tags are counted too.
};

struct ChangeReport {
  struct Group {
    std::string key;
    std::vector<Change> changes;  // In the order in which a client must apply them.
    // Empty unless there is an event. Then one for each change, null but for events.
    std::vector<std::shared_ptr<const Cause>> causes;
  };

  std::vector<Group> groups;
  std::uint64_t pending = 0;  // Changes that did not fit. They go first next time.
};

// One key of a blackboard. Valid until the next tick.
struct EntryView {
  std::string_view key;
  double refreshed_at = kBeforeTime;
  std::span<const Contact> contacts;  // Current ones, nearest first; then the rest, newest first.
};

}  // namespace wary
