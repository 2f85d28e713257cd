#include <algorithm>

#include "jobs/flee/escape_search.h"

namespace wary {
namespace {

// A run is valued in metres from the nearest threat.
constexpr float kWayOn = 25;        // For ending on a loop.
constexpr float kTightLoop = 15;    // Taken from that, for the tightest.
constexpr float kKeepGoing = 0.7F;  // For setting out the way that it is already heading.
constexpr float kComfortableLead = 4;
constexpr float kCloseShave = 5;      // For each metre by which its lead falls under that.
constexpr float kWayOutMetre = 0.3F;  // For each that is left of a dead end, out of it or into it.
constexpr float kStraightMetre = 0.1F;  // For each by the straight line, which settles ties.
constexpr float kFarEnough = 0.9F;      // Of the range, for a chased NPC to trust a route.
constexpr float kShelter = 100;         // For ending where no threat may go.
// For ending past a door or a jump that none can take, with a metre for each from them.
constexpr float kRefuge = 50;
constexpr float kBarrier = 3;    // Metres that such a thing adds to a threat's way, at least.
constexpr float kHerdMetre = 1;  // For each from its herd's line.
// A station gains a metre for each by which its circuit is longer than the first, up to the second.
constexpr float kFairCircuit = 10;
constexpr float kAmpleCircuit = 30;
constexpr float kStationLead = 0.5F;  // Metres. With less in hand it could not turn there.
// A pack comes round a small obstacle on both sides, and corners one who turns in a small room.
constexpr float kPackCircuit = 30;
constexpr float kPackTightness = 0.2F;
constexpr float kRoomInset = 0.15F;
constexpr std::size_t kFinalists = 6;

class RunSearch : EscapeSearch {
 public:
  using EscapeSearch::EscapeSearch;

  std::optional<FleePlan> find(bool way_on_only) {
    std::optional<Choice> best;
    std::vector<Choice> choices;
    choices.reserve(100);
    while (const auto node = next()) {
      const Flood::Node& at = flood_[*node];
      const Race::Standing standing = race_.standing_at({at.polygon, at.point}, at.cost);
      const float distance = standing.distance;
      follow(*node, standing);
      if (race_.is_cut_off() && distance < race_.range()) continue;
      const bool is_a_refuge = trails_[*node].is_a_refuge;
      const bool is_far = !race_.is_chase() || distance >= kFarEnough * race_.range();
      const DeadEnd end = dead_end_of(*node);
      const bool goes_on =
          way_on(*node) >= kWayOn / 2 && (!race_.is_pack() || end.tightness <= kPackTightness);
      const bool is_sure =
          (is_far && goes_on) || is_a_refuge || race_.shelters({at.polygon, at.point});
      if (is_sure || !way_on_only) choices.push_back({*node, value_of(*node, at.point, standing)});
      if (race_.is_chase()) look_at_stations(*node, best);
      // Nothing is better than a wide loop that is out of every threat's range.
      if (distance < race_.range() || end.depth > 0 ||
          (race_.is_chase() && end.tightness > kPackTightness) || is_a_refuge ||
          is_in_shallow_shelter(*node))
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
    float least_lead = kInfinity;
    float queue = 0;  // Metres, at its worst door.
    Vec2 first_leg{0};
    float distance = 0;        // That the nearest threat has to go.
    bool is_a_refuge = false;  // It has got there by a way that no threat can follow.
  };

  void follow(Index node, Race::Standing standing) {
    if (node >= trails_.size()) trails_.resize(2 * node + 128);
    Trail& trail = trails_[node];
    const Flood::Node& at = flood_[node];
    trail = trails_[at.parent];
    // One that could take the same step would have no more than that to add to its way.
    const float by_following =
        std::exchange(trail.distance, standing.distance) + at.cost - flood_[at.parent].cost;
    const bool is_shut_out =
        node == 0 ? race_.is_cut_off() : by_following + kBarrier < standing.distance;
    trail.is_a_refuge = standing.distance == race_.range() && (trail.is_a_refuge || is_shut_out) &&
                        !race_.shelters({at.polygon, at.point});
    if (node == 0) return;
    trail.least_lead = std::min(trail.least_lead, standing.lead);
    trail.queue = std::max(trail.queue, queue_at(node).value_or(0));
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
    const float refuge = trail.is_a_refuge ? kRefuge + situation_.clearance(spot) : 0;
    return kShelter * shelter_at(node, spot) + refuge + standing.distance +
           kStraightMetre * situation_.clearance(spot) + way_on(node) -
           kTightLoop * dead_end_of(node).tightness +
           kKeepGoing * glm::dot(first, flat(situation_.heading)) /
               std::max(glm::length(first), 1.0F) -
           kCloseShave * std::max(0.0F, kComfortableLead - lead) -
           kHerdMetre * glm::length(flat(situation_.off_its_herds_line(spot))) - trail.queue;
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
      if (standing.lead < kStationLead || (race_.is_pack() && round < kPackCircuit)) continue;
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
      if (race_.is_cut_off() && standing.distance < race_.range()) return;
      const bool no_gain =
          gain < situation_.least_move() && shelter_at(node, spot) <= shelter_at(0, start.point) &&
          situation_.clearance(spot) < situation_.clearance(start.point) + situation_.least_move();
      if (no_gain) return note(spot, Verdict::kNoGain);
      if (situation_.is_claimed(spot)) return note(spot, Verdict::kClaimed);
      consider(node, spot, value, best);
    });
  }

  std::vector<Trail> trails_;  // By node.
};

}  // namespace

std::optional<FleePlan> escape_to_distance(const Situation& situation, const Place& start,
                                           const Race& race, bool way_on_only) {
  return RunSearch(situation, start, race).find(way_on_only);
}

}  // namespace wary
