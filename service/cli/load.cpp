#include <chrono>
#include <thread>

#include "service/cli/commands.h"
#include "service/cli/console.h"
#include "service/cli/interrupt.h"
#include "service/cli/load_report.h"
#include "service/cli/stage.h"
#include "service/client/scratch_world.h"
#include "service/sim/standard_mix.h"
#include "service/sim/surveyed_level.h"

namespace wary {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double kWarmUpSeconds = 1;
constexpr Seconds kBetweenLines{1};
constexpr Seconds kGrace{1};  // For ticks that are still owed when the time is up.

struct LoadOptions {
  LevelFile file;
  std::string address;
  std::optional<int> threads;
  MixOptions mix;
  double seconds = 10;
  bool json = false;
};

class Player {
 public:
  Player(Client& client, StandardMix& mix, std::string world, double hz)
      : stream_(client), mix_(mix), world_(std::move(world)), period_(1 / hz) {}

  void spawn_all() {
    while (!mix_.all_spawned()) {
      stop_if_interrupted();
      stream_.tick(mix_.next_request(world_), response_);
      mix_.take(response_);
    }
  }

  // Ticks fall due on a fixed schedule, so a slow one counts against those that it holds up.
  TickTally play(double seconds, ProgressLine* progress) {
    const auto wanted = std::max<std::uint64_t>(1, std::llround(seconds / period_.count()));
    const auto start = Clock::now() + period_;
    const auto end = start + Seconds(seconds) + kGrace;
    TickTally tally{.unsent = wanted};
    auto next_line = start + kBetweenLines;
    std::size_t shown = 0;
    for (std::uint64_t i = 0; i < wanted && (i == 0 || Clock::now() < end); ++i) {
      stop_if_interrupted();
      const v1::TickRequest& request = mix_.next_request(world_);
      const auto due = start + i * period_;
      std::this_thread::sleep_until(due);
      stream_.tick(request, response_);
      record(Clock::now() - due, tally);
      if (progress == nullptr || Clock::now() < next_line) continue;
      progress->show(ticks_since(std::exchange(shown, i + 1), tally, wanted));
      next_line = Clock::now() + kBetweenLines;
    }
    return tally;
  }

 private:
  void record(Seconds latency, TickTally& tally) {
    const v1::TickStats& stats = response_.stats();
    tally.latencies_ms.push_back(latency.count() * 1000);
    tally.compute_ms.push_back(stats.compute_seconds() * 1000);
    tally.late += latency > period_;
    --tally.unsent;
    tally.traces += stats.traces();
    for (const v1::Changes& changes : response_.changes()) tally.changes += changes.owners_size();
    tally.deferred += stats.deferred();
    tally.changes_pending += stats.changes_pending();
    tally.fleers_moving += mix_.take(response_);
  }

  std::string ticks_since(std::size_t first, const TickTally& tally, std::size_t wanted) const {
    const std::vector<double> recent(tally.latencies_ms.begin() + first, tally.latencies_ms.end());
    return fmt::format("Tick {} of {}: p50 {:.1f} ms, worst {:.1f} ms, {}, {} late so far",
                       tally.latencies_ms.size(), wanted, percentile(recent, 50),
                       percentile(recent, 100), counted(response_.stats().traces(), "trace"),
                       tally.late);
  }

  TickStream stream_;
  StandardMix& mix_;
  std::string world_;
  Seconds period_;
  v1::TickResponse response_;
};

// Before seconds and gigabytes are spent on a crowd that the server will refuse.
void check_room(const v1::Limits& limits, const SurveyedLevel& surveyed, std::size_t npcs) {
  const auto check = [&](std::uint64_t needed, std::uint64_t limit, const std::string& what) {
    if (needed <= limit) return;
    throw std::runtime_error(fmt::format("{} need {} {}, but the server's --max-{} is {}",
                                         counted(npcs, "NPC"), grouped(needed), what, what,
                                         grouped(limit)));
  };
  const std::size_t copies = StandardMix::copies_needed(surveyed.floor, npcs);
  check(npcs + StandardMix::players_needed(npcs), limits.max_entities(), "entities");
  check(copies * surveyed.level().extent().triangles, limits.max_triangles(), "triangles");
  check(copies * surveyed.level().data().parts.size(), limits.max_parts(), "parts");
}

LoadReport run_mix(Client& client, const SurveyedLevel& surveyed, const LoadOptions& options) {
  check_room(client.server_info().limits(), surveyed, options.mix.npcs);
  StandardMix mix(surveyed.scene, surveyed.floor, options.mix);
  stop_if_interrupted();
  const ScratchWorld world(client, "load", mix.level_copies(surveyed.level()), mix.world());
  LoadReport report{.npcs = options.mix.npcs,
                    .players = mix.players(),
                    .fleers = mix.fleers(),
                    .copies = mix.copies(),
                    .triangles = world.triangles(),
                    .floor_area = surveyed.floor.area() * mix.copies(),
                    .hz = options.mix.hz};
  say("{} and {} on {} × {} ({}, {} m² of floor)", counted(report.npcs, "NPC"),
      counted(report.players, "player"), report.copies, printable(title_of(options.file)),
      counted(report.triangles, "triangle"), grouped(std::llround(report.floor_area)));

  Player player(client, mix, world.name(), options.mix.hz);
  ProgressLine progress;
  progress.show("Warming up");
  player.spawn_all();
  player.play(kWarmUpSeconds, nullptr);
  report.ticks = player.play(options.seconds, &progress);

  const v1::ServerInfo server = client.server_info();
  report.threads = server.threads();
  report.resident_bytes = server.resident_bytes();
  report.peak_resident_bytes = server.peak_resident_bytes();
  return report;
}

void load(const LoadOptions& options) {
  if (options.threads && !options.address.empty()) {
    throw UsageError("--threads is for a server that this command starts, so not with --to");
  }
  const SurveyedLevel surveyed(read_stage(options.file));
  LoadReport report;
  with_server(options.address, options.threads,
              [&](Client& client) { report = run_mix(client, surveyed, options); });
  if (options.json) return print_json(report);
  print_text(report);
}

}  // namespace

void add_load(Command parent) {
  Command command = parent.add_command("load", "Measure a server under a standard crowd");
  auto& options = command.keep<LoadOptions>();
  command.option("--npcs", options.mix.npcs, {1, 400'000}, "How many NPCs");
  command.option("--hz", options.mix.hz, {1, 1000}, "Ticks a second");
  command.option("--seconds", options.seconds, {0.1, 86'400}, "How long, after a second's warm-up");
  command.option("--to", options.address, "A running server; without it, one is started")
      .takes("ADDR");
  command.option("--threads", options.threads, {1, 1024}, "For the server that is started");
  command.option("--seed", options.mix.seed, {0, 1e15}, "Places the crowd");
  add_json_flag(command, options.json);
  add_level_flags(command, options.file);
  command.run([&options] { load(options); });
}

}  // namespace wary
