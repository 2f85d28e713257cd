// The zones in one box that matter to one body: what a straight leg through them costs it, and
// where they stop it. A body is in a dear zone as soon as it touches it, and in a cheap one once
// its middle is. The zones outlive this.
#pragma once

#include "geometry/trace/zones.h"
#include "geometry/walk/area_rules.h"

namespace wary {

class Tolls {
 public:
  struct Toll {
    const Zone* zone;
    Cuboid shape;  // Where the feet are in it.
    float cost;
  };
  struct Barrier {
    float share;  // Of the leg.
    Vec3 normal;
  };

  Tolls() = default;
  // `box` is of the feet. The body is taken to be larger by `margin`: aside, and up and down.
  Tolls(const AreaRules& rules, const Zones& zones, const Capsule& capsule, const Box& box,
        Vec2 margin = Vec2(0));

  bool empty() const { return tolls_.empty(); }
  std::span<const Toll> all() const { return tolls_; }

  // Where the leg first enters a zone that costs `least` or more. From the fringe of one it may go
  // any way but in; and from inside, any way at all.
  std::optional<Barrier> barrier(const Segment& leg, float least = kInfinity) const;
  // The zone there that costs `least` or more, or null.
  const Toll* find(Vec3 feet, float least = kInfinity) const;
  // The mean cost of a metre of the leg; infinite if it is barred. Zones take the place of the
  // ground, and where they overlap the dearest counts.
  float rate(const Segment& leg, float ground_cost) const;

 private:
  std::optional<Vec3> fringe_normal(const Toll& toll, Vec3 feet) const;

  float height_ = 0;
  std::vector<Toll> tolls_;
};

}  // namespace wary
