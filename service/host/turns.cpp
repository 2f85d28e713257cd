#include "service/host/turns.h"

#include <algorithm>

#include "service/base/refusal.h"

namespace wary {

void Turns::lock() {
  std::unique_lock guard(mutex_);
  const std::uint64_t ticket = next_ticket_++;
  changed_.wait(guard, [&] { return serving_ == ticket; });
  if (sharers_ == 0) return;
  held_up_since_ = Clock::now();
  changed_.wait(guard, [&] { return sharers_ == 0; });
  held_up_since_ = Clock::time_point::max();
}

void Turns::unlock() {
  const std::lock_guard guard(mutex_);
  ++serving_;
  changed_.notify_all();
}

void Turns::lock_shared() {
  std::unique_lock guard(mutex_);
  const std::uint64_t ticket = next_ticket_++;
  changed_.wait(guard, [&] { return serving_ == ticket; });
  ++sharers_;
  ++serving_;
  changed_.notify_all();
}

void Turns::unlock_shared() {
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

Seats::Seat::Seat(Seats& seats, const std::function<void()>& check) : seats_(seats) {
  {
    const std::lock_guard guard(seats_.mutex_);
    seats_.line_.push_back(this);
  }
  try {
    while (!wait_briefly()) check();
  } catch (...) {
    leave();
    throw;
  }
}

bool Seats::Seat::wait_briefly() {
  std::unique_lock guard(seats_.mutex_);
  return seats_.changed_.wait_for(guard, std::chrono::milliseconds(100), [&] {
    const auto& line = seats_.line_;
    return static_cast<std::size_t>(std::ranges::find(line, this) - line.begin()) < seats_.count_;
  });
}

void Seats::Seat::leave() {
  const std::lock_guard guard(seats_.mutex_);
  std::erase(seats_.line_, this);
  seats_.changed_.notify_all();
}

}  // namespace wary
