// A Heading; then for each tile its Counts, and its polygons, sides, drops and floors.
#include "geometry/ground/tile_file.h"

#include <algorithm>

#include "geometry/ground/bake/bake.h"

namespace wary {
namespace {

constexpr std::uint32_t kMagic = 0x454c'4954;  // "TILE", if the byte order is right.
constexpr std::uint32_t kFormatVersion = 4;

struct Heading {
  std::uint32_t magic = kMagic;
  std::uint32_t format = kFormatVersion;
  std::uint32_t bake = kBakeVersion;
  std::array<float, 7> sizes;
  AreaMask barred;
};

struct Counts {
  TileStore::Name name;
  Effort effort;
  std::uint64_t polygons;
  std::uint64_t sides;
  std::uint64_t drops;
  std::uint64_t floors;
};

struct StoredPolygon {
  std::uint64_t gates;
  std::uint32_t side_count;
  std::uint16_t floor_count;
  std::uint16_t area;
  float low;
  float high;
};

template <class T>
void put(std::string& bytes, std::span<const T> values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

template <class T>
bool take(std::string_view& bytes, std::size_t count, std::vector<T>& values) {
  if (count > bytes.size() / sizeof(T)) return false;
  values.resize(count);
  bytes.copy(reinterpret_cast<char*>(values.data()), count * sizeof(T));
  bytes.remove_prefix(count * sizeof(T));
  return true;
}

bool is_sound(const Tile& tile) {
  const std::size_t polygons = tile.polygons.size();
  std::size_t sides = 0;
  std::size_t floors = 0;
  for (const Polygon& polygon : tile.polygons) {
    if (polygon.side_count < 3 || !(polygon.bounds.min.y <= polygon.bounds.max.y)) return false;
    sides += polygon.side_count;
    floors += polygon.floor_count;
  }
  const auto leads_somewhere = [&](const Side& side) {
    if (!is_finite(side.start) || side.kind > Side::Kind::kBrink) return false;
    if (side.kind == Side::Kind::kBorder) return side.across < kWays.size();
    return side.kind != Side::Kind::kInner || (side.across < polygons && side.twin < sides);
  };
  const auto lands = [&](const Drop& drop) {
    return is_finite(drop.brink) && is_finite(drop.landing) && std::isfinite(drop.level) &&
           drop.from < polygons && (drop.to < polygons || drop.to == Drop::kElsewhere);
  };
  return sides == tile.sides.size() && floors == tile.floors.size() &&
         std::ranges::all_of(tile.sides, leads_somewhere) && std::ranges::all_of(tile.drops, lands);
}

std::unique_ptr<Tile> take_tile(std::string_view& bytes, const Counts& counts) {
  auto tile = std::make_unique<Tile>();
  tile->key = counts.name.key;
  tile->effort = counts.effort;
  std::vector<StoredPolygon> polygons;
  if (!take(bytes, counts.polygons, polygons) || !take(bytes, counts.sides, tile->sides) ||
      !take(bytes, counts.drops, tile->drops) || !take(bytes, counts.floors, tile->floors)) {
    return nullptr;
  }
  for (const auto& [gates, side_count, floor_count, area, low, high] : polygons) {
    tile->polygons.push_back({.side_count = side_count,
                              .floor_count = static_cast<std::uint8_t>(floor_count),
                              .area_id = static_cast<AreaId>(area & kDeepWater),
                              .bounds = {at_height({}, low), at_height({}, high)},
                              .gates = gates});
  }
  if (!is_sound(*tile)) return nullptr;
  tile->seal();
  return tile;
}

}  // namespace

std::string pack_tiles(const TileStore& store) {
  std::string bytes;
  const Heading heading{.sizes = sizes_of(store.walker()), .barred = store.walker().barred};
  put(bytes, std::span(&heading, 1));
  for (const auto& [name, tile] : store.tiles()) {
    const Counts counts{name,
                        tile->effort,
                        tile->polygons.size(),
                        tile->sides.size(),
                        tile->drops.size(),
                        tile->floors.size()};
    put(bytes, std::span(&counts, 1));
    for (const Polygon& polygon : tile->polygons) {
      const StoredPolygon stored{polygon.gates,   polygon.side_count,   polygon.floor_count,
                                 polygon.area_id, polygon.bounds.min.y, polygon.bounds.max.y};
      put(bytes, std::span(&stored, 1));
    }
    put(bytes, std::span<const Side>(tile->sides));
    put(bytes, std::span<const Drop>(tile->drops));
    put(bytes, std::span<const Triangle>(tile->floors));
  }
  return bytes;
}

std::shared_ptr<TileStore> unpack_tiles(std::string_view bytes, TileStores& stores) {
  std::vector<Heading> heading;
  if (!take(bytes, 1, heading) || heading[0].magic != kMagic ||
      heading[0].format != kFormatVersion || heading[0].bake != kBakeVersion) {
    return nullptr;
  }
  std::vector<std::pair<TileStore::Name, std::unique_ptr<Tile>>> tiles;
  for (std::vector<Counts> counts; !bytes.empty();) {
    if (!take(bytes, 1, counts)) return nullptr;
    if (!tiles.emplace_back(counts[0].name, take_tile(bytes, counts[0])).second) return nullptr;
  }
  const auto [radius, height, step, drop, slope, jump_height, jump_distance] = heading[0].sizes;
  std::shared_ptr<TileStore> store = stores.find(
      {{radius, height}, step, drop, slope, jump_height, jump_distance, heading[0].barred});
  for (auto& [name, tile] : tiles) {
    if (!store->add(name, std::move(tile))) break;
  }
  return store;
}

}  // namespace wary
