// How a pursuer steers: for where its quarry is, for where it could head it off, or in between.
// Which it does can be told from the way that it runs, and the two are dodged differently.
#pragma once

#include "geometry/vec.h"

namespace wary {

struct Pursuer {
  Vec2 feet;
  float pace;     // Its speed over its quarry's, and less than 1.
  float reach;    // Nearer than this is caught.
  float cunning;  // From 0 for one who follows, to 1 for one who heads it off.

  // What it makes for, while its quarry runs along the unit vector `heading`.
  Vec2 aim(Vec2 quarry, Vec2 heading) const {
    return quarry + heading * (cunning * metres_to_meet(quarry, heading));
  }
  // Takes note of one sight of it, with a clear way to its quarry.
  void watch(Vec2 velocity, Vec2 quarry, Vec2 heading);

 private:
  float metres_to_meet(Vec2 quarry, Vec2 heading) const;
};

}  // namespace wary
