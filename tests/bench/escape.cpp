// What the escape planner costs: one plan against Detour's path query, and in the standard mix.
#include <map>

#include <fmt/core.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include "geometry/walk/navmesh_build.h"
#include "jobs/flee/plan.h"
#include "jobs/flee/threat_map.h"
#include "service/tools/client/client.h"
#include "service/tools/games/arena.h"
#include "service/tools/games/standard_mix.h"
#include "tests/bench/bench.h"

namespace wary::bench {
namespace {

constexpr int kCorners = Polygon::kMostCorners;

// Detour, on the very polygons that Wary searches.
class Detour {
 public:
  explicit Detour(const Navmesh& mesh) : mesh_(mesh) {
    const TileGrid& grid = mesh.grid();
    const dtNavMeshParams params{
        {grid.origin.x, 0, grid.origin.y}, grid.tile_size(), grid.tile_size(), grid.count(), 1024};
    navmesh_.init(&params);
    std::map<int, std::vector<PolygonId>> tiles;
    for (PolygonId id = 0; id < mesh.polygons().size(); ++id) {
      const glm::ivec2 tile = (flat(mesh.polygons()[id].centre) - grid.origin) / grid.tile_size();
      tiles[tile.y * grid.size.x + tile.x].push_back(id);
    }
    for (const auto& [tile, ids] : tiles) add_tile(tile, ids);
    query_.init(&navmesh_, 4096);
  }

  // From two points to straight legs, as a game asks. Returns their length, or 0 without a whole
  // path.
  float find_path(Vec3 from, Vec3 to) const {
    const dtQueryFilter filter;
    const Vec3 reach(1);
    dtPolyRef first = 0;
    dtPolyRef last = 0;
    query_.findNearestPoly(&from.x, &reach.x, &filter, &first, nullptr);
    query_.findNearestPoly(&to.x, &reach.x, &filter, &last, nullptr);
    std::array<dtPolyRef, 256> corridor;
    int count = 0;
    const dtStatus status = query_.findPath(first, last, &from.x, &to.x, &filter, corridor.data(),
                                            &count, corridor.size());
    if (status != DT_SUCCESS) return 0;
    std::array<Vec3, 64> points;
    query_.findStraightPath(&from.x, &to.x, corridor.data(), count, &points[0].x, nullptr, nullptr,
                            &count, points.size());
    float length = 0;
    for (int i = 1; i < count; ++i) length += glm::distance(points[i - 1], points[i]);
    return length;
  }

 private:
  // In Recast's code: a polygon of this tile, a side of the tile, or a wall.
  unsigned short neighbour(std::span<const PolygonId> ids, PolygonId id, Vec3 a, Vec3 b) const {
    for (const Exit& exit : mesh_.exits(id)) {
      const Vec2 middle = flat(exit.left + exit.right) / 2.0F;
      if (exit.drop || std::abs(turn(flat(b - a), middle - flat(a))) > 1e-3F ||
          glm::dot(middle - flat(a), middle - flat(b)) > 0) {
        continue;
      }
      if (exit.to >= ids.front() && exit.to <= ids.back()) return exit.to - ids.front();
      const Vec3 out = a - mesh_.polygons()[id].centre;
      return 0x8000 | (a.x == b.x ? (out.x < 0 ? 0 : 2) : (out.z > 0 ? 1 : 3));
    }
    return 0xffff;
  }

  void add_tile(int tile, std::span<const PolygonId> ids) {
    const TileGrid& grid = mesh_.grid();
    const Vec3 low(grid.corner(tile).x, -100, grid.corner(tile).y);
    const Vec3 high = low + Vec3(grid.tile_size(), 200, grid.tile_size());
    std::vector<glm::u16vec3> vertices;
    std::vector<unsigned short> polygons(2 * kCorners * ids.size(), 0xffff);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const auto corners = mesh_.polygons()[ids[i]].corners();
      for (std::size_t j = 0, n = corners.size(); j < n; ++j) {
        polygons[2 * kCorners * i + j] = vertices.size();
        polygons[2 * kCorners * i + kCorners + j] =
            neighbour(ids, ids[i], corners[n - 1 - j], corners[(2 * n - 2 - j) % n]);
        vertices.emplace_back(glm::round((corners[n - 1 - j] - low) / grid.cell));
      }
    }
    const std::vector<unsigned short> flags(ids.size(), 1);
    const std::vector<unsigned char> areas(ids.size());
    dtNavMeshCreateParams params{.verts = &vertices[0].x,
                                 .vertCount = static_cast<int>(vertices.size()),
                                 .polys = polygons.data(),
                                 .polyFlags = flags.data(),
                                 .polyAreas = areas.data(),
                                 .polyCount = static_cast<int>(ids.size()),
                                 .nvp = kCorners,
                                 .tileX = tile % grid.size.x,
                                 .tileY = tile / grid.size.x,
                                 .bmin = {low.x, low.y, low.z},
                                 .bmax = {high.x, high.y, high.z},
                                 .walkableClimb = mesh_.height_error(),
                                 .cs = grid.cell,
                                 .ch = grid.cell,
                                 .buildBvTree = true};
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) ||
        dtStatusFailed(navmesh_.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))) {
      throw std::runtime_error("Detour refuses a tile");
    }
  }

  const Navmesh& mesh_;
  dtNavMesh navmesh_;
  dtNavMeshQuery query_;
};

// The threat's search is made anew, and shared with nobody.
double time_plan(const Terrain& terrain, const Start& start, float threat_speed) {
  const Body body;
  const FleeSettings settings{.planner = Planner::kEscape};
  const Threat threat{start.threat, body, glm::normalize(start.npc - start.threat) * threat_speed};
  return seconds_for([&] {
    Tracer tracer(terrain.scene());
    ThreatMaps maps(terrain);
    Situation situation{{tracer, body}, start.npc, {&threat, 1}, settings, 1};
    situation.mesh = RouteStatus::kWhole;
    situation.maps = &maps;
    plan_flee(situation, Random(1, 0, 0));
  });
}

// The standard mix, ticked as fast as the server answers.
class Crowd {
 public:
  static constexpr int kHz = 30;

  Crowd(Server& server, v1::Planner planner)
      : mix_(map12().scene, map12().floor, {.npcs = 10'000, .hz = kHz}),
        world_(server.client, "bench", mix_.level_copies(map12().level()), with(planner)),
        stream_(server.client) {
    play_a_second();
    seconds.clear();
    moving.clear();
  }

  void play_a_second() {
    for (int i = 0; i < kHz; ++i) {
      const v1::TickRequest& request = mix_.next_request(world_.name());
      seconds.push_back(seconds_for([&] { stream_.tick(request, response_); }));
      if (response_.stats().deferred() > 0 && request.sequence() > kHz)
        throw std::runtime_error("work was deferred");
      moving.push_back(static_cast<double>(mix_.take(response_)) / mix_.fleers());
    }
  }

  std::vector<double> seconds;
  std::vector<double> moving;  // The share of fleers.

 private:
  v1::CreateWorldRequest with(v1::Planner planner) const {
    v1::CreateWorldRequest world = mix_.world();
    for (v1::Profile& profile : *world.mutable_profiles()) {
      if (profile.name() == "walker") profile.mutable_flee()->set_planner(planner);
    }
    return world;
  }

  StandardMix mix_;
  ScratchWorld world_;
  TickStream stream_;
  v1::TickResponse response_;
};

}  // namespace

void escape_plans() {
  const auto level = std::make_shared<const Level>(map12().level().data());
  NavmeshBuild build(level, Walker());
  note("MAP12's navmesh", fmt::format("{:.2f} s to build", seconds_for([&] { build.finish(); })));
  const Terrain terrain(build.mesh(), map12().scene);
  const Detour detour(build.mesh());
  const float range = FleeSettings().escape_range;

  Tracer tracer(map12().scene);
  Dice dice(1);
  std::vector<double> paths;
  std::vector<double> hiding;
  std::vector<double> running;
  const Arena arena(level, map12().floor, {.starts = 500});
  for (const Start& start : arena.starts()) {
    for (int tries = 0; tries < 1000; ++tries) {
      const Vec3 goal = map12().floor.spot(tracer, dice).value();
      if (glm::distance(goal, start.npc) > range ||
          std::abs(detour.find_path(start.npc, goal) - range) > range / 10)
        continue;
      paths.push_back(seconds_for([&] { detour.find_path(start.npc, goal); }));
      break;
    }
    for (const float speed : {0.0F, 3.6F}) {
      time_plan(terrain, start, speed);  // Warms the caches, as choosing the goal did for Detour.
      (speed > 0 ? running : hiding).push_back(time_plan(terrain, start, speed));
    }
  }
  const auto micros = [](const std::vector<double>& seconds) {
    return fmt::format("{:.1f} µs", median(seconds) * 1e6);
  };
  note("Detour, a path of 27 to 33 m", micros(paths));
  note("A plan, from a threat that stands", micros(hiding));
  note("A plan, from one that charges", micros(running));
  hiding.insert(hiding.end(), running.begin(), running.end());
  report("Median plan of both kinds", median(hiding) / median(paths), Aim::kAtMost, 10);
}

void escape_crowd() {
  Server server;
  Crowd sample(server, v1::PLANNER_SAMPLE);
  Crowd escape(server, v1::PLANNER_ESCAPE);
  for (int i = 0; i < 6; ++i) {
    sample.play_a_second();
    escape.play_a_second();
  }
  for (const Crowd* crowd : {&sample, &escape}) {
    note(crowd == &sample ? "10,000 NPCs" : "The same, with the walkers on escape",
         fmt::format("{:.2f} ms a tick, {:.0f}% of fleers moving", median(crowd->seconds) * 1e3,
                     100 * median(crowd->moving)));
  }
  report("Time", median(escape.seconds) / median(sample.seconds), Aim::kAtMost, 1.5);
}

}  // namespace wary::bench
