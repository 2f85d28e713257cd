// The zones that a flyer's search takes for solid. They are never baked into the tiles that
// searches share, so they may move freely.
#pragma once

#include "geometry/walk/tolls.h"

namespace wary {

class Exposure;

// What a route is for.
struct Flyer {
  Capsule capsule;
  float speed = 0;                         // Metres a second. A fast one takes its corners wider.
  std::shared_ptr<const AreaRules> areas;  // Null if it has none.
  std::shared_ptr<const Zones> zones;      // With `areas`.
  std::shared_ptr<Exposure> exposure;      // Null unless it keeps out of sight.

  Tolls tolls_in(const Box& box) const { return {*areas, *zones, capsule, box}; }
};

class Fences {
 public:
  Fences() = default;
  // Those that cost `least_cost` or more, but for any that one of `ends` is well inside. The flyer
  // has areas, and outlives it.
  Fences(const Flyer& flyer, float least_cost, std::vector<Vec3> ends)
      : flyer_(&flyer), least_cost_(least_cost), ends_(std::move(ends)) {}

  // The shape of a zone's fence. A round body that clears it also clears the zone's corners by as
  // much as Tolls asks.
  static Cuboid round(const Zone& zone, const Capsule& capsule);

  // Appends the faces in `box`.
  void gather(const Box& box, std::vector<Face>& faces) const;

 private:
  const Flyer* flyer_ = nullptr;
  float least_cost_ = kInfinity;
  std::vector<Vec3> ends_;
};

}  // namespace wary
