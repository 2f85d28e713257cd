// What `wary load` measured, and its printed and drawn forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "service/tools/games/tick_tally.h"

namespace wary {

// One run. Counts are of all its worlds together.
struct LoadReport {
  std::string mix;
  std::uint64_t npcs = 0;
  std::uint64_t worlds = 0;
  std::uint64_t players = 0;
  std::uint64_t fleers = 0;
  // These three are of the level, which the worlds share.
  std::uint64_t copies = 0;
  std::uint64_t triangles = 0;
  double floor_area = 0;  // Square metres.
  std::uint64_t threads = 0;
  std::uint64_t resident_bytes = 0;
  std::uint64_t peak_resident_bytes = 0;
  // CPU seconds a second. The server's is known only if it is our own.
  std::optional<double> server_cores;
  double game_cores = 0;
  double bake_seconds = 0;
  double first_second_max_ms = 0;  // Of the ticks that bring the crowd, and of the warm-up.
  TickTally ticks;                 // After the warm-up; at least one.
};

// A search for the most NPCs that hold the rate.
struct SearchReport {
  // The last run that held with max_npcs; or, if none did, the last of all.
  const LoadReport& shown() const;

  std::vector<LoadReport> probes;  // In order; at least one.
  std::uint64_t max_npcs = 0;
  std::optional<std::uint64_t> too_many;  // The fewest that failed twice.
  bool settled = false;                   // Else it ran out of probes.
  std::string limit;  // The flag that allows no more than max_npcs, if one does.
};

// One sentence each.
std::string verdict(const LoadReport& report);
std::string verdict(const SearchReport& search);
std::string probe_line(const LoadReport& probe);

void print_json(const LoadReport& report);
void print_json(const SearchReport& search);
void print_text(const LoadReport& report);
void print_text(const SearchReport& search);

// As a PNG, with the level's name under the title. Throws std::runtime_error.
void save_plot(const LoadReport& report, const std::string& level, const std::string& file);
void save_plot(const SearchReport& search, const std::string& level, const std::string& file);

}  // namespace wary
