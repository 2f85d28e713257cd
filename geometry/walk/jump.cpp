#include "geometry/walk/jump.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kGravity = 15;  // Metres a second, each second. Real gravity looks slow in a game.
constexpr float kHop = 0.18F;   // Of its length.

float seconds_to_fall(float height) { return std::sqrt(2 * std::max(height, 0.0F) / kGravity); }

}  // namespace

Jump::Jump(Vec3 from, Vec3 to, float level)
    : from_(from),
      to_(to),
      top_(level + kHop * glm::distance(flat(from), flat(to))),
      over_(2 * seconds_to_fall(top_ - level)),
      rising_(seconds_to_fall(top_ - from.y) - over_ / 2),
      falling_(seconds_to_fall(top_ - to.y) - over_ / 2) {}

Vec3 Jump::feet_after(float seconds) const {
  if (seconds <= 0) return from_;
  if (seconds >= this->seconds()) return to_;
  const float share = std::clamp((seconds - rising_) / std::max(over_, 1e-6F), 0.0F, 1.0F);
  return at_height(flat(from_) + flat(to_ - from_) * share,
                   top_ - kGravity / 2 * square(seconds - rising_ - over_ / 2));
}

}  // namespace wary
