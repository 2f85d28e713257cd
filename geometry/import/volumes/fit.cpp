#include "geometry/import/volumes/fit.h"

#include <algorithm>

#include "geometry/import/input.h"
#include "geometry/import/names.h"
#include "geometry/import/text.h"
#include "geometry/import/volumes/basins.h"
#include "geometry/import/volumes/pools.h"
#include "geometry/trace/volumes.h"

namespace wary::importer {
namespace {

constexpr double kMostCells = 4e6;
constexpr double kMostCellsEach = 1e6;
constexpr std::size_t kMostBasinsEach = 256;
constexpr double kLeastZoneFit = 0.7;  // Of its box's plan.
// Metres.
constexpr float kIntoTheBed = 0.1F;
constexpr float kUnderTheLevel = 1;
constexpr float kUnderAFlatZone = 0.5F;
constexpr float kOverAFlatZone = 2;

constexpr std::string_view kHoldsNone = "meshes of --water that have no level face, so hold none";
constexpr std::string_view kFitsRoughly = "is fitted only roughly, so it may cover dry ground";

// By pool. Parts are left out, since a boat is not the bed of its lake.
std::vector<Soundings> sound(std::span<const Pool> pools, const LevelData& level) {
  const double cells_each = std::min(kMostCellsEach, kMostCells / std::ssize(pools));
  std::vector<Soundings> grids;
  std::vector<BoxTree::Item> items;
  items.reserve(pools.size());
  for (std::uint32_t i = 0; i < pools.size(); ++i) {
    items.push_back({grids.emplace_back(pools[i].surface, pools[i].plot, cells_each).bounds(), i});
  }
  const BoxTree tree = tree_of(items);
  for (const Mesh& mesh : level.meshes) {
    if (mesh.prefab || mesh.surface.walk_through) continue;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      Triangle face = mesh.triangle(i);
      Box bounds;
      for (Vec3& corner : face) bounds.add(corner = level.frame.point_in(corner));
      if (level.frame.left_handed) std::swap(face[1], face[2]);
      for (const std::uint32_t place : tree.overlapping(bounds)) grids[items[place].id].meet(face);
    }
  }
  for (const Terrain& terrain : level.terrains) {
    const Box own = measure(terrain, level.frame.up).bounds;
    if (own.empty()) continue;
    const Box bounds = box_around(level.frame.point_in(own.min), level.frame.point_in(own.max));
    for (const std::uint32_t place : tree.overlapping(bounds)) {
      grids[items[place].id].meet(terrain, level.frame);
    }
  }
  return grids;
}

struct Fit {
  std::vector<Volume> volumes;  // In Wary's frame, and named as their meshes are.
  const Mesh* rough = nullptr;
};

Fit fit_pools(std::span<const Pool> pools, std::span<const Soundings> grids, float lowest,
              std::size_t most_each) {
  Fit fit;
  for (std::size_t i = 0; i < pools.size(); ++i) {
    const Mesh& mesh = *pools[i].mesh;
    for (const Basin& basin : basins_of(grids[i], most_each)) {
      const float ground =
          basin.bed > -kInfinity ? basin.bed : std::min(lowest, basin.surface) - kUnderTheLevel;
      const float bottom =
          std::min(pools[i].bottom.value_or(ground - kIntoTheBed), basin.surface - kIntoTheBed);
      fit.volumes.push_back({mesh.name, basin.plot.cube(bottom, basin.surface), mesh.area, true});
      if (!basin.fits && fit.rough == nullptr) fit.rough = &mesh;
    }
  }
  return fit;
}

// One that touches more than a server allows.
const Volume* crowded_in(std::span<const Volume> volumes) {
  std::vector<BoxTree::Item> items;
  items.reserve(volumes.size());
  for (std::uint32_t i = 0; i < volumes.size(); ++i) {
    items.push_back({volumes[i].transform(Box{Vec3(0), Vec3(1)}).grown(Vec3(Waters::kSeam)), i});
  }
  const BoxTree tree = tree_of(items);
  for (const auto& [box, id] : items) {
    if (tree.overlapping(box).size() > kMostWatersTouched + 1) return &volumes[id];
  }
  return nullptr;
}

// `volumes` are in Wary's frame. A name that is taken gets a number.
void add_volumes(std::vector<Volume> volumes, LevelData& level) {
  Names names;
  for (Volume& volume : level.volumes) names.claim(volume.name);
  for (const Volume& volume : volumes) names.reserve(volume.name);
  for (Volume& volume : volumes) {
    names.claim(volume.name);
    volume.transform = converted_cube(volume.transform, kWaryFrame, level.frame);
    level.volumes.push_back(std::move(volume));
  }
}

void warn_of(std::span<const Mesh* const> meshes, std::string_view what, ImportedLevel& imported) {
  if (meshes.empty()) return;
  imported.warnings.push_back(
      fmt::format("{}: {}, such as {}", what, meshes.size(), excerpt(meshes[0]->name)));
}

}  // namespace

void fit_zones(std::span<const Mesh> meshes, ImportedLevel& imported) {
  std::vector<Volume> volumes;
  std::vector<const Mesh*> upright;
  std::vector<const Mesh*> loose;
  for (const Mesh& mesh : meshes) {
    for (const Piece& piece : connected_pieces(mesh, imported.level.frame)) {
      const Plot plot = plot_round(piece);
      if (plot.is_a_line()) {
        upright.push_back(&mesh);
        continue;
      }
      std::array<double, 2> covered{};  // By faces that look up, and down.
      for (const Triangle& face : piece) {
        covered[area_in_plan(face) > 0 ? 0 : 1] += std::abs(area_in_plan(face));
      }
      if (std::ranges::max(covered) < kLeastZoneFit * plot.area()) loose.push_back(&mesh);
      Box bounds = bounds_of_piece(piece);
      if (bounds.size().y < kThinnestSolid) {
        bounds.min.y -= kUnderAFlatZone;
        bounds.max.y += kOverAFlatZone;
      }
      volumes.push_back({mesh.name, plot.cube(bounds.min.y, bounds.max.y), mesh.area});
    }
  }
  if (volumes.size() > kMostVolumes) {
    fail("--volume picks {} separate pieces, and the limit is {}", volumes.size(), kMostVolumes);
  }
  warn_of(upright, "pieces of --volume that cover no ground, and so are left out", imported);
  warn_of(loose, "pieces of --volume that fill little of the boxes that stand for them", imported);
  add_volumes(std::move(volumes), imported.level);
}

void fit_water(ImportedLevel& imported) {
  if (imported.water.empty()) return;
  LevelData& level = imported.level;
  std::erase_if(level.volumes, [](const Volume& volume) { return volume.water; });
  std::vector<Pool> pools;
  std::vector<const Mesh*> dry;
  for (const Mesh& mesh : imported.water) {
    if (!add_pools(mesh, level.frame, pools)) dry.push_back(&mesh);
  }
  if (pools.size() > kMostWaters) {
    fail("--water picks {} separate surfaces, and the limit is {}", pools.size(), kMostWaters);
  }
  warn_of(dry, kHoldsNone, imported);
  if (pools.empty()) return;

  const std::vector<Soundings> grids = sound(pools, level);
  const Box bounds = measure(level).bounds;
  const float lowest = bounds.empty() ? kInfinity : level.frame.point_in(bounds.min).y;
  for (std::size_t most_each = kMostBasinsEach;; most_each /= 2) {
    Fit fit = fit_pools(pools, grids, lowest, most_each);
    const Volume* crowded = crowded_in(fit.volumes);
    if (crowded != nullptr && most_each == 1) {
      fail("the water {} touches over {} other surfaces of water, which is the limit",
           excerpt(crowded->name), kMostWatersTouched);
    }
    if (crowded != nullptr || fit.volumes.size() > kMostWaters) continue;
    if (fit.rough != nullptr) {
      imported.warnings.push_back(
          fmt::format("the water {} {}", excerpt(fit.rough->name), kFitsRoughly));
    }
    return add_volumes(std::move(fit.volumes), level);
  }
}

bool is_about_the_fit(const std::string& warning) {
  return warning.starts_with(kHoldsNone) || warning.ends_with(kFitsRoughly);
}

}  // namespace wary::importer
