#include "jobs/senses/din.h"

#include <cmath>

namespace wary {
namespace {

constexpr double kSoundsATick = 1200;  // Besides the usual. About 5 ms of one core, among walls.
constexpr double kMemory = 1;          // Seconds.
constexpr double kHeadroom = 1.25;

}  // namespace

std::span<const Din::Listener> Din::put_off(std::vector<Listener>& due, double now) {
  const double seconds = now - std::exchange(last_time_, now);
  if (!(seconds > 0 && seconds < kLongestWait)) return {};
  std::ranges::sort(due, {}, [](const Listener& each) { return std::pair(each.oldest, each.row); });

  // Enough that, at this rate, nobody waits too long.
  double allowed = kSoundsATick + kHeadroom * usual_ * seconds;
  double ahead = 0;
  for (const Listener& each : due) {
    const double ticks_left = std::floor((each.oldest + kLongestWait - now) / seconds);
    allowed = std::max(allowed, (ahead += each.sounds) / std::max(1 + ticks_left, 1.0));
  }
  std::size_t served = 0;
  double sounds = 0;
  for (; served < due.size() && sounds < allowed; ++served) sounds += due[served].sounds;
  usual_ += (sounds / seconds - usual_) * seconds / kMemory;
  return std::span(due).subspan(served);
}

}  // namespace wary
