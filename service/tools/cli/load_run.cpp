#include "service/tools/cli/load_run.h"

#include <chrono>
#include <deque>

#include <unistd.h>

#include "service/tools/cli/console.h"
#include "service/tools/cli/interrupt.h"
#include "service/tools/client/scratch_world.h"
#include "service/tools/client/server_process.h"
#include "service/tools/games/paced_play.h"
#include "service/tools/games/standard_mix.h"
#include "service/tools/games/surveyed_level.h"

namespace wary {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double kWarmUpSeconds = 1;
constexpr Seconds kBetweenLines{1};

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
  for (const Need& need :
       {Need{"worlds", plan.worlds, limits.max_worlds()},
        Need{"entities", npcs + StandardMix::players_needed(npcs), limits.max_entities()},
        Need{"triangles", copies * level.extent().triangles, limits.max_triangles()},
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
  play.play(kWarmUpSeconds, [](const TickTally&) {
    stop_if_interrupted();
    return true;
  });
  const double server_before = server ? cpu_seconds(*server) : 0;
  const double game_before = cpu_seconds(getpid());
  const Clock::time_point start = Clock::now();
  report.ticks = play.play(plan.seconds, watch_for(plan, progress));
  const double seconds = Seconds(Clock::now() - start).count();
  if (server) report.server_cores = (cpu_seconds(*server) - server_before) / seconds;
  report.game_cores = (cpu_seconds(getpid()) - game_before) / seconds;
  stop_if_interrupted();
}

}  // namespace

LoadReport run_load(const LoadPlan& plan, const SurveyedLevel& surveyed, const std::string& level) {
  return on_server(plan, [&](Client& client, std::optional<pid_t> server) {
    check_room(client.server_info().limits(), surveyed, plan);
    LoadReport report{.npcs = plan.npcs,
                      .worlds = plan.worlds,
                      .copies = StandardMix::copies_needed(surveyed.floor, npcs_in_world(plan, 0))};
    std::deque<StandardMix> mixes;
    for (std::size_t i = 0; i < plan.worlds; ++i) {
      const MixOptions options{npcs_in_world(plan, i), plan.hz, plan.seed + i, report.copies};
      const StandardMix& mix = mixes.emplace_back(surveyed.scene, surveyed.floor, options);
      report.players += mix.players();
      report.fleers += mix.fleers();
      stop_if_interrupted();
    }
    ScratchWorld scratch(client, "load", mixes[0].level_copies(surveyed.level()), mixes[0].world());
    report.triangles = scratch.triangles();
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
      play.add(mixes[i], i == 0 ? scratch.name() : scratch.add_world(mixes[i].world()),
               stop_if_interrupted);
    }
    measure(play, plan, server, progress, report);

    const v1::ServerInfo info = client.server_info();
    report.threads = info.threads();
    report.resident_bytes = info.resident_bytes();
    report.peak_resident_bytes = info.peak_resident_bytes();
    return report;
  });
}

Room room_for_npcs(LoadPlan plan, const SurveyedLevel& surveyed, std::size_t most) {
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

}  // namespace wary
