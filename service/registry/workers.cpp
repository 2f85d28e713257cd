#include "service/registry/workers.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace wary {
namespace {

// An arena gives all its work the floating-point mode that it started in. Embree asks for denormals
// to count as zero, and with that no tiny number from a client can slow a tick.
void start_without_denormals(tbb::task_arena& arena, int seats, int for_callers) {
#ifdef __SSE2__
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  arena.initialize(seats, for_callers);
#ifdef __SSE2__
  _mm_setcsr(mode);
#endif
}

}  // namespace

struct Workers::State {
  std::optional<tbb::global_control> more_threads_than_cores;
  tbb::task_arena arena;

  std::mutex mutex;  // Guards the two counts, which seat queries in order of arrival.
  std::condition_variable seat_freed;
  std::uint64_t queries_come = 0;
  std::uint64_t queries_let_in = 0;
};

Workers::Workers(unsigned threads) : state_(std::make_unique<State>()) {
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  threads_ = threads == 0 ? cores : threads;
  if (threads_ > cores) {
    state_->more_threads_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads_);
  }
  const int query_seats = std::max<int>(threads_, 4);
  state_->queries_let_in = query_seats;
  start_without_denormals(state_->arena, 2 * query_seats + threads_ - 1, 2 * query_seats);
}

Workers::~Workers() = default;

void Workers::run(const std::function<void()>& work) {
  state_->arena.execute([&] { tbb::this_task_arena::isolate(work); });
}

Workers::QuerySeat::QuerySeat(Workers& workers) : workers_(workers) {
  State& state = *workers_.state_;
  std::unique_lock guard(state.mutex);
  const std::uint64_t ticket = state.queries_come++;
  state.seat_freed.wait(guard, [&] { return ticket < state.queries_let_in; });
}

Workers::QuerySeat::~QuerySeat() {
  State& state = *workers_.state_;
  const std::lock_guard guard(state.mutex);
  ++state.queries_let_in;
  state.seat_freed.notify_all();
}

}  // namespace wary
