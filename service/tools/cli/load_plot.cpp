// The drawn form of a load report.
#include <algorithm>
#include <map>
#include <numeric>

#include "service/tools/cli/console.h"
#include "service/tools/cli/load_report.h"
#include "service/tools/picture/canvas.h"
#include "service/tools/picture/chart.h"
#include "service/tools/picture/palette.h"

namespace wary {
namespace {

constexpr Color kLatency = rgb(0x5AA9FF);
constexpr Color kCompute = rgb(0x3DD6A5);
constexpr Color kPeriod = rgb(0xF5B83D);
constexpr Color kLate = rgb(0xFF6B6B);

// In pixels.
constexpr float kWidth = 1400;
constexpr float kMargin = 24;
constexpr float kHeading = 104;
constexpr Vec2 kChartSize{kWidth - 2 * kMargin, 440};
constexpr Vec2 kBarsSize{(kWidth - 3 * kMargin) / 2, 380};

Vec2 corner_of_row(int row) { return {kMargin, kHeading + row * (kChartSize.y + kMargin)}; }

Canvas titled_page(const std::string& title, const LoadReport& report, const std::string& level,
                   int charts) {
  Canvas page(kWidth, corner_of_row(charts).y + kBarsSize.y + kMargin, palette::kBackground);
  std::string facts = fmt::format("The standard mix on {} × {}  ·  server: {:.0f} MB",
                                  report.copies, printable(level), report.resident_bytes / 1e6);
  if (report.server_cores) facts += fmt::format(", {:.2f} cores", *report.server_cores);
  const float size = 27 * std::min(1.0F, kChartSize.x / text_width(title, 27));
  page.text({kMargin, 38}, title, size).paint(palette::kText);
  page.text({kMargin, 74}, facts, 18).paint(palette::kQuietText);
  return page;
}

void mark_period(Chart& chart, const TickTally& ticks) {
  chart.mark_y(ticks.period_ms(), fmt::format("next tick due: {:.1f} ms", ticks.period_ms()),
               kPeriod);
}

void draw_ticks(Canvas& page, const Panel& panel, const LoadReport& report) {
  const TickTally& ticks = report.ticks;
  std::vector<Vec2> latencies;
  std::vector<Vec2> computes;
  std::vector<Vec2> late;
  for (std::size_t i = 0; i < ticks.answered(); ++i) {
    latencies.emplace_back(ticks.due_seconds[i], ticks.latencies_ms[i]);
    computes.emplace_back(ticks.due_seconds[i], ticks.compute_ms[i]);
    if (ticks.latencies_ms[i] > ticks.period_ms()) late.push_back(latencies.back());
  }
  const double highest = std::max(ticks.period_ms(), percentile(ticks.latencies_ms, 100));
  Chart chart(page, panel, {percentile(ticks.due_seconds, 100) + 1 / ticks.hz, "seconds"},
              {1.12 * highest, "ms"});
  if (report.worlds == 1 && ticks.answered() > 1) {
    chart.line(computes, kCompute, 1.5F);
    chart.line(latencies, kLatency, 2);
  } else {
    chart.dots(computes, faded(kCompute, 0.8F), 3.5F);
    chart.dots(latencies, kLatency, 3.5F);
  }
  chart.dots(late, kLate, late.size() > 500 ? 4 : 7);
  mark_period(chart, ticks);
  if (!late.empty()) chart.key(grouped(late.size()) + " late", kLate);
  chart.key("in the server", kCompute);
  chart.key("from due to parsed", kLatency);
}

void draw_percentiles(Canvas& page, Vec2 corner, const TickTally& ticks) {
  std::vector<Bar> bars;
  for (const int percent : {0, 50, 90, 99, 100}) {
    const double ms = percentile(ticks.latencies_ms, percent);
    const std::string label = percent == 0     ? "best"
                              : percent == 100 ? "worst"
                                               : fmt::format("p{}", percent);
    bars.push_back(
        {label, ms, fmt::format("{:.2f} ms", ms), ms > ticks.period_ms() ? kLate : kLatency});
  }
  bars.push_back(
      {"period", ticks.period_ms(), fmt::format("{:.2f} ms", ticks.period_ms()), kPeriod});
  draw_bars(page, {corner, kBarsSize, "Percentiles of " + counted(ticks.answered(), "tick")}, bars);
}

void draw_phases(Canvas& page, Vec2 corner, const TickTally& ticks) {
  const double whole = std::accumulate(ticks.phase_ms.begin(), ticks.phase_ms.end(), 0.0);
  std::vector<Bar> bars;
  for (std::size_t i = 0; i < ticks.phase_ms.size(); ++i) {
    const double ms = ticks.per_tick(ticks.phase_ms[i]);
    const bool in_server = i > 0 && i + 1 < ticks.phase_ms.size();
    bars.push_back({TickTally::kPhases[i], ms,
                    fmt::format("{:.2f} ms, {:.0f}%", ms, 100 * ticks.phase_ms[i] / whole),
                    in_server ? kCompute : kLatency});
  }
  const std::string title = fmt::format("Where the mean {:.2f} ms goes", ticks.per_tick(whole));
  draw_bars(page, {corner, kBarsSize, title}, bars);
}

void draw_run(Canvas& page, int row, const LoadReport& report) {
  draw_ticks(page,
             {corner_of_row(row), kChartSize, "Each tick, with " + counted(report.npcs, "NPC")},
             report);
  draw_percentiles(page, corner_of_row(row + 1), report.ticks);
  draw_phases(page, corner_of_row(row + 1) + Vec2{kBarsSize.x + kMargin, 0}, report.ticks);
}

// The lines join the best probe at each count that held.
void draw_probes(Canvas& page, const SearchReport& search) {
  std::map<std::uint64_t, Vec2> best;  // p50 and p99.
  std::vector<Vec2> medians;
  std::vector<Vec2> held;
  std::vector<Vec2> failed;
  std::uint64_t most = 0;
  for (const LoadReport& probe : search.probes) {
    const Vec2 ms{percentile(probe.ticks.latencies_ms, 50),
                  percentile(probe.ticks.latencies_ms, 99)};
    most = std::max(most, probe.npcs);
    (probe.ticks.holds_rate() ? held : failed).emplace_back(probe.npcs, ms.y);
    medians.emplace_back(probe.npcs, ms.x);
    if (!probe.ticks.holds_rate()) continue;
    Vec2& kept = best.try_emplace(probe.npcs, ms).first->second;
    if (ms.y < kept.y) kept = ms;
  }
  std::vector<Vec2> p50;
  std::vector<Vec2> p99;
  for (const auto& [npcs, ms] : best) {
    p50.emplace_back(npcs, ms.x);
    p99.emplace_back(npcs, ms.y);
  }

  const TickTally& ticks = search.shown().ticks;
  Chart chart(page, {corner_of_row(0), kChartSize, counted(search.probes.size(), "probe")},
              {1.05 * most, "NPCs"}, {2 * ticks.period_ms(), "ms"});
  mark_period(chart, ticks);
  if (search.max_npcs > 0) chart.mark_x(search.max_npcs, grouped(search.max_npcs), palette::kText);
  chart.line(p50, faded(palette::kQuietText, 0.6F), 1.5F);
  chart.line(p99, faded(kLatency, 0.6F), 2);
  chart.dots(medians, palette::kQuietText, 7);
  chart.dots(failed, kLate, 11);
  chart.dots(held, kLatency, 11);
  chart.key("p50", palette::kQuietText);
  chart.key("p99, not held (▲ off the chart)", kLate);
  chart.key("p99, held", kLatency);
}

}  // namespace

void save_plot(const LoadReport& report, const std::string& level, const std::string& file) {
  Canvas page = titled_page(verdict(report), report, level, 1);
  draw_run(page, 0, report);
  page.save_png(file);
}

void save_plot(const SearchReport& search, const std::string& level, const std::string& file) {
  Canvas page = titled_page(verdict(search), search.shown(), level, 2);
  draw_probes(page, search);
  draw_run(page, 1, search.shown());
  page.save_png(file);
}

}  // namespace wary
