#include "service/tools/games/tick_tally.h"

#include <algorithm>
#include <numeric>

#include "service/wire/phases.h"

namespace wary {

double percentile(std::vector<double> values, int percent) {
  const std::size_t rank = std::max<std::size_t>(1, (values.size() * percent + 99) / 100);
  std::nth_element(values.begin(), values.begin() + rank - 1, values.end());
  return values[rank - 1];
}

void TickTally::add(const TickTimes& times, const v1::TickResponse& response, std::size_t moving) {
  const v1::TickStats& stats = response.stats();
  const double latency = times.parsed - times.due;
  due_seconds.push_back(times.due);
  latencies_ms.push_back(latency * 1000);
  compute_ms.push_back(stats.compute_seconds() * 1000);
  late += latencies_ms.back() > period_ms();
  if (unsent > 0) --unsent;

  const wire::PhaseSeconds server = wire::phase_seconds(response);
  phase_ms.front() += (times.sent - times.due) * 1000;
  for (std::size_t i = 0; i < server.size(); ++i) phase_ms[i + 1] += server[i] * 1000;
  phase_ms.back() +=
      (times.parsed - std::accumulate(server.begin(), server.end(), times.sent)) * 1000;

  traces += stats.traces();
  for (const v1::Changes& group : response.changes()) changes += group.owners_size();
  deferred += stats.deferred();
  changes_pending += stats.changes_pending();
  fleers_moving += moving;
}

}  // namespace wary
