// Levels. In all of Wary's headers, lengths are in the level's own units, times in the game's
// seconds and angles in degrees. A position is a body's feet. Text is UTF-8.
#pragma once

#include "wary/level_types.h"

namespace wary {
inline namespace client_v1 {

inline constexpr Frame kGodot{Axis::kY, false, 1};
inline constexpr Frame kUnity{Axis::kY, true, 1};
inline constexpr Frame kUnreal{Axis::kZ, true, 100};
inline constexpr Frame kDoom{Axis::kZ, false, 32};

constexpr Transform translation(Vec3 by) { return {1, 0, 0, by.x, 0, 1, 0, by.y, 0, 0, 1, by.z}; }

// For a Volume that lies along the axes, between two opposite corners.
constexpr Transform box_between(Vec3 low, Vec3 high) {
  return {high.x - low.x, 0, 0, low.x, 0, high.y - low.y, 0, low.y, 0, 0, high.z - low.z, low.z};
}

// With no meshes or terrains, it names a level that the server has from elsewhere, such as `wary
// serve FILE`.
struct Level {
  std::string name{};
  Frame frame{};
  std::vector<Mesh> meshes{};
  std::vector<Part> parts{};  // What the world starts with.
  std::vector<Terrain> terrains{};
  std::vector<Link> links{};      // What the world starts with.
  std::vector<Volume> volumes{};  // Likewise.
};

}  // namespace client_v1
}  // namespace wary
