#include "jobs/flee/race.h"

#include <algorithm>

namespace wary {
namespace {

// A faster threat wins every long race. The best that is left is to run as if it were not faster.
constexpr float kMostPace = 0.95F;
constexpr float kArmsLength = 0.1F;  // Metres.

}  // namespace

Race::Race(const Situation& situation, const Place& start, float range)
    : situation_(situation), range_(range) {
  const Body& body = situation.body();
  for (const Threat& threat : situation.threats) {
    const bool mapped = !threat.body.flies && glm::distance(threat.feet, start.point) < 2 * range;
    const float speed = std::max(threat.body.speed, glm::length(threat.velocity));
    Rival rival{mapped ? situation.maps->find(threat.feet, range) : nullptr, threat.feet,
                std::min(speed / std::max(body.speed, 0.01F), kMostPace)};
    const float distance = rival.distance_to(start);
    // One that is already within reach must at least get no nearer.
    rival.reach = std::min(body.radius + threat.body.radius + kArmsLength, distance - 0.2F);
    rivals_.push_back(rival);

    const Vec2 way = rival.map != nullptr ? rival.map->heading_for(start)
                                          : flat(direction_or(start.point - threat.feet, Vec3(0)));
    chase_ = chase_ || situation.is_closing(distance, glm::dot(flat(threat.velocity), way));
  }
  std::stable_sort(rivals_.begin(), rivals_.end(), [&](const Rival& a, const Rival& b) {
    return a.distance_to(start) < b.distance_to(start);
  });
}

float Race::distance_at(const Place& place) const {
  float least = range_;
  for (const Rival& rival : rivals_) least = std::min(least, rival.distance_to(place));
  return least;
}

float Race::lead_at(const Place& place, float cost) const {
  float least = kInfinity;
  for (const Rival& rival : rivals_) {
    least = std::min(
        least, rival.distance_to(place) - rival.reach - (stand_still_ ? 0 : rival.pace * cost));
  }
  return least;
}

bool Race::is_near(const Flood::Node& node) const {
  const Polygon& polygon = situation_.maps->terrain().mesh().polygons()[node.polygon];
  return situation_.leash != nullptr ||
         lead_at({node.polygon, node.point}, node.cost) <
             (stand_still_ ? 1.0F : 2.0F) * glm::length(polygon.bounds.size());
}

bool Race::allows(const Place& place, float cost) const {
  return lead_at(place, cost) > 0 && situation_.within_leash(place.point);
}

}  // namespace wary
