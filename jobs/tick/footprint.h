// How much memory a world may need, worked out from sizes and counts.
//
// Poses alone can fill every blackboard's surroundings and sight, and a pose cannot be refused, so
// those are counted as full from the start. What only a row can add, such as a noise heard, is
// counted as it stands. A tick's rows are priced before they apply, each at the most that it can
// add; measuring again takes back what they did not use.
#pragma once

#include <cstddef>
#include <functional>

#include "jobs/tick/simulation.h"

namespace wary {

struct Footprint {
  std::size_t bytes = 0;
  std::size_t ears = 0;  // Blackboard entries that one noise can reach.

  Footprint& operator+=(const Footprint& more) {
    bytes += more.bytes;
    ears += more.ears;
    return *this;
  }
};

// Without the level and its navmeshes, which worlds share.
Footprint footprint_of(const WorldSetup& setup);
// Visits every entity.
Footprint footprint_of(const Simulation& simulation);

// Whether a row of that list of the request may add so much.
using AdmitRow = std::function<bool(const char* list, std::uint32_t row, const Footprint& more)>;

// These ask about each row that can make the world grow, and drop those that are refused.
// Profiles, relations, spawns, updates and parts.
void admit_contents(const Simulation& simulation, TickInput& input, const AdmitRow& admit);
// Damage and reports.
void admit_events(TickInput& input, const AdmitRow& admit);

// What one noise can add to one entry.
std::size_t bytes_a_noise_heard();

}  // namespace wary
