// What walking costs a walker that has areas, or that keeps out of sight.
#pragma once

#include "geometry/ground/exposure.h"
#include "geometry/ground/navmesh.h"
#include "geometry/walk/tolls.h"

namespace wary {

// Within one polygon. `abilities` have areas and zones, and outlive it.
class PolygonPrices {
 public:
  // In radii: what a leg keeps from a dear zone, and what a corner of a route does.
  static constexpr float kMargin = 0.05F;
  static constexpr float kBerth = 0.2F;

  PolygonPrices(const Navmesh& navmesh, const Abilities& abilities, const Polygon& polygon);

  const Tolls& tolls() const { return tolls_; }
  // Infinite if it is barred.
  float of(Vec3 from, Vec3 to) const {
    if (from == to) return 0;
    const float price = tolls_.rate({from, to}, ground_cost_) * glm::distance(flat(from), flat(to));
    return exposure_ != nullptr ? price + exposure_->surcharge(from, to) : price;
  }

 private:
  Tolls tolls_;
  float ground_cost_;
  Exposure* exposure_;
};

// Of a straight walk. Nothing if that does not end at `to`.
struct PricedWalk {
  float price;
  Place end;
};
std::optional<PricedWalk> price_walk(const Navmesh& navmesh, const Abilities& abilities,
                                     const Place& from, Vec3 to);

// Whether Wary takes a body through the space between the ends of a link with these seconds.
inline bool carries(std::optional<float> seconds) { return seconds.value_or(0) > 0; }

// Whether a forbidden zone bars a drop, a jump or such a link; or the far end of any other.
bool is_barred(const Navmesh& navmesh, const Abilities& abilities, const Segment& way,
               bool only_its_end);

}  // namespace wary
