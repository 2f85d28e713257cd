// The standard mix on MAP12 in a world of its own, ticked as fast as the server answers.
#pragma once

#include <functional>

#include "service/tools/client/client.h"
#include "service/tools/games/standard_mix.h"
#include "service/tools/games/tick_tally.h"
#include "tests/bench/bench.h"

namespace wary::bench {

inline constexpr std::size_t kStandardNpcs = 10'000;
inline constexpr int kTicksASecond = 30;

// As many as one copy of the level holds, so that ten times as many fill ten.
inline std::size_t npcs_on_one_copy() { return map12().floor.area() / StandardMix::kFloorPerNpc; }

class Game {
 public:
  using Extra = std::function<void(v1::TickRequest&)>;

  // `extra` sees each request before it is timed, and may add to it. The level has a prefab named
  // "crate". The first second is played here, as a warm-up.
  Game(Server& server, std::size_t npcs, Extra extra = nullptr,
       MixOptions::Crowd crowd = MixOptions::Crowd::kStandard);

  void play_a_second();

  // Its latencies are round trips.
  const TickTally& tally() const { return tally_; }
  double median_ms() const { return median(tally_.latencies_ms); }
  const std::vector<double>& traces() const { return traces_; }

  void describe(const std::string& what) const;

 private:
  LevelData level() const;

  StandardMix mix_;
  ScratchWorld world_;
  TickStream stream_;
  Extra extra_;
  v1::TickResponse response_;
  TickTally tally_{.hz = kTicksASecond};
  std::vector<double> traces_;
};

// How many times as long a tick of `second` takes.
double take_turns(Game& first, Game& second);

}  // namespace wary::bench
