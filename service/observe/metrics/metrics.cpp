// A label's values come from the server's own tables, or are the names of the worlds that exist. So
// no client can add series without bound, and a world's series go when it does.
#include "service/observe/metrics/metrics.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>
#include <limits>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "service/base/log.h"
#include "service/host/registry.h"
#include "service/wire/phases.h"

namespace wary {
namespace {

// A histogram of seconds. A plain value, so that a scrape can copy it and let go of the lock.
struct Durations {
  // 1/60 and 1/30 are a game's frames.
  static constexpr std::array kBounds = {
      0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167,
      0.0333,  0.05,   0.1,   0.25,  1.0,   10.0,  std::numeric_limits<double>::infinity()};

  void add(double seconds) {
    ++counts[std::lower_bound(kBounds.begin(), kBounds.end(), seconds) - kBounds.begin()];
    sum += seconds;
  }

  std::array<std::uint64_t, kBounds.size()> counts{};
  double sum = 0;
};

// One scrape's samples, gathered in any order and written in Prometheus's text format.
class Exposition {
 public:
  using Labels = std::vector<prometheus::ClientMetric::Label>;

  void counter(const char* name, const char* help, double value, const Labels& labels = {}) {
    add(name, help, prometheus::MetricType::Counter, labels).counter.value = value;
  }

  void gauge(const char* name, const char* help, double value, const Labels& labels = {}) {
    add(name, help, prometheus::MetricType::Gauge, labels).gauge.value = value;
  }

  void histogram(const char* name, const char* help, const Durations& times, const Labels& labels) {
    auto& histogram = add(name, help, prometheus::MetricType::Histogram, labels).histogram;
    histogram.sample_sum = times.sum;
    for (std::size_t i = 0; i < times.counts.size(); ++i) {
      histogram.sample_count += times.counts[i];
      histogram.bucket.push_back({histogram.sample_count, Durations::kBounds[i]});
    }
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  prometheus::ClientMetric& add(std::string_view name, const char* help,
                                prometheus::MetricType type, const Labels& labels) {
    auto family = std::find_if(families_.begin(), families_.end(),
                               [&](const auto& each) { return each.name == name; });
    if (family == families_.end()) {
      family = families_.insert(family, {std::string(name), help, type, {}});
    }
    family->metric.emplace_back().label = labels;
    return family->metric.back();
  }

  std::vector<prometheus::MetricFamily> families_;
};

struct TickTotals {
  void add(const v1::TickResponse& reply) {
    const v1::TickStats& stats = reply.stats();
    ticks.add(stats.compute_seconds());
    const wire::PhaseSeconds seconds = wire::phase_seconds(reply);
    for (std::size_t i = 0; i < seconds.size(); ++i) phase_seconds[i] += seconds[i];
    traces += stats.traces();
    over_budget += stats.deferred() > 0 ? 1 : 0;
    rejected += reply.rejected_size() + reply.more_rejected();
    events_dropped += stats.events_dropped();
    deferred = stats.deferred();
    changes_pending = stats.changes_pending();
  }

  Durations ticks;
  wire::PhaseSeconds phase_seconds{};
  std::uint64_t traces = 0;
  std::uint64_t over_budget = 0;
  std::uint64_t rejected = 0;
  std::uint64_t events_dropped = 0;
  std::uint64_t deferred = 0;  // These two are the last tick's.
  std::uint64_t changes_pending = 0;
};

struct Totals {
  std::mutex mutex;                          // Held only to add or to copy.
  std::map<std::string, TickTotals> worlds;  // By epoch: a replaced world starts again.
  std::map<std::string_view, Durations> answered;
  std::map<std::pair<std::string_view, StatusCode>, std::uint64_t> refused;
  std::map<int, std::uint64_t> turned_away;

  template <class Value>
  Value copy(const Value& member) {
    const std::lock_guard guard(mutex);
    return member;
  }
};

class WorldCounter : public WorldObserver {
 public:
  WorldCounter(Totals& totals, const std::string& epoch) : totals_(totals) {
    const std::lock_guard guard(totals_.mutex);
    entry_ = totals_.worlds.try_emplace(epoch).first;
  }
  ~WorldCounter() override {
    const std::lock_guard guard(totals_.mutex);
    totals_.worlds.erase(entry_);
  }

  void tick_applied(const AppliedTick& tick) override {
    const std::lock_guard guard(totals_.mutex);
    entry_->second.add(tick.reply);
  }

 private:
  Totals& totals_;
  std::map<std::string, TickTotals>::iterator entry_;
};

void write_process(Exposition& out, const v1::ServerInfo& info) {
  out.gauge("wary_build_info", "The server's version.", 1, {{"version", info.version()}});
  out.gauge("wary_threads", "Threads that compute one tick or query.", info.threads());
  out.gauge("wary_memory_accounted_bytes", "Memory that counts against the limit.",
            info.accounted_bytes());
  out.gauge("wary_memory_limit_bytes", "The limit, --max-memory-mib.",
            info.limits().max_memory_mib() * 0x1p20);
  out.gauge("wary_memory_bvh_bytes", "Memory in ray-tracing structures.", info.bvh_bytes());
  out.gauge("process_resident_memory_bytes", "Resident memory.", info.resident_bytes());
  out.counter("process_cpu_seconds_total", "User and system CPU time.",
              static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  out.counter("wary_log_dropped_lines_total", "Log lines that came too fast or were not read.",
              log::dropped_lines());
}

// The format can escape a line feed, and no other control character. A name that has one is spelled
// out, and marked so that it cannot pass for a world whose name is that spelling.
Exposition::Labels labels_of(const std::string& world) {
  std::string rest = world;
  std::erase(rest, '\n');
  if (printable(rest) == rest) return {{"world", world}};
  return {{"world", printable(world, "\\")}, {"escaped", "true"}};
}

void write_world(Exposition& out, const v1::World& world, const TickTotals& totals) {
  const Exposition::Labels labels = labels_of(world.name());
  out.gauge("wary_world_entities", "Entities after the last tick.", world.entities(), labels);
  out.gauge("wary_world_memory_bytes", "The world's part of the accounted memory.",
            world.accounted_bytes(), labels);
  out.histogram("wary_tick_seconds", "Time to compute a tick.", totals.ticks, labels);
  for (std::size_t i = 0; i < wire::kPhaseNames.size(); ++i) {
    Exposition::Labels of_phase = labels;
    of_phase.push_back({"phase", wire::kPhaseNames[i]});
    out.counter("wary_tick_phase_seconds_total", "Time that ticks spent in each phase.",
                totals.phase_seconds[i], of_phase);
  }
  out.counter("wary_tick_traces_total", "Rays, sweeps and walks of ticks.", totals.traces, labels);
  out.gauge("wary_tick_deferred_jobs", "Refreshes and plans that the last tick left waiting.",
            totals.deferred, labels);
  out.counter("wary_tick_over_budget_total", "Ticks that left refreshes or plans waiting.",
              totals.over_budget, labels);
  out.gauge("wary_tick_pending_changes", "Changes that did not fit the last reply.",
            totals.changes_pending, labels);
  out.counter("wary_tick_rejected_rows_total", "Rows of ticks that were skipped.", totals.rejected,
              labels);
  out.counter("wary_tick_dropped_events_total", "Noises and hits that an entry could not hold.",
              totals.events_dropped, labels);
}

void write_calls(Exposition& out, Totals& totals) {
  const auto method = [](std::string_view call) {
    return prometheus::ClientMetric::Label{"method", std::string(call.substr(call.rfind('/') + 1))};
  };
  for (const auto& [call, times] : totals.copy(totals.answered)) {
    out.histogram("wary_call_seconds", "Time to answer a call, waiting included.", times,
                  {method(call)});
  }
  for (const auto& [what, count] : totals.copy(totals.refused)) {
    out.counter("wary_refused_calls_total", "Calls, and whole ticks of streams, that failed.",
                count, {method(what.first), {"code", status_name(what.second)}});
  }
  for (const auto& [status, count] : totals.copy(totals.turned_away)) {
    out.counter("wary_http_refused_requests_total", "HTTP requests refused before any call.", count,
                {{"status", std::to_string(status)}});
  }
}

}  // namespace

struct Metrics::State : Totals {
  const std::time_t started = std::time(nullptr);
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

std::unique_ptr<WorldObserver> Metrics::world_created(const CreatedWorld& world) {
  return std::make_unique<WorldCounter>(*state_, world.world.epoch());
}

void Metrics::call_answered(const char* call, double seconds) {
  const std::lock_guard guard(state_->mutex);
  state_->answered[call].add(seconds);
}

void Metrics::call_refused(const char* call, const Refusal& refusal) {
  const std::lock_guard guard(state_->mutex);
  ++state_->refused[{call, refusal.code()}];
}

void Metrics::count_turned_away(int status) {
  const std::lock_guard guard(state_->mutex);
  ++state_->turned_away[status];
}

std::string Metrics::text(Registry& registry) const {
  Exposition out;
  write_process(out, registry.get_server_info({}));
  out.gauge("process_start_time_seconds", "When the server started, in Unix time.",
            state_->started);
  out.gauge("wary_levels", "Levels on the server.", registry.list_levels({}).levels_size());
  const v1::ListWorldsResponse list = registry.list_worlds({});
  out.gauge("wary_worlds", "Worlds on the server.", list.worlds_size());

  const std::map<std::string, TickTotals> totals = state_->copy(state_->worlds);
  for (const v1::World& world : list.worlds()) {
    const auto found = totals.find(world.epoch());
    if (found != totals.end()) write_world(out, world, found->second);
  }
  write_calls(out, *state_);
  return out.text();
}

}  // namespace wary
