// How much memory a world holds, and how much a tick's rows may add.
//
// Rows are priced before they apply, each at about the most that it can add; measuring again takes
// back what they did not use. Poses alone can multiply contacts, and a pose cannot be refused, so
// the pools of contacts ask for their own memory as they grow (WorldSetup::grant).
#pragma once

#include <cstddef>
#include <functional>

#include "jobs/tick/simulation.h"

namespace wary {

struct Footprint {
  std::size_t bytes = 0;
  std::size_t bytes_a_noise = 0;  // What one noise can add, if every listener hears it.

  Footprint& operator+=(const Footprint& more) {
    bytes += more.bytes;
    bytes_a_noise += more.bytes_a_noise;
    return *this;
  }
};

// Without the level and its tiles, which worlds share.
Footprint footprint_of(const WorldSetup& setup);
// Visits every entity.
Footprint footprint_of(const Simulation& simulation);

// Whether a row of that list of the request may add so much.
using AdmitRow = std::function<bool(const char* list, std::uint32_t row, const Footprint& more)>;

// These ask about each row that can make the world grow, and drop those that are refused.
// Profiles, relations, spawns, updates, prefabs, parts, volumes and links.
void admit_contents(const Simulation& simulation, TickInput& input, const AdmitRow& admit);
// Damage, reports and orders.
void admit_events(const Simulation& simulation, TickInput& input, const AdmitRow& admit);

}  // namespace wary
