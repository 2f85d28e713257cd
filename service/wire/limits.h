// Every bound that an operator may move.
#pragma once

#include <cstdint>
#include <string>

#include "jobs/world/limits.h"

namespace wary {

struct ServerLimits {
  WorldLimits world;  // Its max_movers is ignored here: it follows from max_reply_bytes.
  std::uint32_t max_tick_rows = 1'000'000;
  std::uint32_t max_query_rows = 65'536;
  std::uint32_t max_query_traces = 5'000'000;
  float max_sweep_length = 2'500'000;  // Metres.
  std::uint32_t max_triangles = 20'000'000;
  std::uint32_t max_terrain_samples = 100'000'000;
  std::uint32_t max_levels = 64;
  std::uint32_t max_worlds = 256;
  std::uint32_t max_queue = 32;
  std::uint32_t max_request_bytes = 8 << 20;
  std::uint32_t max_reply_bytes = 4 << 20;  // What gRPC clients take by default.
  std::uint32_t max_memory_mib = 4096;
  float max_world_share = 0.5;
  float max_query_seconds = 10;
  float max_tick_wait_seconds = 1;
  float max_navmesh_seconds = 120;
  std::uint32_t max_calls = 512;
  std::uint32_t max_streams = 512;
  float max_stall_seconds = 60;
  float max_idle_seconds = 0;  // 0: worlds never expire.
};

struct LimitInfo {
  const char* name;  // As in the Limits message.
  double least;
  double most;
  const char* help;

  // Such as "--max-entities".
  std::string flag() const {
    std::string text = std::string("--") + name;
    for (char& letter : text) letter = letter == '_' ? '-' : letter;
    return text;
  }
};

// Calls visit(LimitInfo, member) for each limit. Flags, the log and GetServerInfo all come from
// this list.
template <class Limits, class Visit>
void for_each_limit(Limits& limits, Visit visit) {
  const auto limit = [&](const char* name, auto& member, double least, double most,
                         const char* help) {
    visit(LimitInfo{name, least, most, help}, member);
  };
  auto& world = limits.world;
  limit("max_coordinate", world.max_coordinate, 1, 1e6, "Metres from the origin, on each axis");
  limit("max_sense_range", world.max_sense_range, 1, 1e5, "Metres that a sense or noise reaches");
  limit("max_speed", world.max_speed, 1, 1e4, "Metres a second, of a body or an impulse");
  limit("max_probe_rays", world.max_probe_rays, 1, 65'536, "Slices times divisions");
  limit("max_attempts", world.max_attempts, 1, 65'536, "Spots that a flee plan samples");
  limit("max_contacts", world.max_contacts, 1, kMaxCandidates, "Contacts of one perception");
  limit("max_entities", world.max_entities, 1, 1e8, "Entities in a world");
  limit("max_parts", world.max_parts, 0, 1e7, "Parts in a level or a world");
  limit("max_prefabs", world.max_prefabs, 0, 1e7, "Prefabs that ticks add to a world");
  limit("max_profiles", world.max_profiles, 1, 65'535, "Profiles in a world");
  limit("max_traces", world.max_traces, 1, 4e9, "Traces in a tick; the rest of its work waits");
  limit("max_tick_rows", limits.max_tick_rows, 1, 1e9, "Rows in all the lists of a tick");
  limit("max_query_rows", limits.max_query_rows, 1, 1e8, "Rows in a query");
  limit("max_query_traces", limits.max_query_traces, 1, 4e9, "Traces that a query may need");
  limit("max_sweep_length", limits.max_sweep_length, 1, 1e12, "Metres of all a query's sweeps");
  limit("max_triangles", limits.max_triangles, 1, 1e9, "Triangles in a level");
  limit("max_terrain_samples", limits.max_terrain_samples, 0, 1e9, "Heights in a level's terrains");
  limit("max_levels", limits.max_levels, 1, 1e6, "Levels");
  limit("max_worlds", limits.max_worlds, 1, 1e6, "Worlds");
  limit("max_queue", limits.max_queue, 1, 1024, "Ticks in hand for a world; queries; uploads");
  limit("max_request_bytes", limits.max_request_bytes, 1 << 16, 1 << 27, "Bytes in a request");
  limit("max_reply_bytes", limits.max_reply_bytes, 1 << 16, 1 << 30, "Bytes in a reply");
  limit("max_memory_mib", limits.max_memory_mib, 16, 1 << 24, "MiB for levels, worlds, requests");
  limit("max_world_share", limits.max_world_share, 0.001, 1, "Of that memory, for one world");
  limit("max_query_seconds", limits.max_query_seconds, 0.001, 1e6, "That a query may run for");
  limit("max_tick_wait_seconds", limits.max_tick_wait_seconds, 0, 1e6,
        "That a tick waits for its world's queries; then they fail");
  limit("max_navmesh_seconds", limits.max_navmesh_seconds, 0.001, 1e6,
        "That CreateWorld or a query spends on building navmeshes");
  limit("max_calls", limits.max_calls, 1, 1e5, "Calls in hand, streams aside");
  limit("max_streams", limits.max_streams, 1, 1e5, "Open streams of ticks");
  limit("max_stall_seconds", limits.max_stall_seconds, 0.001, 1e6,
        "That a streamed reply may lie unread, or an upload pause");
  limit("max_idle_seconds", limits.max_idle_seconds, 0, 1e8,
        "Without a tick or a query; then a world is deleted. 0: never");
}

}  // namespace wary
