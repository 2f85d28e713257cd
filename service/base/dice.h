#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

#include "geometry/vec.h"

namespace wary {

// Seeded choices for the pretend game, the same with every standard library.
class Dice {
 public:
  // Each `stream` of one seed is unrelated to the others.
  explicit Dice(std::uint64_t seed, std::uint64_t stream = 0) {
    std::seed_seq words{seed, seed >> 32, stream, stream >> 32};
    engine_.seed(words);
  }

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 7) * 0x1p-24F;
  }
  std::size_t below(std::size_t count) { return (std::uint64_t{engine_()} * count) >> 31; }
  Vec3 heading() { return turned_left({1, 0, 0}, between(0, 2 * kPi)); }

 private:
  std::minstd_rand engine_;  // 31 bits a draw.
};

}  // namespace wary
