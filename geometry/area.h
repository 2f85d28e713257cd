// Kinds of ground, as numbers. Each level numbers the areas that its meshes name.
#pragma once

#include <cstdint>

namespace wary {

using AreaId = std::uint8_t;
using AreaMask = std::uint64_t;

inline constexpr AreaId kPlainArea = 0;
inline constexpr AreaId kMostMeshAreas = 62;  // These follow it.
inline constexpr AreaId kDeepWater = 63;      // Where a body floats.

constexpr AreaMask mask_of_area(AreaId area) { return AreaMask{1} << area; }
constexpr bool has_area(AreaMask mask, AreaId area) { return (mask >> area & 1U) != 0; }

}  // namespace wary
