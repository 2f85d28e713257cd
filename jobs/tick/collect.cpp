// The collect phase. After the moves, crossings, blackboards and debug logs take what they need of
// the reply, short of a share that is kept for changes. Changes then fill it, longest waiting
// first.
#include "jobs/tick/rows.h"

namespace wary {
namespace {

// Admits things while they fit. After the first that does not it admits none, so that no more are
// copied for nothing.
class Room {
 public:
  explicit Room(std::size_t bytes) : left_(bytes) {}

  std::size_t left() const { return left_; }
  bool is_full() const { return full_; }

  bool take(std::size_t bytes) {
    full_ = full_ || bytes > left_;
    if (!full_) left_ -= bytes;
    return !full_;
  }

 private:
  std::size_t left_;
  bool full_ = false;
};

RowFault no_room() {
  return {Rejection::Code::kResourceExhausted, "left out: the reply is full (--max-reply-bytes)"};
}

std::size_t cost_of(const Blackboard& blackboard, const ReplyRoom& costs) {
  std::size_t bytes = costs.heading;
  for (const EntryView& entry : blackboard.entries) {
    bytes += costs.heading + entry.key.size() + entry.contacts.size() * costs.contact;
    for (const Contact& each : entry.contacts) bytes += each.cause ? each.cause->tag.size() : 0;
  }
  return bytes;
}

std::size_t cost_of(const DebugLog& log, const Scene& scene, const ReplyRoom& costs) {
  std::size_t bytes = costs.heading + log.candidates.size() * costs.candidate;
  for (const Candidate& each : log.candidates) bytes += each.readings.size() * costs.reading;
  for (const DebugLog::Traces& group : log.groups) {
    for (const TraceRecord& trace : group.traces) {
      bytes += costs.trace + group.purpose.size();
      if (trace.hit) bytes += scene.mesh(trace.hit.mesh).name.size();
      if (trace.hit.part != kNoPart) bytes += scene.part(trace.hit.part).name.size();
    }
  }
  return bytes;
}

void add_crossings(TickState& state, const ReplyRoom& costs, Room& room) {
  Moves& moves = state.output.moves;
  moves.crossings.clear();
  for (const Slot slot : state.crossers) {
    const Mover* mover = state.movers[slot].get();
    const MoveState doing = moves.states[mover->move_row];
    if (doing != MoveState::kWaiting && doing != MoveState::kCrossing) continue;
    const Passage& passage = mover->crossing->passage();
    CrossingNews news{state.world.entities.id[slot], passage.name ? *passage.name : "",
                      mover->crossing->end()};
    if (room.take(costs.crossing + news.name.size())) moves.crossings.push_back(std::move(news));
  }
}

void add_blackboards(TickState& state, const TickInput& input, Room& room) {
  apply_rows(state, "blackboards_of", input.blackboards_of,
             [&](TickState&, EntityId id) -> Applied {
               const Slot slot = state.world.entities.slot_of(id);
               if (slot == kNoSlot) return unknown_entity(id);
               if (room.is_full()) return no_room();
               Blackboard blackboard{id, state.world.blackboards.read(slot)};
               if (!room.take(cost_of(blackboard, input.room))) return no_room();
               state.output.blackboards.push_back(std::move(blackboard));
               return kApplied;
             });
}

// The logs are in the order in which the request first named their NPCs.
void add_debug_logs(TickState& state, const TickInput& input, Room& room) {
  std::vector<DebugLog>& logs = state.output.debug = state.watchlist.take();
  auto next = logs.begin();
  apply_rows(state, "debug_of", input.debug_of, [&](TickState&, EntityId id) -> Applied {
    if (next == logs.end() || next->owner != id) return kApplied;  // Unknown, or named before.
    DebugLog& log = *next++;
    log.in_reply = room.take(cost_of(log, state.world.scene, input.room));
    return log.in_reply ? kApplied : Applied(no_room());
  });
}

}  // namespace

void collect(TickState& state, const TickInput& input) {
  TickOutput& output = state.output;
  const ReplyRoom& costs = input.room;
  const std::size_t open = costs.total - costs.kept_for_changes;
  Room room(open - std::min(open, output.moves.size() * costs.move));
  add_crossings(state, costs, room);
  add_blackboards(state, input, room);
  add_debug_logs(state, input, room);

  Blackboards& blackboards = state.world.blackboards;
  const std::size_t bytes = std::min(costs.kept_for_changes + room.left(), costs.most_for_changes);
  ChangeWriter writer(output.changes, bytes, costs.changes);
  output.changes.pending = blackboards.tell(state.world.entities, writer);
  output.deferred += output.plans_deferred;
  output.events_dropped = blackboards.commons().events_dropped.exchange(0);
  output.contacts_left_out = blackboards.commons().contacts_left_out.exchange(0);
}

}  // namespace wary
