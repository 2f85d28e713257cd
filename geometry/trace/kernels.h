// The loops that are all arithmetic, on the widest vectors that the processor has. Highway compiles
// each for SSE, AVX2, AVX-512 or NEON, and picks one at run time. All give the same bits.
#pragma once

#include <array>
#include <span>

#include "geometry/vec.h"

namespace wary {

// Eight upright walls, each from one post to another. A spare one has no height.
struct alignas(64) WallBlock {
  static constexpr std::size_t kCount = 8;

  std::array<float, kCount> x{}, z{}, other_x{}, other_z{}, low{}, high{};
};

// Bit i is set if one of the walls is sure to stand between `eye` and the point `heights[i]` over
// `base`.
unsigned hide_behind(std::span<const WallBlock> walls, Vec3 eye, Vec3 base,
                     std::span<const float> heights);

// A face as a point sees it: three planes through that point, and the face's own.
struct Pyramid {
  std::array<Vec3, 3> sides;  // Their normals point inward.
  Vec3 base;                  // Its normal points away,
  float height;               // and this is its distance times that normal's length.
};

// Sixteen rays from that point. A spare one has no direction.
struct alignas(64) RayBlock {
  static constexpr std::size_t kCount = 16;

  std::array<float, kCount> x{}, y{}, z{};
};

// Writes how far each ray goes before it meets a face, or infinity.
void cast_at(std::span<const Pyramid> faces, std::span<const RayBlock> rays, float* distances);

}  // namespace wary
