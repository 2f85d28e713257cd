// A walker's escape. Each threat's map says how soon it can be anywhere; a flood from the NPC then
// goes only where the NPC would be first. What it looks for there depends on the threats:
//
//   none is closing in   the hidden spot that takes the least time in sight to get to
//   one is               the spot farthest along from them that has a way on: a loop, open ground,
//                        or the far side of an obstacle; or best of all, where they may not go
//
// If the race leaves nothing worth having, a chased NPC dodges (dodge.cpp). One that is not floods
// again as if the threats stood still, which finds the dash past them.
#include "jobs/flee/escape.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "jobs/flee/race.h"
#include "jobs/flee/sightlines.h"
#include "jobs/senses/eye.h"

namespace wary {
namespace {

using Verdict = Candidate::Verdict;
using Index = Flood::Index;

// Cover is priced in metres run in sight.
constexpr float kUnseenMetre = 0.15F;
constexpr float kDeadEndMetre = 0.1F;
constexpr float kNearThreatMetre = 0.3F;  // For each that it lacks of twice the run radius.
constexpr float kShallowCover = 3;        // If a step to one side would show it to the threat.
constexpr float kHerdMetre = 1;       // For each from its herd; and on a run, from the herd's line.
constexpr float kLongExposure = 18;   // Dearer cover than this is worth a closer search.
constexpr float kCoverInset = 0.02F;  // Shadows are deepest against a wall.
constexpr float kEdgeGap = 3;         // Radii between spots along an edge.
constexpr float kShadowStride = 4;    // Radii between spots on the way out of a shadow.
constexpr float kLeastStep = 0.25F;   // Metres to cover.

// A run is valued in metres from the nearest threat.
constexpr float kWayOn = 25;        // For ending on a loop.
constexpr float kKeepGoing = 1.5F;  // For setting out the way that it is already heading.
constexpr float kComfortableLead = 3;
constexpr float kCloseShave = 5;      // For each metre by which its lead falls under that.
constexpr float kWayOutMetre = 0.3F;  // For each that is left of a dead end, out of it or into it.
constexpr float kStraightMetre = 0.1F;  // For each by the straight line, which settles ties.
constexpr float kFarEnough = 0.8F;      // Of the range, for a chased NPC to trust a route.
constexpr float kShelter = 100;         // For ending where no threat may go.
// A station gains a metre for each by which its circuit is longer than the first, up to the second.
constexpr float kFairCircuit = 20;
constexpr float kAmpleCircuit = 30;
constexpr float kStationLead = 1.5F;  // Metres. With less in hand it could not turn there.
constexpr float kWaitNear = 2;        // Radii from a station at which it stops.
constexpr float kRoomInset = 0.15F;
constexpr std::size_t kFinalists = 6;
constexpr float kDeepest = 30;  // Metres. Deeper dead ends are all alike.

// Rays in one search.
std::uint32_t most_looks(std::size_t threats) { return 1000 * std::min<std::size_t>(threats, 4); }

Abilities in_haste(const Body& body, const Place& start, AreaMask shelter) {
  Abilities abilities = abilities_of(body);
  abilities.waits_at_links = false;
  if (body.areas) abilities.barred = body.areas->shunned();
  if (has_area(shelter, start.polygon->area_id)) abilities.barred |= ~shelter;
  return abilities;
}

struct Choice {
  Index node;
  float value;  // More is better.
};

class Escape {
 public:
  Escape(const Situation& situation, const Place& start, const Race& race)
      : situation_(situation),
        navmesh_(situation.maps->navmesh()),
        race_(race),
        flood_(navmesh_, start, in_haste(situation.body(), start, race.shelter()), &race) {}
  ~Escape() { situation_.maps->count(searched_); }

  std::optional<FleePlan> to_cover() {
    sightlines_.reserve(situation_.threats.size());
    for (const Threat& threat : situation_.threats)
      sightlines_.emplace_back(situation_.legs.tracer(), threat.eyes(), situation_.body());
    last_trace_ = situation_.legs.tracer().traces() + most_looks(sightlines_.size());

    std::optional<Choice> best;
    absl::flat_hash_set<const Polygon*> tried(100);
    std::vector<Index> entrances;  // The first into each polygon.
    entrances.reserve(100);
    while (const auto node = next()) {
      if (!can_look()) break;
      Trail& trail = trail_to(*node);
      const Trail& before = trails_[flood_[*node].parent];
      const float run = flood_[*node].cost - flood_[flood_[*node].parent].cost;
      trail.price = before.price + run * (kUnseenMetre + (before.seen ? 0.5F : 0));
      // Running out of a dead end costs more than it saves, so nothing from here on is cheaper.
      if (best && -(trail.price + dead_end_price(*node)) <= best->value) continue;
      trail.seen = *node == 0 || is_seen(on_the_ground(*node, flood_[*node].point));
      trail.price += trail.seen ? run / 2 : 0;
      if (tried.insert(flood_[*node].polygon).second) {
        entrances.push_back(*node);
        for_each_spot(*node, kCoverInset, [&](Vec3 spot) { look_for_cover(*node, spot, best); });
      }
      flood_.spread(*node);
    }
    // A narrow shadow may miss every corner.
    for (const Index node : entrances) {
      if (best && -best->value < kLongExposure) break;
      for_each_edge_spot(node, [&](Vec3 spot) { look_for_cover(node, spot, best); });
    }
    if (!best) return std::nullopt;
    return plan(MoveState::kToCover, best->node);
  }

  // With `way_on_only`, a dead end will not do.
  std::optional<FleePlan> to_distance(bool way_on_only) {
    std::optional<Choice> best;
    std::vector<Choice> choices;
    choices.reserve(100);
    while (const auto node = next()) {
      const Flood::Node& at = flood_[*node];
      const Race::Standing standing = race_.standing_at({at.polygon, at.point}, at.cost);
      const float distance = standing.distance;
      follow(*node, standing.lead);
      const bool is_far = !race_.is_chase() || distance >= kFarEnough * race_.range();
      const bool is_sure =
          (is_far && way_on(*node) >= kWayOn / 2) || race_.shelters({at.polygon, at.point});
      if (is_sure || !way_on_only) choices.push_back({*node, value_of(*node, at.point, standing)});
      if (race_.is_chase()) look_at_stations(*node, best);
      // Nothing is better than a loop that is out of every threat's range.
      if (distance < race_.range() || dead_end_of(*node).depth > 0 || is_in_shallow_shelter(*node))
        flood_.spread(*node);
    }
    const auto last = choices.begin() + std::min(kFinalists, choices.size());
    std::partial_sort(choices.begin(), last, choices.end(), [](const Choice& a, const Choice& b) {
      return std::pair(a.value, b.node) > std::pair(b.value, a.node);
    });
    for (auto choice = choices.begin(); choice != last; ++choice) look_for_room(choice->node, best);
    if (!best && !way_on_only) look_for_room(0, best);
    if (!best) return std::nullopt;
    return plan(MoveState::kMoving, best->node);
  }

 private:
  // What is known of the way to a node.
  struct Trail {
    float price = 0;
    bool seen = true;
    float least_lead = kInfinity;
    Vec2 first_leg{0};
  };

  std::optional<Index> next() {
    const auto node = searched_ < kMostEscapeSearch ? flood_.next() : std::nullopt;
    if (!node || flood_[*node].cost > race_.range()) return std::nullopt;
    ++searched_;
    return node;
  }

  Trail& trail_to(Index node) {
    if (node >= trails_.size()) trails_.resize(2 * node + 128);
    return trails_[node];
  }

  const Polygon& polygon_of(Index node) const { return *flood_[node].polygon; }
  DeadEnd dead_end_of(Index node) const { return navmesh_.dead_end(polygon_of(node)); }

  void note(Vec3 spot, Verdict verdict) const {
    situation_.note(spot, Candidate::Source::kEscape, verdict);
  }

  // As far toward `end` from the node's entrance as the leash lets it go.
  Vec3 toward(Index node, Vec3 end) const {
    const Vec3 entrance = flood_[node].point;
    float reach = 1;
    while (reach > 0.1F && !situation_.within_leash(glm::mix(entrance, end, reach))) reach *= 0.7F;
    return glm::mix(entrance, end, reach);
  }

  // Where in the node's polygon it might stop: the middle, and `inset` of the way there from each
  // corner.
  template <class Visit>
  void for_each_spot(Index node, float inset, const Visit& visit) const {
    const Polygon& polygon = polygon_of(node);
    visit(toward(node, polygon.centre));
    if (length_squared(polygon.bounds.size()) < square(3 * situation_.body().radius)) return;
    // Corners on one curve are much alike.
    Vec3 last{kInfinity};
    for (const Side& side : polygon.sides()) {
      if (length_squared(side.start - last) < square(situation_.body().radius)) continue;
      last = side.start;
      visit(toward(node, glm::mix(last, polygon.centre, inset)));
    }
  }

  template <class Visit>
  void for_each_edge_spot(Index node, const Visit& visit) const {
    const Polygon& polygon = polygon_of(node);
    Vec3 before = polygon.sides().back().start;
    for (const Side& side : polygon.sides()) {
      const Vec3 corner = side.start;
      const float gaps = std::min(
          std::ceil(glm::distance(before, corner) / (kEdgeGap * situation_.body().radius)), 16.0F);
      for (int i = 1; i < static_cast<int>(gaps); ++i)
        visit(toward(node,
                     glm::mix(glm::mix(before, corner, i / gaps), polygon.centre, kCoverInset)));
      before = corner;
    }
  }

  Vec3 on_the_ground(Index node, Vec3 spot) const {
    return navmesh_.on_ground(polygon_of(node), spot);
  }

  bool can_look() const { return situation_.legs.tracer().traces() < last_trace_; }

  bool is_seen(Vec3 feet) {
    // Whoever saw the last spot most likely sees this one.
    for (std::size_t i = 0; i < sightlines_.size(); ++i) {
      const std::size_t threat = (last_to_see_ + i) % sightlines_.size();
      if (!sightlines_[threat].sees(feet)) continue;
      last_to_see_ = threat;
      return true;
    }
    return false;
  }

  float dead_end_price(Index node) const {
    return kDeadEndMetre * std::min(dead_end_of(node).depth, kDeepest);
  }

  // Returns whether the spot is out of sight, as far as a first look tells.
  bool try_cover(Index node, Vec3 spot, std::optional<Choice>& best) {
    const Trail& trail = trails_[node];
    const float room = situation_.settings.run_radius;
    const float run = glm::distance(flood_[node].point, spot);
    float price = trail.price + run * (kUnseenMetre + (trail.seen ? 1 : 0)) + dead_end_price(node);
    if (situation_.herd) price += kHerdMetre * glm::distance(spot, *situation_.herd);
    if ((best && -price <= best->value) || !can_look()) return false;
    const auto turn_down = [&](Verdict verdict) {
      note(spot, verdict);
      return verdict == Verdict::kClaimed;
    };
    if (situation_.clearance(spot) < room + 0.1F) return turn_down(Verdict::kNoGain);
    spot = on_the_ground(node, spot);
    // It stops just short of a goal, so it could stand for ever beside the very edge of a shadow.
    const bool here = length_squared(horizontal(spot - situation_.feet)) < square(kLeastStep) &&
                      std::abs(spot.y - situation_.feet.y) < situation_.body().height / 2;
    if (here || is_seen(spot)) return turn_down(Verdict::kExposed);
    price +=
        kNearThreatMetre * (2 * room - race_.distance_at({flood_[node].polygon, spot}, 2 * room));
    if (best && -price <= best->value) return false;
    if (situation_.is_claimed(spot)) return turn_down(Verdict::kClaimed);
    if (!situation_.hidden_at(spot)) return turn_down(Verdict::kExposed);
    // One who would be seen from both sides is behind a post, and is only hiding its eyes.
    const int shown = situation_.sidesteps_that_show(spot);
    if (shown == 2) return turn_down(Verdict::kExposed);
    price += shown == 1 ? kShallowCover : 0;
    if (!best || -price > best->value) consider(node, spot, -price, best);
    return shown == 0;
  }

  // Where it finds a shadow, it works back toward the shadow's edge.
  void look_for_cover(Index node, Vec3 spot, std::optional<Choice>& best) {
    const Vec3 entrance = flood_[node].point;
    const float stride = kShadowStride * situation_.body().radius;
    while (try_cover(node, spot, best) && glm::distance(spot, entrance) > stride) {
      spot += glm::normalize(entrance - spot) * stride;
    }
  }

  void follow(Index node, float lead) {
    Trail& trail = trail_to(node);
    const Flood::Node& at = flood_[node];
    trail = trails_[at.parent];
    if (node == 0) return;
    trail.least_lead = std::min(trail.least_lead, lead);
    if (trail.first_leg == Vec2(0) && at.bend_cost > 2 * situation_.body().radius) {
      const auto via = flood_.via(at);
      trail.first_leg = (via ? flat(*via) : at.bend) - flat(flood_[0].point);
    }
  }

  // What is left to it once it is there.
  float way_on(Index node) const {
    const float depth = dead_end_of(node).depth;
    if (depth == 0) return kWayOn;
    const bool leaving =
        depth < dead_end_of(flood_[node].parent).depth && flood_[node].cost > 0.6F * race_.range();
    return leaving ? kWayOn - kWayOutMetre * std::min(depth, kDeepest)
                   : kWayOutMetre * std::min(dead_end_of(node).onward, kDeepest);
  }

  float value_of(Index node, Vec3 spot, Race::Standing standing) const {
    const Trail& trail = trails_[node];
    const Vec2 first = trail.first_leg != Vec2(0) ? trail.first_leg : flat(spot - flood_[0].point);
    const float lead = std::min(trail.least_lead, standing.lead);
    return kShelter * shelter_at(node, spot) + standing.distance +
           kStraightMetre * situation_.clearance(spot) + way_on(node) +
           kKeepGoing * glm::dot(first, flat(situation_.heading)) /
               std::max(glm::length(first), 1.0F) -
           kCloseShave * std::max(0.0F, kComfortableLead - lead) -
           kHerdMetre * from_the_herds_line(spot);
  }

  // Every member works out much the same line: from the threat through the middle of the herd.
  float from_the_herds_line(Vec3 spot) const {
    if (!situation_.herd) return 0;
    const Vec2 middle = flat(*situation_.herd);
    const Vec3 away = *situation_.herd - situation_.nearest_threat(*situation_.herd).feet;
    const Vec2 end = middle + flat(direction_or(horizontal(away), Vec3(0))) * (2 * race_.range());
    return distance_to_line(middle, end, flat(spot));
  }

  // From 0 outside to 1 where a threat at the edge is well out of reach, whichever edge that is.
  float shelter_at(Index node, Vec3 spot) const {
    const Place place{flood_[node].polygon, spot};
    if (!race_.shelters(place)) return 0;
    int sheltered = 0;
    for (const glm::ivec2 way : kWays) {
      const Vec3 offset = at_height(Vec2(way) * situation_.settings.run_radius, 0);
      sheltered += race_.shelters(navmesh_.walk_roughly(place, offset).place) ? 1 : 0;
    }
    return static_cast<float>(1 + sheltered) / (1 + kWays.size());
  }
  bool is_in_shallow_shelter(Index node) const {
    const float shelter = shelter_at(node, flood_[node].point);
    return shelter > 0 && shelter < 1;
  }

  // The best of a circuit's is the one that the threat is as far from by either way round.
  void look_at_stations(Index node, std::optional<Choice>& best) {
    for (const auto& [spot, round] : navmesh_.stations_in(polygon_of(node))) {
      const float cost = flood_[node].cost_to(flat(spot));
      const Race::Standing standing = race_.standing_at({flood_[node].polygon, spot}, cost);
      if (standing.lead < kStationLead) continue;
      const float value =
          value_of(node, spot, standing) + std::min(round, kAmpleCircuit) - kFairCircuit;
      if ((best && value <= best->value) || situation_.is_claimed(spot)) continue;
      consider(node, spot, value, best);
    }
  }

  void look_for_room(Index node, std::optional<Choice>& best) {
    const Place start{flood_[0].polygon, flood_[0].point};
    const float distance = race_.distance_at(start, race_.range());
    for_each_spot(node, kRoomInset, [&](Vec3 spot) {
      const Race::Standing standing =
          race_.standing_at({flood_[node].polygon, spot}, flood_[node].cost_to(flat(spot)));
      const float value = value_of(node, spot, standing);
      if (best && value <= best->value) return;
      const float gain = standing.distance - distance;
      const bool no_gain =
          gain < situation_.least_move() && shelter_at(node, spot) <= shelter_at(0, start.point) &&
          situation_.clearance(spot) < situation_.clearance(start.point) + situation_.least_move();
      if (no_gain) return note(spot, Verdict::kNoGain);
      if (situation_.is_claimed(spot)) return note(spot, Verdict::kClaimed);
      consider(node, spot, value, best);
    });
  }

  void consider(Index node, Vec3 spot, float value, std::optional<Choice>& best) {
    if (!situation_.within_leash(spot)) return note(spot, Verdict::kBeyondLeash);
    if (navmesh_.is_shut(polygon_of(node)) || situation_.legs.is_barred(spot))
      return note(spot, Verdict::kUnreachable);
    const auto end = flood_.finish_at(node, spot);
    if (!end) return note(spot, Verdict::kThreatReaches);
    if (best) note(flood_[best->node].point, Verdict::kOutranked);
    best = {*end, value};
  }

  FleePlan plan(MoveState state, Index end) const {
    FleePlan plan{state, on_the_ground(end, flood_[end].point), {}, RouteStatus::kWhole};
    Flood::Way way = flood_.route_to(end);
    for (const Place& corner : way.corners) plan.corners.push_back(corner.point);
    plan.passages = std::move(way.passages);
    if (!plan.corners.empty()) plan.corners.pop_back();
    for (const Vec3 corner : plan.corners) note(corner, Verdict::kOnRoute);
    note(plan.goal, Verdict::kChosen);
    return plan;
  }

  const Situation& situation_;
  const Navmesh& navmesh_;
  const Race& race_;
  Flood flood_;
  std::vector<Trail> trails_;  // By node.
  std::uint32_t searched_ = 0;
  std::vector<Sightlines> sightlines_;  // By threat.
  std::size_t last_to_see_ = 0;
  std::uint64_t last_trace_ = 0;
};

}  // namespace

Box escape_ground(const Navmesh& navmesh, Vec3 feet, const FleeSettings& settings) {
  constexpr float kMostTiles = 8;  // Each way. A search runs out of portals within that.
  return Box{feet, feet}.grown(
      Vec3(std::min(settings.escape_range, kMostTiles * navmesh.tiling().tile_size())));
}

std::optional<FleePlan> escape_on_foot(const Situation& situation) {
  const Body& body = situation.body();
  const auto start = situation.maps->navmesh().locate(
      situation.feet, {2 * body.radius, body.height / 2, body.height / 2});
  if (!start) return std::nullopt;
  const auto stay = [&](MoveState state) {
    return FleePlan{state, situation.feet, {}, RouteStatus::kWhole};
  };
  const bool calm = !situation.may_be_chased();
  const auto is_well_hidden = [&] {
    return situation.is_safe_at(situation.feet) &&
           situation.sidesteps_that_show(situation.feet) < 2;
  };
  if (calm && is_well_hidden()) return stay(MoveState::kHidden);

  Race race(situation, *start, situation.settings.escape_range);
  const auto search = [&](bool as_if_still) {
    race.suppose_still(as_if_still);
    return Escape(situation, *start, race);
  };
  std::optional<FleePlan> plan;
  if (race.is_chase()) {
    plan = search(false).to_distance(true);
    if (!plan) plan = dodge(situation, race, *start);
    if (!plan) plan = search(false).to_distance(false);
  } else {
    if (!calm && is_well_hidden()) return stay(MoveState::kHidden);
    plan = search(false).to_cover();
    if (!plan) plan = search(true).to_cover();
    if (!plan) plan = search(false).to_distance(false);
    if (!plan) plan = search(true).to_distance(true);
  }
  // On the far side of an obstacle it waits, to see which way the threat comes round.
  if (race.is_chase() && plan && plan->corners.empty() &&
      glm::distance(plan->goal, situation.feet) < kWaitNear * body.radius &&
      situation.hidden_at(situation.feet)) {
    plan = stay(MoveState::kHidden);
  }
  if (!plan) plan = stay(MoveState::kCornered);
  plan->is_chased = race.is_chase();
  if (plan->goal == situation.feet) return plan;
  // From beside the navmesh, the first leg could catch on a corner.
  if (flat(start->point) != flat(situation.feet) &&
      !situation.legs.is_on_course(situation.feet,
                                   plan->corners.empty() ? plan->goal : plan->corners[0])) {
    plan->corners.insert(plan->corners.begin(), start->point);
  }
  return plan;
}

std::uint32_t most_traces_on_foot(std::size_t threats) {
  // A map for each threat, two searches for cover and two for distance.
  const std::uint32_t looks = 2 * (most_looks(threats) + 4 * kAllBodyPoints * threats + 8);
  return (4 + threats) * kMostEscapeSearch + looks + kMostDodgeSearch;
}

}  // namespace wary
