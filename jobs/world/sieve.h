// Picks out the points that are near a place, on the widest vectors that the processor has. All
// give the same bits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/lanes.h"

namespace wary {

// The points within `margin` of a cone of under 180 degrees. By default, all points.
struct Funnel {
  Vec3 axis{0};   // Of unit length.
  float cos = 0;  // Of half its angle.
  float sin = 0;
  float margin = 0;
};

// A ball, or the part of it that is in a funnel from its centre.
struct Sieve {
  Vec3 centre;
  float radius;
  Funnel funnel;

  // Finite, to leave out unused lanes.
  float radius_squared() const {
    return std::min(square(radius), std::numeric_limits<float>::max());
  }
  Box bounds() const {
    return Box{centre, centre}.grown(Vec3(std::min(radius, 1e18F) * 1.001F + 0.02F));
  }
};

// Bit i is set if point i is in the funnel.
unsigned in_funnel(const PointLanes& points, const Sieve& sieve);

// Points from the leaves of trees, packed together for many sieves. For one thread.
class PackedPoints {
 public:
  struct Sifted {
    float distance_squared;
    std::uint32_t place;
  };

  // As the kernels see it. Each has room for a whole vector past `count`.
  struct Columns {
    std::vector<float> x, y, z;
    std::vector<std::uint32_t> places;
    std::size_t count = 0;

    std::vector<float> passed_distances;
    std::vector<std::uint32_t> passed_places;
    std::vector<Sifted> sifted;
  };

  struct Answer {
    std::span<const Sifted> points;  // Valid until the next call.
    bool is_in_order;                // Nearest first. It is, if they are few and none tie.
  };

  void clear() { columns_.count = 0; }
  // Those of the `chosen` leaves that are in `box`. The first leaf's first is at `first_place`.
  void add(std::span<const PointLanes> leaves, std::span<const std::uint32_t> chosen,
           std::uint32_t first_place, const Box& box);
  std::span<const std::uint32_t> places() const { return {columns_.places.data(), columns_.count}; }

  Answer sift(const Sieve& sieve);

 private:
  Columns columns_;
};

}  // namespace wary
