#include "geometry/walk/tolls.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary {

Tolls::Tolls(const AreaRules& rules, const Zones& zones, const Capsule& capsule, const Box& box,
             Vec2 margin)
    : height_(capsule.height) {
  const float radius = capsule.radius + margin.x;
  const float below = kSkin + margin.y;
  const float above = capsule.height + margin.y;
  // A turned zone's corners stand out farther than its sides do.
  const float aside = 1.5F * std::max(radius, 0.0F);
  const Box around{box.min - Vec3(aside, below, aside), box.max + Vec3(aside, above, aside)};
  zones.for_each_in(around, [&](const Zone& zone) {
    const std::optional<float> cost = rules.find(zone.area);
    if (!cost) return;
    tolls_.push_back({&zone, zone.shape.widened(*cost > 1 ? radius : 0, below, above), *cost});
  });
}

// Outward, if the body touches the zone but its axis is outside.
std::optional<Vec3> Tolls::fringe_normal(const Toll& toll, Vec3 feet) const {
  const Cuboid core = toll.zone->shape.widened(0, 0, height_);
  std::optional<Vec3> normal;
  float least = 0;
  for (int side = 0; side < Cuboid::kSides; ++side) {
    const float depth = core.depth_behind(side, feet);
    if (depth < least) normal = core.normal(side);
    least = std::min(least, depth);
  }
  return normal;
}

std::optional<Tolls::Barrier> Tolls::barrier(const Segment& leg, float least) const {
  const Vec3 offset = leg.end - leg.start;
  std::optional<Barrier> first;
  for (const Toll& toll : tolls_) {
    const auto inside = toll.cost >= least ? toll.shape.clip(leg.start, leg.end) : std::nullopt;
    if (!inside || (first && first->share <= inside->from)) continue;
    const std::optional<Vec3> normal =
        inside->from > 0 ? inside->normal : fringe_normal(toll, leg.start);
    const float grazing = inside->from > 0 ? 0 : 1e-4F * glm::length(offset);
    if (normal && glm::dot(*normal, offset) < -grazing) first = {inside->from, *normal};
  }
  return first;
}

const Tolls::Toll* Tolls::find(Vec3 feet, float least) const {
  const auto found = std::ranges::find_if(
      tolls_, [&](const Toll& toll) { return toll.cost >= least && toll.shape.contains(feet); });
  return found != tolls_.end() ? &*found : nullptr;
}

float Tolls::rate(const Segment& leg, float ground_cost) const {
  if (tolls_.empty()) return ground_cost;
  if (barrier(leg)) return kInfinity;
  struct Piece {
    float from;
    float to;
    float cost;
  };
  thread_local std::vector<Piece> pieces;
  pieces.clear();
  for (const Toll& toll : tolls_) {
    const auto inside = toll.shape.clip(leg.start, leg.end);
    if (!inside) continue;
    pieces.push_back(
        {inside->from, inside->to, toll.cost == kInfinity ? AreaRules::kLeaving : toll.cost});
  }
  float mean = 0;
  for (float at = 0; at < 1;) {
    float dearest = 0;
    float until = 1;
    for (const auto& [from, to, cost] : pieces) {
      if (to <= at) continue;
      if (from <= at) dearest = std::max(dearest, cost);
      until = std::min(until, from <= at ? to : from);
    }
    mean += (until - at) * (dearest > 0 ? dearest : ground_cost);
    at = until;
  }
  return mean;
}

}  // namespace wary
