// Work that can pause. It is counted, never timed, so that it pauses at the same place on every
// run.
#pragma once

#include <coroutine>
#include <cstdint>
#include <utility>

namespace wary {

// About a tenth of a microsecond of one core.
using Effort = std::int64_t;

// A coroutine that says `co_yield effort` wherever it may pause, with what it has spent since the
// last. To hand part of the work to another:
//
//   for (Chore part = other(); part.resume();) co_yield part.spent();
class Chore {
 public:
  // NOLINTBEGIN(readability-identifier-naming,readability-convert-member-functions-to-static)
  struct promise_type {
    Effort spent = 0;

    Chore get_return_object() { return Chore(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(Effort effort) {
      spent = effort;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  // NOLINTEND(readability-identifier-naming,readability-convert-member-functions-to-static)

  Chore() = default;
  Chore(Chore&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Chore& operator=(Chore&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Chore() {
    if (handle_) handle_.destroy();
  }

  // Runs to the next pause. False once it has ended, or thrown.
  bool resume() {
    if (!handle_ || handle_.done()) return false;
    handle_.resume();
    return !handle_.done();
  }
  // By the last resume().
  Effort spent() const { return handle_.promise().spent; }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Chore(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace wary
