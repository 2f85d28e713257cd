// Calls as bytes, driven by one thread. Only transport.cpp knows gRPC.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "wary/client.h"

namespace wary::detail {

using Clock = std::chrono::steady_clock;

// Any number will do: a NaN or a negative one is now, and a huge one is years away.
Clock::time_point in_seconds(double seconds);

struct Reply {
  Error error;
  std::string bytes;
};

// What gRPC would abort on, or could never use.
Error check_options(const Options& options);

class Transport {
 public:
  using Done = std::function<void(Reply)>;
  using NextMessage = std::function<std::optional<std::string>()>;

  // `options` outlives it. A proxy can route by `world`.
  Transport(const Options& options, const std::string& world);
  // Cancels open calls, and calls nothing back.
  ~Transport();

  // These call `done` once, from pump().
  void call(const char* method, const std::string& request, Clock::time_point deadline, Done done);
  void stream(const char* method, NextMessage next, Clock::time_point deadline, Done done);

  // Returns after one event, a wake(), or the deadline.
  void pump(Clock::time_point deadline);
  // From any thread.
  void wake();

  // The next call opens a new connection at once, whatever became of the last.
  void hang_up();
  // Open calls end soon, and call nothing back.
  void abandon_calls();

 private:
  class Call;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace wary::detail
