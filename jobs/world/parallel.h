// How phases spread over threads. Jobs write only to their own places, so it makes no difference to
// the answers which thread takes which.
#pragma once

#include <atomic>
#include <cstdint>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include "geometry/trace/tracer.h"

namespace wary {

// Calls `run(begin, end)` on runs that cover 0 to `count`, each about `grain` long or longer.
template <class Run>
void for_each_run(std::size_t count, std::size_t grain, const Run& run) {
  if (count <= grain) return run(std::size_t{0}, count);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                    [&](const auto& range) { run(range.begin(), range.end()); });
}

// The same for `run(begin, end, tracer)`. Returns how many traces that took.
template <class Run>
std::uint64_t trace_in_runs(const Scene& scene, std::size_t count, std::size_t grain,
                            const Run& run) {
  std::atomic<std::uint64_t> traces = 0;
  for_each_run(count, grain, [&](std::size_t begin, std::size_t end) {
    Tracer tracer(scene);
    run(begin, end, tracer);
    traces.fetch_add(tracer.traces(), std::memory_order_relaxed);
  });
  return traces;
}

// The same for `job(index, tracer)`, on each index.
template <class Job>
std::uint64_t for_each_tracing(const Scene& scene, std::size_t count, std::size_t grain,
                               const Job& job) {
  return trace_in_runs(scene, count, grain, [&](std::size_t i, std::size_t end, Tracer& tracer) {
    for (; i < end; ++i) job(i, tracer);
  });
}

}  // namespace wary
