// What one turn at a search for a route comes to, on the ground or in the air.
#pragma once

#include <algorithm>

#include "geometry/trace/tracer.h"

namespace wary {

struct Searched {
  static constexpr Effort kSlice = 3000;  // Of one turn.

  Effort effort = 0;
  bool done = true;
  bool awaits_tiles = false;

  // Counts its effort as traces, for their budget. A trace's own effort is counted by the tracer.
  void charge_to(Tracer& tracer) {
    const Effort traces = std::min(effort, kSlice) / 2;
    tracer.charge(traces);
    effort -= 2 * traces;
  }
};

}  // namespace wary
