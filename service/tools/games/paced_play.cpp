#include "service/tools/games/paced_play.h"

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>

#include "service/base/timers.h"
#include "service/tools/client/client.h"
#include "service/tools/games/standard_mix.h"

namespace wary {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double kGraceSeconds = 1;  // For ticks that are still owed when the time is up.
constexpr Seconds kBetweenLooks{0.1};

}  // namespace

// What the threads of one play() share.
struct PacedPlay::Run {
  double now() const { return seconds_between(start, Clock::now()); }

  double period;
  double end;  // Seconds from the start.
  std::uint64_t ticks_each;
  Clock::time_point start;
  std::atomic<bool> stop = false;
  std::mutex mutex;  // Guards the tally.
  TickTally tally;
};

struct PacedPlay::Game {
  // `lag` is the share of a period by which its ticks follow the first world's.
  void play(Run& run, double lag) {
    for (std::uint64_t i = 0; i < run.ticks_each; ++i) {
      if (i > 0 && (run.stop || run.now() >= run.end)) return;
      const v1::TickRequest& request = mix.next_request(world);
      TickTimes times{.due = (i + lag) * run.period};
      std::this_thread::sleep_until(run.start + Seconds(times.due));
      times.sent = run.now();
      stream.tick(request, response);
      times.parsed = run.now();
      const std::size_t moving = mix.take(response);
      const std::lock_guard guard(run.mutex);
      run.tally.add(times, response, moving);
    }
  }

  StandardMix& mix;
  std::string world;
  TickStream stream;
  v1::TickResponse response;
};

PacedPlay::PacedPlay(Client& client, double hz) : client_(client), hz_(hz) {}

PacedPlay::~PacedPlay() = default;

double PacedPlay::add(StandardMix& mix, std::string world, const std::function<void()>& between) {
  Game& game = *games_.emplace_back(new Game{mix, std::move(world), TickStream(client_)});
  double slowest = 0;
  while (!mix.all_spawned()) {
    if (between) between();
    const v1::TickRequest& request = mix.next_request(game.world);
    const Clock::time_point start = Clock::now();
    game.stream.tick(request, game.response);
    slowest = std::max(slowest, seconds_between(start, Clock::now()));
    mix.take(game.response);
  }
  return 1000 * slowest;
}

TickTally PacedPlay::play(double seconds, const Watch& watch) {
  // Time for the threads to start and make their first requests.
  const double head_start = 1 / hz_ + 2e-4 * games_.size();
  Run run{.period = 1 / hz_,
          .end = seconds + kGraceSeconds,
          .ticks_each = std::max<std::uint64_t>(1, std::llround(seconds * hz_)),
          .start = Clock::now() + duration_of(head_start)};
  run.tally = {.hz = hz_, .unsent = run.ticks_each * games_.size()};

  std::vector<std::future<void>> threads;  // Each is joined before `run` goes.
  try {
    for (std::size_t i = 0; i < games_.size(); ++i) {
      threads.push_back(std::async(std::launch::async, [this, &run, i] {
        try {
          games_[i]->play(run, static_cast<double>(i) / games_.size());
        } catch (...) {
          run.stop = true;
          throw;
        }
      }));
    }
    for (std::future<void>& thread : threads) {
      while (thread.wait_for(kBetweenLooks) == std::future_status::timeout) {
        const std::lock_guard guard(run.mutex);
        if (watch && !watch(run.tally)) run.stop = true;
      }
      thread.get();
    }
  } catch (...) {
    run.stop = true;
    throw;
  }
  return std::move(run.tally);
}

}  // namespace wary
