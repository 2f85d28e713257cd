// Which calls may use a world when, how many may wait to, and when one must give up.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "service/base/refusal.h"
#include "service/base/timers.h"
#include "service/wire/limits.h"

namespace wary {

// Whether nobody waits for a call's reply any more: its caller has cancelled or hung up, or its
// deadline has passed. It is asked now and then, on the call's own thread. Empty: never.
using CallerGone = std::function<bool()>;

// A shared mutex that serves in order of arrival. Queries share a turn and a tick has one alone;
// neither can starve the other, which std::shared_mutex does not promise.
class FairMutex {
 public:
  void lock();
  void unlock();
  void lock_shared();
  void unlock_shared();

  // Since when lock() has been waiting for nothing but those who share the turn now. Otherwise the
  // end of time.
  Clock::time_point held_up_since() const { return held_up_since_; }

 private:
  std::mutex mutex_;  // Guards the counts.
  std::condition_variable changed_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
  std::uint32_t sharers_ = 0;
  std::atomic<Clock::time_point> held_up_since_ = Clock::time_point::max();
};

// A place among the calls of one kind that are running or waiting, held while this lives.
class QueuePlace {
 public:
  // Throws Refusal when `most` are taken. `calls` names them, such as "ticks for this world".
  QueuePlace(std::atomic<std::uint32_t>& taken, std::uint32_t most, const char* calls,
             const char* flag = "--max-queue");
  QueuePlace(const QueuePlace&) = delete;
  QueuePlace& operator=(const QueuePlace&) = delete;
  ~QueuePlace() { --taken_; }

 private:
  std::atomic<std::uint32_t>& taken_;
};

// Lets a few calls run at once, in order of arrival.
class FairSemaphore {
 public:
  explicit FairSemaphore(std::size_t count) : count_(count) {}

  class Permit {
   public:
    // While it waits it calls `check` now and then, which may throw to give up.
    Permit(FairSemaphore& semaphore, const std::function<void()>& check);
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;
    ~Permit() { leave(); }

   private:
    bool wait_briefly();
    void leave();

    FairSemaphore& semaphore_;
  };

 private:
  const std::size_t count_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<const Permit*> line_;  // The first count_ hold permits.
};

// Stops a query or a world's creation when it is no longer wanted, or has taken too long. Make it
// on the call's own thread; any thread may check. The checks throw Refusal.
class CallGuard {
 public:
  // All three outlive it.
  CallGuard(const ServerLimits& limits, const FairMutex& turns, const CallerGone& gone)
      : limits_(limits), turns_(turns), gone_(gone) {}

  // While the call waits.
  void check_caller() { check_caller(Clock::now()); }
  // Between the steps of a bake. That time does not count as a query's.
  void check_bake();

  // Once a query has its turn, and then between rows.
  void start_clock();
  void check();
  void check_time();  // For one that holds up no tick.

 private:
  // Asking costs a system call, so a short query never does.
  static constexpr std::chrono::milliseconds kBetweenAskings{5};

  void check_caller(Clock::time_point now);

  const ServerLimits& limits_;
  const FairMutex& turns_;
  const CallerGone& gone_;
  const std::thread::id own_thread_ = std::this_thread::get_id();
  const Clock::time_point came_ = Clock::now();
  Clock::time_point next_asking_ = came_ + kBetweenAskings;  // That thread's alone.
  std::atomic<Clock::time_point> started_;
  std::atomic<bool> caller_left_ = false;
};

// For a call that was dropped because nobody waits for its reply.
Refusal caller_has_gone();

}  // namespace wary
