// Randomness that depends on nothing but the world's seed, who decides, and which of its decisions
// this is; so not on threads, nor on what other NPCs do.
#pragma once

#include <cstdint>

#include "geometry/vec.h"
#include "jobs/world/ids.h"

namespace wary {

// SplitMix64. The standard library's distributions differ between implementations.
class Random {
 public:
  Random(std::uint64_t seed, EntityId decider, std::uint64_t decision)
      : state_(mix(mix(mix(seed + kGolden) + decider) + decision)) {}

  // From 0 up to, but not including, 1.
  float unit() { return static_cast<float>(mix(state_ += kGolden) >> 40) * 0x1p-24F; }
  float between(float low, float high) { return low + (high - low) * unit(); }
  int below(int count) { return static_cast<int>(unit() * static_cast<float>(count)); }

  // Evenly within the unit ball, or the horizontal unit disc.
  Vec3 within_unit(bool ball) {
    for (;;) {
      const Vec3 point{between(-1, 1), ball ? between(-1, 1) : 0, between(-1, 1)};
      if (length_squared(point) <= 1) return point;
    }
  }

 private:
  static constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

// One NPC's run of decisions.
class Decisions {
 public:
  Decisions(std::uint64_t seed, EntityId decider) : seed_(seed), decider_(decider) {}
  Random next() { return {seed_, decider_, made_++}; }

 private:
  std::uint64_t seed_;
  EntityId decider_;
  std::uint64_t made_ = 0;
};

}  // namespace wary
