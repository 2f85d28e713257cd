// Eight floats at a time, in the compiler's vector types, which every target has.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "geometry/vec.h"

namespace wary {

// A yes or a no for each lane.
class LaneFlags {
 public:
  friend LaneFlags operator&(LaneFlags a, LaneFlags b) {
    return {a.low_ & b.low_, a.high_ & b.high_};
  }

  // Bit i is lane i.
  unsigned bits() const { return bits_of(low_) | bits_of(high_) << 4; }

 private:
  friend class Lanes;
  using Four = int __attribute__((vector_size(16)));

  LaneFlags(Four low, Four high) : low_(low), high_(high) {}

  static unsigned bits_of(Four flags) {
#ifdef __SSE__
    return __builtin_ia32_movmskps(reinterpret_cast<float __attribute__((vector_size(16)))>(flags));
#else
    return (flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8);
#endif
  }

  Four low_;
  Four high_;
};

class Lanes {
 public:
  static constexpr std::size_t kCount = 8;

  Lanes() = default;
  // Implicit, to mix with plain floats.
  Lanes(float all) : low_{all, all, all, all}, high_(low_) {}

  static Lanes counting_from(float first) {
    return Lanes(first) + Lanes(Four{0, 1, 2, 3}, Four{4, 5, 6, 7});
  }

  const float* data() const { return reinterpret_cast<const float*>(this); }
  float operator[](std::size_t lane) const { return data()[lane]; }
  float& operator[](std::size_t lane) { return reinterpret_cast<float*>(this)[lane]; }

  friend Lanes operator+(Lanes a, Lanes b) { return {a.low_ + b.low_, a.high_ + b.high_}; }
  friend Lanes operator-(Lanes a, Lanes b) { return {a.low_ - b.low_, a.high_ - b.high_}; }
  friend Lanes operator*(Lanes a, Lanes b) { return {a.low_ * b.low_, a.high_ * b.high_}; }
  friend Lanes operator/(Lanes a, Lanes b) { return {a.low_ / b.low_, a.high_ / b.high_}; }
  friend Lanes max(Lanes a, Lanes b) { return {larger(a.low_, b.low_), larger(a.high_, b.high_)}; }
  friend Lanes min(Lanes a, Lanes b) { return {lesser(a.low_, b.low_), lesser(a.high_, b.high_)}; }
  friend Lanes clamp(Lanes a, Lanes low, Lanes high) { return min(max(a, low), high); }
  friend Lanes sqrt(Lanes a) { return {root(a.low_), root(a.high_)}; }
  friend Lanes abs(Lanes a) { return times_sign(a, a); }
  friend Lanes times_sign(Lanes a, Lanes sign) {
    return {flipped(a.low_, sign.low_), flipped(a.high_, sign.high_)};
  }

  friend LaneFlags operator<=(Lanes a, Lanes b) {
    return flags(a.low_ <= b.low_, a.high_ <= b.high_);
  }
  friend LaneFlags operator<(Lanes a, Lanes b) { return flags(a.low_ < b.low_, a.high_ < b.high_); }

  // Takes the lanes of `other` that are flagged.
  void take(LaneFlags where, Lanes other) {
    low_ = where.low_ ? other.low_ : low_;
    high_ = where.high_ ? other.high_ : high_;
  }

 private:
  using Four = float __attribute__((vector_size(16)));
  using FourInts = int __attribute__((vector_size(16)));

  Lanes(Four low, Four high) : low_(low), high_(high) {}

  static LaneFlags flags(FourInts low, FourInts high) { return {low, high}; }
  static Four larger(Four a, Four b) { return a > b ? a : b; }
  static Four lesser(Four a, Four b) { return a < b ? a : b; }
  static Four root(Four a) {
    return Four{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
  }
  static Four flipped(Four a, Four sign) {
    const FourInts sign_bits = reinterpret_cast<FourInts>(sign) & std::numeric_limits<int>::min();
    return reinterpret_cast<Four>(reinterpret_cast<FourInts>(a) ^ sign_bits);
  }

  Four low_;
  Four high_;
};

inline constexpr std::uint64_t kLanesInNibble = 0x4332'3221'3221'2110;  // Four bits for each.

// Writes `first` + i for each lane i in `bits`, and returns the list's new end. It does not branch,
// as which lanes pass is what a processor guesses worst; so there must be room for all eight.
inline std::uint32_t* list_lanes(unsigned bits, std::uint32_t first, std::uint32_t* list) {
  using Four = std::uint32_t __attribute__((vector_size(16)));
  alignas(64) static constexpr auto kLanesOf = [] {
    std::array<std::array<std::uint32_t, 4>, 16> table{};
    for (unsigned nibble = 0; nibble < 16; ++nibble) {
      for (unsigned lane = 0, count = 0; lane < 4; ++lane) {
        if ((nibble >> lane & 1) != 0) table[nibble][count++] = lane;
      }
    }
    return table;
  }();
  const auto list_four = [&](unsigned nibble, std::uint32_t base) {
    Four lanes;
    std::memcpy(&lanes, kLanesOf[nibble].data(), sizeof(lanes));
    lanes += base;
    std::memcpy(list, &lanes, sizeof(lanes));
    list += kLanesInNibble >> 4 * nibble & 7;
  };
  list_four(bits & 15, first);
  list_four(bits >> 4, first + 4);
  return list;
}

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

  static PointLanes all(Vec3 point) { return {point.x, point.y, point.z}; }
  friend PointLanes operator-(const PointLanes& a, const PointLanes& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend Lanes dot(const PointLanes& a, const PointLanes& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  friend PointLanes cross(const PointLanes& a, const PointLanes& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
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
    return ((low.x <= box.max.x) & (box.min.x <= high.x) & (low.y <= box.max.y) &
            (box.min.y <= high.y) & (low.z <= box.max.z) & (box.min.z <= high.z))
        .bits();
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

// The same for the first line of each.
template <class... T>
void prefetch_each(const T*... each) {
  (__builtin_prefetch(static_cast<const void*>(each)), ...);
  asm volatile("");
}

}  // namespace wary
