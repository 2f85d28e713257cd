// What the drills share: a server process of their own, a pretend crowd, and the report.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "service/tools/client/server_process.h"
#include "tests/e2e/server_support.h"

namespace wary::drill {

using Clock = std::chrono::steady_clock;
using test::Text;

inline constexpr const char* kStreamTicks = "/wary.v1.Worlds/StreamTicks";
inline constexpr double kMiB = 1 << 20;

inline Clock::time_point after(double seconds, Clock::time_point start = Clock::now()) {
  return start + std::chrono::nanoseconds(static_cast<std::int64_t>(seconds * 1e9));
}
inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// A `wary serve` on a private Unix socket, with the level "yard".
class Stage {
 public:
  explicit Stage(const std::vector<std::string>& flags = {});

  std::string address() const { return process_.address(); }
  v1::ServerInfo info() const;
  std::size_t count_in_proc(const char* folder) const;  // Such as "fd" or "task".

  // Its profiles are "npc", with surroundings and sight, and "keen", with every sense. Replaces
  // one of that name.
  void create_world(const std::string& name) const;
  void delete_world(const std::string& name) const;

 private:
  ServerProcess process_;
};

// Entities that jiggle about their places in a square. Every twentieth is a player.
struct Crowd {
  std::string world;
  int count;
  float width;  // Metres.
  const char* profile = "npc";

  // Every fifth flees.
  void add_spawn(std::uint64_t id, v1::TickRequest& request) const;
  v1::TickRequest arrival() const;
  // Of the ids from `first` on.
  v1::TickRequest poses(int tick, std::uint64_t first = 0) const;
};

// Each prints one line. A missed target makes the program fail.
void heading(const std::string& text);
void figure(const std::string& name, double value, const char* unit);
void at_most(const std::string& name, double value, const char* unit, double target);
void at_least(const std::string& name, double value, const char* unit, double target);

// `seconds` is how long a drill, or each of its parts, goes on.
void overload(double seconds);
void churn(double seconds);
void memory();

}  // namespace wary::drill
