// Bounds the memory of all the request bodies that a listener holds at once.
#pragma once

#include <atomic>
#include <cstddef>

namespace wary::http {

// Any number of threads may share one.
class BodyBudget {
 public:
  // Of each body, not counted: large uploads must not keep out everyday ticks.
  static constexpr std::size_t kFreeBytes = 256 << 10;

  explicit BodyBudget(std::size_t bytes) : most_(bytes) {}

  // One body's part, given back at its end.
  class Share {
   public:
    explicit Share(BodyBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { budget_.held_ -= held_; }

    // Whether the body may have this many bytes.
    bool grow_to(std::size_t bytes) {
      if (bytes <= kFreeBytes + held_) return true;
      const std::size_t more = bytes - kFreeBytes - held_;
      held_ += more;
      return (budget_.held_ += more) <= budget_.most_;
    }

   private:
    BodyBudget& budget_;
    std::size_t held_ = 0;
  };

 private:
  const std::size_t most_;
  std::atomic<std::size_t> held_ = 0;
};

}  // namespace wary::http
