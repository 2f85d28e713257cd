#include "jobs/steering/zone_watch.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kLeisure = 4;  // Of its patience.
constexpr std::size_t kLegsAhead = 8;

}  // namespace

ZoneWatch::ZoneWatch(std::shared_ptr<const AreaRules> rules, const Zones& zones, const Box& weighed)
    : rules_(std::move(rules)),
      weighed_(weighed),
      last_serial_(zones.last_serial()),
      signature_(signature_of(zones)) {}

std::uint64_t ZoneWatch::signature_of(const Zones& zones) const {
  std::uint64_t sum = 0;
  zones.for_each_in(weighed_, [&](const Zone& zone) {
    if (rules_->find(zone.area)) sum += zone.serial;
  });
  return sum;
}

bool ZoneWatch::wants_a_route(const Locomotion& legs, float steps, float patience, Vec3 feet,
                              std::span<const Vec3> corners, Vec3 end) {
  const Body& body = legs.body();
  if (steps < std::max(next_look_, patience / 4)) return false;
  if (!body.areas || !rules_->is_like(*body.areas)) return true;
  next_look_ = steps + patience / 4;
  const Zones& zones = *legs.tracer().scene().volumes().zones();
  const bool is_at_leisure = steps >= kLeisure * patience;
  if (is_at_leisure) next_look_ = steps + patience;
  if (is_at_leisure && signature_of(zones) != signature_) return true;
  if (zones.last_serial() <= last_serial_) return false;

  for (std::size_t i = 0; i <= std::min(corners.size(), kLegsAhead); ++i) {
    const Segment leg{feet, i < corners.size() ? corners[i] : end};
    feet = leg.end;
    const Tolls tolls(*body.areas, zones, capsule_of(body), box_around(leg.start, leg.end));
    const auto has_come = [&](const Tolls::Toll& toll) {
      return toll.cost > 1 && toll.zone->serial > last_serial_ &&
             toll.shape.clip(leg.start, leg.end);
    };
    if (std::ranges::any_of(tolls.all(), has_come)) return true;
  }
  return false;
}

}  // namespace wary
