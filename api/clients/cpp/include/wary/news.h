// What Wary tells a game. A later server may send a value that an enum here does not name.
#pragma once

#include <map>

#include "wary/level.h"
#include "wary/profile.h"

namespace wary {
inline namespace client_v1 {

// The numbers are gRPC's.
enum class Code : std::uint8_t {
  kOk = 0,
  kCancelled = 1,
  kUnknown = 2,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kUnauthenticated = 16,
};

// Such as "NOT_FOUND".
const char* to_string(Code code);

struct Error {
  Code code = Code::kOk;
  std::string message{};  // For people.

  explicit operator bool() const { return code != Code::kOk; }
};

// One call of the game's that had no effect. The rest of its tick went on.
struct Rejection {
  std::string field{};  // The API's list, such as "spawns" or "poses"; or "time".
  Code code = Code::kOk;
  std::string reason{};    // For people.
  std::optional<Id> id{};  // Of the entity that the call was about.
  std::string name{};      // Of the profile or part that it was about.
};

enum class MoveState : std::uint8_t {
  kMoving = 1,
  kToCover,
  kHidden,
  kDetouring,
  kArrived,
  kCornered,  // No spot gains distance or cover: time to fight.
  kBlocked,
  kNoTarget,  // Its quarry or threat is gone, or not known.
  kDrifting,  // Knocked back, falling, or carried by a part while stopped.
};

// What became of the route that find_path or Planner::kEscape asked for.
enum class RouteStatus : std::uint8_t {
  kNone,
  kWhole,
  kPartial,  // It ends as near the goal as the search came.
  kNavmeshPending,
  kNoNavmesh,
  kOffNavmesh,
  kObstructed,
};

// Advice: only a pose from the game moves an entity.
struct Move {
  Id id = 0;
  Vec3 position{};  // After this tick's step, collision-checked.
  Vec3 velocity{};  // For games that move their own characters.
  Vec3 facing{};    // Unit length.
  Vec3 goal{};      // Its position when it has none.
  MoveState state = MoveState::kMoving;
  RouteStatus route = RouteStatus::kNone;
};

enum class ChangeKind : std::uint8_t {
  kGained = 1,  // Became current.
  kLost,        // No longer current; has the last known position.
  kForgotten,   // Left memory. Senses with no memory stop at kLost.
  kAttitude,    // Changed sides while current.
  kEvent,       // One noise heard, or one hit taken.
};

struct Change {
  Id owner = 0;       // Whose blackboard changed.
  std::string key{};  // Such as "sight".
  Id subject = 0;     // 0 where the attitude is kNone.
  ChangeKind kind = ChangeKind::kGained;
  Attitude attitude = Attitude::kNone;
  Vec3 position{};                 // Where the subject was sensed.
  float strength = 0;              // Visible share of the body, loudness, or damage.
  std::string tag{};               // Of a noise or hit.
  std::optional<Id> instigator{};  // Of a hit.
};

// ---- The mirror: who is current, as the changes have left it.

struct Subject {
  Id id = 0;
  Attitude attitude = Attitude::kNone;
};

struct CurrentEntry {
  std::string key{};
  std::vector<Subject> subjects{};  // In the order that they were gained.
};

// ---- Whole blackboards, on request.

struct Contact {
  std::optional<Id> id{};  // Absent for a fall, or a noise from nobody.
  Vec3 position{};         // Where it was last sensed, never where it is now.
  Vec3 velocity{};
  bool current = false;
  float strength = 0;
  float awareness = 0;  // 0 to 1.
  double sensed_at = 0;
  std::optional<Id> instigator{};
  std::string tag{};
};

// Each list has current contacts first, nearest first.
struct Entry {
  std::vector<Contact> enemies{};
  std::vector<Contact> allies{};
  std::vector<Contact> neutrals{};
  std::optional<double> refreshed_at{};
};

struct Blackboard {
  Id owner = 0;
  std::map<std::string, Entry> entries{};  // By key.
};

// ---- Debug logs, on request, for drawing. wary/v1/debug.proto explains each value.

enum class TraceKind : std::uint8_t { kRay = 1, kSweep, kWalk };

struct Trace {
  std::string purpose{};  // A blackboard key, "flee" or "step".
  TraceKind kind = TraceKind::kRay;
  Vec3 start{};
  Vec3 end{};  // Where it was aimed.
  bool blocked = false;
  float distance = 0;  // How far it got.
  std::string mesh{};
  std::string part{};
};

enum class CandidateSource : std::uint8_t { kHidePlane = 1, kCorner, kSample, kStraight, kEscape };

enum class Verdict : std::uint8_t {
  kChosen = 1,
  kOutranked,
  kNoGround,
  kExposed,
  kUnreachable,
  kThreatReaches,
  kClaimed,
  kNoGain,
  kPastThreat,
  kBeyondLeash,
  kOnRoute,
};

// A spot that a flee plan considered.
struct Candidate {
  Vec3 position{};
  CandidateSource source = CandidateSource::kSample;
  Verdict verdict = Verdict::kChosen;
};

struct DebugLog {
  Id owner = 0;
  std::vector<Trace> traces{};
  std::vector<Candidate> candidates{};
};

struct TickStats {
  std::uint64_t traces = 0;
  std::uint64_t deferred = 0;         // Refreshes and plans that wait for a later tick.
  std::uint64_t changes_pending = 0;  // They did not fit the reply, and come with the next.
  std::uint64_t events_dropped = 0;   // Noises and hits that an entry could not hold.
  double compute_seconds = 0;         // Wall-clock, on the server.
};

// All that has arrived since the last Client::poll().
struct News {
  // Of the newest reply alone. With no reply, `time` is absent and `moves` is empty.
  std::optional<double> time{};  // As given to tick().
  std::vector<Move> moves{};
  TickStats stats{};

  // Of every reply, in order.
  std::vector<Change> changes{};
  std::vector<Blackboard> blackboards{};
  std::vector<DebugLog> debug_logs{};
  std::vector<std::string> warnings{};  // Likely mistakes in the level or in profiles.
  std::vector<Rejection> rejected{};    // At most 1,000.
  std::uint64_t more_rejected = 0;

  // The world was lost and has been sent again. NPCs' memories are gone, and `changes` has brought
  // the mirror up to date.
  bool restored = false;
};

}  // namespace client_v1
}  // namespace wary
