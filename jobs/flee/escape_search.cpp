#include "jobs/flee/escape_search.h"

#include "jobs/flee/escape.h"

namespace wary {
namespace {

constexpr float kWidestDoor = 4;       // Radii of room to spare.
constexpr float kQueueSpacing = 4;     // Radii from one in a queue to the next.
constexpr std::size_t kLeastHerd = 4;  // Mates. Fewer make no queue.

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

std::optional<float> EscapeSearch::queue_at(Index node) const {
  const Herd* herd = situation_.herd;
  if (herd == nullptr || herd->size() < kLeastHerd || node == 0) return std::nullopt;
  const Flood::Node& at = flood_[node];
  const float radius = situation_.body().radius;
  const float widest = kWidestDoor * radius;
  if (glm::distance(at.ends[0], at.ends[1]) > widest) return std::nullopt;
  // A short portal may be only a sliver of open ground.
  const Vec3 inward = direction_or(horizontal(at.polygon->centre - at.point), Vec3(0));
  const Place door{at.polygon, at.point + inward * (radius / 16)};
  const Vec3 across = direction_or(at_height(at.ends[1] - at.ends[0], 0), left_of(inward));
  float width = 0;
  for (const float side : {-widest, widest}) {
    const Vec3 end = navmesh_.walk_roughly(door, across * side).place.point;
    width += glm::distance(flat(door.point), flat(end));
  }
  if (width >= widest) return std::nullopt;
  const float abreast = 1 + width / (2 * radius);
  return kQueueSpacing * radius * herd->queue_for(at.point, at.cost) / abreast;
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
