#include "service/observe/inspector/navmesh_view.h"

#include "geometry/ground/islands.h"

namespace wary::inspector {
namespace {

constexpr int kTilesEachWay = 12;
constexpr float kLongestUnevenEdge = 3;  // Radii.
constexpr std::size_t kMostTriangles = 400'000;

// Halves a triangle on uneven ground until it follows that.
void drape(const Navmesh& navmesh, const Polygon& polygon, Triangle corners,
           std::vector<Triangle>& triangles) {
  const auto length = [&](int i) {
    return glm::distance(flat(corners[i]), flat(corners[(i + 1) % 3]));
  };
  for (int turns = 0; turns < 2 && length(0) < std::max(length(1), length(2)); ++turns) {
    corners = {corners[1], corners[2], corners[0]};
  }
  if (polygon.is_level() || triangles.size() > kMostTriangles ||
      length(0) <= kLongestUnevenEdge * navmesh.walker().capsule.radius) {
    return triangles.push_back(corners);
  }
  const Vec3 middle = navmesh.on_ground(polygon, (corners[0] + corners[1]) / 2.0F);
  drape(navmesh, polygon, {corners[0], middle, corners[2]}, triangles);
  drape(navmesh, polygon, {middle, corners[1], corners[2]}, triangles);
}

}  // namespace

NavmeshView view_navmesh(const query::Snapshot& snapshot, Vec3 centre, const Checkpoint& check) {
  Ground ground(snapshot.tiles);
  const Navmesh& navmesh = ground.navmesh();
  const auto [x, z] = navmesh.tiling().key_at(centre);
  const TileRange range{{x - kTilesEachWay, z - kTilesEachWay},
                        {x + kTilesEachWay, z + kTilesEachWay}};
  std::vector<TileKey> keys;
  range.for_each([&](TileKey key) { keys.push_back(key); });
  ground.bake_now(snapshot.parts, keys, check);

  NavmeshView view{.walker = navmesh.walker(),
                   .reach = kTilesEachWay * navmesh.tiling().tile_size()};
  for (std::uint32_t rank = 0; const Island& island : islands_of(navmesh, navmesh.keys_in(range))) {
    for (const Polygon* polygon : island.polygons) {
      for (std::uint32_t i = 2; i < polygon->side_count; ++i) {
        drape(navmesh, *polygon, {polygon->corner(0), polygon->corner(i - 1), polygon->corner(i)},
              view.triangles);
      }
      view.areas.resize(view.triangles.size(), polygon->area_id);
      for (const Drop& drop : polygon->drops()) view.drops.push_back({drop.brink, drop.landing});
    }
    view.islands.resize(view.triangles.size(), rank++);
  }
  return view;
}

}  // namespace wary::inspector
