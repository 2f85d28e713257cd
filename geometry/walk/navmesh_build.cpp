#include "geometry/walk/navmesh_build.h"

#include <algorithm>
#include <tuple>

#include <tbb/parallel_for.h>

namespace wary {
namespace {

constexpr float kCellsInARadius = 4;
constexpr float kMostTiles = 16'384;  // A wider level gets coarser cells,
constexpr float kCoarsestCell = 2;    // up to this many radii.
constexpr int kJobsAtOnce = 4;
constexpr float kSliceEffort = 4;
constexpr float kTrianglesAnEffort = 400;
constexpr float kPolygonsAnEffort = 60;

TileGrid grid_for(const Box& level, const Walker& walker) {
  if (level.empty()) return {};
  TileGrid grid{.cell = walker.capsule.radius / kCellsInARadius};
  while (grid.cell <= kCoarsestCell * walker.capsule.radius) {
    // Half a cell aside, so that walls at round coordinates do not lie between two cells.
    grid.origin = (glm::floor(flat(level.min) / grid.cell) - 0.5F) * grid.cell;
    const Vec2 size = glm::floor((flat(level.max) - grid.origin) / grid.tile_size()) + 1.0F;
    if (size.x * size.y <= kMostTiles) return {grid.origin, size, grid.cell};
    grid.cell *= 1.25F;
  }
  return {};
}

struct Edge {
  Vec3 right;  // As seen on leaving its polygon.
  Vec3 left;
};

template <class Visit>
void for_each_edge(const Polygon& polygon, const Visit& visit) {
  const auto corners = polygon.corners();
  for (std::size_t i = 0, before = corners.size() - 1; i < corners.size(); before = i++) {
    visit(Edge{corners[before], corners[i]});
  }
}

// The stretch of `edge` along which `other` runs the opposite way, at about the same height.
std::optional<Edge> shared_stretch(const Edge& edge, const Edge& other, const Navmesh& mesh) {
  const float slack = mesh.grid().cell / 8;
  const Vec2 right = flat(edge.right);
  const Vec2 left = flat(edge.left);
  const float length = glm::distance(right, left);
  if (std::abs(turn(left - right, flat(other.left) - right)) > slack * length ||
      std::abs(turn(left - right, flat(other.right) - right)) > slack * length) {
    return std::nullopt;
  }
  const float from = nearest_along(right, left, flat(other.left));
  const float to = nearest_along(right, left, flat(other.right));
  if ((to - from) * length < 4 * slack) return std::nullopt;
  const Vec3 span = edge.left - edge.right;
  const Edge shared{edge.right + span * from, to < 1 ? edge.right + span * to : edge.left};
  const Vec3 middle = (shared.left + shared.right) / 2.0F;
  const float there = glm::mix(other.right.y, other.left.y,
                               nearest_along(flat(other.right), flat(other.left), flat(middle)));
  if (std::abs(there - middle.y) > mesh.height_error()) return std::nullopt;
  return shared;
}

// Walks out from an edge that no polygon shares, to find the ledges that can be stepped off.
void find_drops(Tracer& tracer, const Navmesh& mesh, PolygonId id, const Edge& edge,
                std::vector<Portal>& portals) {
  const Walker& walker = mesh.walker();
  const float cell = mesh.grid().cell;
  const float radius = std::max(walker.capsule.radius, cell);
  const Vec3 span = edge.left - edge.right;
  const Vec3 out = direction_or({span.z, 0, -span.x}, Vec3(0));
  const int tries = static_cast<int>(glm::length(span) / (4 * radius) + 0.85F);
  for (int i = 0; i < tries; ++i) {
    const Vec3 brink = edge.right + span * ((i + 0.5F) / tries) - out * (cell / 2);
    const Vec3 offset = out * (2 * radius + 4 * cell);
    const auto below = mesh.locate(brink + offset - kUp * (walker.drop_height / 2), cell,
                                   walker.drop_height / 2 + mesh.height_error());
    if (!below || below->polygon == id) continue;
    const auto feet = ground_near(tracer, walker, brink, mesh.height_error(), mesh.height_error());
    if (!feet) continue;
    const Progress progress = walk(tracer, walker, *feet, offset);
    if (!progress.complete || progress.feet.y > feet->y - cell) continue;
    if (const auto landing = mesh.locate(progress.feet, cell, mesh.height_error())) {
      portals.push_back({*feet, landing->point, id, landing->polygon, true});
    }
  }
}

std::size_t bytes_of(std::size_t tiles, std::size_t polygons, std::size_t portals,
                     const Level& level) {
  return tiles * 32 + polygons * (sizeof(Polygon) + 4) +
         portals * (2 * sizeof(Portal) + 2 * sizeof(Exit)) + level.meshes().size() * sizeof(Box);
}

// While it is being built. Open ground has a polygon or two a tile, and each wall adds some; but
// detail finer than a cell adds none.
std::size_t estimated_bytes(const TileGrid& grid, const Level& level) {
  const std::size_t tiles = grid.count();
  const std::size_t polygons =
      std::min<std::size_t>(4 * tiles + level.extent().triangles / 2, 200 * tiles);
  return bytes_of(3 * tiles, 2 * polygons, 2 * polygons, level);
}

}  // namespace

NavmeshBuild::NavmeshBuild(std::shared_ptr<const Level> level, const Walker& walker,
                           const NavmeshAccount& account)
    : level_(std::move(level)) {
  mesh_.walker_ = walker;
  mesh_.grid_ = grid_for(level_->extent().bounds, walker);
  const std::size_t estimate = estimated_bytes(mesh_.grid_, *level_);
  refused_ = account.reserve && !account.reserve(estimate);
  if (refused_) {
    mesh_.grid_ = {};
  } else {
    account_ = account;
    accounted_ = estimate;
  }
  done_ = std::vector<std::once_flag>(job_count());
  efforts_.resize(job_count(), kSliceEffort);
  polygons_.resize(mesh_.grid_.count());
  portals_.resize(mesh_.grid_.count());
}

bool NavmeshBuild::is_for(const Walker& walker) const {
  const auto sizes = [](const Walker& of) {
    return std::tie(of.capsule.radius, of.capsule.height, of.step_height, of.drop_height,
                    of.max_slope);
  };
  return sizes(walker) == sizes(mesh_.walker_);
}

int NavmeshBuild::end_of_stage(int job) const {
  const int tiles = mesh_.grid_.count();
  if (job < tiles) return tiles;
  return job > tiles && job <= 2 * tiles ? 2 * tiles + 1 : job + 1;
}

int NavmeshBuild::advance(int job) {
  for (float effort = 0; effort < kSliceEffort && job < job_count();) {
    const int end = std::min(job + kJobsAtOnce, end_of_stage(job));
    run(job, end);
    for (; job < end; ++job) effort += efforts_[job];
  }
  return job;
}

const Navmesh& NavmeshBuild::finish(const Checkpoint& check) {
  for (int job = 0; job < job_count() && !finished_; job = end_of_stage(job)) {
    run(job, end_of_stage(job), check);
  }
  return mesh_;
}

void NavmeshBuild::run(int begin, int end, const Checkpoint& check) {
  // Thrown through oneTBB, an exception would also cancel the loops inside jobs that are under way.
  std::atomic<bool> stopped = false;
  std::exception_ptr why;
  tbb::parallel_for(begin, end, [&](int job) {
    if (stopped) return;
    try {
      if (check) check();
      std::call_once(done_[job], [&] { do_job(job); });
    } catch (...) {
      if (!stopped.exchange(true)) why = std::current_exception();
    }
  });
  if (why) std::rethrow_exception(why);
}

void NavmeshBuild::do_job(int job) {
  constexpr float kLeastEffort = 0.02F;
  const int tiles = mesh_.grid_.count();
  if (job < tiles) {
    BakedTile baked = bake_tile(bare_scene(), mesh_, job);
    efforts_[job] = (baked.polygons.empty() ? kLeastEffort : baked.storeys) +
                    baked.triangles / kTrianglesAnEffort;
    polygons_[job] = std::move(baked.polygons);
  } else if (job == tiles) {
    number_polygons();
  } else if (const int tile = job - tiles - 1; tile < tiles) {
    link_tile(tile);
    efforts_[job] = kLeastEffort +
                    (mesh_.tile_starts_[tile + 1] - mesh_.tile_starts_[tile]) / kPolygonsAnEffort;
  } else {
    complete();
  }
}

// The level without its parts, which differ from world to world.
const Scene& NavmeshBuild::bare_scene() {
  std::call_once(scene_made_, [&] {
    scene_.emplace(level_);
    for (const Part& part : level_->data().parts)
      scene_->change({.name = part.name, .remove = true});
    scene_->commit();
  });
  return *scene_;
}

void NavmeshBuild::number_polygons() {
  mesh_.tile_starts_.push_back(0);
  for (const std::vector<Polygon>& tile : polygons_) {
    mesh_.tile_starts_.push_back(mesh_.tile_starts_.back() + tile.size());
  }
  mesh_.polygons_.reserve(mesh_.tile_starts_.back());
  for (const std::vector<Polygon>& tile : std::exchange(polygons_, {})) {
    mesh_.polygons_.insert(mesh_.polygons_.end(), tile.begin(), tile.end());
  }
}

void NavmeshBuild::link_tile(int tile) {
  Tracer tracer(bare_scene());
  const Vec3 slack(mesh_.grid_.cell / 4, mesh_.height_error(), mesh_.grid_.cell / 4);
  std::vector<Portal>& portals = portals_[tile];
  for (PolygonId id = mesh_.tile_starts_[tile]; id < mesh_.tile_starts_[tile + 1]; ++id) {
    for_each_edge(mesh_.polygons_[id], [&](const Edge& edge) {
      bool is_wall = true;
      const Box around{glm::min(edge.left, edge.right), glm::max(edge.left, edge.right)};
      mesh_.for_each_in(around.grown(slack), [&](PolygonId other) {
        if (other == id) return;
        for_each_edge(mesh_.polygons_[other], [&](const Edge& facing) {
          const auto shared = shared_stretch(edge, facing, mesh_);
          is_wall = is_wall && !shared;
          if (shared && id < other) portals.push_back({shared->right, shared->left, id, other});
        });
      });
      if (is_wall) find_drops(tracer, mesh_, id, edge, portals);
    });
  }
}

void NavmeshBuild::complete() {
  for (const std::vector<Portal>& tile : std::exchange(portals_, {})) {
    mesh_.portals_.insert(mesh_.portals_.end(), tile.begin(), tile.end());
  }
  scene_.reset();
  mesh_.index_exits();
  mesh_.measure_dead_ends();
  for (const Mesh& mesh : level_->meshes()) {
    mesh_.prefab_bounds_.push_back(mesh.prefab ? mesh.bounds() : Box());
  }
  settle(bytes_of(mesh_.grid_.count(), mesh_.polygons_.size(), mesh_.portals_.size(), *level_));
  finished_ = true;
}

void NavmeshBuild::settle(std::size_t bytes) {
  if (account_.adjust) account_.adjust(static_cast<std::ptrdiff_t>(bytes - accounted_));
  accounted_ = bytes;
}

std::shared_ptr<NavmeshBuild> Navmeshes::find(const Walker& walker) {
  const std::lock_guard guard(mutex_);
  const auto known = std::find_if(builds_.begin(), builds_.end(),
                                  [&](const Entry& entry) { return entry.build->is_for(walker); });
  if (known != builds_.end()) {
    known->abandoned = false;
    std::rotate(known, known + 1, builds_.end());
    return builds_.back().build;
  }
  const auto is_idle = [](const Entry& entry) { return entry.is_idle(); };
  while (std::count_if(builds_.begin(), builds_.end(), is_idle) >= std::ptrdiff_t{kMostIdle}) {
    builds_.erase(std::find_if(builds_.begin(), builds_.end(), is_idle));
  }
  auto build = std::make_shared<NavmeshBuild>(level_, walker, account_);
  if (build->is_refused() && std::erase_if(builds_, is_idle) > 0) {
    build = std::make_shared<NavmeshBuild>(level_, walker, account_);
  }
  if (!build->is_refused()) builds_.push_back({build});
  return build;
}

bool Navmeshes::drop_abandoned() {
  const std::lock_guard guard(mutex_);
  const std::size_t dropped =
      std::erase_if(builds_, [](const Entry& entry) { return entry.abandoned; });
  for (Entry& entry : builds_) entry.abandoned = entry.is_idle() && !entry.build->is_finished();
  return dropped > 0;
}

}  // namespace wary
