// What a run of ticks cost, as the game saw it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace wary {

namespace v1 {
class TickResponse;
}

// The least of `values`, of which there is at least one, that `percent` of them do not exceed.
double percentile(std::vector<double> values, int percent);

// In seconds from the start of the run.
struct TickTimes {
  double due;
  double sent;
  double parsed;
};

struct TickTally {
  // What a latency is made of: the wait for earlier ticks, the server's phases, and the rest of the
  // round trip.
  static constexpr std::array kPhases{"waiting", "read",  "apply", "index",   "perceive", "merge",
                                      "propose", "claim", "step",  "collect", "transport"};

  // `moving` is how many fleers the reply moved.
  void add(const TickTimes& times, const v1::TickResponse& response, std::size_t moving);

  std::size_t answered() const { return latencies_ms.size(); }
  double per_tick(double sum) const { return sum / answered(); }
  double period_ms() const { return 1000 / hz; }

  // On time 99 times in 100, with nothing put off.
  bool holds_rate() const { return unsent == 0 && can_hold_rate(); }
  // Whether it would, if every unsent tick were yet to come on time.
  bool can_hold_rate() const { return deferred == 0 && late <= (answered() + unsent) / 100; }

  double hz = 0;
  std::uint64_t unsent = 0;  // Still owed.
  std::uint64_t late = 0;    // Answered after the next was due.
  // These have a row for each tick, in the order of the replies.
  std::vector<double> due_seconds;
  std::vector<double> latencies_ms;  // From when it was due to when its reply was parsed.
  std::vector<double> compute_ms;    // As the server reports it.
  // These are summed over the ticks.
  std::array<double, kPhases.size()> phase_ms{};
  std::uint64_t traces = 0;
  std::uint64_t changes = 0;
  std::uint64_t deferred = 0;
  std::uint64_t changes_pending = 0;
  std::uint64_t fleers_moving = 0;
};

}  // namespace wary
