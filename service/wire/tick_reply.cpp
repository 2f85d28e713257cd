#include "service/wire/tick_reply.h"

#include <algorithm>

#include "service/wire/blackboards.h"
#include "service/wire/debug_logs.h"
#include "service/wire/enums.h"
#include "service/wire/packed.h"

namespace wary::wire {
namespace {

constexpr std::size_t kFixedBytes = 256;  // The sequence, the stats and the moves' headings.
constexpr std::size_t kMoveBytes = 8 + 4 * 12 + 1 + 1;
constexpr std::size_t kChangeBytes = 8 + 8 + 1 + 1 + 12 + 4;
constexpr std::size_t kChangeGroupBytes = 60;  // Tags and lengths.
constexpr std::size_t kCauseBytes = 3 + 8 + 1;

std::size_t rejections_share(std::size_t reply_bytes) { return reply_bytes / 16; }
std::size_t changes_share(std::size_t reply_bytes) { return reply_bytes / 16; }

// For moves, blackboards and debug logs.
std::size_t open_share(std::size_t reply_bytes) {
  return reply_bytes - kFixedBytes - rejections_share(reply_bytes) - changes_share(reply_bytes);
}

void write_moves(std::span<const Move> moves, const Frame frame, v1::Moves& out) {
  std::uint64_t* ids = extend(out.mutable_ids(), moves.size());
  float* positions = extend(out.mutable_positions(), 3 * moves.size());
  float* velocities = extend(out.mutable_velocities(), 3 * moves.size());
  float* facings = extend(out.mutable_facings(), 3 * moves.size());
  float* goals = extend(out.mutable_goals(), 3 * moves.size());
  int* states = extend(out.mutable_states(), moves.size());
  for (const Move& move : moves) {
    *ids++ = move.id;
    put(frame.point_out(move.position), positions);
    put(frame.point_out(move.velocity), velocities);
    put(frame.direction_out(move.facing), facings);
    put(frame.point_out(move.goal), goals);
    *states++ = to_wire(move.state);
  }
  const auto has_route = [](const Move& move) { return move.route != RouteStatus::kNone; };
  if (std::none_of(moves.begin(), moves.end(), has_route)) return;
  int* routes = extend(out.mutable_routes(), moves.size());
  for (const Move& move : moves) *routes++ = to_wire(move.route);
}

void write_causes(const ChangeReport::Group& group, v1::Changes& out) {
  const Cause none;
  for (const auto& known : group.causes) {
    const Cause& cause = known ? *known : none;
    out.add_tags(cause.tag);
    out.add_instigators(cause.instigator.value_or(0));
    out.add_instigated(cause.instigator.has_value());
  }
}

void write_changes(const ChangeReport::Group& group, const Frame frame, v1::Changes& out) {
  const std::size_t count = group.changes.size();
  out.set_key(group.key);
  std::uint64_t* owners = extend(out.mutable_owners(), count);
  std::uint64_t* subjects = extend(out.mutable_subjects(), count);
  int* kinds = extend(out.mutable_kinds(), count);
  int* attitudes = extend(out.mutable_attitudes(), count);
  float* positions = extend(out.mutable_positions(), 3 * count);
  float* strengths = extend(out.mutable_strengths(), count);
  for (const Change& change : group.changes) {
    *owners++ = change.owner;
    *subjects++ = change.attitude ? change.subject : 0;
    *kinds++ = to_wire(change.kind);
    *attitudes++ = change.attitude ? to_wire(*change.attitude) : v1::ATTITUDE_UNSPECIFIED;
    put(frame.point_out(change.position), positions);
    *strengths++ = change.strength;
  }
  write_causes(group, out);
}

// Admits messages while they fit. After the first that does not it admits none, so that no more
// are built for nothing.
class Room {
 public:
  explicit Room(std::size_t bytes) : left_(bytes) {}

  std::size_t left() const { return left_; }

  template <class Message, class Fill>
  bool add(google::protobuf::RepeatedPtrField<Message>& list, Fill fill) {
    if (full_) return false;
    Message& message = *list.Add();
    fill(message);
    const std::size_t bytes = nested_bytes(message);
    full_ = bytes > left_;
    if (full_) {
      list.DeleteSubrange(list.size() - 1, 1);
    } else {
      left_ -= bytes;
    }
    return !full_;
  }

 private:
  std::size_t left_;
  bool full_ = false;
};

Refusal no_room() {
  return {StatusCode::kResourceExhausted, "", "left out: the reply is full (--max-reply-bytes)"};
}

void add_blackboards(const v1::TickRequest& request, const Simulation& world, Room& room,
                     Rejections& rejections, v1::TickResponse& reply) {
  const Frame& frame = world.scene().level().game_frame();
  for (int row = 0; row < request.blackboards_of_size(); ++row) {
    const EntityId owner = request.blackboards_of(row);
    const auto entries = world.blackboard(owner);
    const auto fill = [&](v1::Blackboard& out) { write_blackboard(owner, *entries, frame, out); };
    if (!entries) {
      rejections.add("blackboards_of", row, [&] { return unknown_entity("", owner); });
    } else if (!room.add(*reply.mutable_blackboards(), fill)) {
      rejections.add("blackboards_of", row, no_room);
    }
  }
}

void add_debug_logs(const v1::TickRequest& request, std::span<const DebugLog> logs,
                    const Scene& scene, Room& room, Rejections& rejections,
                    v1::TickResponse& reply) {
  const auto& asked = request.debug_of();
  for (const DebugLog& log : logs) {
    const auto fill = [&](v1::DebugLog& out) { write_debug_log(log, scene, out); };
    if (room.add(*reply.mutable_debug(), fill)) continue;
    const auto row = std::find(asked.begin(), asked.end(), log.owner) - asked.begin();
    rejections.add("debug_of", row, no_room);
  }
}

void write_stats(const TickOutput& output, v1::TickStats& out) {
  out.set_traces(output.traces);
  out.set_deferred(output.deferred);
  out.set_events_dropped(output.events_dropped);
  v1::PhaseSeconds& seconds = *out.mutable_phase_seconds();
  seconds.set_apply(output.seconds.apply);
  seconds.set_index(output.seconds.index);
  seconds.set_perceive(output.seconds.perceive);
  seconds.set_merge(output.seconds.merge);
  seconds.set_propose(output.seconds.propose);
  seconds.set_claim(output.seconds.claim);
  seconds.set_step(output.seconds.step);
}

}  // namespace

std::uint32_t max_movers(std::uint32_t max_reply_bytes) {
  return open_share(max_reply_bytes) / kMoveBytes;
}

void write_tick(const v1::TickRequest& request, Simulation& world, const TickOutput& output,
                Rejections& rejections, std::size_t max_reply_bytes, v1::TickResponse& reply) {
  const Frame& frame = world.scene().level().game_frame();
  reply.set_sequence(request.sequence());
  write_stats(output, *reply.mutable_stats());
  write_moves(output.moves, frame, *reply.mutable_moves());

  const std::size_t open = open_share(max_reply_bytes);
  Room room(open - std::min(open, output.moves.size() * kMoveBytes));
  rejections.add(output.rejected);
  add_blackboards(request, world, room, rejections, reply);
  add_debug_logs(request, output.debug, world.scene(), room, rejections, reply);
  const std::size_t for_rejections = rejections_share(max_reply_bytes);
  const std::size_t unused = for_rejections - rejections.write(for_rejections, reply);
  reply.set_more_rejected(reply.more_rejected() + output.more_rejected);

  const ChangeReport& report =
      world.collect_changes({changes_share(max_reply_bytes) + room.left() + unused, kChangeBytes,
                             kChangeGroupBytes, kCauseBytes});
  for (const ChangeReport::Group& group : report.groups) {
    if (!group.changes.empty()) write_changes(group, frame, *reply.add_changes());
  }
  reply.mutable_stats()->set_changes_pending(report.pending);
}

}  // namespace wary::wire
