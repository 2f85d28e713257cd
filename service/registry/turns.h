// Who may use a world when, and how many may wait to.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace wary {

// A shared mutex that serves in order of arrival. Queries share a turn and a tick has one alone;
// neither can starve the other, which std::shared_mutex does not promise.
class Turns {
 public:
  void lock();
  void unlock();
  void lock_shared();
  void unlock_shared();

 private:
  std::mutex mutex_;  // Guards the counts.
  std::condition_variable changed_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
  std::uint32_t sharers_ = 0;
};

// A place among the calls of one kind that are running or waiting, held while this lives.
class QueuePlace {
 public:
  // Throws Refusal when `most` are taken. `calls` names them, such as "ticks for this world".
  QueuePlace(std::atomic<std::uint32_t>& taken, std::uint32_t most, const char* calls);
  QueuePlace(const QueuePlace&) = delete;
  QueuePlace& operator=(const QueuePlace&) = delete;
  ~QueuePlace() { --taken_; }

 private:
  std::atomic<std::uint32_t>& taken_;
};

}  // namespace wary
