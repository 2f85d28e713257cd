// Shares a tick's traces among the refreshes and plans that want them, longest waiting first.
//
// A job's cost is known only once it has run, and jobs run in parallel. So they go in waves: as
// many as fit if each takes its most, then more with whatever they really left. What runs never
// depends on timing, and the budget is never passed, but for one case that keeps anyone from
// starving: a job that is too large for the whole budget runs when it is first in line.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "jobs/world/ids.h"

namespace wary {

struct Request {
  static constexpr std::uint32_t kPlan = ~0U;

  Slot slot;
  std::uint32_t sense;  // Or kPlan.
  std::uint32_t row;    // In that sense's table.
  std::uint32_t most_traces;
  std::uint64_t since;  // The tick on which it was first made.
};

class Budget {
 public:
  // Runs a wave, and returns the traces that it took.
  using Run = std::function<std::uint64_t(std::span<const Request>)>;
  // Lowers `most_traces` wherever some work can.
  using Sharpen = std::function<void(std::span<Request>)>;

  explicit Budget(std::uint64_t traces = 0) : whole_(traces), left_(traces) {}

  // Returns the requests that must wait.
  std::span<Request> serve(std::span<Request> requests, const Run& run,
                           const Sharpen& sharpen = {});

  std::uint64_t left() const { return left_; }
  void spend(std::uint64_t traces) { left_ -= std::min(traces, left_); }
  void refund(std::uint64_t traces) { left_ = std::min(whole_, left_ + traces); }

 private:
  std::size_t affordable(std::span<const Request> requests) const;

  std::uint64_t whole_;
  std::uint64_t left_;
};

}  // namespace wary
