// Where one size of walker can put its feet on a level's static triangles: convex polygons, and the
// portals between them. Immutable once built (navmesh_build.h), so worlds and threads share it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/walk/walk.h"

namespace wary {

// A point seen from above: x and z. "Left" on a navmesh is where turn() is positive.
using Vec2 = glm::vec2;
inline Vec2 flat(Vec3 point) { return {point.x, point.z}; }
inline float turn(Vec2 from, Vec2 to) { return from.x * to.y - from.y * to.x; }

// How far from `a` to `b`, from 0 to 1, the point nearest to `point` is.
inline float nearest_along(Vec2 a, Vec2 b, Vec2 point) {
  const float length = glm::dot(b - a, b - a);
  return length > 0 ? glm::clamp(glm::dot(point - a, b - a) / length, 0.0F, 1.0F) : 0;
}

using PolygonId = std::uint32_t;
using PortalId = std::uint32_t;

struct Polygon {
  static constexpr int kMostCorners = 6;

  std::array<Vec3, kMostCorners> corner_storage;
  std::uint32_t corner_count = 0;
  Vec3 centre{0};
  Box bounds;

  // Metres to the nearest place where a runner can go round and round: a loop, or open ground.
  float depth = kInfinity;
  // How much deeper than this its dead end goes.
  float onward = 0;

  // Each turns left from the last. Between them the ground may stray by Navmesh::height_error().
  std::span<const Vec3> corners() const { return {corner_storage.data(), corner_count}; }
};

// An edge that two polygons share, as seen on leaving `from`. A drop is one way: the walker leaves
// `from` at `right` and lands in `to` at `left`.
struct Portal {
  Vec3 right;
  Vec3 left;
  PolygonId from;
  PolygonId to;
  bool drop = false;
};

// A portal as seen on leaving one of its polygons.
struct Exit {
  Vec3 right;
  Vec3 left;
  PolygonId to;
  PortalId portal;
  bool drop;
};

struct Place {
  PolygonId polygon;
  Vec3 point;
};

// Square tiles over a level, row by row.
struct TileGrid {
  static constexpr int kCells = 64;  // Along a tile.

  Vec2 origin{0};
  glm::ivec2 size{0};
  float cell = 0;  // Metres.

  int count() const { return size.x * size.y; }
  float tile_size() const { return kCells * cell; }
  Vec2 corner(int tile) const { return origin + Vec2(tile % size.x, tile / size.x) * tile_size(); }
};

class Navmesh {
 public:
  const Walker& walker() const { return walker_; }
  const TileGrid& grid() const { return grid_; }
  float height_error() const { return 0.55F * walker_.capsule.height; }

  std::span<const Polygon> polygons() const { return polygons_; }
  std::span<const Portal> portals() const { return portals_; }
  std::span<const Exit> exits(PolygonId polygon) const {
    return {exits_.data() + exit_starts_[polygon], exits_.data() + exit_starts_[polygon + 1]};
  }
  // Of a prefab, in its own space.
  const Box& prefab_bounds(MeshId mesh) const { return prefab_bounds_[mesh]; }

  // The nearest place within `aside` of `point` as seen from above, and `below` under it.
  std::optional<Place> locate(Vec3 point, float aside, float below) const;
  // Where a walker that stands at `feet` is. It may be nearer a wall or a ledge than polygons go.
  std::optional<Place> locate(Vec3 feet) const {
    return locate(feet, 1.5F * walker_.capsule.radius + 2 * grid_.cell, height_error());
  }

  // Calls `visit(PolygonId)` for each polygon whose bounds overlap `box`.
  template <class Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    if (polygons_.empty()) return;
    const glm::ivec2 low = tile_at(box.min);
    const glm::ivec2 high = tile_at(box.max);
    for (int row = low.y; row <= high.y; ++row) {
      const PolygonId end = tile_starts_[row * grid_.size.x + high.x + 1];
      for (PolygonId id = tile_starts_[row * grid_.size.x + low.x]; id < end; ++id) {
        if (polygons_[id].bounds.overlaps(box)) visit(id);
      }
    }
  }

 private:
  friend class NavmeshBuild;

  glm::ivec2 tile_at(Vec3 point) const {
    return glm::clamp((flat(point) - grid_.origin) / grid_.tile_size(), Vec2(0),
                      Vec2(grid_.size - 1));
  }
  void index_exits();
  void measure_dead_ends();

  Walker walker_;
  TileGrid grid_;
  std::vector<Polygon> polygons_;       // Tile by tile.
  std::vector<PolygonId> tile_starts_;  // With one more for the end.
  std::vector<Portal> portals_;
  std::vector<Exit> exits_;
  std::vector<std::uint32_t> exit_starts_;
  std::vector<Box> prefab_bounds_;
};

// The point of the polygon that is nearest as seen from above.
Vec3 nearest_in(const Polygon& polygon, Vec3 point);
// Square metres, seen from above.
float area_of(const Polygon& polygon);

}  // namespace wary
