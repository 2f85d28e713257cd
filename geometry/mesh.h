// A level as plain data: what importers produce, uploads carry and BVHs are built from.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "geometry/area.h"
#include "geometry/frame.h"
#include "geometry/terrain.h"
#include "geometry/vec.h"

namespace wary {

// What a mesh lets through. With nothing set it stops everything, from both sides.
struct Surface {
  bool see_through = false;   // Glass, grates.
  bool walk_through = false;  // Foliage, smoke.
  bool sky = false;           // Blocks movement only, and avoidance rays count it as a miss.

  bool operator==(const Surface&) const = default;
};

using Triangle = std::array<Vec3, 3>;

inline Box bounds_of(const Triangle& corners) {
  return {glm::min(glm::min(corners[0], corners[1]), corners[2]),
          glm::max(glm::max(corners[0], corners[1]), corners[2])};
}

struct Mesh {
  std::string name;  // Unique in its level; UTF-8.
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> indices;  // Three a triangle.
  Surface surface;
  bool prefab = false;          // Stands only where a Part places it.
  std::string area;             // What kind of ground it is. Empty: plain.
  AreaId area_id = kPlainArea;  // A Level fills this in.

  std::size_t triangle_count() const { return indices.size() / 3; }
  Triangle triangle(std::size_t i) const {
    return {vertices[indices[3 * i]], vertices[indices[3 * i + 1]], vertices[indices[3 * i + 2]]};
  }
  // Of the vertices that triangles use.
  Box bounds() const;
};

// A placed prefab that can change between ticks: a door, a lift, a crate.
struct Part {
  std::string name;  // Unique in its level; UTF-8.
  std::string mesh;  // A prefab's name.
  Transform transform;
  bool enabled = true;
  bool door = false;  // The game opens it for an NPC that waits at it.
};

// A way that is not walked: a ladder, a lift, a teleporter.
struct Link {
  std::string name;  // Unique among its level's links; UTF-8.
  Vec3 start{0};
  Vec3 end{0};
  bool one_way = false;
  std::optional<float> seconds;  // Absent: the game takes NPCs across.
  bool enabled = true;
  std::string area;

  bool operator==(const Link&) const = default;
};

// A box of water, or one whose ground and air are of some area, or both.
struct Volume {
  std::string name;     // Unique among its level's volumes; UTF-8.
  Transform transform;  // Of the cube from (0, 0, 0) to (1, 1, 1).
  std::string area;
  bool water = false;

  bool operator==(const Volume&) const = default;
};

struct LevelData {
  Frame frame;  // The frame that the vertices and transforms below are in.
  std::vector<Mesh> meshes;
  std::vector<Part> parts;
  std::vector<Terrain> terrains;
  std::vector<Link> links;
  std::vector<Volume> volumes;
};

// The same level with its numbers in another frame. A change of handedness also reverses the
// winding, so that faces keep their fronts.
LevelData converted(LevelData level, const Frame& frame);
Mesh converted(Mesh mesh, const Frame& from, const Frame& to);
// A volume's transform. Unlike a prefab, its cube is the same in every frame.
Transform converted_cube(const Transform& transform, const Frame& from, const Frame& to);

// Visits the meshes that stand in the level at first: each static one, then each enabled part's.
// `part` is null for a static mesh.
void for_each_placed(const LevelData& level,
                     const std::function<void(const Mesh& mesh, const Part* part)>& visit);

// Of those and its terrains.
Extent measure(const LevelData& level);

}  // namespace wary
