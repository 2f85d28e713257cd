#include "service/host/admission.h"

#include <algorithm>

namespace wary {

void FairMutex::lock() {
  std::unique_lock guard(mutex_);
  const std::uint64_t ticket = next_ticket_++;
  changed_.wait(guard, [&] { return serving_ == ticket; });
  if (sharers_ == 0) return;
  held_up_since_ = Clock::now();
  changed_.wait(guard, [&] { return sharers_ == 0; });
  held_up_since_ = Clock::time_point::max();
}

void FairMutex::unlock() {
  const std::lock_guard guard(mutex_);
  ++serving_;
  changed_.notify_all();
}

void FairMutex::lock_shared() {
  std::unique_lock guard(mutex_);
  const std::uint64_t ticket = next_ticket_++;
  changed_.wait(guard, [&] { return serving_ == ticket; });
  ++sharers_;
  ++serving_;
  changed_.notify_all();
}

void FairMutex::unlock_shared() {
  const std::lock_guard guard(mutex_);
  if (--sharers_ == 0) changed_.notify_all();
}

QueuePlace::QueuePlace(std::atomic<std::uint32_t>& taken, std::uint32_t most, const char* calls,
                       const char* flag)
    : taken_(taken) {
  if (++taken_ <= most) return;
  --taken_;
  throw Refusal(StatusCode::kResourceExhausted, "",
                std::string("too many ") + calls + " are in hand: at most " + std::to_string(most) +
                    " (" + flag + ")");
}

FairSemaphore::Permit::Permit(FairSemaphore& semaphore, const std::function<void()>& check)
    : semaphore_(semaphore) {
  {
    const std::lock_guard guard(semaphore_.mutex_);
    semaphore_.line_.push_back(this);
  }
  try {
    while (!wait_briefly()) check();
  } catch (...) {
    leave();
    throw;
  }
}

bool FairSemaphore::Permit::wait_briefly() {
  std::unique_lock guard(semaphore_.mutex_);
  return semaphore_.changed_.wait_for(guard, std::chrono::milliseconds(100), [&] {
    const auto& line = semaphore_.line_;
    return static_cast<std::size_t>(std::ranges::find(line, this) - line.begin()) <
           semaphore_.count_;
  });
}

void FairSemaphore::Permit::leave() {
  const std::lock_guard guard(semaphore_.mutex_);
  std::erase(semaphore_.line_, this);
  semaphore_.changed_.notify_all();
}

Refusal caller_has_gone() {
  return {StatusCode::kCancelled, "", "the caller has gone, or its deadline has passed"};
}

void CallGuard::check_caller(Clock::time_point now) {
  if (gone_ && std::this_thread::get_id() == own_thread_ && now >= next_asking_) {
    next_asking_ = now + kBetweenAskings;
    if (gone_()) caller_left_ = true;
  }
  if (caller_left_) throw caller_has_gone();
}

void CallGuard::check_bake() {
  const Clock::time_point now = started_ = Clock::now();
  check_caller(now);
  if (seconds_between(came_, now) <= limits_.max_navmesh_seconds) return;
  throw Refusal(StatusCode::kResourceExhausted, "",
                "a call builds navmeshes for at most " + number_text(limits_.max_navmesh_seconds) +
                    " s (--max-navmesh-seconds); send it again to go on from where it stopped");
}

void CallGuard::start_clock() {
  started_ = Clock::now();
  check_caller(started_);
}

void CallGuard::check_time() {
  const Clock::time_point now = Clock::now();
  check_caller(now);
  if (seconds_between(started_, now) > limits_.max_query_seconds) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a query runs for at most " + number_text(limits_.max_query_seconds) +
                      " s (--max-query-seconds); ask for fewer rows");
  }
}

void CallGuard::check() {
  check_time();
  const Clock::time_point now = Clock::now();
  const Clock::time_point held_up = turns_.held_up_since();
  if (held_up < now && seconds_between(held_up, now) > limits_.max_tick_wait_seconds) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a query holds up its world's tick for at most " +
                      number_text(limits_.max_tick_wait_seconds) +
                      " s (--max-tick-wait-seconds); ask for fewer rows");
  }
}

}  // namespace wary
