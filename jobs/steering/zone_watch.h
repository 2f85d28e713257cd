// Tells a body with areas when zones have changed enough for it to want another route.
#pragma once

#include "jobs/steering/locomotion.h"

namespace wary {

class ZoneWatch {
 public:
  // For a route that was found with these, and that the zones in `weighed` may change.
  ZoneWatch(std::shared_ptr<const AreaRules> rules, const Zones& zones, const Box& weighed);

  // `steps` are since the route was found, and `patience` is in steps too. A zone that has come
  // across the way is heeded soon; any other change, at leisure.
  bool wants_a_route(const Locomotion& legs, float steps, float patience, Vec3 feet,
                     std::span<const Vec3> corners, Vec3 end);

 private:
  std::uint64_t signature_of(const Zones& zones) const;

  std::shared_ptr<const AreaRules> rules_;
  Box weighed_;
  std::uint64_t last_serial_;
  std::uint64_t signature_;
  float next_look_ = 0;  // Steps.
};

}  // namespace wary
