// What a run of `wary load` measured, and its two printed forms.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wary {

// Of the ticks after the warm-up.
struct TickTally {
  std::vector<double> latencies_ms;  // From when each was due to when its reply was parsed.
  std::vector<double> compute_ms;    // As the server reports it.
  std::uint64_t late = 0;            // Answered after the next was due.
  std::uint64_t unsent = 0;          // Time ran out with these still owed.
  // These are summed over the ticks.
  std::uint64_t traces = 0;
  std::uint64_t changes = 0;
  std::uint64_t deferred = 0;
  std::uint64_t changes_pending = 0;
  std::uint64_t fleers_moving = 0;

  double per_tick(std::uint64_t sum) const {
    return static_cast<double>(sum) / latencies_ms.size();
  }
};

struct LoadReport {
  std::uint64_t npcs = 0;
  std::uint64_t players = 0;
  std::uint64_t fleers = 0;
  std::uint64_t copies = 0;
  std::uint64_t triangles = 0;
  double floor_area = 0;  // Square metres, over all the copies.
  double hz = 0;
  std::uint64_t threads = 0;
  std::uint64_t resident_bytes = 0;
  std::uint64_t peak_resident_bytes = 0;
  TickTally ticks;  // At least one.
};

// The least of `values`, of which there is at least one, that `percent` of them do not exceed.
double percentile(std::vector<double> values, int percent);

void print_json(const LoadReport& report);
void print_text(const LoadReport& report);

}  // namespace wary
