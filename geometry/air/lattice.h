// The places that one size of flyer is tried at: points a third of its radius apart, each standing
// for its feet. They are grouped in tiles, and those in an octree of blocks.
#pragma once

#include "geometry/trace/hit.h"

namespace wary {

using Int3 = glm::ivec3;

// A box of points, with both ends in it.
struct AirSpan {
  Int3 min;
  Int3 max;

  // Along the axes, from here to `other`: 0 if they share a point, and 1 if they lie side by side.
  int steps_to(const AirSpan& other) const {
    const Int3 gap = glm::max(glm::max(min - other.max, other.min - max), 0);
    return gap.x + gap.y + gap.z;
  }
  // Its points that are nearest to `other`.
  AirSpan facing(const AirSpan& other) const {
    return {glm::clamp(other.min, min, max), glm::clamp(other.max, min, max)};
  }
};

// A cube of the octree. It shares its outermost points with its neighbours.
struct AirBlock {
  static constexpr int kTileSteps = 63;  // So a tile's column of points is one 64-bit word.
  static constexpr int kTopLevel = 20;

  Int3 at;
  int level = 0;  // 0 is a tile, and each level is twice as wide as the last.

  AirSpan span() const { return {at * (kTileSteps << level), (at + 1) * (kTileSteps << level)}; }
  AirBlock parent() const { return {at >> 1, level + 1}; }
  AirBlock child(int i) const { return {at * 2 + Int3(i & 1, i >> 1 & 1, i >> 2), level - 1}; }

  bool operator==(const AirBlock&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash,  // NOLINT(readability-identifier-naming)
                            const AirBlock& block) {
    return Hash::combine(std::move(hash), block.at.x, block.at.y, block.at.z, block.level);
  }
};

class AirLattice {
 public:
  static constexpr int kStepsARadius = 3;

  // A squashed body has lower steps, by which it is round again.
  explicit AirLattice(const Capsule& capsule)
      : capsule_(capsule),
        step_(glm::dvec3(capsule.radius, glm::min(capsule.radius, capsule.height / 2),
                         capsule.radius) /
              double{kStepsARadius}) {}

  const Capsule& capsule() const { return capsule_; }
  Vec3 step() const { return step_; }  // Metres.

  glm::dvec3 in_steps(Vec3 point) const { return glm::dvec3(point) / step_; }
  Vec3 point(Int3 steps) const { return glm::dvec3(steps) * step_; }
  Box box(const AirSpan& span) const { return {point(span.min), point(span.max)}; }
  Int3 tile_at(Vec3 point) const {
    return glm::floor(in_steps(point) / double{AirBlock::kTileSteps});
  }

  // All that can have a bearing on the block's points.
  Box surroundings(const AirBlock& block) const {
    const Box feet = box(block.span());
    const Vec3 rounding = glm::max(glm::abs(feet.min), glm::abs(feet.max)) * 5e-7F;
    const Vec3 wide(capsule_.radius, 0, capsule_.radius);
    return Box{feet.min - wide, feet.max + wide + kUp * capsule_.height}.grown(step() / 4.0F +
                                                                               rounding);
  }

 private:
  Capsule capsule_;
  glm::dvec3 step_;
};

}  // namespace wary
