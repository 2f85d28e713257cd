// Plays standard mixes against a server as games would: each world on a stream and a thread of its
// own, with its ticks falling due on a fixed schedule, so that a slow one counts against those that
// it holds up. The worlds' schedules are spread evenly over the period.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "service/tools/games/tick_tally.h"

namespace wary {

class Client;
class StandardMix;

// Its methods throw ClientError, or whatever their callbacks do.
class PacedPlay {
 public:
  // Sees the tally so far, several times a second, on the caller's thread. False ends the run.
  using Watch = std::function<bool(const TickTally&)>;

  // The client must outlive this.
  PacedPlay(Client& client, double hz);
  ~PacedPlay();

  // Sends the mix's spawns at once, calling `between` before each tick of them. The mix must
  // outlive this. Returns the slowest of those ticks, in milliseconds.
  double add(StandardMix& mix, std::string world, const std::function<void()>& between = nullptr);

  // Every world is ticked at least once. Ticks still owed a second after the end stay unsent.
  TickTally play(double seconds, const Watch& watch = nullptr);

 private:
  struct Game;
  struct Run;

  Client& client_;
  double hz_;
  std::vector<std::unique_ptr<Game>> games_;
};

}  // namespace wary
