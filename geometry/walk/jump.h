// A jump: straight up to a level that clears everything, over on a parabola, and straight down. Its
// height follows gravity throughout.
#pragma once

#include "geometry/vec.h"

namespace wary {

class Jump {
 public:
  // `level` is no lower than either end.
  Jump(Vec3 from, Vec3 to, float level);

  float seconds() const { return rising_ + over_ + falling_; }
  Vec3 feet_after(float seconds) const;
  // The same by `share` of the way over, from 0 to 1.
  Vec3 feet_over(float share) const { return feet_after(rising_ + share * over_); }
  float top() const { return top_; }

 private:
  Vec3 from_;
  Vec3 to_;
  float top_;
  float over_;  // Seconds, as are these.
  float rising_;
  float falling_;
};

}  // namespace wary
