#include "service/host/call_guard.h"

namespace wary {

Refusal caller_has_gone() {
  return {StatusCode::kCancelled, "", "the caller has gone, or its deadline has passed"};
}

void CallGuard::check_caller(Clock::time_point now) {
  if (gone_ && std::this_thread::get_id() == own_thread_ && now >= next_asking_) {
    next_asking_ = now + kBetweenAskings;
    if (gone_()) caller_left_ = true;
  }
  if (caller_left_) throw caller_has_gone();
}

void CallGuard::check_build() {
  const Clock::time_point now = Clock::now();
  check_caller(now);
  if (seconds_between(came_, now) <= limits_.max_navmesh_seconds) return;
  throw Refusal(StatusCode::kResourceExhausted, "",
                "a call builds navmeshes for at most " + number_text(limits_.max_navmesh_seconds) +
                    " s (--max-navmesh-seconds); send it again to go on from where it stopped");
}

void CallGuard::start_clock() {
  started_ = Clock::now();
  check_caller(started_);
}

void CallGuard::check() {
  const Clock::time_point now = Clock::now();
  check_caller(now);
  if (seconds_between(started_, now) > limits_.max_query_seconds) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a query runs for at most " + number_text(limits_.max_query_seconds) +
                      " s (--max-query-seconds); ask for fewer rows");
  }
  const Clock::time_point held_up = turns_.held_up_since();
  if (held_up < now && seconds_between(held_up, now) > limits_.max_tick_wait_seconds) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a query holds up its world's tick for at most " +
                      number_text(limits_.max_tick_wait_seconds) +
                      " s (--max-tick-wait-seconds); ask for fewer rows");
  }
}

}  // namespace wary
