#include "from_wire.h"

#include <iterator>

#include "text.h"

namespace wary::detail {
namespace {

constexpr std::size_t kMostRejections = 1000;
constexpr std::size_t kMostWarnings = 100;

std::vector<Contact> contacts_of(const google::protobuf::RepeatedPtrField<v1::Contact>& list) {
  std::vector<Contact> contacts;
  for (const v1::Contact& in : list) {
    contacts.push_back(
        {in.has_id() ? std::optional(in.id()) : std::nullopt, from_wire(in.position()),
         from_wire(in.velocity()), in.current(), in.strength(), in.awareness(), in.sensed_at(),
         in.has_instigator() ? std::optional(in.instigator()) : std::nullopt, in.tag()});
  }
  return contacts;
}

DebugLog debug_log_of(const v1::DebugLog& log) {
  DebugLog out{log.owner()};
  for (const v1::Trace& in : log.traces()) {
    out.traces.push_back({in.purpose(), static_cast<TraceKind>(in.kind()), from_wire(in.start()),
                          from_wire(in.end()), in.blocked(), in.distance(), in.mesh(), in.part()});
  }
  for (const v1::Candidate& in : log.candidates()) {
    out.candidates.push_back({from_wire(in.position()), static_cast<CandidateSource>(in.source()),
                              static_cast<Verdict>(in.verdict())});
  }
  return out;
}

// The game never saw the rows' numbers, so it gets whom or what each was about.
void name_the_subject(const v1::TickRequest& request, int row, Rejection& out) {
  const std::string& list = out.field;
  const v1::Poses& poses = request.poses();
  if (list == "profiles") out.name = row_of(request.profiles(), row).name();
  if (list == "parts") out.name = row_of(request.parts(), row).name();
  if (list == "despawns") out.id = row_of(request.despawns(), row);
  if (list == "spawns") out.id = row_of(request.spawns(), row).id();
  if (list == "updates") out.id = row_of(request.updates(), row).id();
  if (list == "poses") out.id = row_of(poses.ids(), row);
  if (list == "poses.teleported") out.id = row_of(poses.teleported(), row);
  if (list == "damages") out.id = row_of(request.damages(), row).victim();
  if (list == "reports") out.id = row_of(request.reports(), row).owner();
  if (list == "focus") out.id = row_of(request.focus(), row).npc();
  if (list == "orders") out.id = row_of(request.orders(), row).npc();
  if (list == "blackboards_of") out.id = row_of(request.blackboards_of(), row);
  if (list == "debug_of") out.id = row_of(request.debug_of(), row);
  if (list == "noises" && row_of(request.noises(), row).has_source()) {
    out.id = request.noises(row).source();
  }
}

template <class T>
void move_to_end(std::vector<T>& later, std::vector<T>& list) {
  if (list.empty()) return list.swap(later);
  list.insert(list.end(), std::move_iterator(later.begin()), std::move_iterator(later.end()));
}

}  // namespace

Change change_at(const v1::Changes& changes, int row) {
  Change out{changes.owners(row),
             changes.key(),
             row_of(changes.subjects(), row),
             static_cast<ChangeKind>(row_of(changes.kinds(), row)),
             static_cast<Attitude>(row_of(changes.attitudes(), row)),
             xyz_at(changes.positions(), row),
             row_of(changes.strengths(), row),
             row_of(changes.tags(), row)};
  if (row_of(changes.instigated(), row)) out.instigator = row_of(changes.instigators(), row);
  return out;
}

Blackboard from_wire(const v1::Blackboard& blackboard) {
  Blackboard out{blackboard.owner()};
  for (const auto& [key, in] : blackboard.entries()) {
    out.entries[key] = {contacts_of(in.enemies()), contacts_of(in.allies()),
                        contacts_of(in.neutrals()),
                        in.has_refreshed_at() ? std::optional(in.refreshed_at()) : std::nullopt};
  }
  return out;
}

std::vector<Rejection> rejections_of(const v1::TickRequest& request,
                                     const v1::TickResponse& reply) {
  std::vector<Rejection> out;
  for (const v1::Rejection& in : reply.rejected()) {
    out.push_back({in.field(), code_named(in.code()), in.reason()});
    name_the_subject(request, static_cast<int>(in.row() & 0x7FFF'FFFF), out.back());
  }
  return out;
}

News news_of(const v1::TickRequest& request, const v1::TickResponse& reply) {
  News news{request.time()};
  const v1::Moves& moves = reply.moves();
  news.moves.reserve(moves.ids_size());
  for (int row = 0; row < moves.ids_size(); ++row) {
    news.moves.push_back({moves.ids(row), xyz_at(moves.positions(), row),
                          xyz_at(moves.velocities(), row), xyz_at(moves.facings(), row),
                          xyz_at(moves.goals(), row),
                          static_cast<MoveState>(row_of(moves.states(), row)),
                          static_cast<RouteStatus>(row_of(moves.routes(), row))});
  }
  const v1::TickStats& stats = reply.stats();
  news.stats = {stats.traces(), stats.deferred(), stats.changes_pending(), stats.events_dropped(),
                stats.compute_seconds()};
  for (const v1::Blackboard& in : reply.blackboards()) news.blackboards.push_back(from_wire(in));
  for (const v1::DebugLog& in : reply.debug()) news.debug_logs.push_back(debug_log_of(in));
  return news;
}

void merge(News later, News& news) {
  if (later.time) {
    news.time = later.time;
    news.moves = std::move(later.moves);
    news.stats = later.stats;
  }
  move_to_end(later.changes, news.changes);
  move_to_end(later.blackboards, news.blackboards);
  move_to_end(later.debug_logs, news.debug_logs);
  move_to_end(later.warnings, news.warnings);
  if (news.warnings.size() > kMostWarnings) news.warnings.resize(kMostWarnings);
  move_to_end(later.rejected, news.rejected);
  news.more_rejected += later.more_rejected;
  if (news.rejected.size() > kMostRejections) {
    news.more_rejected += news.rejected.size() - kMostRejections;
    news.rejected.resize(kMostRejections);
  }
  news.restored = news.restored || later.restored;
}

}  // namespace wary::detail
