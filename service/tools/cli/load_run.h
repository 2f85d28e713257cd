// One run of `wary load`.
#pragma once

#include <optional>
#include <string>

#include "service/net/dial.h"
#include "service/tools/cli/load_report.h"

namespace wary {

struct SurveyedLevel;

struct LoadPlan {
  Dial dial;  // With no address, each run starts a server of its own, with `threads` if given.
  std::optional<int> threads;
  std::size_t npcs = 1000;  // At least one for each world.
  std::size_t worlds = 1;
  double hz = 30;
  double seconds = 10;
  std::uint64_t seed = 1;
  bool probing = false;  // It says nothing, and ends early once the rate is lost.
};

// `level` is what to call it. Ctrl-C is deferred from here on; see interrupt.h.
LoadReport run_load(const LoadPlan& plan, const SurveyedLevel& surveyed, const std::string& level);

struct Room {
  std::size_t npcs;
  std::string limit;  // The flag that allows no more, such as "--max-entities".
};

// The most NPCs that the server's limits admit, up to `most`. Throws if a world cannot have one.
Room room_for_npcs(LoadPlan plan, const SurveyedLevel& surveyed, std::size_t most);

}  // namespace wary
