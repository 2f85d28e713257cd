// The tiles that one world has for one size of walker, as one surface: where a point is on it,
// where a straight walk ends, and what leads on from each polygon. Steps, trial walks and routes
// all ask here, so they agree.
//
// Any number of threads may call the const methods at once, but not beside the others.
#pragma once

#include <bit>
#include <memory>
#include <optional>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "geometry/ground/furnishing.h"
#include "geometry/ground/links.h"
#include "geometry/ground/passage.h"
#include "geometry/ground/tile.h"
#include "geometry/walk/gait.h"

namespace wary {

// The same from both sides. It comes from addresses, so nothing may depend on its order.
using PortalId = std::uint64_t;

// One end of a link.
struct LinkEnd {
  std::shared_ptr<const Link> link;
  bool is_its_start;

  Vec3 here() const { return is_its_start ? link->start : link->end; }
  Vec3 there() const { return is_its_start ? link->end : link->start; }
  bool leads_out() const { return is_its_start || !link->one_way; }
  bool leads_in() const { return !is_its_start || !link->one_way; }
};

// A way out of a polygon, as seen on leaving. A drop, which may be a jump or a link, leaves at
// `right` and lands at `left`.
struct Exit {
  Vec3 right;
  Vec3 left;
  const Polygon* to;
  PortalId portal;
  bool drop = false;
  bool ledge_on_right = false;
  bool ledge_on_left = false;
  const Drop* jump = nullptr;
  const LinkEnd* link = nullptr;
};

// How a straight walk ended.
struct Stroll {
  enum class End : std::uint8_t {
    kComplete,
    kWall,
    kLedge,
    kBrink,    // A ledge that the exact capsule may get down.
    kUnbaked,  // It came to the tile `missing`.
    kLost,     // Rounding put it between polygons.
  };

  Place place;
  End end;
  Vec3 normal{0};  // Of a wall.
  TileKey missing;
};

// What a place is worth to a runner.
struct DeadEnd {
  // Metres to the nearest place where it can go round and round: a loop, or open ground.
  float depth = 0;
  float tightness =
      0;             // Of that place: from 0 if there is ample room, toward 1 if there is little.
  float onward = 0;  // How much deeper than this its dead end goes.
  std::uint16_t first_station = 0;  // Among its tile's.
  std::uint16_t station_count = 0;
};

// A point on the tightest way round an obstacle. One who keeps to that way, and to the far side of
// it, is never caught by a single chaser who is no faster.
struct Station {
  Vec3 point;
  float round;  // Metres.
};

// Where to look for the navmesh, from a point.
struct Reach {
  float aside;
  float below;
  float above;
};

class Navmesh {
 public:
  // The level outlives it.
  Navmesh(const Level& level, const Walker& walker);

  const Level& level() const { return *level_; }
  const Walker& walker() const { return walker_; }
  const Gait& gait() const { return gait_; }
  const Tiling& tiling() const { return tiling_; }

  // ---- Tiles
  const Tile* tile(TileKey key) const {
    const auto found = slots_.find(key);
    return found != slots_.end() ? found->second.tile.get() : nullptr;
  }
  std::size_t tile_count() const { return slots_.size(); }
  std::vector<TileKey> keys_in(const TileRange& range) const;  // That it has, in order.
  const Furnishing& furnishing(TileKey key) const;
  std::size_t bytes() const;  // Without the tiles.

  void put(std::shared_ptr<const Tile> tile, Furnishing furnishing, std::uint64_t shut_gates);
  // Returns whether that changed anything.
  bool set_gates(TileKey key, const Furnishing& furnishing, std::uint64_t shut);
  void set_links(std::shared_ptr<const OpenLinks> links);
  const OpenLinks& links() const { return *links_; }
  void set_dead_ends(TileKey key, std::vector<DeadEnd> by_polygon, std::vector<Station> stations);

  // Changes when a polygon may have gone or been shut. No two navmeshs ever have the same.
  std::uint64_t revision() const { return revision_; }
  // The polygons of tiles that have been replaced can still be read, until this changes.
  std::uint64_t generation() const { return generation_; }

  // ---- Places
  bool is_shut(const Polygon& polygon) const {
    return polygon.gates != 0 && has_had_a_shut_gate_ &&
           (polygon.gates & extra_of(polygon.tile->key).shut_gates) != 0;
  }
  // The name of a door that shuts it, unless anything else does too.
  std::shared_ptr<const std::string> door_at(const Polygon& polygon) const;
  // Whether its door is still shut, or its link still open.
  bool has(const Passage& passage) const;
  DeadEnd dead_end(const Polygon& polygon) const;
  std::span<const Station> stations_in(const Polygon& polygon) const;
  // `point` on the polygon's ground, which is no higher than `highest`.
  Vec3 on_ground(const Polygon& polygon, Vec3 point, float highest = kInfinity) const;
  // The nearest place that is not shut.
  std::optional<Place> locate(Vec3 point, const Reach& reach) const;
  // The same for less, on uneven ground: its height is only within its polygon's.
  std::optional<Place> locate_roughly(Vec3 point, const Reach& reach) const;

  // Straight on by the horizontal part of `offset`.
  Stroll walk(const Place& from, Vec3 offset) const;
  // The same, but the end's height is only within its polygon's.
  Stroll walk_roughly(const Place& from, Vec3 offset) const;
  // Calls `leave(place)` wherever it leaves a polygon for another.
  using VisitPlace = absl::FunctionRef<void(const Place&)>;
  Stroll walk_roughly(const Place& from, Vec3 offset, VisitPlace leave) const;

  // Calls `visit(Exit)` for each. Returns a tile that it lacks, if more may lead there.
  enum Gates : std::uint8_t { kAsTheyAre, kThroughGates };
  template <Gates = kAsTheyAre, class Visit>
  std::optional<TileKey> for_each_exit(const Polygon& polygon, const Visit& visit) const;
  // Calls `visit(end, its place, the other end's)` for each end of a link there. Returns as above.
  using VisitLink = absl::FunctionRef<void(const LinkEnd&, const Place&, const Place&)>;
  std::optional<TileKey> for_each_link_end(const Polygon& polygon, VisitLink visit) const;
  // Null if it lands on nothing.
  std::optional<Place> landing_of(const Tile& tile, const Drop& drop) const;

 private:
  struct Extra {
    Furnishing furnishing;
    std::uint64_t shut_gates = 0;
    std::vector<DeadEnd> dead_ends;
    std::vector<Station> stations;
  };
  struct Slot {
    std::shared_ptr<const Tile> tile;
    std::unique_ptr<Extra> extra;  // Most have none.
  };

  const Extra& extra_of(TileKey key) const;
  Reach link_reach() const;
  std::optional<Place> link_end_at(Vec3 point) const;
  std::optional<TileKey> missing_in(const Box& box) const;
  std::optional<Place> nearest_place(Vec3 point, const Reach& reach, bool roughly) const;
  template <class Leave>
  Stroll stroll(const Place& from, Vec3 offset, const Leave& leave) const;
  const Polygon* cross_border(const Tile& next, const Side& side, Vec3 point) const;
  template <class Visit>
  void for_each_threshold(const Polygon& polygon, Exit exit, const Tile& next, int way,
                          const Visit& visit) const;

  const Level* level_;
  Walker walker_;
  Gait gait_;
  Tiling tiling_;
  absl::flat_hash_map<TileKey, Slot> slots_;
  std::vector<std::shared_ptr<const Tile>> replaced_;
  std::shared_ptr<const OpenLinks> links_ = std::make_shared<OpenLinks>();
  absl::flat_hash_map<TileKey, std::vector<LinkEnd>>
      link_ends_;  // By each tile that they are near.
  std::size_t extra_bytes_ = 0;
  bool has_had_a_shut_gate_ = false;
  std::uint64_t revision_;
  std::uint64_t generation_ = 0;
};

// Two tiles' sides need not end at the same points, so a portal is wherever they overlap.
template <class Visit>
void Navmesh::for_each_threshold(const Polygon& polygon, Exit exit, const Tile& next, int way,
                                 const Visit& visit) const {
  const bool along_z = way % 2 == 0;
  const auto along = [&](Vec3 point) { return along_z ? point.z : point.x; };
  const bool rising = along(exit.right) < along(exit.left);
  const Vec3 low = rising ? exit.right : exit.left;
  const Vec3 high = rising ? exit.left : exit.right;
  const Threshold own{along(low), along(high), low.y, high.y};
  const auto moved_to = [&](Vec3 end, float place) {
    return Vec3(along_z ? end.x : place, own.height_at(place), along_z ? place : end.z);
  };
  for (const Threshold& other : next.thresholds(opposite_way(way))) {
    const float from = std::max(own.from, other.from);
    const float to = std::min(own.to, other.to);
    if (to <= from) continue;
    const float middle = (from + to) / 2;
    exit.to = &next.polygons[other.polygon];
    prefetch(exit.to);
    if (std::abs(own.height_at(middle) - other.height_at(middle)) > walker_.capsule.height / 2) {
      continue;
    }
    exit.right = rising ? moved_to(low, from) : moved_to(high, to);
    exit.left = rising ? moved_to(high, to) : moved_to(low, from);
    const auto a = reinterpret_cast<std::uintptr_t>(&polygon);
    const auto b = reinterpret_cast<std::uintptr_t>(exit.to);
    exit.portal =
        (std::min(a, b) * 0x9e37'79b9'7f4a'7c15U + std::max(a, b)) * 0x2545'f491'4f6c'dd1dU +
        std::bit_cast<std::uint32_t>(from);
    visit(exit);
  }
}

template <Navmesh::Gates kGates, class Visit>
std::optional<TileKey> Navmesh::for_each_exit(const Polygon& polygon, const Visit& visit) const {
  const auto offer = [&](const Exit& exit) {
    if (kGates == kThroughGates || !is_shut(*exit.to)) visit(exit);
  };
  const Tile& own = *polygon.tile;
  std::optional<TileKey> missing;
  for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
    const Side& side = polygon.first_side[i];
    if (!side.is_open()) continue;
    const Side& after = polygon.first_side[i + 1 < polygon.side_count ? i + 1 : 0];
    Exit exit{side.start,           after.start,          nullptr, 0, false,
              side.starts_at_ledge, after.starts_at_ledge};
    if (side.kind == Side::Kind::kInner) {
      exit.to = &own.polygons[side.across];
      prefetch(exit.to);
      own.prefetch_round(side.twin);
      exit.portal = reinterpret_cast<std::uintptr_t>(std::min(&side, &own.sides[side.twin]));
      offer(exit);
    } else if (const int way = static_cast<int>(side.across);
               const Tile* next = tile(own.key.beside(way))) {
      for_each_threshold(polygon, exit, *next, way, offer);
    } else {
      missing = own.key.beside(way);
    }
  }
  for (const Drop& drop : polygon.drops()) {
    if (const auto landing = landing_of(own, drop)) {
      visit(Exit{drop.brink, landing->point, landing->polygon,
                 reinterpret_cast<std::uintptr_t>(&drop), true, false, false,
                 drop.is_a_jump() ? &drop : nullptr});
    } else if (tile(tiling_.key_at(drop.landing)) == nullptr) {
      missing = tiling_.key_at(drop.landing);
    }
  }
  if (link_ends_.empty()) return missing;
  const auto take_link = [&](const LinkEnd& end, const Place& here, const Place& there) {
    const PortalId portal = reinterpret_cast<std::uintptr_t>(end.link.get()) + end.is_its_start;
    if (!end.leads_out()) return;
    visit(Exit{here.point, there.point, there.polygon, portal, true, false, false, nullptr, &end});
  };
  const std::optional<TileKey> beyond = for_each_link_end(polygon, take_link);
  return missing ? missing : beyond;
}

}  // namespace wary
