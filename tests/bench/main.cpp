// Runs the benchmarks that are named, or all of them. A missed target is printed and does not fail
// the run, since timings depend on the machine; a wrong answer does.
#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/core.h>

#include "tests/bench/bench.h"

namespace {

struct Benchmark {
  std::string_view name;
  std::string_view summary;
  void (*run)();
};

constexpr auto kBenchmarks = std::to_array<Benchmark>({
    {"speed", "the standard tick, against its traces on Bullet and Embree",
     wary::bench::whole_tick},
    {"rays", "sight rays through gRPC, against Bullet in process", wary::bench::sight_rays},
    {"upload", "a million triangles uploaded and built, against Embree alone",
     wary::bench::upload_against_embree},
    {"triangles", "ten times the triangles", wary::bench::level_scaling},
    {"terrain", "2 km of terrain, against the same triangles",
     wary::bench::terrain_against_triangles},
    {"worlds", "twenty worlds on one level", wary::bench::shared_level},
    {"parts", "the standard tick with 1,000 moving parts", wary::bench::moving_parts},
    {"spread", "the slowest tick in a second, against the median", wary::bench::even_ticks},
    {"npcs", "ten times the NPCs, at one density", wary::bench::npc_scaling},
    {"threads", "two threads against one", wary::bench::thread_scaling},
    {"rate", "10,000 and 30,000 NPCs at 30 ticks a second", wary::bench::steady_rate},
    {"memory", "the server's memory for each NPC", wary::bench::npc_memory},
    {"idle", "a server that holds a world and is sent nothing", wary::bench::idle_server},
    {"split", "forty worlds of 250 NPCs against one of 10,000", wary::bench::many_worlds},
    {"plans", "an escape plan, against Detour's path query", wary::bench::escape_plans},
    {"escape", "the standard tick with its walkers on escape", wary::bench::escape_crowd},
    {"spikes", "the worst tick under orders that could make one long", wary::bench::spikes},
    {"crowds", "crowds at doors and in the open, against DetourCrowd", wary::bench::crowds},
    {"routes", "routes on MAP12, against Detour", wary::bench::short_routes},
    {"hills", "baking 2 km of hills, and routes across them against Detour",
     wary::bench::long_routes},
    {"flights", "routes for flyers, indoors and out, and a swarm that follows them",
     wary::bench::flights},
    {"reach", "how much of each Doom map a walker can get to, with its links", wary::bench::reach},
    {"areas", "routes and ticks with roads and moving fires, against none", wary::bench::areas},
    {"bodies", "rays among 10,000 bodies, against plain ones", wary::bench::rays_among_bodies},
    {"positions", "position queries, and routes out of sight", wary::bench::position_queries},
    {"town", "10,000 NPCs who wander and patrol", wary::bench::strolling_town},
    {"yardstick", "escapes from a perfect hunter, against the best possible",
     wary::bench::yardstick},
});

int usage() {
  fmt::print(stderr, "Usage: wary_bench [NAME...]\n");
  for (const Benchmark& b : kBenchmarks) fmt::print(stderr, "  {:<11}{}\n", b.name, b.summary);
  return 2;
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<Benchmark> chosen;
  for (int i = 1; i < argc; ++i) {
    const auto* found = std::find_if(kBenchmarks.begin(), kBenchmarks.end(),
                                     [&](const Benchmark& b) { return b.name == argv[i]; });
    if (found == kBenchmarks.end()) return usage();
    chosen.push_back(*found);
  }
  if (chosen.empty()) chosen.assign(kBenchmarks.begin(), kBenchmarks.end());
  for (const Benchmark& benchmark : chosen) {
    fmt::print("{}: {}\n", benchmark.name, benchmark.summary);
    benchmark.run();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "wary_bench: %s\n", error.what());
  return 1;
}
