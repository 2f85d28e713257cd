#include "service/base/timers.h"

namespace wary {

void Timers::stop() {
  {
    const std::lock_guard guard(mutex_);
    stopped_ = true;
  }
  sooner_.notify_one();
  if (thread_.joinable()) thread_.join();
}

Timers::Id Timers::set(Clock::time_point when, std::function<void()> action) {
  const std::lock_guard guard(mutex_);
  const Id id{when, ++last_id_};
  pending_.emplace(id, std::move(action));
  if (!stopped_ && !thread_.joinable()) thread_ = std::thread([this] { serve(); });
  // A timeout that is set and cancelled on every tick then wakes the thread once a period.
  if (when < wakes_at_) {
    wakes_at_ = when;
    sooner_.notify_one();
  }
  return id;
}

void Timers::cancel(const Id& id) {
  std::unique_lock guard(mutex_);
  pending_.erase(id);
  finished_.wait(guard, [&] { return running_ != id.second; });
}

void Timers::serve() {
  std::unique_lock guard(mutex_);
  while (!stopped_) {
    if (const Clock::time_point when = wakes_at_; when == Clock::time_point::max()) {
      sooner_.wait(guard);
    } else if (Clock::now() < when) {
      sooner_.wait_until(guard, when);
    } else if (!pending_.empty() && pending_.begin()->first.first <= Clock::now()) {
      const auto due = pending_.extract(pending_.begin());
      running_ = due.key().second;
      guard.unlock();
      due.mapped()();
      guard.lock();
      running_ = 0;
      finished_.notify_all();
    } else {
      wakes_at_ = pending_.empty() ? Clock::time_point::max() : pending_.begin()->first.first;
    }
  }
}

}  // namespace wary
