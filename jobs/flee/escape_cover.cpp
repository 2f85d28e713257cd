#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "jobs/flee/escape_search.h"
#include "jobs/flee/sightlines.h"

namespace wary {
namespace {

// Cover is priced in metres run in sight.
constexpr float kUnseenMetre = 0.15F;
constexpr float kDeadEndMetre = 0.1F;
constexpr float kNearThreatMetre = 0.3F;  // For each that it lacks of twice the run radius.
constexpr float kShallowCover = 3;        // If a step to one side would show it to the threat.
constexpr float kHerdMetre = 1;           // For each from its herd.
constexpr float kDoorwayMetre =
    4;  // For each that it lacks of the run radius from its herd's door.
constexpr float kLongExposure = 18;   // Dearer cover than this is worth a closer search.
constexpr float kCoverInset = 0.02F;  // Shadows are deepest against a wall.
constexpr float kEdgeGap = 3;         // Radii between spots along an edge.
constexpr float kShadowStride = 4;    // Radii between spots on the way out of a shadow.
constexpr float kLeastStep = 0.25F;   // Metres to cover.

class CoverSearch : EscapeSearch {
 public:
  using EscapeSearch::EscapeSearch;

  std::optional<FleePlan> find() {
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
      const auto queue = queue_at(*node);
      trail.queue = std::max(before.queue, queue.value_or(0));
      trail.door = queue ? flood_[*node].point : before.door;
      trail.price = before.price + run * (kUnseenMetre + (before.seen ? 0.5F : 0)) + trail.queue -
                    before.queue;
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

 private:
  // What is known of the way to a node.
  struct Trail {
    float price = 0;
    float queue = 0;       // Metres, at its worst door.
    Vec3 door{kInfinity};  // The last that its herd must come through.
    bool seen = true;
  };

  Trail& trail_to(Index node) {
    if (node >= trails_.size()) trails_.resize(2 * node + 128);
    return trails_[node];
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
    if (situation_.herd != nullptr)
      price += kHerdMetre * glm::distance(spot, situation_.herd->middle());
    price += kDoorwayMetre * std::max(0.0F, room - glm::distance(spot, trail.door));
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

  std::vector<Trail> trails_;           // By node.
  std::vector<Sightlines> sightlines_;  // By threat.
  std::size_t last_to_see_ = 0;
  std::uint64_t last_trace_ = 0;
};

}  // namespace

std::optional<FleePlan> escape_to_cover(const Situation& situation, const Place& start,
                                        const Race& race) {
  return CoverSearch(situation, start, race).find();
}

}  // namespace wary
