#include "service/tools/cli/load_report.h"

#include <algorithm>
#include <cmath>

#include "service/tools/cli/console.h"
#include "service/tools/cli/json.h"

namespace wary {
namespace {

double megabytes(std::uint64_t bytes) { return bytes / 1e6; }

// A sum over the ticks as a mean for one tick of every world.
double per_period(const LoadReport& report, std::uint64_t sum) {
  return report.ticks.per_tick(sum) * report.worlds;
}

double share_moving(const LoadReport& report) {
  return report.fleers == 0 ? 0 : per_period(report, report.ticks.fleers_moving) / report.fleers;
}

std::string crowd_of(const LoadReport& report) {
  return fmt::format("{}{} on {}", counted(report.npcs, "NPC"),
                     report.worlds > 1 ? " in " + counted(report.worlds, "world") : "",
                     counted(report.threads, "thread"));
}

std::string rate_of(const LoadReport& report) {
  return fmt::format("{:g} {} a second", report.ticks.hz, report.ticks.hz == 1 ? "tick" : "ticks");
}

Json json_of(const LoadReport& report) {
  const TickTally& ticks = report.ticks;
  Json phases;
  for (std::size_t i = 0; i < ticks.phase_ms.size(); ++i) {
    phases[TickTally::kPhases[i]] = ticks.per_tick(ticks.phase_ms[i]);
  }
  Json json{{"mix", report.mix},
            {"npcs", report.npcs},
            {"worlds", report.worlds},
            {"players", report.players},
            {"fleers", report.fleers},
            {"level_copies", report.copies},
            {"triangles", report.triangles},
            {"floor_square_meters", report.floor_area},
            {"hz", ticks.hz},
            {"server_threads", report.threads},
            {"holds_rate", ticks.holds_rate()},
            {"ticks", ticks.answered()},
            {"late_ticks", ticks.late},
            {"unsent_ticks", ticks.unsent},
            {"p50_ms", percentile(ticks.latencies_ms, 50)},
            {"p90_ms", percentile(ticks.latencies_ms, 90)},
            {"p99_ms", percentile(ticks.latencies_ms, 99)},
            {"max_ms", percentile(ticks.latencies_ms, 100)},
            {"bake_seconds", report.bake_seconds},
            {"first_second_max_ms", report.first_second_max_ms},
            {"compute_p50_ms", percentile(ticks.compute_ms, 50)},
            {"phase_ms", phases},
            {"traces_per_tick", per_period(report, ticks.traces)},
            {"changes_per_tick", per_period(report, ticks.changes)},
            {"deferred_per_tick", per_period(report, ticks.deferred)},
            {"changes_pending_per_tick", per_period(report, ticks.changes_pending)},
            {"fleers_moving_share", share_moving(report)},
            {"server_memory_mb", megabytes(report.resident_bytes)},
            {"server_peak_memory_mb", megabytes(report.peak_resident_bytes)},
            {"game_cpu_cores", report.game_cores}};
  if (report.server_cores) json["server_cpu_cores"] = *report.server_cores;
  return json;
}

// Those that take a twentieth of the time or more.
std::string main_phases(const TickTally& ticks) {
  double whole = 0;
  for (const double ms : ticks.phase_ms) whole += ms;
  std::string text;
  for (std::size_t i = 0; i < ticks.phase_ms.size(); ++i) {
    const double percent = 100 * ticks.phase_ms[i] / whole;
    if (percent < 5) continue;
    text += fmt::format("{}{} {:.0f}%", text.empty() ? "" : ", ", TickTally::kPhases[i], percent);
  }
  return text;
}

void print_rows(const LoadReport& report) {
  const TickTally& ticks = report.ticks;
  const auto ms = [&](int percent) { return percentile(ticks.latencies_ms, percent); };
  const auto mean = [&](std::uint64_t sum) { return grouped(std::ceil(per_period(report, sum))); };
  print_row("Latency", fmt::format("p50 {:.2f} ms, p90 {:.2f} ms, p99 {:.2f} ms, worst {:.2f} ms",
                                   ms(50), ms(90), ms(99), ms(100)));
  print_row("Warm-up", fmt::format("{:.2f} s of baking; the first second's worst tick {:.2f} ms",
                                   report.bake_seconds, report.first_second_max_ms));
  print_row("Compute", fmt::format("p50 {:.2f} ms", percentile(ticks.compute_ms, 50)));
  print_row("Phases", main_phases(ticks));
  print_row(
      "Ticks",
      fmt::format("{}, of which {} late{}", grouped(ticks.answered()), grouped(ticks.late),
                  ticks.unsent == 0 ? "" : "; no time for " + grouped(ticks.unsent) + " more"));
  print_row("Traces", mean(ticks.traces) + " a tick");
  print_row("Changes", fmt::format("{} a tick, {} held back", mean(ticks.changes),
                                   mean(ticks.changes_pending)));
  print_row("Deferred", mean(ticks.deferred) + " refreshes and plans a tick");
  print_row("Fleers", fmt::format("{:.0f}% of {} moving", 100 * share_moving(report),
                                  grouped(report.fleers)));
  const std::string server_cores =
      report.server_cores ? fmt::format("{:.2f} cores in the server, ", *report.server_cores) : "";
  print_row("CPU", fmt::format("{}{:.2f} cores in this game", server_cores, report.game_cores));
  print_row("Memory",
            fmt::format("{:.0f} MB in the server, {:.0f} MB at its peak",
                        megabytes(report.resident_bytes), megabytes(report.peak_resident_bytes)));
}

}  // namespace

const LoadReport& SearchReport::shown() const {
  const auto best = std::find_if(probes.rbegin(), probes.rend(), [&](const LoadReport& probe) {
    return probe.npcs == max_npcs && probe.ticks.holds_rate();
  });
  return best != probes.rend() ? *best : probes.back();
}

std::string verdict(const LoadReport& report) {
  return fmt::format("{}: the server {} {}.", crowd_of(report),
                     report.ticks.holds_rate() ? "holds" : "does not hold", rate_of(report));
}

std::string verdict(const SearchReport& search) {
  const LoadReport& shown = search.shown();
  if (search.max_npcs == 0) return "No count held. " + verdict(shown);
  std::string bound = "the search ran out of --probes";
  if (!search.limit.empty()) bound = search.limit + " allows no more";
  if (search.settled && search.too_many) bound = "not with " + grouped(*search.too_many);
  return fmt::format("The server holds {} with {}; {}.", rate_of(shown), crowd_of(shown), bound);
}

std::string probe_line(const LoadReport& probe) {
  const TickTally& ticks = probe.ticks;
  const char* fault = ticks.deferred > 0 ? "defers work" : "too slow";
  return fmt::format("{:>7} NPCs   p50 {:7.2f} ms   p99 {:7.2f} ms   {}", grouped(probe.npcs),
                     percentile(ticks.latencies_ms, 50), percentile(ticks.latencies_ms, 99),
                     ticks.holds_rate() ? "holds" : fault);
}

void print_json(const LoadReport& report) { print_object(json_of(report)); }

void print_json(const SearchReport& search) {
  Json json = json_of(search.shown());
  json["max_npcs"] = search.max_npcs;
  json["settled"] = search.settled;
  if (!search.limit.empty()) json["limited_by"] = search.limit;
  for (const LoadReport& probe : search.probes) json["probes"].push_back(json_of(probe));
  print_object(json);
}

void print_text(const LoadReport& report) {
  fmt::print("{}\n", verdict(report));
  print_rows(report);
}

void print_text(const SearchReport& search) {
  fmt::print("{}\n", verdict(search));
  print_rows(search.shown());
}

}  // namespace wary
