// The bounds on one world that an operator may move. Each is also a flag of `wary serve`.
#pragma once

#include <cstdint>

namespace wary {

struct WorldLimits {
  // Checked where numbers enter the process.
  float max_coordinate = 100'000;       // Metres from the origin, on each axis.
  float max_sense_range = 1000;         // Metres.
  float max_speed = 200;                // Metres a second.
  std::uint32_t max_probe_rays = 1024;  // Slices × divisions.
  std::uint32_t max_attempts = 256;
  std::uint32_t max_contacts = 256;

  // Checked by the tick, which rejects the rows that would pass them.
  std::uint32_t max_entities = 200'000;
  std::uint32_t max_parts = 50'000;
  std::uint32_t max_prefabs = 10'000;  // That ticks have added.
  std::uint32_t max_profiles = 256;
  std::uint32_t max_movers = 60'000;  // NPCs that can have a move, so that all moves fit one reply.

  // Refreshes and plans past this wait for a later tick, whatever the tick's own budget.
  std::uint32_t max_traces = 2'000'000;
};

// These bound the work of one job, and are fixed.
inline constexpr std::uint32_t kMaxCandidates = 256;  // Subjects a refresh, or noises a tick.
inline constexpr std::uint32_t kMaxEvents = 384;      // Noises or events that one entry holds.
inline constexpr std::uint32_t kMaxEntries = 32;      // Keys on one blackboard.
inline constexpr std::uint32_t kMaxThreats = 16;      // Entities and positions in one flee order.
inline constexpr std::uint32_t kMaxDebugged = 64;     // NPCs whose traces one tick returns.

inline constexpr std::uint32_t kMaxLinks = 20'000;  // In a level or a world.

// A tick waits while a prefab that it adds is built.
inline constexpr std::uint32_t kMaxPrefabTriangles = 65'536;

}  // namespace wary
