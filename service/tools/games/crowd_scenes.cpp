#include "service/tools/games/crowd_scenes.h"

#include "jobs/queries/queries.h"
#include "service/tools/games/shapes.h"

namespace wary {
namespace {

constexpr float kRanks = 1.25F;   // Metres apart.
constexpr float kJitter = 0.12F;  // Metres each way.
constexpr float kWallHeight = 3;

std::shared_ptr<const Level> yard(Vec2 half, std::initializer_list<Box> walls) {
  Mesh mesh{"yard"};
  add_quad(mesh, {-half.x, 0, -half.y}, {-half.x, 0, half.y}, {half.x, 0, half.y},
           {half.x, 0, -half.y});
  for (const Box& wall : walls) add_block(mesh, wall);
  LevelData level;
  level.meshes.push_back(std::move(mesh));
  return std::make_shared<const Level>(std::move(level));
}

std::shared_ptr<const Level> wall_with_a_door(Vec2 half, float width) {
  return yard(half, {{{-0.1F, 0, -half.y}, {0.1F, kWallHeight, -width / 2}},
                     {{-0.1F, 0, width / 2}, {0.1F, kWallHeight, half.y}}});
}

// The front rank is at `front`, and all go `metres` along x.
void add_ranks(CrowdScene& scene, int ranks, int files, float front, float metres) {
  for (int rank = 0; rank < ranks; ++rank) {
    for (int file = 0; file < files; ++file) {
      const Vec3 start(front - std::copysign(kRanks * rank, metres), 0,
                       kRanks * (file - (files - 1) / 2.0F));
      scene.npcs.push_back({start, start + Vec3(metres, 0, 0)});
    }
  }
}

}  // namespace

std::vector<CrowdScene> crowd_scenes(std::optional<std::uint64_t> jitter) {
  CrowdScene pair{"pair",
                  "Two at a 1.4 m door",
                  wall_with_a_door({10, 6}, 1.4F),
                  {{{-3, 0, -2}, {7, 0, -2}}, {{-3, 0, 2}, {7, 0, 2}}},
                  1};

  CrowdScene door{"door", "200 through a 2 m door", wall_with_a_door({32, 16}, 2), {}, 1};
  add_ranks(door, 10, 20, -4, 30);

  CrowdScene corridor{
      "corridor",
      "100 against 100 in a 6 m corridor",
      yard({64, 4}, {{{-64, 0, -4}, {64, kWallHeight, -3}}, {{-64, 0, 3}, {64, kWallHeight, 4}}}),
      {},
      29};
  add_ranks(corridor, 25, 4, -3, 65);
  add_ranks(corridor, 25, 4, 3, -65);

  CrowdScene circle{"circle", "100 across a circle of radius 25 m", yard({30, 30}, {})};
  for (int i = 0; i < 100; ++i) {
    const Vec3 start = turned_left({25, 0, 0}, 2 * kPi * i / 100);
    circle.npcs.push_back({start, -start});
  }

  std::vector scenes{pair, door, corridor, circle};
  if (!jitter) return scenes;
  Dice dice(*jitter);
  for (CrowdScene& scene : scenes) {
    for (CrowdScene::Npc& npc : scene.npcs) {
      npc.start += Vec3{dice.between(-kJitter, kJitter), 0, dice.between(-kJitter, kJitter)};
    }
  }
  return scenes;
}

CrowdScene chase_scene(const std::shared_ptr<const Level>& level, const Floor& floor,
                       std::uint64_t seed) {
  constexpr std::size_t kChasers = 100;
  constexpr int kPlayersTried = 20;
  constexpr int kSpotsTried = 1500;
  const Simulation world({level});
  const query::Snapshot terrain(world, Body());
  Tracer tracer(world.scene());
  Dice dice(seed);
  for (int attempt = 0; attempt < kPlayersTried; ++attempt) {
    CrowdScene scene{.name = "chase",
                     .title = "100 at a player",
                     .level = level,
                     .is_a_chase = true,
                     .seconds = 60};
    const std::optional<Vec3> player = floor.spot(tracer, dice);
    for (int i = 0; player && i < kSpotsTried; ++i) {
      const Vec3 start = floor.spot(tracer, dice).value_or(*player);
      const auto is_near = [&](Vec3 other) { return glm::distance(start, other) < kRanks; };
      if (is_near(*player) || std::ranges::any_of(scene.npcs, is_near, &CrowdScene::Npc::start) ||
          query::find_path(terrain, {&start, 1}, {&*player, 1})[0].status != RouteStatus::kWhole) {
        continue;
      }
      scene.npcs.push_back({start, *player});
      if (scene.npcs.size() == kChasers) return scene;
    }
  }
  throw std::runtime_error("the level has no room for 100 NPCs with routes to one spot");
}

}  // namespace wary
