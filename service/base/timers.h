// One thread that does things at set times, and sleeps until the next.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

namespace wary {

using Clock = std::chrono::steady_clock;

inline Clock::duration duration_of(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

inline double seconds_between(Clock::time_point start, Clock::time_point end) {
  return std::chrono::duration<double>(end - start).count();
}

// Any number of threads may call it. Actions run one at a time, may set timers, and must not throw.
class Timers {
 public:
  using Id = std::pair<Clock::time_point, std::uint64_t>;

  // Waits for a running action, and drops the rest.
  void stop();
  ~Timers() { stop(); }

  Id set(Clock::time_point when, std::function<void()> action);
  // On return its action is not running, and never will.
  void cancel(const Id& id);

 private:
  void serve();

  std::mutex mutex_;  // Guards all but the running action.
  std::condition_variable sooner_;
  std::condition_variable finished_;
  std::map<Id, std::function<void()>> pending_;
  std::uint64_t last_id_ = 0;
  std::uint64_t running_ = 0;
  Clock::time_point wakes_at_ = Clock::time_point::max();
  bool stopped_ = false;
  std::thread thread_;  // Started by the first timer.
};

// Goes off unless it is destroyed in time.
class Timeout {
 public:
  Timeout(Timers& timers, double seconds, std::function<void()> action)
      : timers_(timers), id_(timers.set(Clock::now() + duration_of(seconds), std::move(action))) {}
  Timeout(const Timeout&) = delete;
  Timeout& operator=(const Timeout&) = delete;
  ~Timeout() { timers_.cancel(id_); }

 private:
  Timers& timers_;
  Timers::Id id_;
};

}  // namespace wary
