#include "geometry/walk/bake.h"

#include <algorithm>
#include <memory>

#include <recastnavigation/Recast.h>

#include "geometry/walk/gait.h"
#include "geometry/walk/storeys.h"

namespace wary {
namespace {

constexpr float kMostWallError = 1;  // Cells that a polygon's edge may stray from the voxels'.
constexpr int kSmallRegion = 400;    // Cells. Smaller regions join their neighbours.
constexpr int kBands = 31;  // Recast's areas: this many for a storey, and as many for its overlap.

// A walker's sizes in voxels.
struct Voxels {
  Voxels(const Walker& walker, float cell)
      : thickness(std::max(cell / 4, walker.capsule.height / 200)),
        radius(static_cast<int>(std::ceil(walker.capsule.radius / cell - 0.01F))),
        height(static_cast<int>(std::ceil(walker.capsule.height / thickness))),
        border(radius + 3),
        window(std::min(RC_SPAN_MAX_HEIGHT, (RC_NOT_CONNECTED - 2) * (height + 1))),
        overlap(4 * height) {
    const float slope = cell * std::min(std::tan(radians(walker.max_slope)), 2.0F) + thickness;
    const float step = std::min(walker.step_height, walker.drop_height);
    climb = static_cast<int>(
        std::min(std::max(step, slope), 0.8F * walker.capsule.height) / thickness + 0.01F);
  }

  float thickness;  // Metres.
  int radius;
  int height;
  int border;
  int window;   // What Recast can hold of a column: both its height and its floors are limited.
  int overlap;  // Nothing farther above or below has a bearing on a polygon.
  int climb;
};

bool is_ground(const Face& face, const Walker& walker) {
  const glm::dvec3 a = face.corners[0];
  const glm::dvec3 normal =
      glm::cross(glm::dvec3(face.corners[1]) - a, glm::dvec3(face.corners[2]) - a);
  return !face.sky && std::abs(normal.y) >
                          glm::length(normal) * std::cos(double{radians(walker.max_slope + 0.01F)});
}

// Voxels are placed relative to `origin`, which keeps their precision far from the level's.
bool voxelise(rcContext& context, std::span<const Face> faces, Vec3 origin, const Navmesh& mesh,
              const Voxels& voxels, rcCompactHeightfield& ground) {
  const int cells = TileGrid::kCells + 2 * voxels.border;
  const float cell = mesh.grid().cell;
  const Vec3 low(0);
  const Vec3 high(cells * cell, voxels.window * voxels.thickness, cells * cell);
  rcHeightfield solid;
  if (!rcCreateHeightfield(&context, solid, cells, cells, &low.x, &high.x, cell,
                           voxels.thickness)) {
    return false;
  }
  for (const Face& face : faces) {
    const Triangle at{face.corners[0] - origin, face.corners[1] - origin, face.corners[2] - origin};
    const unsigned char area = is_ground(face, mesh.walker()) ? RC_WALKABLE_AREA : RC_NULL_AREA;
    if (!rcRasterizeTriangle(&context, &at[0].x, &at[1].x, &at[2].x, area, solid, voxels.climb)) {
      return false;
    }
  }
  rcFilterLowHangingWalkableObstacles(&context, voxels.climb, solid);
  rcFilterWalkableLowHeightSpans(&context, voxels.height, solid);
  return rcBuildCompactHeightfield(&context, voxels.height, voxels.climb, solid, ground) &&
         rcErodeWalkableArea(&context, voxels.radius, ground);
}

// Where a body is most cramped in a voxel, in cells from its middle: there, beside an edge, or
// against the step that it lies under. Nothing for a voxel with level ground all round.
std::optional<Vec3> tight_spot(const rcCompactHeightfield& ground, int x, int z,
                               const rcCompactSpan& span) {
  std::optional<Vec3> spot;
  bool by_edge = false;
  for (int way = 0; way < 4; ++way) {
    if (rcGetCon(span, way) == RC_NOT_CONNECTED) return Vec3(0);
    const int cell = x + rcGetDirOffsetX(way) + (z + rcGetDirOffsetY(way)) * ground.width;
    const int next = ground.cells[cell].index + rcGetCon(span, way);
    by_edge = by_edge || ground.areas[next] == RC_NULL_AREA;
    if ((ground.spans[next].y - span.y) * ground.ch > 1.5F * ground.cs)
      spot = Vec3(rcGetDirOffsetX(way), 0, rcGetDirOffsetY(way));
  }
  return by_edge && !spot ? Vec3(0) : spot;
}

// Voxels keep too little room round corners, and know nothing of stairs so steep that the body
// meets the step after next. So at edges and under steps, the walker's own body has the last word.
void fit_body(rcCompactHeightfield& ground, std::span<const Face> faces, Vec3 origin,
              Walker walker) {
  walker.capsule.radius += 0.45F * ground.cs;  // To the voxel's side.
  const Gait gait(walker);
  std::vector<Face> near;
  std::vector<int> misfits;
  for (int cell = 0; cell < ground.width * ground.height; ++cell) {
    const int x = cell % ground.width;
    const int z = cell / ground.width;
    const int first = ground.cells[cell].index;
    for (int i = first; i < first + static_cast<int>(ground.cells[cell].count); ++i) {
      if (ground.areas[i] == RC_NULL_AREA) continue;
      const auto spot = tight_spot(ground, x, z, ground.spans[i]);
      if (!spot) continue;
      const Vec3 feet =
          origin + (Vec3(x + 0.5F, ground.spans[i].y - 0.5F, z + 0.5F) + *spot * 0.75F) *
                       Vec3(ground.cs, ground.ch, ground.cs);
      const Box body{
          feet + Vec3(-walker.capsule.radius, gait.rise(), -walker.capsule.radius),
          feet + Vec3(walker.capsule.radius, walker.capsule.height, walker.capsule.radius)};
      near.clear();
      std::copy_if(faces.begin(), faces.end(), std::back_inserter(near),
                   [&](const Face& face) { return face.bounds.overlaps(body); });
      if (gait.way_out(near, feet)) misfits.push_back(i);
    }
  }
  for (const int i : misfits) ground.areas[i] = RC_NULL_AREA;
}

// Recast keeps areas apart, so giving each band of heights its own keeps polygons near the ground.
void mark_bands(rcCompactHeightfield& ground, const Storey& storey, float band) {
  for (int i = 0; i < ground.spanCount; ++i) {
    if (ground.areas[i] == RC_NULL_AREA) continue;
    const std::int64_t voxel = storey.bottom + ground.spans[i].y;
    const auto index =
        static_cast<std::int64_t>(std::floor((voxel - 0.5) * ground.ch / band + 0.3));
    ground.areas[i] = 1 + (index % kBands + kBands) % kBands + (storey.owns(voxel) ? 0 : kBands);
  }
}

// `origin` is that of the tile without its border.
void add_polygons(const rcPolyMesh& baked, Vec3 origin, std::vector<Polygon>& polygons) {
  for (int i = 0; i < baked.npolys; ++i) {
    if (baked.areas[i] > kBands) continue;
    Polygon polygon;
    for (int j = baked.nvp - 1; j >= 0; --j) {  // Recast's corners turn right.
      const unsigned short index = baked.polys[2 * i * baked.nvp + j];
      if (index == RC_MESH_NULL_IDX) continue;
      const unsigned short* voxel = baked.verts + 3 * index;
      const Vec3 corner =
          origin + Vec3(voxel[0], voxel[1] - 0.5F, voxel[2]) * Vec3(baked.cs, baked.ch, baked.cs);
      polygon.corner_storage[polygon.corner_count++] = corner;
      polygon.bounds.add(corner);
      polygon.centre += corner - origin;
    }
    polygon.centre = origin + polygon.centre / static_cast<float>(polygon.corner_count);
    polygons.push_back(polygon);
  }
}

// Adds the polygons of one storey.
void bake_storey(std::span<const Face> faces, const Box& column, const Storey& storey,
                 const Navmesh& mesh, Vec2 corner, std::vector<Polygon>& polygons) {
  const Voxels voxels(mesh.walker(), mesh.grid().cell);
  // Floors at round heights fall in the middle of a voxel, and on the same one in every tile.
  const Vec3 origin(column.min.x, (storey.bottom - 0.5) * voxels.thickness, column.min.z);
  std::vector<Face> near;
  std::copy_if(faces.begin(), faces.end(), std::back_inserter(near), [&](const Face& face) {
    return face.bounds.max.y >= origin.y &&
           face.bounds.min.y <= origin.y + voxels.window * voxels.thickness;
  });
  rcContext context(false);
  rcCompactHeightfield ground;
  rcContourSet contours;
  rcPolyMesh baked;
  if (!voxelise(context, near, origin, mesh, voxels, ground)) return;
  fit_body(ground, near, origin, mesh.walker());
  mark_bands(ground, storey, mesh.height_error());
  const bool built = rcBuildDistanceField(&context, ground) &&
                     rcBuildRegions(&context, ground, voxels.border, 0, kSmallRegion) &&
                     rcBuildContours(&context, ground, kMostWallError, 0, contours) &&
                     contours.nconts > 0 &&
                     rcBuildPolyMesh(&context, contours, Polygon::kMostCorners, baked);
  if (built) add_polygons(baked, {corner.x, origin.y, corner.y}, polygons);
}

}  // namespace

BakedTile bake_tile(const Scene& scene, const Navmesh& mesh, int tile) {
  const TileGrid& grid = mesh.grid();
  const Voxels voxels(mesh.walker(), grid.cell);
  const Box& level = scene.level().extent().bounds;
  const Vec2 corner = grid.corner(tile);
  const Vec3 border = Vec3(1, 0, 1) * (voxels.border * grid.cell);
  const Box column =
      Box{{corner.x, level.min.y - 1, corner.y},
          {corner.x + grid.tile_size(), level.max.y + 1, corner.y + grid.tile_size()}}
          .grown(border);
  std::vector<Face> faces;
  scene.gather(column, faces);
  std::vector<Heights> ground;
  for (const Face& face : faces) {
    if (!is_ground(face, mesh.walker())) continue;
    ground.push_back(heights_in(column, face, voxels.thickness));
    ground.back().high += voxels.climb;  // What lies on it may be stood on too.
  }

  BakedTile baked{.triangles = faces.size()};
  for (const Storey& storey : storeys_of(std::move(ground), voxels.window, voxels.overlap)) {
    bake_storey(faces, column, storey, mesh, corner, baked.polygons);
    ++baked.storeys;
  }
  return baked;
}

}  // namespace wary
