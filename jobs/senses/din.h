// Spreads a sudden din over several ticks. A steady one is heard as it comes, since putting it off
// would save nothing.
#pragma once

#include <span>
#include <vector>

#include "jobs/world/entry_table.h"

namespace wary {

class Din {
 public:
  static constexpr double kLongestWait = 0.75;  // Seconds from a noise, if its listener is due.

  // A listener that is due, and has sounds to trace.
  struct Listener {
    double oldest;  // When the first of them was made.
    EntryRow row;
    std::uint32_t sounds;
  };

  // Once a tick. Reorders `due`, and returns those of them that can wait for a later tick.
  std::span<const Listener> put_off(std::vector<Listener>& due, double now);

 private:
  double last_time_ = kBeforeTime;
  double usual_ = 0;  // Sounds a second, of late.
};

}  // namespace wary
