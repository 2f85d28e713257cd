#pragma once

#include <thread>

#include "service/base/refusal.h"
#include "service/host/caller.h"
#include "service/host/turns.h"
#include "service/wire/limits.h"

namespace wary {

// Stops a query or a world's creation when it is no longer wanted, or has taken too long. Make it
// on the call's own thread; any thread may check. The checks throw Refusal.
class CallGuard {
 public:
  // All three outlive it.
  CallGuard(const ServerLimits& limits, const Turns& turns, const CallerGone& gone)
      : limits_(limits), turns_(turns), gone_(gone) {}

  // While the call waits.
  void check_caller() { check_caller(Clock::now()); }
  // Between the tiles of a navmesh.
  void check_build();

  // Once a query has its turn, and then between rows.
  void start_clock();
  void check();

 private:
  // Asking costs a system call, so a short query never does.
  static constexpr std::chrono::milliseconds kBetweenAskings{5};

  void check_caller(Clock::time_point now);

  const ServerLimits& limits_;
  const Turns& turns_;
  const CallerGone& gone_;
  const std::thread::id own_thread_ = std::this_thread::get_id();
  const Clock::time_point came_ = Clock::now();
  Clock::time_point next_asking_ = came_ + kBetweenAskings;  // That thread's alone.
  Clock::time_point started_;
  std::atomic<bool> caller_left_ = false;
};

// For a call that was dropped because nobody waits for its reply.
Refusal caller_has_gone();

}  // namespace wary
