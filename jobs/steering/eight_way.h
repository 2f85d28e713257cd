// Doom's chase: eight compass headings, each held for a while, and a strong dislike of turning
// straight round. In a corridor that dislike sends a monster the wrong way to the far end, so that
// it seems to flee.
#pragma once

#include "jobs/steering/pilot.h"

namespace wary {

class EightWay {
 public:
  // Starts on the heading nearest to `facing`.
  void face(Vec3 facing);
  // It was knocked into a wall, which counts as finding its heading blocked.
  void stumble() { stumbled_ = true; }

  Outcome step(const Moment& moment, const Leg& leg, bool allow_reverse, Vec3& feet);

  Vec3 heading() const;

 private:
  bool choose(const Moment& moment, Vec3 feet, const Leg& leg, bool allow_reverse);

  int point_ = 0;  // Eighths of a turn to the left of +X.
  float steps_left_ = 0;
  bool stumbled_ = false;
};

}  // namespace wary
