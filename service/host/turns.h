// Who may use a world when, and how many may wait to.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "service/base/timers.h"

namespace wary {

// A shared mutex that serves in order of arrival. Queries share a turn and a tick has one alone;
// neither can starve the other, which std::shared_mutex does not promise.
class Turns {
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
class Seats {
 public:
  explicit Seats(std::size_t count) : count_(count) {}

  class Seat {
   public:
    // While it waits it calls `check` now and then, which may throw to give up.
    Seat(Seats& seats, const std::function<void()>& check);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat() { leave(); }

   private:
    bool wait_briefly();
    void leave();

    Seats& seats_;
  };

 private:
  const std::size_t count_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<const Seat*> line_;  // The first count_ are seated.
};

}  // namespace wary
