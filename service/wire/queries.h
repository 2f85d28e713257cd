// Each question about a world: checked, asked in Wary's frame, and answered in the game's. They
// run in the caller's oneTBB arena, and throw Refusal.
#pragma once

#include "geometry/checkpoint.h"
#include "jobs/queries/queries.h"
#include "service/wire/reader.h"
#include "wary/v1/blackboard.pb.h"
#include "wary/v1/queries.pb.h"

namespace wary::query {
class FindHiddenPaths;
class Rounds;
}  // namespace wary::query

namespace wary::wire {

// About the level and its parts.
v1::Hits answer(const Reader& reader, const Simulation& world, const v1::RaycastRequest& request,
                const Checkpoint& check = {});
v1::Hits answer(const Reader& reader, const Simulation& world, const v1::SweepRequest& request,
                const Checkpoint& check = {});
v1::Hits answer(const Reader& reader, const Simulation& world, const v1::FindGroundRequest& request,
                const Checkpoint& check = {});

// About entities.
v1::OverlapResponse answer(const Reader& reader, const Simulation& world,
                           const v1::OverlapRequest& request, const Checkpoint& check = {});
v1::GetBlackboardsResponse answer(const Reader& reader, const Simulation& world,
                                  const v1::GetBlackboardsRequest& request,
                                  const Checkpoint& check = {});

// About what a body would do.
v1::AvoidObstaclesResponse answer(const Reader& reader, const Simulation& world,
                                  const v1::AvoidObstaclesRequest& request,
                                  const Checkpoint& check = {});
v1::FindClearHeadingResponse answer(const Reader& reader, const Simulation& world,
                                    const v1::FindClearHeadingRequest& request,
                                    const Checkpoint& check = {});
v1::FindCoverResponse answer(const Reader& reader, const Simulation& world,
                             const v1::FindCoverRequest& request, const Checkpoint& check = {});

// These two may have to bake. Each is read from the world, and then lets it tick on while it does.

class FleeQuery {
 public:
  // The reader and the request outlive it.
  FleeQuery(const Reader& reader, const Simulation& world, const v1::PlanFleeRequest& request);

  void bake(const Checkpoint& check);
  v1::PlanFleeResponse answer(const Simulation& world, const Checkpoint& check) const;

 private:
  const Reader& reader_;
  const v1::PlanFleeRequest& request_;
  const Profile profile_;
  const std::vector<Vec3> positions_;
  const std::vector<Vec3> threats_;
  std::optional<query::Snapshot> snapshot_;
  std::unique_ptr<Ground> ground_;
};

class PathQuery {
 public:
  // The reader and the request outlive it.
  PathQuery(const Reader& reader, const Simulation& world, const v1::FindPathRequest& request);
  ~PathQuery();

  // Null, unless its routes keep out of sight. Then these come before its answer.
  query::Rounds* rounds();
  v1::FindPathResponse answer(const Checkpoint& check, const Checkpoint& check_bake) const;

 private:
  const Reader& reader_;
  const v1::FindPathRequest& request_;
  const query::Snapshot snapshot_;
  const std::vector<Vec3> starts_;
  std::vector<Vec3> goals_;
  std::unique_ptr<query::FindHiddenPaths> hidden_;
};

}  // namespace wary::wire
