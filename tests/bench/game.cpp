#include "tests/bench/game.h"

#include <fmt/core.h>

#include "service/tools/games/shapes.h"

namespace wary::bench {

Game::Game(Server& server, std::size_t npcs, Extra extra, MixOptions::Crowd crowd)
    : mix_(map12().scene, map12().floor, {.npcs = npcs, .hz = kTicksASecond, .crowd = crowd}),
      world_(server.client, "bench", level(), mix_.world()),
      stream_(server.client),
      extra_(std::move(extra)) {
  play_a_second();
  tally_ = {.hz = kTicksASecond};
  traces_.clear();
}

LevelData Game::level() const {
  LevelData level = mix_.level_copies(map12().level());
  Mesh crate{.name = "crate", .prefab = true};
  const float half = level.frame.length_out(0.5F);
  add_block(crate, {Vec3{-half}, Vec3{half}});
  level.meshes.push_back(std::move(crate));
  return level;
}

void Game::play_a_second() {
  for (int i = 0; i < kTicksASecond; ++i) {
    v1::TickRequest& request = mix_.next_request(world_.name());
    if (extra_) extra_(request);
    const double seconds = seconds_for([&] { stream_.tick(request, response_); });
    tally_.add({0, 0, seconds}, response_, mix_.take(response_));
    traces_.push_back(response_.stats().traces());
  }
}

void Game::describe(const std::string& what) const {
  note(what, fmt::format("{:.2f} ms and {:.0f} traces a tick{}", median_ms(), median(traces_),
                         tally_.deferred > 0 ? ", WITH WORK DEFERRED" : ""));
}

double take_turns(Game& first, Game& second) {
  for (int i = 0; i < 4; ++i) {
    first.play_a_second();
    second.play_a_second();
  }
  return second.median_ms() / first.median_ms();
}

}  // namespace wary::bench
