// Eight floats at a time, in the compiler's vector types, which every target has.
#pragma once

#include <algorithm>
#include <cstddef>

#include "geometry/vec.h"

namespace wary {

class Lanes {
 public:
  static constexpr std::size_t kCount = 8;

  Lanes() = default;
  Lanes(float all) : low_(Four{} + all), high_(low_) {}  // Implicit, to mix with plain floats.

  float operator[](std::size_t lane) const { return reinterpret_cast<const float*>(this)[lane]; }
  float& operator[](std::size_t lane) { return reinterpret_cast<float*>(this)[lane]; }

  friend Lanes operator+(Lanes a, Lanes b) { return {a.low_ + b.low_, a.high_ + b.high_}; }
  friend Lanes operator-(Lanes a, Lanes b) { return {a.low_ - b.low_, a.high_ - b.high_}; }
  friend Lanes operator*(Lanes a, Lanes b) { return {a.low_ * b.low_, a.high_ * b.high_}; }
  friend Lanes max(Lanes a, Lanes b) { return {larger(a.low_, b.low_), larger(a.high_, b.high_)}; }

  // Bit i is set where lane i of `a` is no more than that of `b`.
  friend unsigned operator<=(Lanes a, Lanes b) {
    return bits(a.low_ <= b.low_) | bits(a.high_ <= b.high_) << 4;
  }

 private:
  using Four = float __attribute__((vector_size(16)));
  using FourFlags = int __attribute__((vector_size(16)));

  Lanes(Four low, Four high) : low_(low), high_(high) {}

  static Four larger(Four a, Four b) { return a > b ? a : b; }
  static unsigned bits(FourFlags flags) {
#ifdef __SSE__
    return __builtin_ia32_movmskps(reinterpret_cast<Four>(flags));
#else
    return (flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8);
#endif
  }

  Four low_;
  Four high_;
};

struct PointLanes {
  Lanes x, y, z;

  Vec3 get(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, Vec3 point) {
    x[lane] = point.x;
    y[lane] = point.y;
    z[lane] = point.z;
  }
  Lanes distance_squared(Vec3 to) const {
    return (x - to.x) * (x - to.x) + (y - to.y) * (y - to.y) + (z - to.z) * (z - to.z);
  }
};

// Eight boxes, in three cache lines. One that was never set overlaps nothing and is near nothing.
struct alignas(64) BoxLanes {
  PointLanes low{kInfinity, kInfinity, kInfinity};
  PointLanes high{-kInfinity, -kInfinity, -kInfinity};

  Box get(std::size_t lane) const { return {low.get(lane), high.get(lane)}; }
  void set(std::size_t lane, const Box& box) {
    low.set(lane, box.min);
    high.set(lane, box.max);
  }
  unsigned overlapping(const Box& box) const {
    return (low.x <= box.max.x) & (box.min.x <= high.x) & (low.y <= box.max.y) &
           (box.min.y <= high.y) & (low.z <= box.max.z) & (box.min.z <= high.z);
  }
  Lanes distance_squared(Vec3 to) const {
    const auto outside = [](Lanes from, Lanes until, float at) {
      const Lanes gap = max(max(from - at, at - until), 0);
      return gap * gap;
    };
    return outside(low.x, high.x, to.x) + outside(low.y, high.y, to.y) +
           outside(low.z, high.z, to.z);
  }
};

// Asks for memory that will be read soon. A level and its crowd are far larger than a core's cache,
// and waiting for one line at a time costs more than all the arithmetic.
template <class T>
void prefetch(const T* first, std::size_t count = 1) {
  const auto* bytes = reinterpret_cast<const char*>(first);
  const std::size_t size = count * sizeof(T);
  for (std::size_t offset = 0; offset < size; offset += 64) __builtin_prefetch(bytes + offset);
  if (alignof(T) < 64 && size > 0) __builtin_prefetch(bytes + size - 1);
  asm volatile("");  // Or GCC sees no effect, and drops calls to functions that only prefetch.
}

}  // namespace wary
