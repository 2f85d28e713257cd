#include "service/registry/turns.h"

#include "service/wire/refusal.h"

namespace wary {

void Turns::lock() {
  std::unique_lock guard(mutex_);
  const std::uint64_t ticket = next_ticket_++;
  changed_.wait(guard, [&] { return serving_ == ticket && sharers_ == 0; });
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

QueuePlace::QueuePlace(std::atomic<std::uint32_t>& taken, std::uint32_t most, const char* calls)
    : taken_(taken) {
  if (++taken_ <= most) return;
  --taken_;
  throw Refusal(StatusCode::kResourceExhausted, "",
                std::string("too many ") + calls + " are in hand: at most " + std::to_string(most) +
                    " (--max-queue)");
}

}  // namespace wary
