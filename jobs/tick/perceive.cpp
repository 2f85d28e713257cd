// The perceive phase. Each sense's due entries are listed in order of place. Those that need no
// traces are refreshed at once, and the others line up for the budget.
#include <absl/container/inlined_vector.h>

#include "jobs/tick/phases.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

// Entries. Fixed, so that a ray has the same company on any number of threads.
constexpr std::size_t kBatch = 48;

// Each entry's turns come one period apart, offset by its own phase; so all the entries with one
// period spread evenly over its ticks, whenever they were spawned or held up.
double next_turn(const Entry& entry, double now) {
  const double period = entry.perception->refresh_seconds;
  if (period <= 0) return now;
  const double turn = (std::floor(now / period - entry.phase) + 1 + entry.phase) * period;
  return std::clamp(turn, now, now + period);
}

std::vector<EntryRow> list_due(const World& world, const EntryTable& table) {
  std::vector<EntryRow> due(table.rows());
  std::size_t count = 0;
  for (EntryRow row = 0; row < table.rows(); ++row) {
    due[count] = row;
    count += table.due_at[row] <= world.time ? 1 : 0;
  }
  due.resize(count);
  world.index.sort_by_place(due, [&](EntryRow row) { return table.owners[row]; });
  return due;
}

void run_batch(TickState& state, SenseKind& sense, std::span<const EntryRow> rows, Tracer& tracer) {
  EntryTable& table = sense.table();
  const auto tracer_for = [&](EntryRow row) -> Tracer& {
    if (!state.watchlist.empty()) {
      tracer.record_to(state.watchlist.traces(table.owners[row], *table.keys[row]));
    }
    return tracer;
  };
  table.prefetch_contacts(rows);
  sense.refresh({state.world, rows, tracer_for});
  for (const EntryRow row : rows) {
    Entry& entry = table.entries[row];
    entry.refreshed_at = state.world.time;
    entry.revised = true;
    entry.waiting_since = 0;
    table.due_at[row] = next_turn(entry, state.world.time);
  }
}

// Calls `job(first, batch, tracer)` for each batch of `rows`, in parallel, once it has asked for
// the next one's memory. Returns how many traces that took.
template <class Job>
std::uint64_t in_batches(TickState& state, const EntryTable& table, std::span<const EntryRow> rows,
                         const Job& job) {
  const auto batch_at = [&](std::size_t batch) {
    return rows.subspan(batch * kBatch, std::min(kBatch, rows.size() - batch * kBatch));
  };
  const auto prefetch_batch = [&](std::size_t batch) {
    for (const EntryRow row : batch_at(batch)) state.world.index.prefetch_figure(table.owners[row]);
    table.prefetch_rows(batch_at(batch));
  };
  const auto run = [&](std::size_t first, std::size_t end, Tracer& tracer) {
    for (std::size_t batch = first; batch < end; ++batch) {
      if (batch == first) prefetch_batch(batch);
      if (batch + 1 < end) prefetch_batch(batch + 1);
      job(batch * kBatch, batch_at(batch), tracer);
    }
  };
  const std::size_t batches = (rows.size() + kBatch - 1) / kBatch;
  const std::uint64_t traces = trace_in_runs(state.world.scene, batches, 2, run);
  state.output.traces += traces;
  return traces;
}

std::uint64_t refresh(TickState& state, SenseKind& sense, std::span<const EntryRow> rows) {
  return in_batches(state, sense.table(), rows,
                    [&](std::size_t, std::span<const EntryRow> batch, Tracer& tracer) {
                      run_batch(state, sense, batch, tracer);
                    });
}

void refresh_or_line_up(TickState& state, std::uint32_t kind) {
  SenseKind& sense = *state.senses[kind];
  EntryTable& table = sense.table();
  const std::vector<EntryRow> due = list_due(state.world, table);
  std::vector<Request> requests(due.size());
  in_batches(state, table, due,
             [&](std::size_t i, std::span<const EntryRow> batch, Tracer& tracer) {
               absl::InlinedVector<EntryRow, kBatch> free;
               for (const EntryRow row : batch) {
                 const std::uint32_t most = sense.most_traces(state.world, row, Estimate::kQuick);
                 std::uint64_t& since = table.entries[row].waiting_since;
                 if (since == 0) since = state.world.tick;
                 if (most > 0) requests[i++] = {table.owners[row], kind, row, most, since};
                 if (most == 0) free.push_back(row);
               }
               if (!free.empty()) run_batch(state, sense, free, tracer);
             });
  std::ranges::copy_if(requests, std::back_inserter(state.requests), &Request::most_traces);
}

// A plan that is being held up stands in the same line, or refreshes could starve it.
void line_up_waiting_plans(TickState& state) {
  for (Slot slot = 0; slot < state.movers.size(); ++slot) {
    const Mover* mover = state.movers[slot].get();
    if (mover == nullptr || mover->waiting_since == 0) continue;
    const PlanNeeds needs = mover->order->needs(mover->npc(state.world, slot));
    state.requests.push_back({slot, Request::kPlan, 0, needs.most_traces, mover->waiting_since});
  }
}

// Returns the traces that the wave took, and those that it set aside for plans.
std::uint64_t run_wave(TickState& state, std::span<const Request> wave) {
  std::uint64_t traces = 0;
  std::vector<std::vector<EntryRow>> rows(state.senses.size());
  for (const Request& request : wave) {
    if (request.sense == Request::kPlan) {
      traces += state.movers[request.slot]->granted = request.most_traces;
    } else {
      rows[request.sense].push_back(request.row);
    }
  }
  for (std::size_t kind = 0; kind < rows.size(); ++kind) {
    traces += refresh(state, *state.senses[kind], rows[kind]);
  }
  return traces;
}

void sharpen(const TickState& state, std::span<Request> requests) {
  for_each_run(requests.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (Request& request : requests.subspan(begin, end - begin)) {
      if (request.sense == Request::kPlan) continue;
      request.most_traces =
          state.senses[request.sense]->most_traces(state.world, request.row, Estimate::kClose);
    }
  });
}

}  // namespace

void perceive(TickState& state) {
  state.reports.age(state.world);
  for (const auto& sense : state.senses) {
    state.output.deferred += sense->take_in(state.world, state.stimuli);
  }
  state.stimuli = {};

  state.requests.clear();
  for (std::uint32_t kind = 0; kind < state.senses.size(); ++kind) refresh_or_line_up(state, kind);
  if (std::exchange(state.backlog, false)) line_up_waiting_plans(state);
  const auto waiting = state.budget.serve(
      state.requests, [&](std::span<const Request> wave) { return run_wave(state, wave); },
      [&](std::span<Request> requests) { sharpen(state, requests); });
  for (const Request& request : waiting) {
    state.backlog = true;
    if (request.sense != Request::kPlan) ++state.output.deferred;  // Plans have one more chance.
  }
  // Everyone in a crowd is due on the tick that it arrives.
  if (state.requests.capacity() > 3 * state.requests.size()) trim(state.requests);
}

}  // namespace wary
