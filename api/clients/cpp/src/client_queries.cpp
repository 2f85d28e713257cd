#include "client_impl.h"
#include "from_wire.h"
#include "to_wire.h"
#include "wary/v1/queries.pb.h"

namespace wary {
inline namespace client_v1 {
namespace {

using detail::append;
using detail::row_of;
using detail::to_wire;
using detail::xyz_at;
using Floats = google::protobuf::RepeatedField<float>;

void append_all(const std::vector<Vec3>& points, Floats* xyz) {
  for (const Vec3 point : points) append(point, xyz);
}

template <class Pair>
void append_pairs(const std::vector<Pair>& pairs, Floats* firsts, Floats* seconds) {
  for (const auto& [first, second] : pairs) {
    append(first, firsts);
    append(second, seconds);
  }
}

std::vector<Vec3> points_of(const Floats& xyz) {
  std::vector<Vec3> points(xyz.size() / 3);
  for (int row = 0; row < xyz.size() / 3; ++row) points[row] = xyz_at(xyz, row);
  return points;
}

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
  return hit;
}

template <class Request>
Request about(const detail::Mailbox& mailbox) {
  Request request;
  request.set_world(mailbox.world.name);
  return request;
}

}  // namespace

void Client::raycast(const Raycast& query, OnAnswer<Hit> then) {
  auto request = about<v1::RaycastRequest>(*impl_->mailbox);
  append_pairs(query.rays, request.mutable_starts(), request.mutable_ends());
  request.set_channel(static_cast<v1::Channel>(query.channel));
  request.set_any_hit(query.any_hit);
  impl_->ask("/wary.v1.Queries/Raycast", request,
             reader<v1::Hits>(query.rays.size(), std::move(then), hit_at));
}

void Client::sweep(const Sweep& query, OnAnswer<Hit> then) {
  auto request = about<v1::SweepRequest>(*impl_->mailbox);
  append_pairs(query.segments, request.mutable_starts(), request.mutable_ends());
  request.set_radius(query.radius);
  if (query.height) request.set_height(*query.height);
  impl_->ask("/wary.v1.Queries/Sweep", request,
             reader<v1::Hits>(query.segments.size(), std::move(then), hit_at));
}

void Client::find_ground(const FindGround& query, OnAnswer<Hit> then) {
  auto request = about<v1::FindGroundRequest>(*impl_->mailbox);
  append_all(query.positions, request.mutable_positions());
  if (query.max_distance) request.set_max_distance(*query.max_distance);
  impl_->ask("/wary.v1.Queries/FindGround", request,
             reader<v1::Hits>(query.positions.size(), std::move(then), hit_at));
}

void Client::overlap(const Overlap& query, OnAnswer<std::vector<Id>> then) {
  auto request = about<v1::OverlapRequest>(*impl_->mailbox);
  append_all(query.centers, request.mutable_centers());
  request.set_radius(query.radius);
  if (query.max_contacts) request.set_max_contacts(*query.max_contacts);
  const auto read = [next = 0](const v1::OverlapResponse& reply, int row) mutable {
    std::vector<Id> ids;
    while (ids.size() < row_of(reply.counts(), row) && next < reply.ids_size()) {
      ids.push_back(reply.ids(next++));
    }
    return ids;
  };
  impl_->ask("/wary.v1.Queries/Overlap", request,
             reader<v1::OverlapResponse>(query.centers.size(), std::move(then), read));
}

void Client::avoid_obstacles(const AvoidObstacles& query, OnAnswer<AvoidanceTarget> then) {
  auto request = about<v1::AvoidObstaclesRequest>(*impl_->mailbox);
  append_all(query.origins, request.mutable_origins());
  *request.mutable_avoidance() = to_wire(query.avoidance);
  const auto read = [](const v1::AvoidObstaclesResponse& reply, int row) {
    return AvoidanceTarget{row_of(reply.found(), row), xyz_at(reply.targets(), row),
                           row_of(reply.mean_hit_distances(), row)};
  };
  impl_->ask("/wary.v1.Queries/AvoidObstacles", request,
             reader<v1::AvoidObstaclesResponse>(query.origins.size(), std::move(then), read));
}

void Client::find_clear_heading(const FindClearHeading& query, OnAnswer<std::optional<Vec3>> then) {
  auto request = about<v1::FindClearHeadingRequest>(*impl_->mailbox);
  request.set_profile(query.profile);
  append_pairs(query.walkers, request.mutable_positions(), request.mutable_headings());
  if (query.avoidance) *request.mutable_avoidance() = to_wire(*query.avoidance);
  const auto read = [](const v1::FindClearHeadingResponse& reply, int row) {
    return row_of(reply.found(), row) ? std::optional(xyz_at(reply.headings(), row)) : std::nullopt;
  };
  impl_->ask("/wary.v1.Queries/FindClearHeading", request,
             reader<v1::FindClearHeadingResponse>(query.walkers.size(), std::move(then), read));
}

void Client::find_cover(const FindCover& query, OnAnswer<std::optional<Vec3>> then) {
  auto request = about<v1::FindCoverRequest>(*impl_->mailbox);
  request.set_profile(query.profile);
  append_pairs(query.encounters, request.mutable_positions(), request.mutable_threats());
  if (query.corners) *request.mutable_corners() = to_wire(*query.corners);
  const auto read = [](const v1::FindCoverResponse& reply, int row) {
    return row_of(reply.found(), row) ? std::optional(xyz_at(reply.positions(), row))
                                      : std::nullopt;
  };
  impl_->ask("/wary.v1.Queries/FindCover", request,
             reader<v1::FindCoverResponse>(query.encounters.size(), std::move(then), read));
}

void Client::plan_flee(const PlanFlee& query, OnAnswer<FleePlan> then) {
  auto request = about<v1::PlanFleeRequest>(*impl_->mailbox);
  request.set_profile(query.profile);
  append_pairs(query.encounters, request.mutable_positions(), request.mutable_threats());
  request.set_seed(query.seed);
  const auto read = [](const v1::PlanFleeResponse& reply, int row) {
    const v1::FleePlan plan = row_of(reply.plans(), row);
    return FleePlan{static_cast<MoveState>(plan.state()), detail::from_wire(plan.goal()),
                    points_of(plan.path()), static_cast<RouteStatus>(plan.route())};
  };
  impl_->ask("/wary.v1.Queries/PlanFlee", request,
             reader<v1::PlanFleeResponse>(query.encounters.size(), std::move(then), read));
}

void Client::find_path(const FindPath& query, OnAnswer<FoundPath> then) {
  auto request = about<v1::FindPathRequest>(*impl_->mailbox);
  request.set_profile(query.profile);
  append_pairs(query.trips, request.mutable_starts(), request.mutable_goals());
  const auto read = [](const v1::FindPathResponse& reply, int row) {
    const v1::FoundPath found = row_of(reply.paths(), row);
    return FoundPath{static_cast<RouteStatus>(found.status()), points_of(found.path()),
                     found.length()};
  };
  impl_->ask("/wary.v1.Queries/FindPath", request,
             reader<v1::FindPathResponse>(query.trips.size(), std::move(then), read));
}

void Client::get_blackboards(const std::vector<Id>& owners, OnAnswer<Blackboard> then) {
  auto request = about<v1::GetBlackboardsRequest>(*impl_->mailbox);
  request.mutable_owners()->Add(owners.begin(), owners.end());
  const auto read = [](const v1::GetBlackboardsResponse& reply, int row) {
    return row < reply.blackboards_size() ? detail::from_wire(reply.blackboards(row))
                                          : Blackboard{};
  };
  impl_->ask("/wary.v1.Worlds/GetBlackboards", request,
             reader<v1::GetBlackboardsResponse>(owners.size(), std::move(then), read));
}

}  // namespace client_v1
}  // namespace wary
