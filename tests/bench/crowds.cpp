// The scenes of `wary arena --crowds` on one thread, beside DetourCrowd on the same polygons.
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>
#include <recastnavigation/DetourCrowd.h>

#include "geometry/import/import.h"
#include "service/tools/games/crowd_run.h"
#include "tests/bench/bench.h"
#include "tests/bench/detour.h"
#include "tests/jobs/scenes.h"
#include "tests/support/real_levels.h"

namespace wary::bench {
namespace {

constexpr double kHz = CrowdGame().hz;
constexpr int kTurns = 3;

// It foresees others and keeps apart from them, with the avoidance that dtCrowd starts with.
dtCrowdAgentParams agent_for(const Body& body) {
  return {.radius = body.radius,
          .height = body.height,
          .maxAcceleration = 5 * body.speed,
          .maxSpeed = body.speed,
          .collisionQueryRange = 12 * body.radius,
          .pathOptimizationRange = 30 * body.radius,
          .separationWeight = 0,
          .updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE |
                         DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO};
}

// Its clock runs for at most `timed_ticks`, so that both are timed on as much of the scene.
CrowdRun play_detour(const CrowdScene& scene, dtNavMesh& navmesh, std::size_t timed_ticks) {
  dtCrowd crowd;
  if (!crowd.init(static_cast<int>(scene.npcs.size()), Body().radius, &navmesh)) {
    throw std::runtime_error("DetourCrowd does not start");
  }
  for (const CrowdScene::Npc& npc : scene.npcs) {
    const dtCrowdAgentParams params = agent_for(npc.body);
    const int agent = crowd.addAgent(&npc.start.x, &params);
    dtPolyRef polygon = 0;
    Vec3 goal = npc.goal;
    crowd.getNavMeshQuery()->findNearestPoly(&npc.goal.x, crowd.getQueryExtents(),
                                             crowd.getFilter(0), &polygon, &goal.x);
    crowd.requestMoveTarget(agent, polygon, &goal.x);
  }
  CrowdRun run{{scene, kHz}};
  std::vector<Vec3> feet(scene.npcs.size());
  for (int tick = 0; tick <= scene.seconds * kHz && !run.judge.is_over(); ++tick) {
    const double seconds = seconds_for([&] { crowd.update(1 / kHz, nullptr); });
    if (tick >= kHz && run.ticks < timed_ticks) {
      run.tick_seconds += seconds;
      ++run.ticks;
    }
    for (std::size_t i = 0; i < feet.size(); ++i) {
      const float* at = crowd.getAgent(static_cast<int>(i))->npos;
      feet[i] = {at[0], at[1], at[2]};
    }
    run.judge.see(feet);
  }
  return run;
}

void compare(const CrowdScene& scene) {
  const auto ground = test::baked(scene.level);
  Detour detour(ground->navmesh(), scene.level->extent().bounds);
  std::array<std::vector<double>, 2> micros;
  std::array<std::string, 2> outcomes;
  const auto tally = [&](std::size_t side, const CrowdRun& run) {
    const CrowdJudge& judge = run.judge;
    micros.at(side).push_back(1e6 * run.tick_seconds / run.ticks / scene.npcs.size());
    outcomes.at(side) = fmt::format("{}, least gap {:.2f} m, {:.2f} us an agent",
                                    judge.seconds ? fmt::format("{:.1f} s", *judge.seconds)
                                                  : fmt::format("only {}", judge.through),
                                    judge.least_gap, median(micros.at(side)));
    return run.ticks;
  };
  for (int turn = 0; turn < kTurns; ++turn) {
    const std::size_t ticks = tally(0, play_crowd(scene));
    tally(1, play_detour(scene, detour.navmesh(), ticks));
  }
  note(scene.title + ": Wary", outcomes[0]);
  note(scene.title + ": DetourCrowd", outcomes[1]);
  report("CPU against DetourCrowd's", median(micros[0]) / median(micros[1]), Aim::kAtMost, 1.0 / 3);
}

}  // namespace

void crowds() {
  tbb::task_arena(1).execute([] {
    for (const CrowdScene& scene : crowd_scenes(1)) compare(scene);
    const SurveyedLevel map(
        import_level(test::freedoom_wad(2), {.map = "MAP01", .no_links = true}).level);
    compare(chase_scene(map.scene.shared_level(), map.floor, 1));
  });
}

}  // namespace wary::bench
