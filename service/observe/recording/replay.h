// Plays a recording again in this process, and compares the replies.
#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>

#include "service/observe/recording/difference.h"

namespace wary {

struct ReplayOptions {
  unsigned threads = 0;  // 0: one for each core.
  bool plain = false;
};

struct TickDifference {
  std::uint64_t tick;  // Counts the recording's ticks from 1; 0 is the level or the world itself.
  std::uint64_t sequence;
  double time;
  Difference what;  // The recorded value is on the left.
};

struct Replay {
  // Each is empty if the file is cut short before it.
  std::string release;  // Of the Wary that made the recording.
  std::string world;
  std::string level;

  std::uint64_t ticks = 0;                   // Whole ones in the file.
  std::optional<TickDifference> difference;  // The first.
  std::uint64_t differing_ticks = 0;         // Of those that were played.
  std::optional<TickDifference> refusal;     // Later ticks are read, and not played.
  std::optional<std::string> end;            // Why the recording ended. Absent: it is cut short.
};

// Throws recording::Unreadable.
Replay replay(std::istream& recording, const ReplayOptions& options = {});

}  // namespace wary
