// What Wary tells a game.
#pragma once

#include "wary/news_types.h"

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
  std::string name{};      // Of the profile, part, link or volume that it was about.
};

// Of the mirror: who is current, as the changes have left it.
struct Subject {
  Id id = 0;
  Attitude attitude = Attitude::kNone;
};

struct CurrentEntry {
  std::string key{};
  std::vector<Subject> subjects{};  // In the order that they were gained.
};

// All that has arrived since the last Client::poll().
struct News {
  // Of the newest reply alone. With no reply, `time` is absent and `moves` is empty.
  std::optional<double> time{};  // As given to tick().
  std::vector<Move> moves{};
  TickStats stats{};
  std::vector<Crossing> crossings{};  // For the moves that are kWaiting or kCrossing.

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
