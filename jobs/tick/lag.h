// A game may act on a move a tick or more after it was made. Steering from a pose that has yet to
// show those moves would repeat every correction, and so shake. This finds how late the game is,
// from which of the last few moves its poses show, and says what is still to come.
#pragma once

#include <array>

#include "geometry/vec.h"

namespace wary {

class Lag {
 public:
  // Once a tick, with its pose. Returns how far the moves that it has yet to show will take it.
  Vec3 pending(Vec3 feet);
  // After the tick, with how far its move goes.
  void advise(Vec3 step);

 private:
  static constexpr std::size_t kSteps = 4;  // So it follows a game that is up to 3 ticks late.

  Vec3 last_feet_{kInfinity};
  std::array<Vec3, kSteps> steps_{};    // The latest first.
  std::array<float, kSteps> misfit_{};  // Of each, with what its poses did of late.
  std::size_t ticks_ = 0;
};

}  // namespace wary
