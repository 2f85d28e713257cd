// Hunters chase a crowd that flees them, while doors open and shut and lifts go up and down.
#pragma once

#include <map>
#include <string>

#include "service/observe/floor/floor.h"
#include "service/tools/games/oracle.h"
#include "tests/jobs/game.h"

namespace wary::test {

class Soak {
 public:
  static constexpr EntityId kFleers = 200;  // The ids below this. Hunters follow.
  static constexpr EntityId kHunters = 20;

  Soak(LevelData level, unsigned seed, Planner planner);
  void run(double seconds);

  Game game;
  std::size_t steps_judged = 0;  // Those that moved.
  std::vector<std::string> faults;
  // Fleers that kept within a metre of one spot for two seconds while neither hidden nor cornered,
  // and the tick on which that was so.
  std::map<EntityId, std::size_t> stuck;

 private:
  struct Anchor {
    Vec3 spot;
    double since;
  };

  void give_orders();
  void move_parts();
  void judge(const Move& move, Vec3 from);
  void watch_progress(const Move& move);

  LevelData level_;
  Oracle oracle_;
  Dice dice_;
  std::size_t ticks_ = 0;
  std::vector<Body> bodies_;  // By id.
  std::map<EntityId, Anchor> anchors_;
};

}  // namespace wary::test
