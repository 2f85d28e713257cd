#include "service/cli/load_report.h"

#include <algorithm>

#include "service/cli/console.h"
#include "service/cli/json.h"

namespace wary {
namespace {

double megabytes(std::uint64_t bytes) { return bytes / 1e6; }

double share_moving(const LoadReport& report) {
  return report.fleers == 0 ? 0 : report.ticks.per_tick(report.ticks.fleers_moving) / report.fleers;
}

// On time 99 times in 100, with nothing put off.
bool holds_rate(const LoadReport& report) {
  const TickTally& ticks = report.ticks;
  return percentile(ticks.latencies_ms, 99) <= 1000 / report.hz && ticks.unsent == 0 &&
         ticks.deferred == 0;
}

}  // namespace

double percentile(std::vector<double> values, int percent) {
  const std::size_t rank = std::max<std::size_t>(1, (values.size() * percent + 99) / 100);
  std::nth_element(values.begin(), values.begin() + rank - 1, values.end());
  return values[rank - 1];
}

void print_json(const LoadReport& report) {
  const TickTally& ticks = report.ticks;
  Json()
      .set("npcs", report.npcs)
      .set("players", report.players)
      .set("fleers", report.fleers)
      .set("level_copies", report.copies)
      .set("triangles", report.triangles)
      .set("floor_square_meters", report.floor_area)
      .set("hz", report.hz)
      .set("server_threads", report.threads)
      .set("holds_rate", holds_rate(report))
      .set("ticks", ticks.latencies_ms.size())
      .set("late_ticks", ticks.late)
      .set("unsent_ticks", ticks.unsent)
      .set("p50_ms", percentile(ticks.latencies_ms, 50))
      .set("p90_ms", percentile(ticks.latencies_ms, 90))
      .set("p99_ms", percentile(ticks.latencies_ms, 99))
      .set("max_ms", percentile(ticks.latencies_ms, 100))
      .set("compute_p50_ms", percentile(ticks.compute_ms, 50))
      .set("traces_per_tick", ticks.per_tick(ticks.traces))
      .set("changes_per_tick", ticks.per_tick(ticks.changes))
      .set("deferred_per_tick", ticks.per_tick(ticks.deferred))
      .set("changes_pending_per_tick", ticks.per_tick(ticks.changes_pending))
      .set("fleers_moving_share", share_moving(report))
      .set("server_memory_mb", megabytes(report.resident_bytes))
      .set("server_peak_memory_mb", megabytes(report.peak_resident_bytes))
      .print();
}

void print_text(const LoadReport& report) {
  const TickTally& ticks = report.ticks;
  const auto ms = [&](int percent) { return percentile(ticks.latencies_ms, percent); };
  const auto mean = [&](std::uint64_t sum) { return grouped(std::ceil(ticks.per_tick(sum))); };
  fmt::print("{} on {}: the server {} {:g} ticks a second.\n", counted(report.npcs, "NPC"),
             counted(report.threads, "thread"), holds_rate(report) ? "holds" : "does not hold",
             report.hz);
  print_row("Latency", fmt::format("p50 {:.2f} ms, p90 {:.2f} ms, p99 {:.2f} ms, worst {:.2f} ms",
                                   ms(50), ms(90), ms(99), ms(100)));
  print_row("Compute", fmt::format("p50 {:.2f} ms", percentile(ticks.compute_ms, 50)));
  print_row(
      "Ticks",
      fmt::format("{}, of which {} late{}", grouped(ticks.latencies_ms.size()), grouped(ticks.late),
                  ticks.unsent == 0 ? "" : "; no time for " + grouped(ticks.unsent) + " more"));
  print_row("Traces", mean(ticks.traces) + " a tick");
  print_row("Changes", fmt::format("{} a tick, {} held back", mean(ticks.changes),
                                   mean(ticks.changes_pending)));
  print_row("Deferred", mean(ticks.deferred) + " refreshes and plans a tick");
  print_row("Fleers", fmt::format("{:.0f}% of {} moving", 100 * share_moving(report),
                                  grouped(report.fleers)));
  print_row("Memory",
            fmt::format("{:.0f} MB in the server, {:.0f} MB at its peak",
                        megabytes(report.resident_bytes), megabytes(report.peak_resident_bytes)));
}

}  // namespace wary
