// Each question about a world: checked, asked in Wary's frame, and answered in the game's. They
// run in the caller's oneTBB arena, and throw Refusal.
#pragma once

#include "geometry/checkpoint.h"
#include "jobs/tick/simulation.h"
#include "service/wire/reader.h"
#include "wary/v1/blackboard.pb.h"
#include "wary/v1/queries.pb.h"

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
v1::PlanFleeResponse answer(const Reader& reader, const Simulation& world,
                            const v1::PlanFleeRequest& request, const Checkpoint& check = {});
v1::FindPathResponse answer(const Reader& reader, const Simulation& world,
                            const v1::FindPathRequest& request, const Checkpoint& check = {});

// The body whose navmesh answer() would build, if any.
std::optional<Walker> navmesh_needed(const Simulation& world, const v1::PlanFleeRequest& request);
std::optional<Walker> navmesh_needed(const Simulation& world, const v1::FindPathRequest& request);

}  // namespace wary::wire
