// The perceive and merge phases. One pass over everyone runs the refreshes that need no traces, and
// lines up the others for the budget.
#include "jobs/perception/reports.h"
#include "jobs/perception/senses.h"
#include "jobs/perception/squads.h"
#include "jobs/tick/parallel.h"
#include "jobs/tick/phases.h"
#include "jobs/tick/prefetch.h"

namespace wary {
namespace {

// Entities. Fixed, so that requests line up alike on any number of threads.
constexpr std::size_t kChunk = 256;

Refresh job_for(TickState& state, Slot slot, std::uint32_t entry, Tracer& tracer) {
  return {state.world, slot, state.world[slot], state.world[slot].entries[entry], tracer};
}

std::uint32_t most_traces(const Refresh& job, Estimate estimate) {
  return std::visit([&](const auto& settings) { return most_traces(settings, job, estimate); },
                    job.entry.perception->sense);
}

// Each entry's turns come one period apart, offset by its own phase; so all the entries with one
// period spread evenly over its ticks, whenever they were spawned or held up.
double next_turn(const Entry& entry, double now) {
  const double period = entry.perception->refresh_seconds;
  if (period <= 0) return now;
  const double turn = (std::floor(now / period - entry.phase) + 1 + entry.phase) * period;
  return std::clamp(turn, now, now + period);
}

void take_note(TickState& state, Slot slot, Entry& entry) {
  if (!entry.news) return;
  state.flag_news(slot);
  if (entry.events_dropped == 0) return;
  std::atomic_ref(state.output.events_dropped)
      .fetch_add(std::exchange(entry.events_dropped, 0), std::memory_order_relaxed);
}

void run_refresh(const Refresh& job) {
  std::visit([&](const auto& settings) { refresh(settings, job); }, job.entry.perception->sense);
  job.entry.refreshed_at = job.world.time;
  job.entry.due_at = next_turn(job.entry, job.world.time);
  job.entry.waiting_since = 0;
  job.entry.revised = true;
}

void ask_to_be_told_again(Entry& entry) {
  for (Contact& contact : entry.contacts) contact.told.again = contact.told.current;
  entry.news = true;
}

void survey(TickState& state, Slot slot, Tracer& tracer, std::vector<Request>& requests) {
  const World& world = state.world;
  Entity& entity = state.world[slot];
  if (state.resync) entity.for_each_entry(ask_to_be_told_again);

  for (std::uint32_t index = 0; index < entity.entries.size(); ++index) {
    const Refresh job = job_for(state, slot, index, tracer);
    Entry& entry = job.entry;
    if (entry.perception == nullptr) {
      age_reports(world, entity, entry);
    } else {
      const auto* hearing =
          state.soundscape.silent() ? nullptr : std::get_if<Hearing>(&entry.perception->sense);
      if (hearing != nullptr) state.soundscape.listen(*hearing, job);
      if (entry.due_at <= world.time) {
        if (entry.waiting_since == 0) entry.waiting_since = world.tick;
        const std::uint32_t most = most_traces(job, Estimate::kQuick);
        most == 0 ? run_refresh(job) : requests.push_back({slot, index, most, entry.waiting_since});
      }
    }
    take_note(state, slot, entry);
  }

  // A plan that is being held up stands in the same line, or refreshes could starve it.
  const Mover* mover = state.backlog ? state.movers[slot].get() : nullptr;
  if (mover != nullptr && mover->waiting_since != 0) {
    requests.push_back(
        {slot, Request::kPlan, most_plan_traces(entity, *mover), mover->waiting_since});
  }
}

void survey_all(TickState& state) {
  const auto slots = state.world.index().by_place();
  auto& chunks = state.requests_by_chunk;
  chunks.resize((slots.size() + kChunk - 1) / kChunk);
  for_each_tracing(state.world.scene, chunks.size(), 1, [&](std::size_t chunk, Tracer& tracer) {
    chunks[chunk].clear();
    const std::size_t end = std::min(slots.size(), (chunk + 1) * kChunk);
    for (std::size_t i = chunk * kChunk; i < end; ++i) {
      // Neighbours read an entity's first line long before its own turn.
      if (i + kChunk / 2 < slots.size()) __builtin_prefetch(&state.world[slots[i + kChunk / 2]]);
      prefetch_surveys(state.world, slots.subspan(i, end - i));
      survey(state, slots[i], tracer, chunks[chunk]);
    }
  });
  state.requests.clear();
  for (const auto& chunk : chunks)
    state.requests.insert(state.requests.end(), chunk.begin(), chunk.end());
}

}  // namespace

void perceive(TickState& state) {
  survey_all(state);
  const Scene& scene = state.world.scene;

  const auto run = [&](std::span<const Request> wave) {
    const std::uint64_t traces =
        for_each_tracing(scene, wave, 32, [&](std::span<const Request> rest, Tracer& tracer) {
          prefetch_refreshes(state.world, rest);
          const Request& request = rest.front();
          if (request.entry == Request::kPlan) return;
          tracer.record_to(
              state.watchlist.traces(request.slot, Watchlist::kFirstEntry + request.entry));
          const Refresh job = job_for(state, request.slot, request.entry, tracer);
          run_refresh(job);
          take_note(state, request.slot, job.entry);
        });
    state.output.traces += traces;
    std::uint64_t set_aside = 0;
    for (const Request& request : wave) {
      if (request.entry == Request::kPlan)
        set_aside += state.movers[request.slot]->granted = request.most_traces;
    }
    return traces + set_aside;
  };
  const auto sharpen = [&](std::span<Request> requests) {
    for_each_tracing(scene, requests.size(), 32, [&](std::size_t i, Tracer& tracer) {
      Request& request = requests[i];
      if (request.entry == Request::kPlan) return;
      request.most_traces =
          most_traces(job_for(state, request.slot, request.entry, tracer), Estimate::kClose);
    });
  };
  for (const Request& waiting : state.budget.serve(state.requests, run, sharpen)) {
    if (waiting.entry != Request::kPlan) ++state.output.deferred;  // Plans have one more chance.
  }
}

void merge_squads(TickState& state) {
  World& world = state.world;
  struct Job {
    Slot slot;
    const std::set<Slot>* members;
    std::vector<Entry> emptied;
  };
  std::vector<Job> jobs;
  jobs.reserve(world.squads().size());
  for (const auto& squad : world.squads()) jobs.push_back({squad.first, &squad.second});
  for_each_run(jobs.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (Job& job : std::span(jobs).subspan(begin, end - begin)) {
      merge_squad(world, world[job.slot], *job.members, job.emptied);
      for (Entry& entry : world[job.slot].merged) take_note(state, job.slot, entry);
    }
  });
  for (Job& job : jobs) {
    for (Entry& entry : job.emptied) world.retire(world[job.slot].id, std::move(entry));
  }
  state.output.events_dropped += std::exchange(world.events_dropped, 0);
}

}  // namespace wary
