// A flyer's route among zones.
#include <algorithm>

#include "geometry/air/search.h"
#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr int kMostDetours = 3;
constexpr float kLeastRoom = 200;  // Radii from its way within which a zone may matter.

}  // namespace

// By the nearest side that it can fly straight to; and of two about as near, that toward the other
// end of the trip.
Vec3 AirSearch::outside_forbidden_zones(Vec3 feet, Vec3 other_end) {
  const Tolls tolls = flyer_.tolls_in({feet, feet});
  const Tolls::Toll* toll = tolls.find(feet);
  if (toll == nullptr) return feet;
  const Cuboid clear = Fences::round(*toll->zone, capsule_)
                           .widened(capsule_.radius + kSkin, kSkin, capsule_.height + kSkin);
  Vec3 best = feet;
  float least = kInfinity;
  for (int side = 0; side < Cuboid::kSides; ++side) {
    const float depth = clear.depth_behind(side, feet);
    const Vec3 spot = feet + clear.normal(side) * depth;
    const float distance = depth + glm::distance(spot, other_end) / 10;
    if (distance >= least || flyer_.tolls_in({spot, spot}).find(spot) != nullptr ||
        !surfaces_.is_clear(capsule_, {feet, spot})) {
      continue;
    }
    least = distance;
    best = spot;
  }
  return best;
}

// `dearest` becomes the greatest cost on it that is less than `below`, if that is more.
float AirSearch::price_of(const Path& path, float below, float& dearest) const {
  float price = 0;
  Vec3 from = path.start;
  for (const Vec3 to : path.points) {
    const Tolls tolls = flyer_.tolls_in(box_around(from, to));
    if (from != to) price += tolls.rate({from, to}, 1) * glm::distance(from, to);
    for (const Tolls::Toll& toll : tolls.all()) {
      if (toll.cost < below && toll.shape.clip(from, to)) dearest = std::max(dearest, toll.cost);
    }
    from = to;
  }
  return price;
}

Chore AirSearch::find_cheapest() {
  const Segment asked = trip_;
  const Segment allowed{outside_forbidden_zones(asked.start, asked.end),
                        outside_forbidden_zones(asked.end, asked.start)};
  Path best;
  float least = kInfinity;
  float least_fenced = kInfinity;
  for (int detours = 0; detours <= kMostDetours && least_fenced > 1; ++detours) {
    std::vector<Vec3> ends{allowed.start};
    if (detours > 0) ends.push_back(best.points.back());
    trip_ = {allowed.start, detours > 0 ? ends.back() : allowed.end};
    surfaces_.put_up({flyer_, least_fenced, std::move(ends)});
    for (Chore part = find_way(); part.resume();) co_yield part.spent();
    if (path_.kind == Path::Kind::kNone || (detours > 0 && path_.kind != Path::Kind::kWhole)) break;
    float dearest = 1;
    const float price = price_of(path_, least_fenced, dearest);
    least_fenced = dearest;
    if (detours == 0) {
      best = std::move(path_);
    } else if (price < least) {
      best.start = path_.start;
      best.points = std::move(path_.points);
    }
    least = std::min(least, price);
  }
  path_ = std::move(best);
  if (path_.kind == Path::Kind::kNone) co_return;
  if (allowed.start != asked.start) {
    path_.points.insert(path_.points.begin(), std::exchange(path_.start, asked.start));
  }
  if (allowed.end != asked.end) path_.kind = Path::Kind::kPartial;
  path_.weighed = box_around(asked.start, asked.end);
  for (const Vec3 point : path_.points) path_.weighed.add(point);
  path_.weighed = path_.weighed.grown(Vec3(kLeastRoom * capsule_.radius));
}

}  // namespace wary
