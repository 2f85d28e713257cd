// The enums of replies. Each has the order of ours, after an UNSPECIFIED at 0.
#pragma once

#include "jobs/tick/output.h"
#include "wary/v1/tick.pb.h"

namespace wary::wire {

template <class Wire, class Ours>
constexpr Wire next_number(Ours value) {
  return static_cast<Wire>(static_cast<int>(value) + 1);
}

constexpr auto to_wire(Attitude value) { return next_number<v1::Attitude>(value); }
constexpr auto to_wire(ChangeKind value) { return next_number<v1::Change>(value); }
constexpr auto to_wire(MoveState value) { return next_number<v1::MoveState>(value); }
constexpr auto to_wire(TraceRecord::Kind value) { return next_number<v1::TraceKind>(value); }
constexpr auto to_wire(Candidate::Source value) { return next_number<v1::CandidateSource>(value); }
constexpr auto to_wire(Candidate::Verdict value) { return next_number<v1::Verdict>(value); }
constexpr auto to_wire(Measure value) { return next_number<v1::Measure>(value); }
// Ours has the UNSPECIFIED too.
constexpr auto to_wire(RouteStatus value) { return static_cast<v1::RouteStatus>(value); }

// A value put in the middle of one side moves its last.
static_assert(to_wire(Attitude::kNeutral) == v1::ATTITUDE_NEUTRAL);
static_assert(to_wire(ChangeKind::kEvent) == v1::CHANGE_EVENT);
static_assert(to_wire(MoveState::kCrossing) == v1::MOVE_STATE_CROSSING);
static_assert(to_wire(TraceRecord::Kind::kWalk) == v1::TRACE_KIND_WALK);
static_assert(to_wire(Candidate::Source::kSearch) == v1::CANDIDATE_SOURCE_SEARCH);
static_assert(to_wire(Candidate::Verdict::kUnseen) == v1::VERDICT_UNSEEN);
static_assert(to_wire(Measure::kRandom) == v1::MEASURE_RANDOM);
static_assert(to_wire(RouteStatus::kObstructed) == v1::ROUTE_STATUS_OBSTRUCTED);

}  // namespace wary::wire
