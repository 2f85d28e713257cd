#include <chrono>
#include <deque>

#include <unistd.h>

#include "service/base/timers.h"
#include "service/observe/floor/floor.h"
#include "service/tools/cli/command.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/environment.h"
#include "service/tools/cli/level_file.h"
#include "service/tools/cli/load_report.h"
#include "service/tools/client/client.h"
#include "service/tools/client/server_process.h"
#include "service/tools/games/abbey.h"
#include "service/tools/games/capacity_search.h"
#include "service/tools/games/countryside.h"
#include "service/tools/games/paced_play.h"
#include "service/tools/games/standard_mix.h"

namespace wary {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double kWarmUpSeconds = 1;
constexpr Seconds kBetweenLines{1};

struct LoadPlan {
  Dial dial;  // With no address, each run starts a server of its own, with `threads` if given.
  std::optional<int> threads;
  std::string mix = "standard";
  std::size_t npcs = 1000;  // At least one for each world.
  std::size_t worlds = 1;
  double hz = 30;
  double seconds = 10;
  std::uint64_t seed = 1;
  bool probing = false;  // It says nothing, and ends early once the rate is lost.
};

struct NpcLimit {
  std::size_t npcs;
  std::string limit;  // The flag that allows no more, such as "--max-entities".
};

// Calls work(client, the server's process if it is our own).
template <typename Work>
auto on_server(const LoadPlan& plan, const Work& work) {
  defer_interrupts();
  if (!plan.dial.address.empty()) {
    Client client(plan.dial);
    return work(client, std::optional<pid_t>());
  }
  std::vector<std::string> flags;
  if (plan.threads) flags = {"--threads", std::to_string(*plan.threads)};
  ServerProcess server(flags);
  Client client(server.address());
  try {
    return work(client, std::optional(server.pid()));
  } catch (const ClientError&) {
    server.check_not_dying();
    throw;
  }
}

// The first worlds take the remainder.
std::size_t npcs_in_world(const LoadPlan& plan, std::size_t world) {
  return plan.npcs / plan.worlds + (world < plan.npcs % plan.worlds ? 1 : 0);
}

struct Need {
  std::string what;  // As in the limit's flag.
  std::uint64_t needed;
  std::uint64_t limit;
};

std::optional<Need> unmet_need(const v1::Limits& limits, const SurveyedLevel& surveyed,
                               const LoadPlan& plan) {
  const std::size_t npcs = npcs_in_world(plan, 0);
  const std::size_t copies = StandardMix::copies_needed(surveyed.floor, npcs);
  const Level& level = surveyed.level();
  std::uint64_t triangles = level.extent().triangles;  // Of meshes.
  std::uint64_t samples = 0;
  for (const Terrain& terrain : level.data().terrains) {
    triangles -= wary::measure(terrain, UpAxis::kY).triangles;
    samples += terrain.heights.size();
  }
  for (const Need& need :
       {Need{"worlds", plan.worlds, limits.max_worlds()},
        Need{"entities", npcs + StandardMix::players_needed(npcs), limits.max_entities()},
        Need{"triangles", copies * triangles, limits.max_triangles()},
        Need{"terrain-samples", copies * samples, limits.max_terrain_samples()},
        Need{"parts", copies * level.data().parts.size(), limits.max_parts()}}) {
    if (need.needed > need.limit) return need;
  }
  return std::nullopt;
}

// Before seconds and gigabytes are spent on a crowd that the server will refuse.
void check_room(const v1::Limits& limits, const SurveyedLevel& surveyed, const LoadPlan& plan) {
  const std::optional<Need> need = unmet_need(limits, surveyed, plan);
  if (!need) return;
  throw std::runtime_error(fmt::format("{} need {} {}, but the server's --max-{} is {}",
                                       counted(plan.npcs, "NPC"), grouped(need->needed), need->what,
                                       need->what, grouped(need->limit)));
}

// Shows a line of progress each second. A probe gives up instead, once it cannot hold the rate.
PacedPlay::Watch watch_for(const LoadPlan& plan, ProgressLine& progress) {
  return [&plan, &progress, shown = std::size_t{0},
          next_line = Clock::now() + kBetweenLines](const TickTally& tally) mutable {
    stop_if_interrupted();
    if (Clock::now() < next_line || tally.answered() == shown) return true;
    if (plan.probing) return tally.can_hold_rate();
    const std::vector<double> recent(tally.latencies_ms.begin() + shown, tally.latencies_ms.end());
    shown = tally.answered();
    progress.show(fmt::format("Tick {} of {}: p50 {:.1f} ms, worst {:.1f} ms, {} late so far",
                              shown, shown + tally.unsent, percentile(recent, 50),
                              percentile(recent, 100), tally.late));
    next_line += kBetweenLines;
    return true;
  };
}

void measure(PacedPlay& play, const LoadPlan& plan, std::optional<pid_t> server,
             ProgressLine& progress, LoadReport& report) {
  const TickTally warm_up = play.play(kWarmUpSeconds, [](const TickTally&) {
    stop_if_interrupted();
    return true;
  });
  report.first_second_max_ms =
      std::max(report.first_second_max_ms, percentile(warm_up.latencies_ms, 100));
  const double server_before = server ? cpu_seconds(*server) : 0;
  const double game_before = cpu_seconds(getpid());
  const Clock::time_point start = Clock::now();
  report.ticks = play.play(plan.seconds, watch_for(plan, progress));
  const double seconds = Seconds(Clock::now() - start).count();
  if (server) report.server_cores = (cpu_seconds(*server) - server_before) / seconds;
  report.game_cores = (cpu_seconds(getpid()) - game_before) / seconds;
  stop_if_interrupted();
}

// `level` is what to call it. Ctrl-C is deferred from here on.
LoadReport run_load(const LoadPlan& plan, const SurveyedLevel& surveyed, const std::string& level) {
  return on_server(plan, [&](Client& client, std::optional<pid_t> server) {
    check_room(client.server_info().limits(), surveyed, plan);
    LoadReport report{.mix = plan.mix,
                      .npcs = plan.npcs,
                      .worlds = plan.worlds,
                      .copies = StandardMix::copies_needed(surveyed.floor, npcs_in_world(plan, 0))};
    std::deque<StandardMix> mixes;
    for (std::size_t i = 0; i < plan.worlds; ++i) {
      const MixOptions options{npcs_in_world(plan, i), plan.hz, plan.seed + i, report.copies,
                               plan.mix == "horde"  ? MixOptions::Crowd::kHorde
                               : plan.mix == "town" ? MixOptions::Crowd::kTown
                                                    : MixOptions::Crowd::kStandard};
      const StandardMix& mix = mixes.emplace_back(surveyed.scene, surveyed.floor, options);
      report.players += mix.players();
      report.fleers += mix.fleers();
      stop_if_interrupted();
    }
    ScratchWorld scratch(client, "load", mixes[0].level_copies(surveyed.level()), mixes[0].world());
    report.triangles = scratch.triangles();
    report.bake_seconds = scratch.create_seconds();
    report.floor_area = surveyed.floor.area() * report.copies;

    ProgressLine progress;
    if (!plan.probing) {
      say("{} and {} {}on {} × {} ({}, {} m² of floor)", counted(report.npcs, "NPC"),
          counted(report.players, "player"),
          plan.worlds > 1 ? fmt::format("in {} worlds, each ", plan.worlds) : "", report.copies,
          printable(level), counted(report.triangles, "triangle"),
          grouped(std::llround(report.floor_area)));
      progress.show("Warming up");
    }
    PacedPlay play(client, plan.hz);
    for (std::size_t i = 0; i < plan.worlds; ++i) {
      const std::string world = i == 0 ? scratch.name() : scratch.add_world(mixes[i].world());
      report.first_second_max_ms =
          std::max(report.first_second_max_ms, play.add(mixes[i], world, stop_if_interrupted));
    }
    measure(play, plan, server, progress, report);

    const v1::ServerInfo info = client.server_info();
    report.threads = info.threads();
    report.resident_bytes = info.resident_bytes();
    report.peak_resident_bytes = info.peak_resident_bytes();
    return report;
  });
}

// The most NPCs that the server's limits admit, up to `most`. Throws if a world cannot have one.
NpcLimit npc_limit(LoadPlan plan, const SurveyedLevel& surveyed, std::size_t most) {
  const v1::Limits limits = on_server(plan, [](Client& client, std::optional<pid_t>) {
    return v1::Limits(client.server_info().limits());
  });
  plan.npcs = plan.worlds;
  check_room(limits, surveyed, plan);
  for (++plan.npcs; plan.npcs <= most; ++plan.npcs) {
    if (const auto need = unmet_need(limits, surveyed, plan)) {
      return {plan.npcs - 1, "--max-" + need->what};
    }
  }
  return {most, "--npcs"};
}

constexpr std::size_t kMostNpcs = 400'000;
constexpr std::size_t kDefaultProbes = 24;

struct LoadOptions {
  LevelFile file;
  LoadPlan plan;
  bool find_max = false;
  std::optional<std::size_t> probes;
  std::string plot;
  bool json = false;
};

bool is_outdoors(const LoadOptions& options) { return options.plan.mix == "outdoors"; }

std::string title_of(const LoadOptions& options) {
  return is_outdoors(options) ? "the built-in countryside" : title_of(options.file);
}

void check(const LoadOptions& options) {
  const LoadPlan& plan = options.plan;
  if (is_outdoors(options) && !options.file.paths.empty()) {
    throw UsageError("--mix outdoors has a level of its own, so it takes no FILE");
  }
  if (plan.threads && !plan.dial.address.empty()) {
    throw UsageError("--threads is for a server that this command starts, so not with --to");
  }
  if (options.probes && !options.find_max) throw UsageError("--probes is for --find-max");
  if (plan.npcs < plan.worlds && !options.find_max) {
    throw UsageError(fmt::format("--npcs is split over the worlds, so {} need at least {}",
                                 counted(plan.worlds, "world"), grouped(plan.worlds)));
  }
  if (!options.plot.empty()) check_output(options.plot, ".png", options.file.paths, "--plot");
}

SearchReport find_max(const LoadOptions& options, const SurveyedLevel& surveyed) {
  LoadPlan plan = options.plan;
  plan.probing = true;
  const NpcLimit most = npc_limit(plan, surveyed, kMostNpcs);
  const std::size_t probes = options.probes.value_or(kDefaultProbes);
  const std::string level = title_of(options);
  say("Searching on {}, with up to {} of {:g} s", printable(level), counted(probes, "probe"),
      plan.seconds);

  CapacitySearch search(plan.worlds, plan.npcs, most.npcs);
  SearchReport report;
  for (auto npcs = search.next(); npcs && report.probes.size() < probes; npcs = search.next()) {
    plan.npcs = *npcs;
    const LoadReport& probe = report.probes.emplace_back(run_load(plan, surveyed, level));
    say("{}", probe_line(probe));
    search.record(plan.npcs, probe.ticks.holds_rate(),
                  percentile(probe.ticks.latencies_ms, 99) / probe.ticks.period_ms());
  }
  report.max_npcs = search.best();
  report.too_many = search.too_many();
  report.settled = !search.next();
  if (report.max_npcs == most.npcs) report.limit = most.limit;
  return report;
}

// The figures come first, so that a plot that cannot be written does not lose them.
template <typename Report>
void present(const Report& report, const LoadOptions& options) {
  options.json ? print_json(report) : print_text(report);
  if (options.plot.empty()) return;
  save_plot(report, title_of(options), options.plot);
  if (!options.json) print_row("Plot", printable(options.plot));
}

void load(const LoadOptions& options) try {
  check(options);
  const SurveyedLevel surveyed(
      read_level_or(options.file, is_outdoors(options) ? countryside : abbey));
  if (options.find_max) return present(find_max(options, surveyed), options);
  present(run_load(options.plan, surveyed, title_of(options)), options);
} catch (const LevelError& error) {
  throw ImportError(listed(options.file) + ": " + error.what());
}

}  // namespace

void add_load(Command parent) {
  Command command = parent.add_command("load", "Measure a server under a standard crowd");
  auto& options = command.keep<LoadOptions>();
  LoadPlan& plan = options.plan;
  command.option("--npcs", plan.npcs, {1, kMostNpcs}, "How many NPCs; --find-max starts here");
  command.choice("--mix", plan.mix, {"standard", "outdoors", "horde", "town"}, "Which crowd");
  command.option("--worlds", plan.worlds, {1, 1024}, "Split the NPCs over this many worlds");
  command.option("--hz", plan.hz, {1, 1000}, "Ticks a second");
  command.option("--seconds", plan.seconds, {0.1, 86'400}, "How long, after a second's warm-up");
  command.flag("--find-max", options.find_max, "Search for the most NPCs that hold the rate");
  command.option("--probes", options.probes, {1, 100},
                 fmt::format("The most runs that the search makes (default {})", kDefaultProbes));
  command.option("--to", plan.dial.address, "A running server; without it, one is started")
      .takes("ADDR");
  command.option("--threads", plan.threads, {1, 1024}, "For the server that is started");
  command.option("--seed", plan.seed, {0, 1e15}, "Places the crowd");
  command.option("--plot", options.plot, "Draw the latencies").takes("OUT.png");
  add_json_flag(command, options.json);
  add_level_flags(command, options.file);
  add_dial_flags(command, plan.dial);
  command.run([&options] { load(options); });
}

}  // namespace wary
