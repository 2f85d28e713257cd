// A square of the surface on which one size of walker can put its feet: convex polygons, and the
// ledges that it can step off. A tile is immutable once sealed, and knows nothing of its
// neighbours, so worlds share it and swap it for another without touching those.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/effort.h"
#include "geometry/lanes.h"
#include "geometry/walk/walk.h"

namespace wary {

// Directions on the plan, each a left turn from the last: +x, +z, -x, -z.
inline constexpr std::array<glm::ivec2, 4> kWays{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
constexpr int left_way(int way) { return (way + 1) & 3; }
constexpr int opposite_way(int way) { return (way + 2) & 3; }
constexpr int right_way(int way) { return (way + 3) & 3; }

struct TileKey {
  std::int32_t x = 0;
  std::int32_t z = 0;

  TileKey beside(int way) const { return {x + kWays[way].x, z + kWays[way].y}; }

  auto operator<=>(const TileKey&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, TileKey key) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), std::uint64_t{static_cast<std::uint32_t>(key.x)} << 32U |
                                              static_cast<std::uint32_t>(key.z));
  }
};

// From `low` to `high`, both included.
struct TileRange {
  TileKey low;
  TileKey high;

  double count() const { return (high.x - low.x + 1.0) * (high.z - low.z + 1.0); }
  bool contains(TileKey key) const {
    return key.x >= low.x && key.x <= high.x && key.z >= low.z && key.z <= high.z;
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::int32_t z = low.z; z <= high.z; ++z) {
      for (std::int32_t x = low.x; x <= high.x; ++x) visit(TileKey{x, z});
    }
  }
};

// The grid of tiles. It follows the body alone, so a level's size changes nothing.
class Tiling {
 public:
  static constexpr int kCells = 64;  // Along a tile.
  static constexpr int kCellsInARadius = 4;

  explicit Tiling(const Walker& walker)
      : cell_(walker.capsule.radius / kCellsInARadius), jump_(walker.jump_distance) {}

  float cell() const { return cell_; }
  float tile_size() const { return kCells * cell_; }

  TileKey key_at(Vec3 point) const { return {index_of(point.x), index_of(point.z)}; }
  TileRange keys_in(const Box& box) const { return {key_at(box.min), key_at(box.max)}; }
  glm::dvec2 origin(TileKey key) const {
    return (glm::dvec2(key.x, key.z) * double{kCells} + kShift) * double{cell_};
  }
  // From the lowest that a level may be to the highest.
  Box column(const TileRange& tiles) const {
    return {at_height(origin(tiles.low), -2 * kFarthestCoordinate),
            at_height(origin({tiles.high.x + 1, tiles.high.z + 1}), 2 * kFarthestCoordinate)};
  }
  // How far outside a tile something can change it.
  Vec3 reach() const { return Vec3(1, 0, 1) * (8 * kCellsInARadius * cell_ + jump_); }

 private:
  static constexpr double kShift = -0.43;  // Cells. Walls at round coordinates miss the lattice.

  std::int32_t index_of(float coordinate) const {
    return static_cast<std::int32_t>(std::floor((coordinate / double{cell_} - kShift) / kCells));
  }

  float cell_;
  float jump_;
};

// One side of a polygon, from `start` to the next side's. The polygon is on its left.
struct Side {
  enum class Kind : std::uint8_t {
    kInner,   // Another polygon of this tile is across it.
    kBorder,  // The next tile is.
    kWall,
    kLedge,
    kBrink,  // A ledge with a drop.
  };

  Vec3 start;
  std::uint32_t across = 0;  // kInner: that polygon. kBorder: the way to that tile.
  std::uint32_t twin = 0;    // kInner: that polygon's side, among the tile's.
  Kind kind = Kind::kWall;
  bool starts_at_ledge = false;
  std::uint16_t spare = 0;  // So that no byte of a stored tile is left to chance.

  bool is_open() const { return kind <= Kind::kBorder; }
};

// A way that leads one way only: off a ledge, up one that the walker would not step off, or a jump.
struct Drop {
  static constexpr std::uint32_t kElsewhere = ~0U;

  Vec3 brink;
  Vec3 landing;
  std::uint32_t from;
  std::uint32_t to;  // kElsewhere: in another tile.

  // Of a jump: its level, and the least that a body's settings must be to make it. A climb out of
  // water, or a plunge into it, needs next to no height.
  float level = 0;
  float needs_height = 0;
  float needs_distance = 0;

  bool is_a_jump() const { return needs_height + needs_distance > 0; }
};

struct Tile;

struct Polygon {
  const Tile* tile = nullptr;
  const Side* first_side = nullptr;
  const Triangle* first_floor = nullptr;
  std::uint32_t side_count = 0;
  std::uint32_t first_drop = 0;
  std::uint16_t drop_count = 0;
  std::uint8_t floor_count = 0;
  AreaId area_id = kPlainArea;
  Vec3 centre{0};
  Box bounds;               // The ground is between its heights, or very nearly.
  std::uint64_t gates = 0;  // Bit i: the tile's gate i is in the way here, while it is shut.

  std::span<const Side> sides() const { return {first_side, side_count}; }
  Vec3 corner(std::uint32_t i) const { return first_side[i < side_count ? i : 0].start; }
  std::span<const Drop> drops() const;
  // All the faces that its ground may be. Empty if it is level, or they are too many to keep.
  std::span<const Triangle> floors() const { return {first_floor, floor_count}; }
  bool is_level() const { return bounds.min.y == bounds.max.y; }
  std::uint32_t index() const;

  bool lies_under(Vec2 point) const;
  // Its point that is nearest as seen from above, at the nearest of its heights.
  Vec3 nearest_to(Vec3 point) const;
  // Seen from above.
  float area() const;
  float perimeter() const;
};

// A side on the tile's border, as a stretch of that border.
struct Threshold {
  float from;  // Along x or z, and less than `to`.
  float to;
  float from_height;
  float to_height;
  std::uint32_t polygon;

  float height_at(float along) const {
    return glm::mix(from_height, to_height, (along - from) / (to - from));
  }
};

struct Tile {
  Tile() = default;
  Tile(const Tile&) = delete;  // Polygons point into it.
  Tile& operator=(const Tile&) = delete;

  TileKey key;
  Effort effort = 0;              // That baking it takes.
  std::vector<Polygon> polygons;  // Each with its `side_count`, and its sides next in `sides`.
  std::vector<Side> sides;
  std::vector<Drop> drops;       // In order of `from`.
  std::vector<Triangle> floors;  // Each polygon's `floor_count` in turn.

  // Works out the rest from those, and from the polygons' gates and heights.
  void seal();

  std::span<const Threshold> thresholds(int way) const {
    return std::span(thresholds_)
        .subspan(way_starts_[way], way_starts_[way + 1] - way_starts_[way]);
  }
  std::size_t bytes() const;
  // The sides of that side's polygon, most likely, with no wait for the polygon to say which.
  void prefetch_round(std::uint32_t side) const {
    prefetch_each(&sides[std::max(side, 2U) - 2], &sides[side],
                  &sides[std::min<std::size_t>(side + 3, sides.size() - 1)]);
  }

 private:
  std::vector<Threshold> thresholds_;
  std::array<std::uint32_t, 5> way_starts_{};
};

inline std::span<const Drop> Polygon::drops() const {
  return {tile->drops.data() + first_drop, drop_count};
}
inline std::uint32_t Polygon::index() const { return this - tile->polygons.data(); }

struct Place {
  const Polygon* polygon = nullptr;
  Vec3 point{0};
};

// How far over or under a polygon's heights its ground may be.
inline float ground_slack(const Walker& walker) { return walker.capsule.height / 8; }

}  // namespace wary
