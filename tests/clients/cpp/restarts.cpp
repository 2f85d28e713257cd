// The restart drill: a game plays at 30 frames a second while its server is killed with SIGKILL and
// started again. Each time is from starting the new process until the game, between two of its
// frames, holds the right answers to a tick made after that start.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "tests/clients/cpp/server.h"
#include "tests/clients/cpp/skirmish.h"

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr auto kFrame = std::chrono::microseconds(1'000'000 / 30);
constexpr Seconds kTarget(1);
constexpr Seconds kPatience(20);

class Drill {
 public:
  explicit Drill(int npcs) : game_({.address = server_.address()}, npcs, 1) {}

  // Returns how long the right answers took, or kPatience.
  Seconds start_server() {
    const Clock::time_point start = Clock::now();
    const double first_new_time = (frames_ + 1) / 30.0;
    server_.start();
    std::string error = "no answer";
    while (Clock::now() - start < kPatience) {
      if (!frame() || game_.answered_time() < first_new_time) continue;
      if (game_.client().status().state != wary::State::kReady) continue;
      const Seconds took = heard_at_ - start;
      error = game_.first_error();
      if (error.empty()) return took;
    }
    std::printf("Still wrong: %s\n%s", error.c_str(), server_.log().c_str());
    return kPatience;
  }

  // At any point of a tick, and for 0 to 1 s. Returns false if the answers were wrong before it.
  bool kill_server() {
    for (auto frames = 10 + random_() % 20; frames > 0; --frames) frame();
    const std::string error = game_.first_error();
    if (!error.empty()) std::printf("Wrong between restarts: %s\n", error.c_str());
    frame();
    std::this_thread::sleep_for(std::chrono::microseconds(random_() % 10'000));
    server_.kill();
    for (auto frames = random_() % 30; frames > 0; --frames) frame();
    return error.empty();
  }

 private:
  // Returns whether a tick was answered.
  bool frame() {
    next_frame_ = std::max(next_frame_ + kFrame, Clock::now());
    std::this_thread::sleep_until(next_frame_);
    const bool answered = game_.listen();
    heard_at_ = Clock::now();
    game_.play();
    ++frames_;
    return answered;
  }

  wary::test::MortalServer server_;
  wary::test::Skirmish game_;
  std::mt19937 random_{1};
  int frames_ = 0;
  Clock::time_point next_frame_;
  Clock::time_point heard_at_;
};

}  // namespace

int main(int argc, char** argv) {
  long kills = 20;
  long npcs = 3000;
  bool understood = argc % 2 == 1;
  for (int i = 1; i + 1 < argc; i += 2) {
    const std::string_view flag = argv[i];
    char* end = nullptr;
    (flag == "--kills" ? kills : npcs) = std::strtol(argv[i + 1], &end, 10);
    understood = understood && *end == '\0' && (flag == "--kills" || flag == "--npcs");
  }
  if (!understood || kills < 1 || kills > 1000 || npcs < 20 || npcs > 20'000) {
    std::fputs("Usage: wary_drill_restarts [--kills 1..1000 (20)] [--npcs 20..20000 (3000)]\n",
               stderr);
    return 2;
  }

  Drill drill(static_cast<int>(npcs));
  if (drill.start_server() == kPatience) return 1;
  std::vector<double> times;
  for (long kill = 1; kill <= kills; ++kill) {
    if (!drill.kill_server()) return 1;
    const Seconds took = drill.start_server();
    if (took == kPatience) return 1;
    std::printf("Kill %2ld: right again after %.3f s\n", kill, took.count());
    std::fflush(stdout);
    times.push_back(took.count());
  }
  std::sort(times.begin(), times.end());
  const bool passed = times.back() <= kTarget.count();
  std::printf("%ld NPCs, %ld kills: median %.3f s, longest %.3f s. %s\n", npcs, kills,
              times[times.size() / 2], times.back(), passed ? "Passed." : "Failed: over a second.");
  return passed ? 0 : 1;
}
