#include "jobs/tick/lag.h"

#include <algorithm>
#include <utility>

namespace wary {
namespace {

constexpr float kKept = 0.9F;  // Of a misfit, each tick.
constexpr float kClearlyBetter = 0.3F;
constexpr float kRounding = 1e-4F;  // Of a step's square.

}  // namespace

Vec3 Lag::pending(Vec3 feet) {
  const Vec3 shown = feet - std::exchange(last_feet_, feet);
  // One that the game holds still tells nothing, and has nothing to come.
  if (!is_finite(shown) || (shown == Vec3(0) && steps_[ticks_] != Vec3(0))) return Vec3(0);
  for (std::size_t i = 0; i < kSteps; ++i) {
    misfit_[i] =
        kKept * misfit_[i] + length_squared(shown - steps_[i]) + kRounding * length_squared(shown);
  }
  const auto best = std::ranges::min_element(misfit_);
  if (*best < kClearlyBetter * misfit_[ticks_]) ticks_ = best - misfit_.begin();
  Vec3 sum{0};
  for (std::size_t i = 0; i < ticks_; ++i) sum += steps_[i];
  return sum;
}

void Lag::advise(Vec3 step) {
  std::shift_right(steps_.begin(), steps_.end(), 1);
  steps_[0] = step;
}

}  // namespace wary
