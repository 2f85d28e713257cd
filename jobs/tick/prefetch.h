// Asks for the memory of the jobs to come. A crowd and its level are far larger than a core's
// cache, and one thing leads to the next: an entity to its entries, and they to their contacts. So
// each is asked for when the one before it has had time to arrive.
//
// Each takes the jobs that are left in this thread's own run, as others' state may be changing.
#pragma once

#include "jobs/tick/phases.h"

namespace wary {

inline constexpr std::size_t kPrefetchLead = 3;  // Jobs.

inline void prefetch_contacts(const Entry& entry) {
  prefetch(entry.contacts.data(), std::min<std::size_t>(entry.contacts.size(), 8));
}

inline void prefetch_surveys(const World& world, std::span<const Slot> slots) {
  if (slots.size() <= 3 * kPrefetchLead) return;
  prefetch(&world[slots[3 * kPrefetchLead]]);
  const Entity& soon = world[slots[2 * kPrefetchLead]];
  prefetch(soon.entries.data(), soon.entries.size());
  world.index().grid().prefetch_squares(soon.position);
  const Entity& sooner = world[slots[kPrefetchLead]];
  for (const Entry& entry : sooner.entries) {
    if (entry.due_at <= world.time) prefetch_contacts(entry);
  }
  world.index().grid().prefetch_points(sooner.position);
}

inline void prefetch_refreshes(const World& world, std::span<const Request> requests) {
  if (requests.size() <= 3) return;
  const auto entry_of = [&](const Request& request) -> const Entry* {
    return request.entry == Request::kPlan ? nullptr : &world[request.slot].entries[request.entry];
  };
  prefetch(&world[requests[3].slot]);
  if (const Entry* soon = entry_of(requests[2])) prefetch(soon);
  if (const Entry* next = entry_of(requests[1])) {
    prefetch_contacts(*next);
    next->blockers.prefetch(world.scene.static_faces());
  }
}

// Returns whether there are jobs enough to go on with.
inline bool prefetch_movers(const TickState& state, std::span<const Slot> slots) {
  if (slots.size() <= 3) return false;
  prefetch(&state.world[slots[3]]);
  prefetch(state.movers[slots[3]].get());
  return true;
}

inline void prefetch_reviews(const TickState& state, std::span<const Slot> slots) {
  if (!prefetch_movers(state, slots)) return;
  const Mover& soon = *state.movers[slots[2]];
  prefetch(soon.threats.data());
  if (const auto* flee = std::get_if<Flee>(&soon.order.kind)) prefetch(flee->entities.data());
  if (soon.flight.has_cover()) soon.blockers.prefetch(state.world.scene.static_faces());
}

inline void prefetch_steps(const TickState& state, std::span<const Slot> slots) {
  if (!prefetch_movers(state, slots)) return;
  const World& world = state.world;
  state.movers[slots[2]]->locale.prefetch_places();
  world.index().grid().prefetch_squares(world[slots[2]].position);
  state.movers[slots[1]]->locale.prefetch_faces(world.scene);
  world.index().grid().prefetch_points(world[slots[1]].position);
}

inline void prefetch_news(const World& world, const std::deque<Slot>& line) {
  if (line.size() <= 3 * kPrefetchLead) return;
  prefetch(&world[line[3 * kPrefetchLead]]);
  const std::vector<Entry>& entries = world[line[2 * kPrefetchLead]].entries;
  prefetch(entries.data(), entries.size());
  for (const Entry& entry : world[line[kPrefetchLead]].entries) {
    if (!entry.news) continue;
    prefetch_contacts(entry);
    prefetch(entry.outbox.data(), entry.outbox.empty() ? 0 : 1);
  }
}

}  // namespace wary
