// The public structs to and from their messages. The server does the checking.
// Written by api/generate.py: edit the protos, and run that.
// clang-format off
#pragma once

#include "wary/query_types.h"
#include "wary/v1/queries.pb.h"
#include "wary/v1/tick.pb.h"

namespace wary::detail {

v1::Vec3 to_wire(const Vec3& in);
v1::Frame to_wire(const Frame& in);
v1::Mesh to_wire(const Mesh& in);
v1::Terrain to_wire(const Terrain& in);
v1::Part to_wire(const Part& in);
v1::Link to_wire(const Link& in);
v1::Volume to_wire(const Volume& in);
v1::Relation to_wire(const Relation& in);
v1::Body to_wire(const Body& in);
v1::Surroundings to_wire(const Surroundings& in);
v1::Sight to_wire(const Sight& in);
v1::Tracking to_wire(const Tracking& in);
v1::Hearing to_wire(const Hearing& in);
v1::DamageTaken to_wire(const DamageTaken& in);
v1::Perception to_wire(const Perception& in);
v1::Avoidance to_wire(const Avoidance& in);
v1::Steering to_wire(const Steering& in);
v1::CornerSearch to_wire(const CornerSearch& in);
v1::FleeSettings to_wire(const FleeSettings& in);
v1::AreaCost to_wire(const AreaCost& in);
v1::Profile to_wire(const Profile& in);
v1::Spawn to_wire(const Spawn& in);
v1::Update to_wire(const Update& in);
v1::Noise to_wire(const Noise& in);
v1::Damage to_wire(const Damage& in);
v1::Report to_wire(const Report& in);
v1::Leash to_wire(const Leash& in);
v1::Flee to_wire(const Flee& in);
v1::MoveTo to_wire(const MoveTo& in);
v1::Chase to_wire(const Chase& in);
v1::Stop to_wire(const Stop&);
v1::Wander to_wire(const Wander& in);
v1::Patrol to_wire(const Patrol& in);
v1::Follow to_wire(const Follow& in);
v1::Search to_wire(const Search& in);
v1::PositionTest to_wire(const PositionTest& in);
v1::PositionQuery to_wire(const PositionQuery& in);
v1::TakePosition to_wire(const TakePosition& in);
v1::Order to_wire(const Order& in);
v1::RaycastRequest to_wire(const Raycast& in);
v1::SweepRequest to_wire(const Sweep& in);
v1::FindGroundRequest to_wire(const FindGround& in);
v1::OverlapRequest to_wire(const Overlap& in);
v1::AvoidObstaclesRequest to_wire(const AvoidObstacles& in);
v1::FindClearHeadingRequest to_wire(const FindClearHeading& in);
v1::FindCoverRequest to_wire(const FindCover& in);
v1::PlanFleeRequest to_wire(const PlanFlee& in);
v1::FindPathRequest to_wire(const FindPath& in);
v1::FindPositionsRequest to_wire(const FindPositions& in);
Move move_at(const v1::Moves& in, int row);
Vec3 from_wire(const v1::Vec3& in);
Crossing from_wire(const v1::Crossing& in);
Change change_at(const v1::Changes& in, int row);
Contact from_wire(const v1::Contact& in);
Entry from_wire(const v1::Entry& in);
Blackboard from_wire(const v1::Blackboard& in);
Trace from_wire(const v1::Trace& in);
Reading from_wire(const v1::Reading& in);
Candidate from_wire(const v1::Candidate& in);
DebugLog from_wire(const v1::DebugLog& in);
TickStats from_wire(const v1::TickStats& in);
AvoidanceTarget avoidance_target_at(const v1::AvoidObstaclesResponse& in, int row);
Passage from_wire(const v1::Passage& in);
FleePlan from_wire(const v1::FleePlan& in);
FoundPath from_wire(const v1::FoundPath& in);

}  // namespace wary::detail
