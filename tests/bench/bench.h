// What the benchmarks share. Each compares two things within one run, taking turns, so that a busy
// machine slows both alike and the ratio still means something.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "service/observe/floor/floor.h"
#include "service/tools/client/client.h"
#include "service/tools/client/server_process.h"

namespace wary::bench {

void whole_tick();
void sight_rays();
void upload_against_embree();
void level_scaling();
void terrain_against_triangles();
void shared_level();
void moving_parts();
void even_ticks();
void npc_scaling();
void thread_scaling();
void steady_rate();
void npc_memory();
void idle_server();
void many_worlds();
void escape_plans();
void escape_crowd();
void spikes();
void crowds();
void short_routes();
void long_routes();
void flights();
void reach();
void areas();
void yardstick();
void rays_among_bodies();
void position_queries();
void strolling_town();

// Freedoom 2's MAP12 without its links, read once.
const SurveyedLevel& map12();

// The `wary` that was built with this program, serving in a process of its own.
struct Server {
  explicit Server(const std::vector<std::string>& flags = {});

  ServerProcess process;
  Client client;
};

template <typename Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values);

enum class Aim { kAtLeast, kAtMost };

// A measurement that a ratio was made from.
void note(const std::string& what, const std::string& value);
void report(const std::string& what, double value, Aim aim, double target, const char* unit = "x");

}  // namespace wary::bench
