#include "jobs/flee/escape_search.h"

#include "jobs/flee/escape.h"

namespace wary {
namespace {

Abilities in_haste(const Body& body, const Place& start, AreaMask shelter) {
  Abilities abilities = abilities_of(body);
  abilities.waits_at_links = false;
  if (body.areas) abilities.barred = body.areas->shunned();
  if (has_area(shelter, start.polygon->area_id)) abilities.barred |= ~shelter;
  return abilities;
}

}  // namespace

EscapeSearch::EscapeSearch(const Situation& situation, const Place& start, const Race& race)
    : situation_(situation),
      navmesh_(situation.maps->navmesh()),
      race_(race),
      flood_(navmesh_, start, in_haste(situation.body(), start, race.shelter()), &race) {}

std::optional<Flood::Index> EscapeSearch::next() {
  const auto node = searched_ < kMostEscapeSearch ? flood_.next() : std::nullopt;
  if (!node || flood_[*node].cost > race_.range()) return std::nullopt;
  ++searched_;
  return node;
}

void EscapeSearch::consider(Index node, Vec3 spot, float value, std::optional<Choice>& best) {
  if (!situation_.within_leash(spot)) return note(spot, Verdict::kBeyondLeash);
  if (navmesh_.is_shut(polygon_of(node)) || situation_.legs.is_barred(spot))
    return note(spot, Verdict::kUnreachable);
  const auto end = flood_.finish_at(node, spot);
  if (!end) return note(spot, Verdict::kThreatReaches);
  if (best) note(flood_[best->node].point, Verdict::kOutranked);
  best = {*end, value};
}

FleePlan EscapeSearch::plan(MoveState state, Index end) const {
  FleePlan plan{state, on_the_ground(end, flood_[end].point), {}, RouteStatus::kWhole};
  Flood::Way way = flood_.route_to(end);
  for (const Place& corner : way.corners) plan.corners.push_back(corner.point);
  plan.passages = std::move(way.passages);
  if (!plan.corners.empty()) plan.corners.pop_back();
  for (const Vec3 corner : plan.corners) note(corner, Verdict::kOnRoute);
  note(plan.goal, Verdict::kChosen);
  return plan;
}

}  // namespace wary
