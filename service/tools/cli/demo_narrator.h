// The words of `wary demo`.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include <fmt/format.h>

#include "service/tools/games/prowl.h"

namespace wary {

template <typename Test>
std::size_t count_npcs(const Prowl& prowl, const Test& test) {
  return std::count_if(prowl.npcs().begin(), prowl.npcs().end(), test);
}

// Tells the story at a pace that can be read, preferring the kind of event it has told least.
class Narrator {
 public:
  explicit Narrator(std::FILE* out) : out_(out) {}

  template <typename... Args>
  void tell(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print(out_, "{}\n", fmt::format(format, std::forward<Args>(args)...));
    std::fflush(out_);
  }

  void hear(const Prowl& prowl, const std::vector<Prowl::Event>& events) {
    for (const Prowl::Event& event : events) {
      if (!best_ || times_told(event) <= times_told(*best_)) best_ = event;
    }
    if (!best_ || prowl.time() < next_line_at_) return;
    const auto in = [&](Mood mood) {
      return count_npcs(prowl, [mood](const Prowl::Npc& npc) { return npc.mood == mood; });
    };
    tell("{:5.1f} s  {:<52}{:>7}{:>8}", prowl.time(), sentence(prowl, *best_), in(Mood::kFleeing),
         in(Mood::kHidden));
    ++times_told(*best_);
    best_.reset();
    next_line_at_ = prowl.time() + kSecondsALine;
  }

 private:
  using Kind = Prowl::Event::Kind;
  using Mood = Prowl::Npc::Mood;

  static constexpr double kSecondsALine = 0.55;

  static std::string sentence(const Prowl& prowl, const Prowl::Event& event) {
    const bool flies = prowl.npcs()[event.npc].flies;
    const std::string who = fmt::format("{} {}", flies ? "Flyer" : "Walker", event.npc);
    switch (event.kind) {
      case Kind::kSaw:
        return fmt::format("{} spots the prowler {:.0f} m away, and {}", who, event.distance,
                           flies ? "takes off" : "bolts");
      case Kind::kRanForCover:
        return who + (flies ? " swoops toward cover" : " makes for a corner");
      case Kind::kHid:
        return fmt::format("{} is out of sight, {:.0f} m from the prowler", who, event.distance);
      case Kind::kCornered:
        return who + " is cornered, and would have to fight";
      case Kind::kCalmed:
        break;
    }
    return who + " has lost track of it, and calms down";
  }

  int& times_told(const Prowl::Event& event) { return told_[static_cast<int>(event.kind)]; }

  std::FILE* out_;
  std::optional<Prowl::Event> best_;
  std::array<int, static_cast<int>(Kind::kCalmed) + 1> told_{};
  double next_line_at_ = 0;
};

}  // namespace wary
