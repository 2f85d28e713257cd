// What the escape planner costs: one plan against Detour's path query, and in the standard mix.
#include <fmt/core.h>

#include "jobs/flee/plan.h"
#include "jobs/flee/threat_map.h"
#include "service/tools/client/client.h"
#include "service/tools/games/arena.h"
#include "service/tools/games/standard_mix.h"
#include "tests/bench/bench.h"
#include "tests/bench/detour.h"
#include "tests/jobs/scenes.h"

namespace wary::bench {
namespace {

// The threat's search is made anew, and shared with nobody.
double time_plan(const Navmesh& navmesh, const Start& start, float threat_speed,
                 const Body& body = {}) {
  const FleeSettings settings{.planner = Planner::kEscape};
  const Threat threat{start.threat, body, glm::normalize(start.npc - start.threat) * threat_speed};
  return seconds_for([&] {
    Tracer tracer(map12().scene);
    ThreatMaps maps(navmesh);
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
  const auto ground = test::baked(level);
  ground->is_charted(level->extent().bounds);
  ground->bake_now(Furniture(map12().scene).at_rest(), {});
  const Detour detour(ground->navmesh(), level->extent().bounds);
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
      time_plan(ground->navmesh(), start,
                speed);  // Warms the caches, as choosing the goal did for Detour.
      (speed > 0 ? running : hiding).push_back(time_plan(ground->navmesh(), start, speed));
    }
  }
  const auto micros = [](const std::vector<double>& seconds) {
    return fmt::format("{:.1f} µs", median(seconds) * 1e6);
  };
  note("Detour, a path of 27 to 33 m", micros(paths));
  note("A plan, from a threat that stands", micros(hiding));
  note("A plan, from one that charges", micros(running));
  const Arena aloft(level, map12().floor, {.starts = 500, .flyers = true});
  for (const float speed : {0.0F, 3.6F}) {
    std::vector<double> flying;
    for (const Start& start : aloft.starts()) {
      time_plan(ground->navmesh(), start, speed, {.flies = true});
      flying.push_back(time_plan(ground->navmesh(), start, speed, {.flies = true}));
    }
    note(speed > 0 ? "A flyer's first, from one that charges" : "A flyer's, from one that stands",
         micros(flying));
  }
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
