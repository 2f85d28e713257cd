#include "client_impl.h"
#include "from_wire.h"
#include "to_wire.h"
#include "wary/v1/queries.pb.h"

namespace wary {
inline namespace client_v1 {
namespace {

using detail::from_wire;
using detail::row_of;
using detail::xyz_at;

// Parses a `Response`, and gives `then` read(response, row) for each of the query's rows.
template <class Response, class Row, class Read>
auto reader(std::size_t rows, OnAnswer<Row> then, Read read) {
  return [rows, callback = std::move(then), read](const detail::Reply& reply) mutable {
    Answer<Row> answer{reply.error};
    Response response;
    if (!answer.error && !response.ParseFromString(reply.bytes)) {
      answer.error = {Code::kInternal, "the server's reply cannot be parsed"};
    }
    for (std::size_t row = 0; row < rows && !answer.error; ++row) {
      answer.rows.push_back(read(response, static_cast<int>(row)));
    }
    if (callback) callback(std::move(answer));
  };
}

Hit hit_at(const v1::Hits& hits, int row) {
  Hit hit{row_of(hits.hit(), row), row_of(hits.distances(), row), xyz_at(hits.normals(), row)};
  const int object = row_of(hits.object_indices(), row);
  if (hit.hit && object >= 0 && object < hits.objects_size()) {
    hit.mesh = hits.objects(object).mesh();
    hit.part = hits.objects(object).part();
  }
  if (row_of(hits.hit_entity(), row)) hit.entity = row_of(hits.entities(), row);
  return hit;
}

template <class Request>
Request about(const detail::Mailbox& mailbox, Request request = {}) {
  request.set_world(mailbox.world.name);
  return request;
}

template <class Query>
auto request_for(const Query& query, const detail::Mailbox& mailbox) {
  return about(mailbox, detail::to_wire(query));
}

}  // namespace

void Client::raycast(const Raycast& query, OnAnswer<Hit> then) {
  impl_->ask("/wary.v1.Queries/Raycast", request_for(query, *impl_->mailbox),
             reader<v1::Hits>(query.rays.size(), std::move(then), hit_at));
}

void Client::sweep(const Sweep& query, OnAnswer<Hit> then) {
  impl_->ask("/wary.v1.Queries/Sweep", request_for(query, *impl_->mailbox),
             reader<v1::Hits>(query.segments.size(), std::move(then), hit_at));
}

void Client::find_ground(const FindGround& query, OnAnswer<Hit> then) {
  impl_->ask("/wary.v1.Queries/FindGround", request_for(query, *impl_->mailbox),
             reader<v1::Hits>(query.positions.size(), std::move(then), hit_at));
}

void Client::overlap(const Overlap& query, OnAnswer<std::vector<Id>> then) {
  const auto read = [next = 0](const v1::OverlapResponse& reply, int row) mutable {
    std::vector<Id> ids;
    while (ids.size() < row_of(reply.counts(), row) && next < reply.ids_size()) {
      ids.push_back(reply.ids(next++));
    }
    return ids;
  };
  impl_->ask("/wary.v1.Queries/Overlap", request_for(query, *impl_->mailbox),
             reader<v1::OverlapResponse>(query.centers.size(), std::move(then), read));
}

void Client::avoid_obstacles(const AvoidObstacles& query, OnAnswer<AvoidanceTarget> then) {
  impl_->ask("/wary.v1.Queries/AvoidObstacles", request_for(query, *impl_->mailbox),
             reader<v1::AvoidObstaclesResponse>(query.origins.size(), std::move(then),
                                                detail::avoidance_target_at));
}

void Client::find_clear_heading(const FindClearHeading& query, OnAnswer<std::optional<Vec3>> then) {
  const auto read = [](const v1::FindClearHeadingResponse& reply, int row) {
    return row_of(reply.found(), row) ? std::optional(xyz_at(reply.headings(), row)) : std::nullopt;
  };
  impl_->ask("/wary.v1.Queries/FindClearHeading", request_for(query, *impl_->mailbox),
             reader<v1::FindClearHeadingResponse>(query.walkers.size(), std::move(then), read));
}

void Client::find_cover(const FindCover& query, OnAnswer<std::optional<Vec3>> then) {
  const auto read = [](const v1::FindCoverResponse& reply, int row) {
    return row_of(reply.found(), row) ? std::optional(xyz_at(reply.positions(), row))
                                      : std::nullopt;
  };
  impl_->ask("/wary.v1.Queries/FindCover", request_for(query, *impl_->mailbox),
             reader<v1::FindCoverResponse>(query.encounters.size(), std::move(then), read));
}

void Client::plan_flee(const PlanFlee& query, OnAnswer<FleePlan> then) {
  const auto read = [](const v1::PlanFleeResponse& reply, int row) {
    return from_wire(row_of(reply.plans(), row));
  };
  impl_->ask("/wary.v1.Queries/PlanFlee", request_for(query, *impl_->mailbox),
             reader<v1::PlanFleeResponse>(query.encounters.size(), std::move(then), read));
}

void Client::find_path(const FindPath& query, OnAnswer<FoundPath> then) {
  const auto read = [](const v1::FindPathResponse& reply, int row) {
    return from_wire(row_of(reply.paths(), row));
  };
  impl_->ask("/wary.v1.Queries/FindPath", request_for(query, *impl_->mailbox),
             reader<v1::FindPathResponse>(query.trips.size(), std::move(then), read));
}

void Client::find_positions(const FindPositions& query, OnAnswer<std::vector<ScoredSpot>> then) {
  const auto read = [next = 0](const v1::FindPositionsResponse& reply, int row) mutable {
    std::vector<ScoredSpot> spots;
    for (; spots.size() < row_of(reply.counts(), row) && next < reply.scores_size(); ++next) {
      spots.push_back({xyz_at(reply.positions(), next), reply.scores(next)});
    }
    return spots;
  };
  impl_->ask("/wary.v1.Queries/FindPositions", request_for(query, *impl_->mailbox),
             reader<v1::FindPositionsResponse>(query.positions.size(), std::move(then), read));
}

void Client::get_blackboards(const std::vector<Id>& owners, OnAnswer<Blackboard> then) {
  auto request = about<v1::GetBlackboardsRequest>(*impl_->mailbox);
  request.mutable_owners()->Add(owners.begin(), owners.end());
  const auto read = [&mailbox = *impl_->mailbox](const v1::GetBlackboardsResponse& reply, int row) {
    if (row >= reply.blackboards_size()) return Blackboard{};
    Blackboard blackboard = detail::from_wire(reply.blackboards(row));
    const std::lock_guard guard(mailbox.mutex);
    mailbox.clock.to_game_time(blackboard);
    return blackboard;
  };
  impl_->ask("/wary.v1.Worlds/GetBlackboards", request,
             reader<v1::GetBlackboardsResponse>(owners.size(), std::move(then), read));
}

}  // namespace client_v1
}  // namespace wary
