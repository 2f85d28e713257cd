// Levels. In all of Wary's headers, lengths are in the level's own units, times in the game's
// seconds and angles in degrees. A position is a body's feet. Text is UTF-8.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wary {
inline namespace client_v1 {

// The game's own. 0 is an id like any other.
using Id = std::uint64_t;

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

enum class Axis { kY = 1, kZ = 2 };

// The game's axes and unit.
struct Frame {
  Axis up = Axis::kY;
  bool left_handed = false;
  float units_per_meter = 1;  // Default lengths scale with it.
};

inline constexpr Frame kGodot{Axis::kY, false, 1};
inline constexpr Frame kUnity{Axis::kY, true, 1};
inline constexpr Frame kUnreal{Axis::kZ, true, 100};
inline constexpr Frame kDoom{Axis::kZ, false, 32};

// Triangles, which block from both sides.
struct Mesh {
  std::string name{};  // Hits quote it.
  std::vector<Vec3> vertices{};
  std::vector<std::uint32_t> indices{};  // Three a triangle.
  bool see_through = false;              // Glass, grates: blocks movement only.
  bool walk_through = false;             // Foliage, smoke: blocks sight only.
  bool sky = false;                      // Blocks movement only; avoidance counts it as a miss.
  bool prefab = false;                   // Stands only where a Part places it.
};

// 3x4, row-major: the last column is the offset.
using Transform = std::array<float, 12>;

constexpr Transform translation(Vec3 by) { return {1, 0, 0, by.x, 0, 1, 0, by.y, 0, 0, 1, by.z}; }

// A placed prefab that can change between ticks: a door, a lift, a crate.
// For a part that exists, what is absent stays as it was.
struct Part {
  std::string name{};
  std::string mesh{};                    // A prefab's name. A new part needs one.
  std::optional<Transform> transform{};  // A new part's default is the identity.
  std::optional<bool> enabled{};         // A new part's default is true.
};

// With no meshes, it names a level that the server has from elsewhere, such as `wary serve FILE`.
struct Level {
  std::string name{};
  Frame frame{};
  std::vector<Mesh> meshes{};
  std::vector<Part> parts{};  // What the world starts with.
};

}  // namespace client_v1
}  // namespace wary
