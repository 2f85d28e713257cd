// What levels are made of.
// Written by api/generate.py: edit the protos, and run that.
// clang-format off
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace wary {
inline namespace client_v1 {

// The game's own. 0 is an id like any other.
using Id = std::uint64_t;

// 3x4, row-major: the last column is the offset.
using Transform = std::array<float, 12>;

// A point or a direction, in the level's frame.
struct Vec3 {
  float x = 0;  // Along the game's X axis.
  float y = 0;  // Along the game's Y axis.
  float z = 0;  // Along the game's Z axis.
};

// An axis that can point up.
enum class Axis {
  kY = 1,  // Godot, Unity, glTF.
  kZ = 2,  // Unreal, Doom.
};

// The game's axes and unit. Every position and length about a level or its worlds is in this frame.
struct Frame {
  Axis up = Axis::kY;
  bool left_handed = false;      // Unity and Unreal are.
  float units_per_meter = 1.0F;  // Default lengths scale with it. From 0.001 to 10,000; default 1.
};

// Triangles, which block from both sides.
struct Mesh {
  // Hits quote it.
  std::string name{};
  std::vector<Vec3> vertices{};
  // Three a triangle, into the vertices beside them.
  std::vector<std::uint32_t> indices{};
  // Glass, grates: blocks movement only.
  bool see_through = false;
  // Foliage, smoke: blocks sight only.
  bool walk_through = false;
  // Blocks movement only, and avoidance rays count it as a miss.
  bool sky = false;
  // Stands only where a Part places it. A tick's always are.
  bool prefab = false;
  // What kind of ground it is, such as "road". Empty: plain. A level's meshes name at most 62
  // areas, and a tick's prefab may have only one of those.
  std::string area{};
};

// Ground as a grid of heights, with two triangles to a cell. It blocks everything, from both sides.
struct Terrain {
  // Hits quote it. In an upload, a later message with the same name appends heights; it may leave
  // out the other fields, or repeat them.
  std::string name{};
  // Where the first sample is, at height 0.
  Vec3 origin{};
  // Between samples, both ways. At least 0.05 m.
  float spacing = 0;
  // Samples along +X. Rows advance along the other horizontal axis: +Z, or +Y if Z is up.
  std::uint32_t columns = 0;
  // Row after row. NaN is a hole: the triangles that meet at that sample are left out.
  std::vector<float> heights{};
  // A cell is split from (column, row) to (column + 1, row + 1), unless this is set.
  bool other_diagonal = false;
};

// A placed prefab that can change between ticks: a door, a lift, a crate. A new name adds a part.
// For a known one, what is absent stays as it was.
struct Part {
  // Unique in its level or world.
  std::string name{};
  // A prefab's name. A new part needs one.
  std::string mesh{};
  // 3x4, row-major. A new part's default is the identity.
  std::optional<Transform> transform{};
  // A disabled part blocks nothing. A new part's default is true.
  std::optional<bool> enabled{};
  // The game opens it for an NPC that waits at it. A new part's default is false.
  std::optional<bool> door{};
};

// A way that is not walked: a ladder, a lift, a teleporter. Any walker may take it. A new name adds
// a link. For a known one, what is absent stays as it was.
struct Link {
  // Unique among the links of its level or world.
  std::string name{};
  // On or beside the ground. A new link needs it.
  std::optional<Vec3> start{};
  // Likewise.
  std::optional<Vec3> end{};
  // From start to end only. A new link's default is false.
  std::optional<bool> one_way{};
  // What kind of way it is, such as "ladder". Empty: plain.
  std::optional<std::string> area{};
  // Wary moves an NPC across in this time, from 0 to 3,600. With none, it waits for the game to.
  std::optional<float> seconds{};
  // Nobody takes a disabled link. A new link's default is true.
  std::optional<bool> enabled{};
};

// A box of water, or one whose ground and air are of some area, or both. It blocks no ray or sweep.
// A new name adds a volume. For a known one, what is absent stays as it was.
struct Volume {
  // Unique among the volumes of its level or world.
  std::string name{};
  // Of the cube from (0, 0, 0) to (1, 1, 1); 3x4, row-major. A new volume needs it.
  std::optional<Transform> transform{};
  // Such as "fire". Empty: none, which is a new volume's default.
  std::optional<std::string> area{};
  // Its top is the surface. A new volume's default is false.
  std::optional<bool> water{};
};

}  // namespace client_v1
}  // namespace wary
