// Shares a tick's effort among plans, searches and bakes, so that no order makes it long.
//
// Plans run in waves, longest waiting first. One that is not done goes to the back of the line, so
// a long search gets what the short ones leave, and never nothing. Between waves, the tiles that
// searches wait for are baked. Before all that, those who would be left idle get a quick stopgap.
#include <deque>

#include "jobs/tick/phases.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

using Pause = PlanNeeds::Pause;

constexpr Effort kEffortATick = 50'000;  // At 30 ticks a second,
constexpr Effort kEffortAMover = 15;     // and more for a large crowd.
// Past this many entities a tick is long anyway, and each brings more.
constexpr Effort kLargeWorld = 2500;
constexpr Effort kEffortAnEntity = 15;
constexpr std::size_t kMostPaused = 16;
constexpr std::size_t kLeastWave = 2;
constexpr std::size_t kStopgapsAtOnce = 32;
constexpr Effort kShareKeptFromStopgaps = 4;
constexpr Effort kEffortForLateStopgaps = 5000;  // Once the tick's is spent.
// Of the tick's effort, for tiles that only bodies want.
constexpr Effort kLeastUsefulShare = 8;
constexpr Effort kMostUsefulShare = 2;

struct Waiting {
  Request request;
  PlanNeeds needs;
  bool granted;  // Its traces were set aside among the senses'.
  PlanTerms terms;
  Planned planned;
};

class PlanLine {
 public:
  explicit PlanLine(TickState& state) : state_(state) {
    for (const Slot slot : state.unsettled_movers) {
      Mover& mover = *state.movers[slot];
      const std::uint32_t set_aside = std::exchange(mover.granted, 0);
      state.budget.refund(set_aside);
      if (mover.waiting_since == 0) continue;
      const PlanNeeds needs = needs_of(slot);
      line_.push_back({{slot, Request::kPlan, 0, needs.most_traces, mover.waiting_since},
                       needs,
                       set_aside > 0});
      paused_ += needs.pause == Pause::kHas ? 1 : 0;
    }
    std::ranges::stable_sort(line_, {}, [](const Waiting& each) {
      return std::pair(!each.granted, each.request.since);
    });
  }

  void serve() {
    give_stopgaps(left_idle(), state_.effort / kShareKeptFromStopgaps);
    while (state_.effort > 0 && has_traces_) {
      if (!line_.empty()) {
        run_wave();
      } else if (!parked_.empty() && state_.navigation.has_work(Ground::kUrgent)) {
        state_.effort -= state_.navigation.bake(Ground::kUrgent, state_.effort);
        line_.assign(parked_.begin(), parked_.end());
        parked_.clear();
      } else {
        break;
      }
    }
    std::vector<Waiting> unserved = parked_;
    unserved.insert(unserved.end(), line_.begin(), line_.end());
    give_stopgaps(std::move(unserved), std::min<Effort>(state_.effort, 0) - kEffortForLateStopgaps);
    state_.output.plans_deferred += line_.size() + held_back_.size();
    state_.backlog = state_.backlog || !has_traces_;
  }

 private:
  PlanNeeds needs_of(Slot slot) const {
    const Mover& mover = *state_.movers[slot];
    return mover.order->needs(mover.npc(state_.world, slot));
  }

  // Those who are idle, and have waited already or are too far back for this tick to get to them.
  std::vector<Waiting> left_idle() const {
    std::vector<Waiting> idle;
    Effort ahead = 0;
    for (const Waiting& each : line_) {
      ahead += each.needs.usual_effort;
      const bool waits = ahead > state_.effort || each.request.since < state_.world.tick;
      if (waits && each.needs.stopgap) idle.push_back(each);
    }
    return idle;
  }

  // Until the tick's effort is down to `kept`.
  void give_stopgaps(std::vector<Waiting> idle, Effort kept) {
    std::erase_if(idle, [](const Waiting& each) { return !each.needs.stopgap; });
    for (Waiting& each : idle) each = {each.request, {}, false, {.stopgap = true}};
    for (std::span rest = idle; !rest.empty() && state_.effort > kept && has_traces_;) {
      const auto wave = rest.first(std::min(rest.size(), kStopgapsAtOnce));
      has_traces_ = plan_within_budget(wave) == wave.size();
      for (const Waiting& each : wave) state_.effort -= each.planned.effort;
      rest = rest.subspan(wave.size());
    }
  }

  // As many as usually take a quarter of the effort that is left.
  std::vector<Waiting> pick_wave() {
    std::vector<Waiting> wave;
    for (Effort effort = 0;
         !line_.empty() && (effort < state_.effort / 4 || wave.size() < kLeastWave);
         line_.pop_front()) {
      Waiting next = line_.front();
      if (!wave.empty() && next.granted != wave[0].granted) break;
      const bool may_start_to = paused_ < kMostPaused && next.needs.pause != Pause::kNever;
      next.terms.may_pause = next.needs.pause == Pause::kHas || may_start_to;
      if (next.needs.pause == Pause::kMust && !next.terms.may_pause) {
        held_back_.push_back(next);
        continue;
      }
      paused_ += next.terms.may_pause && next.needs.pause != Pause::kHas ? 1 : 0;
      effort += next.needs.usual_effort;
      wave.push_back(next);
    }
    return wave;
  }

  // Returns how many traces that took.
  std::uint64_t plan(std::span<Waiting> wave) {
    std::uint64_t traces =
        for_each_tracing(state_.world.scene, wave.size(), 1, [&](std::size_t i, Tracer& tracer) {
          wave[i].planned = plan_order(state_, wave[i].request.slot, tracer, wave[i].terms);
        });
    const std::uint64_t portals = state_.navigation.take_count();
    state_.effort -= kEffortAPortal * static_cast<Effort>(portals);
    state_.output.traces += traces + portals;
    return traces + portals;
  }

  // Returns how many of them the budget of traces had room for.
  std::size_t plan_within_budget(std::span<Waiting> wave) {
    if (wave[0].granted) {
      state_.budget.spend(plan(wave));
      return wave.size();
    }
    std::vector<Request> requests;
    for (const Waiting& each : wave) requests.push_back(each.request);
    for (Request& request : requests) request.since = 0;  // They are in order already.
    std::size_t served = 0;
    state_.budget.serve(requests, [&](std::span<const Request> some) {
      return plan(wave.subspan(std::exchange(served, served + some.size()), some.size()));
    });
    return served;
  }

  void run_wave() {
    std::vector<Waiting> wave = pick_wave();
    if (wave.empty()) return;
    const std::size_t served = plan_within_budget(wave);
    has_traces_ = served == wave.size();
    for (Waiting& each : std::span(wave).first(served)) see_to(each);
    line_.insert(line_.end(), wave.begin() + static_cast<std::ptrdiff_t>(served), wave.end());
    for (std::size_t free = kMostPaused - std::min(kMostPaused, paused_);
         free > 0 && !held_back_.empty(); --free) {
      line_.push_front(held_back_.front());
      held_back_.pop_front();
    }
  }

  void see_to(Waiting& each) {
    state_.effort -= 1 + each.planned.effort;
    const bool done = each.planned.state == Planned::State::kDone;
    if (!done) each.needs = needs_of(each.request.slot);
    const bool has_paused = !done && each.needs.pause == Pause::kHas;
    paused_ -= each.terms.may_pause && !has_paused ? 1 : 0;
    each.granted = false;
    if (each.planned.state == Planned::State::kPaused) line_.push_back(each);
    if (each.planned.state == Planned::State::kAwaitsGround) parked_.push_back(each);
  }

  TickState& state_;
  std::deque<Waiting> line_;
  std::deque<Waiting> held_back_;  // Until fewer searches are paused.
  std::vector<Waiting> parked_;    // Until more is baked.
  std::size_t paused_ = 0;
  bool has_traces_ = true;
};

}  // namespace

Effort effort_for_a_tick(const TickState& state) {
  const float ticks = state.seconds > 0 ? std::clamp(30 * state.seconds, 0.5F, 3.0F) : 1;
  const auto population = static_cast<Effort>(state.world.entities.population());
  const Effort effort = kEffortATick + kEffortAMover * static_cast<Effort>(state.mover_count) +
                        kEffortAnEntity * std::max<Effort>(population - kLargeWorld, 0);
  return static_cast<Effort>(ticks * static_cast<float>(effort));
}

void make_plans(TickState& state) {
  const Effort whole = effort_for_a_tick(state);
  Navigation& navigation = state.navigation;
  state.effort -= navigation.bake(Ground::kUseful, whole / kLeastUsefulShare);
  PlanLine(state).serve();
  state.effort -= navigation.bake(Ground::kUrgent, state.effort);
  state.effort -=
      navigation.bake(Ground::kUseful, std::min(state.effort, whole / kMostUsefulShare));
}

}  // namespace wary
