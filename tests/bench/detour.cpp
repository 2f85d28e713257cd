#include "tests/bench/detour.h"

#include <map>
#include <stdexcept>

#include <recastnavigation/DetourNavMeshBuilder.h>

namespace wary::bench {
namespace {

constexpr int kUnitsInATile = 4096;
constexpr int kCorners = DT_VERTS_PER_POLYGON;
constexpr unsigned short kNothing = 0xffff;
constexpr int kMostPolygons = 1 << 22;
constexpr int kMostNodes = 65'535;
constexpr float kLowest = -200;

// Polygons as Recast would leave them, with no more corners than Detour takes.
class PolyMesh {
 public:
  PolyMesh(Vec3 low, float unit) : low_(low), unit_(unit) {}

  void add(const Polygon& polygon) {
    std::vector<Corner> corners;
    for (const Side& side : polygon.sides()) {
      const bool leaves = side.kind == Side::Kind::kBorder;
      corners.push_back({vertex(side.start), leaves ? kTileSides[side.across] : kNothing});
    }
    std::size_t first = 1;
    for (std::size_t last = 0; last + 1 < corners.size(); first = last) {
      last = std::min(first + kCorners - 2, corners.size() - 1);
      std::vector<Corner> piece{corners[0]};
      piece.insert(piece.end(), corners.begin() + first, corners.begin() + last + 1);
      if (first > 1) piece.front().across = kNothing;
      if (last + 1 < corners.size()) piece.back().across = kNothing;
      pieces_.push_back(piece);
    }
  }

  // Sides that run back along one another are joined.
  std::vector<unsigned short> polygons() const {
    std::map<std::pair<int, int>, unsigned short> owners;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      for (std::size_t j = 0, n = pieces_[i].size(); j < n; ++j) {
        owners[{pieces_[i][j].vertex, pieces_[i][(j + 1) % n].vertex}] = i;
      }
    }
    std::vector<unsigned short> rows(2 * kCorners * pieces_.size(), kNothing);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      for (std::size_t j = 0, n = pieces_[i].size(); j < n; ++j) {  // Detour's corners turn right.
        const Corner& from = pieces_[i][n - 1 - j];
        const Corner& to = pieces_[i][(2 * n - 2 - j) % n];
        const auto twin = owners.find({from.vertex, to.vertex});
        rows[2 * kCorners * i + j] = from.vertex;
        rows[2 * kCorners * i + kCorners + j] = twin != owners.end() ? twin->second : to.across;
      }
    }
    return rows;
  }

  std::vector<glm::u16vec3> vertices;

 private:
  // Recast's codes for leaving a tile by +x, +z, -x and -z.
  static constexpr std::array<unsigned short, 4> kTileSides{0x8002, 0x8001, 0x8000, 0x8003};

  struct Corner {
    unsigned short vertex;
    unsigned short across;
  };

  unsigned short vertex(Vec3 point) {
    const glm::u16vec3 at = glm::round((point - low_) / Vec3(unit_, 0.05F, unit_));
    const auto [found, is_new] = numbers_.try_emplace({at.x, at.y, at.z}, vertices.size());
    if (is_new) vertices.push_back(at);
    return found->second;
  }

  Vec3 low_;
  float unit_;
  std::map<std::array<int, 3>, unsigned short> numbers_;
  std::vector<std::vector<Corner>> pieces_;
};

}  // namespace

Detour::Detour(const Navmesh& navmesh, const Box& bounds) {
  const Tiling& tiling = navmesh.tiling();
  const TileRange range = tiling.keys_in(bounds);
  const std::vector<TileKey> keys = navmesh.keys_in(range);
  const Vec2 origin = tiling.origin(range.low);
  const int tiles = static_cast<int>(std::bit_ceil(keys.size()));
  const dtNavMeshParams params{{origin.x, 0, origin.y},
                               tiling.tile_size(),
                               tiling.tile_size(),
                               tiles,
                               std::min(kMostPolygons / tiles, 1024)};
  if (dtStatusFailed(navmesh_.init(&params))) throw std::runtime_error("too many tiles for Detour");
  for (const TileKey key : keys)
    add_tile(navmesh, *navmesh.tile(key), {key.x - range.low.x, key.z - range.low.z});
  query_.init(&navmesh_, kMostNodes);
}

void Detour::add_tile(const Navmesh& navmesh, const Tile& tile, glm::ivec2 place) {
  const float size = navmesh.tiling().tile_size();
  const Vec3 low = at_height(navmesh.tiling().origin(tile.key), kLowest);
  PolyMesh mesh(low, size / kUnitsInATile);
  for (const Polygon& polygon : tile.polygons) mesh.add(polygon);
  const std::vector<unsigned short> polygons = mesh.polygons();
  const std::size_t count = polygons.size() / kCorners / 2;
  if (count == 0) return;
  if (std::cmp_greater(count, navmesh_.getParams()->maxPolys))
    throw std::runtime_error("too many polygons for Detour");
  const std::vector<unsigned short> flags(count, 1);
  const std::vector<unsigned char> areas(count);
  dtNavMeshCreateParams params{.verts = &mesh.vertices[0].x,
                               .vertCount = static_cast<int>(mesh.vertices.size()),
                               .polys = polygons.data(),
                               .polyFlags = flags.data(),
                               .polyAreas = areas.data(),
                               .polyCount = static_cast<int>(count),
                               .nvp = kCorners,
                               .tileX = place.x,
                               .tileY = place.y,
                               .bmin = {low.x, low.y, low.z},
                               .bmax = {low.x + size, -kLowest, low.z + size},
                               .walkableClimb = navmesh.walker().capsule.height / 2,
                               .cs = size / kUnitsInATile,
                               .ch = 0.05F};
  unsigned char* data = nullptr;
  int bytes = 0;
  if (!dtCreateNavMeshData(&params, &data, &bytes) ||
      dtStatusFailed(navmesh_.addTile(data, bytes, DT_TILE_FREE_DATA, 0, nullptr))) {
    throw std::runtime_error("Detour refuses a tile");
  }
}

float Detour::find_path(Vec3 from, Vec3 to) const {
  const dtQueryFilter filter;
  const Vec3 reach(1);
  dtPolyRef first = 0;
  dtPolyRef last = 0;
  query_.findNearestPoly(&from.x, &reach.x, &filter, &first, nullptr);
  query_.findNearestPoly(&to.x, &reach.x, &filter, &last, nullptr);
  int count = 0;
  const dtStatus status = query_.findPath(first, last, &from.x, &to.x, &filter, corridor_.data(),
                                          &count, static_cast<int>(corridor_.size()));
  if (dtStatusFailed(status) || dtStatusDetail(status, DT_PARTIAL_RESULT)) return 0;
  query_.findStraightPath(&from.x, &to.x, corridor_.data(), count, &points_[0].x, nullptr, nullptr,
                          &count, static_cast<int>(points_.size()));
  float length = 0;
  for (int i = 1; i < count; ++i) length += glm::distance(flat(points_[i - 1]), flat(points_[i]));
  return length;
}

}  // namespace wary::bench
