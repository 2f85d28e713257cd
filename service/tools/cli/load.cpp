#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/dial_flags.h"
#include "service/tools/cli/load_run.h"
#include "service/tools/cli/output_file.h"
#include "service/tools/cli/stage.h"
#include "service/tools/games/capacity_search.h"
#include "service/tools/games/surveyed_level.h"

namespace wary {
namespace {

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

void check(const LoadOptions& options) {
  const LoadPlan& plan = options.plan;
  if (plan.threads && !plan.dial.address.empty()) {
    throw UsageError("--threads is for a server that this command starts, so not with --to");
  }
  if (options.probes && !options.find_max) throw UsageError("--probes is for --find-max");
  if (plan.npcs < plan.worlds && !options.find_max) {
    throw UsageError(fmt::format("--npcs is split over the worlds, so {} need at least {}",
                                 counted(plan.worlds, "world"), grouped(plan.worlds)));
  }
  if (!options.plot.empty()) check_output(options.plot, ".png", options.file.path, "--plot");
}

SearchReport find_max(const LoadOptions& options, const SurveyedLevel& surveyed) {
  LoadPlan plan = options.plan;
  plan.probing = true;
  const Room room = room_for_npcs(plan, surveyed, kMostNpcs);
  const std::size_t probes = options.probes.value_or(kDefaultProbes);
  const std::string level = title_of(options.file);
  say("Searching on {}, with up to {} of {:g} s", printable(level), counted(probes, "probe"),
      plan.seconds);

  CapacitySearch search(plan.worlds, plan.npcs, room.npcs);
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
  if (report.max_npcs == room.npcs) report.limit = room.limit;
  return report;
}

// The figures come first, so that a plot that cannot be written does not lose them.
template <typename Report>
void present(const Report& report, const LoadOptions& options) {
  options.json ? print_json(report) : print_text(report);
  if (options.plot.empty()) return;
  save_plot(report, title_of(options.file), options.plot);
  if (!options.json) print_row("Plot", printable(options.plot));
}

void load(const LoadOptions& options) try {
  check(options);
  const SurveyedLevel surveyed(read_stage(options.file));
  if (options.find_max) return present(find_max(options, surveyed), options);
  present(run_load(options.plan, surveyed, title_of(options.file)), options);
} catch (const LevelError& error) {
  throw ImportError(options.file.path + ": " + error.what());
}

}  // namespace

void add_load(Command parent) {
  Command command = parent.add_command("load", "Measure a server under a standard crowd");
  auto& options = command.keep<LoadOptions>();
  LoadPlan& plan = options.plan;
  command.option("--npcs", plan.npcs, {1, kMostNpcs}, "How many NPCs; --find-max starts here");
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
