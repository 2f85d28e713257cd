#include "jobs/flee/race.h"

#include <algorithm>

#include "jobs/flee/pursuer.h"

namespace wary {
namespace {

constexpr float kArmsLength = 0.2F;      // Metres.
constexpr float kBreathingSpace = 0.2F;  // Metres.
constexpr float kUsualCunning = 0.2F;    // Of a pursuer that it has yet to watch.
constexpr float kStride = 2;  // Radii between the places at which a close race is judged.

// The NPC's navmesh says nothing of a threat that can go where the NPC cannot.
ThreatMap* map_of(const Situation& situation, const Threat& threat, const Box& around) {
  if (threat.body.flies) return nullptr;
  Abilities abilities = abilities_of(threat.body);
  const AreaMask own = situation.maps->navmesh().walker().barred;
  abilities.barred = walker_of(threat.body).barred;
  AreaMask unknown = own & ~abilities.barred;
  if (unknown == mask_of_area(kDeepWater) &&
      !situation.legs.tracer().scene().waters().has_top_over(around)) {
    unknown = 0;
  }
  return unknown == 0 ? situation.maps->find(threat.feet, abilities) : nullptr;
}

Tolls havens_from(const Situation& situation, const Threat& threat, const Box& around) {
  if (!threat.body.areas) return {};
  const Vec2 margin(-threat.body.radius - situation.body().radius - kArmsLength, 0);
  Tolls zones(*threat.body.areas, *situation.legs.tracer().scene().volumes().zones(),
              capsule_of(threat.body), around, margin);
  return zones.find(threat.feet) == nullptr ? zones : Tolls();
}

// Only one that is near, with nothing in its way, shows how it steers.
float judge_cunning(const Situation& situation, std::size_t threat, const Race::Rival& rival,
                    const Place& start) {
  Pursuer pursuer{flat(rival.feet), rival.pace, rival.reach,
                  situation.was_chased ? situation.cunnings[threat] : kUsualCunning};
  const float straight = glm::distance(pursuer.feet, flat(start.point)) + kBreathingSpace;
  if (situation.was_chased && straight < situation.settings.escape_range / 2 &&
      rival.distance_to(start, straight) < straight) {
    pursuer.watch(flat(situation.threats[threat].velocity), flat(start.point),
                  flat(situation.heading));
  }
  return pursuer.cunning;
}

}  // namespace

Race::Race(const Situation& situation, const Place& start, float range)
    : situation_(situation), range_(range) {
  const Body& body = situation.body();
  const Box around = Box{start.point, start.point}.grown(Vec3(range));
  rivals_.reserve(situation.threats.size());
  for (const Threat& threat : situation.threats) {
    const float apart = glm::distance(threat.feet, start.point);
    const float speed = glm::length(threat.velocity);
    Rival rival{apart < 2 * range ? map_of(situation, threat, around) : nullptr, threat.feet,
                std::min(std::max(threat.body.speed, speed) / std::max(body.speed, 0.01F),
                         Situation::kMostPace)};
    shelter_ &= rival.map != nullptr ? walker_of(threat.body).barred : 0;
    rival.zones = havens_from(situation, threat, around);
    // One that is already within reach must at least get no nearer.
    const float reach = body.radius + threat.body.radius + kArmsLength;
    rival.reach = rival.distance_to(start, reach + kBreathingSpace) - kBreathingSpace;
    rival.cunning = kUsualCunning;
    if (const std::size_t i = rivals_.size(); i < cunnings_.size())
      rival.cunning = cunnings_[i] = judge_cunning(situation, i, rival, start);
    rivals_.push_back(rival);
    chasers_ += situation.is_closing(apart, speed) ? 1 : 0;

    if (chase_ || !situation.is_closing(0, speed)) continue;
    // On the far side of an obstacle, the threat's shortest way keeps changing sides.
    if (situation.was_chased) {
      chase_ = situation.is_closing(rival.distance_to(start, range), speed);
    } else if (rival.map == nullptr) {
      const Vec3 way = direction_or(start.point - threat.feet, Vec3(0));
      chase_ = situation.is_closing(apart, glm::dot(flat(threat.velocity), flat(way)));
    } else if (const float most = std::min(range, Situation::kLongestChase * speed);
               !rival.map->is_beyond(start.point, most)) {
      const Vec2 way = rival.map->heading_for(start, most);
      chase_ = situation.is_closing(rival.distance_to(start, most),
                                    glm::dot(flat(threat.velocity), way));
    }
  }
  keeps_to_zones_ = !has_area(shelter_, start.polygon->area_id) && shelters(start);
  is_cut_off_ = situation.clearance(start.point) < range / 2 && !shelters(start) &&
                distance_at(start, range) == range;
  if (!chase_ || rivals_.size() == 1) return;
  std::stable_sort(rivals_.begin(), rivals_.end(), [&](const Rival& a, const Rival& b) {
    return a.distance_to(start, range) < b.distance_to(start, range);
  });
}

bool Race::shelters(const Place& place) const {
  return has_area(shelter_, place.polygon->area_id) ||
         std::ranges::all_of(rivals_, [&](const Rival& rival) {
           return !rival.zones.empty() && rival.zones.find(place.point) != nullptr;
         });
}

float Race::distance_at(const Place& place, float most) const {
  for (const Rival& rival : rivals_) most = rival.distance_to(place, most);
  return most;
}

Race::Standing Race::standing_at(const Place& place, float cost) const {
  Standing standing{range_, kInfinity};
  for (const Rival& rival : rivals_) {
    const float distance = rival.distance_to(place, range_);
    if (distance == range_) continue;
    standing = {std::min(standing.distance, distance),
                std::min(standing.lead, distance - ground_of(rival, cost))};
  }
  return standing;
}

bool Race::leads(const Rival& rival, const Place& place, float cost, float by) const {
  const float needed = std::min(ground_of(rival, cost) + by, range_);
  return needed <= 0 || rival.distance_to(place, needed) == needed;
}

bool Race::is_near(const Flood::Node& node) const {
  const Polygon& polygon = *node.polygon;
  const float size = glm::length(polygon.bounds.size());
  const float safe = (stand_still_ ? 1.0F : 2.0F) * size;
  return situation_.leash != nullptr || situation_.legs.is_barred(polygon.centre, size) ||
         std::any_of(rivals_.begin(), rivals_.end(), [&](const Rival& rival) {
           return !leads(rival, {node.polygon, node.point}, node.cost, safe);
         });
}

bool Race::allows(const Flood::Node& from, const Flood::Node& to) const {
  if (!situation_.within_leash(to.point) || situation_.legs.is_barred({from.point, to.point}))
    return false;
  if (keeps_to_zones_ && !shelters({from.polygon, to.point})) return false;
  const float length = glm::distance(from.point, to.point);
  for (const Rival& rival : rivals_) {
    // A threat that could cut it off on the way could also follow it to the end. Where that would
    // take it beyond the range, the end says nothing of the way.
    const float following = ground_of(rival, from.cost) + length;
    const float needed = std::min(ground_of(rival, to.cost), range_);
    const float ample = std::clamp(following, needed, range_);
    const float distance = rival.distance_to({from.polygon, to.point}, ample);
    if (distance < needed) return false;
    if (distance == ample && following <= range_) continue;
    const float strides = std::min(std::ceil(length / (kStride * situation_.body().radius)), 4.0F);
    for (int stride = 1; stride < static_cast<int>(strides); ++stride) {
      const float share = stride / strides;
      if (!leads(rival, {from.polygon, glm::mix(from.point, to.point, share)},
                 glm::mix(from.cost, to.cost, share))) {
        return false;
      }
    }
  }
  return true;
}

bool Race::allows(Vec3 point, float cost) const {
  const Navmesh& navmesh = situation_.maps->navmesh();
  const float half = situation_.body().height / 2;
  // It is asked only now and then along a leg, which could clip a zone in between.
  return situation_.within_leash(point) &&
         !situation_.legs.is_barred(point, 1.5F * situation_.body().radius) &&
         std::all_of(rivals_.begin(), rivals_.end(), [&](const Rival& rival) {
           if (rival.map != nullptr && rival.map->is_beyond(point, ground_of(rival, cost)))
             return true;
           const auto place = navmesh.locate_roughly(point, {navmesh.tiling().cell(), half, half});
           return !place || leads(rival, *place, cost);
         });
}

}  // namespace wary
