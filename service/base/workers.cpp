#include "service/base/workers.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include <absl/cleanup/cleanup.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include "service/base/cpu_quota.h"

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace wary {
namespace {

// An arena gives all its work the floating-point mode that it started in. Embree asks for denormals
// to count as zero, and with that no tiny number from a client can slow a tick.
void start_without_denormals(tbb::task_arena& arena, int slots, int for_callers) {
#ifdef __SSE2__
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  arena.initialize(slots, for_callers);
#ifdef __SSE2__
  _mm_setcsr(mode);
#endif
}

// More threads than the quota pays for would use it up early in each period, and then all wait.
unsigned usable_cores(unsigned cores) {
  return static_cast<unsigned>(std::min<double>(cores, std::ceil(cpu_quota().value_or(cores))));
}

}  // namespace

struct Workers::State {
  std::optional<tbb::global_control> more_threads_than_cores;
  tbb::task_arena arena;
  int caller_slots = 0;
  std::atomic<int> callers = 0;  // In the arena, or about to find it full.
};

Workers::Workers(unsigned threads) : state_(std::make_unique<State>()) {
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  threads_ = threads == 0 ? usable_cores(cores) : threads;
  if (threads_ > cores) {
    state_->more_threads_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads_);
  }
  // With more calls than this, every core is busy without any helping.
  state_->caller_slots = std::max<int>(threads_, 4);
  start_without_denormals(state_->arena, state_->caller_slots + threads_ - 1, state_->caller_slots);
}

Workers::~Workers() = default;

void Workers::run(const std::function<void()>& work) {
  // A full arena would make the caller wait.
  if (++state_->callers > state_->caller_slots) {
    --state_->callers;
    return run_alone(work);
  }
  const absl::Cleanup leave = [&] { --state_->callers; };
  state_->arena.execute([&] { tbb::this_task_arena::isolate(work); });
}

void Workers::run_alone(const std::function<void()>& work) {
  thread_local tbb::task_arena own;
  if (!own.is_active()) start_without_denormals(own, 1, 1);
  own.execute(work);
}

}  // namespace wary
