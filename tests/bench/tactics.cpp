// Rays among bodies, position queries and hidden routes, by one thread's CPU time; and a town's
// tick.
#include <ctime>

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "jobs/queries/rounds.h"
#include "service/tools/games/copies.h"
#include "service/tools/games/countryside.h"
#include "service/wire/queries.h"
#include "tests/bench/game.h"
#include "tests/jobs/game.h"

namespace wary::bench {
namespace {

using enum Measure;

constexpr int kRepeats = 7;
const Body kBird{.radius = 0.25F, .height = 0.5F, .eye_height = 0.4F, .flies = true};

template <class Work>
double cpu_seconds_for(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// Places on the floor, each with another that is from `least` to `most` metres away.
std::array<std::vector<Vec3>, 2> pairs_on(const SurveyedLevel& surveyed, std::size_t count,
                                          float least, float most) {
  Tracer tracer(surveyed.scene);
  Dice dice(1);
  std::array<std::vector<Vec3>, 2> pairs;
  while (pairs[0].size() < count) {
    const Vec3 first = surveyed.floor.spot(tracer, dice).value();
    const Vec3 second = surveyed.floor.spot(tracer, dice).value();
    if (glm::distance(first, second) < least || glm::distance(first, second) > most) continue;
    pairs[0].push_back(first);
    pairs[1].push_back(second);
  }
  return pairs;
}

// Each of the crowd fires 100 m, level or nearly, on copies of the level that give each 10 m².
void time_rays(const std::string& name, const SurveyedLevel& surveyed) {
  const std::vector<Vec3> offsets = copy_offsets(
      surveyed.level().extent().bounds, StandardMix::copies_needed(surveyed.floor, kStandardNpcs));
  test::Game game(copied(surveyed.level().data(), offsets));
  Tracer tracer(surveyed.scene);
  Dice dice(1);
  test::Dice aims(1);
  const Frame& frame = game.simulation.scene().level().game_frame();
  v1::RaycastRequest plain;
  for (EntityId id = 0; id < kStandardNpcs; ++id) {
    const Vec3 feet = surveyed.floor.spot(tracer, dice).value() + offsets[id % offsets.size()];
    game.spawn(id, "", id % 20 == 0 ? 2 : 1, feet);
    const Vec3 eye = feet + kUp * Body().eye_height;
    const Vec3 end = eye + (aims.heading() + kUp * aims.between(-0.05F, 0.05F)) * 100.0F;
    for (int axis = 0; axis < 3; ++axis) {
      plain.add_starts(frame.point_out(eye)[axis]);
      plain.add_ends(frame.point_out(end)[axis]);
    }
  }
  game.tick();
  v1::RaycastRequest among = plain;
  among.set_entities(true);
  for (EntityId id = 0; id < kStandardNpcs; ++id) among.add_ignore(id);

  const ServerLimits limits;
  const wire::Reader reader(frame, limits);
  std::array<std::vector<double>, 2> seconds;
  v1::Hits hits;
  for (int repeat = 0; repeat < 3 * kRepeats; ++repeat) {
    seconds[0].push_back(cpu_seconds_for([&] { wire::answer(reader, game.simulation, plain); }));
    seconds[1].push_back(
        cpu_seconds_for([&] { hits = wire::answer(reader, game.simulation, among); }));
  }
  note(name, fmt::format("{:.0f} ns plain, {:.0f} among bodies; {} hit one",
                         1e9 * median(seconds[0]) / kStandardNpcs,
                         1e9 * median(seconds[1]) / kStandardNpcs,
                         std::ranges::count(hits.hit_entity(), true)));
  report("  Time", median(seconds[1]) / median(seconds[0]), Aim::kAtMost, 2);
}

// The first run bakes. Returns microseconds a row.
template <class Begin>
double time_rounds(const test::Game& game, std::size_t rows, const Begin& begin) {
  std::vector<double> seconds;
  seconds.reserve(kRepeats);
  for (int repeat = 0; repeat < kRepeats; ++repeat)
    seconds.push_back(cpu_seconds_for([&] { query::finish(*begin(), game.simulation); }));
  return 1e6 * median(seconds) / static_cast<double>(rows);
}

void time_positions(const std::string& name, const SurveyedLevel& surveyed) {
  const test::Game game(surveyed.level().data(), {{.name = "baked", .navmesh = true}});
  const PositionTest near{.measure = kRouteLength, .weight = -1};
  const PositionTest hidden{.measure = kSeen, .max = 0};
  const PositionTest shot{.measure = kLineOfFire, .min = 1};
  const auto time = [&](const Body& body, std::size_t rows,
                        const std::vector<PositionTest>& tests) {
    const auto pairs = pairs_on(surveyed, rows, 5, 20);
    return time_rounds(game, rows, [&] {
      return std::make_unique<query::FindPositions>(
          game.simulation, body, PositionQuery{.tests = tests}, pairs[0], pairs[1], 1);
    });
  };
  const PositionTest away{.measure = kDistanceToTarget, .min = 4};
  report(name + ": near cover, 4 m from the target", time({}, 1000, {hidden, away, near}),
         Aim::kAtMost, 100, " µs");
  report("  near cover to fire from", time({}, 1000, {hidden, shot, near}), Aim::kAtMost, 100,
         " µs");
  report("  a shot from the flank", time({}, 1000, {shot, {.measure = kFlank, .weight = 1}, near}),
         Aim::kAtMost, 100, " µs");
  const auto microseconds = [](double each) { return fmt::format("{:.0f} µs", each); };
  note("  a random spot", microseconds(time({}, 1000, {{.measure = kRandom, .weight = 1}})));
  note("  cover, with a lead and the least exposure",
       microseconds(time(
           {}, 200,
           {hidden, {.measure = kLead, .min = 0}, {.measure = kRouteExposure, .weight = -1}})));
  note("  near cover for a flyer", microseconds(time(kBird, 30, {hidden, away, near})));

  const auto trips = pairs_on(surveyed, 20, 20, 40);
  for (const Body& body : {Body(), kBird}) {
    note(body.flies ? "  the same for a flyer" : "  a route of 20 to 40 m that sneaks up",
         microseconds(time_rounds(game, trips[0].size(), [&] {
           return std::make_unique<query::FindHiddenPaths>(game.simulation, Profile{"", body},
                                                           trips[0], trips[1], trips[1]);
         })));
  }
}

}  // namespace

void rays_among_bodies() {
  tbb::task_arena(1).execute([] {
    time_rays("MAP12", map12());
    time_rays("Outdoors", SurveyedLevel(countryside()));
  });
}

void position_queries() {
  tbb::task_arena(1).execute([] {
    time_positions("MAP12", map12());
    time_positions("Outdoors", SurveyedLevel(countryside()));
  });
}

void strolling_town() {
  Server server({"--threads", "2"});
  Game standard(server, kStandardNpcs);
  Game town(server, kStandardNpcs, nullptr, MixOptions::Crowd::kTown);
  const double ratio = take_turns(standard, town);
  standard.describe("10,000 NPCs of the standard mix");
  town.describe("10,000 who wander and patrol");
  note("Time over the standard mix", fmt::format("{:.2f}x", ratio));
  report("A tick", town.median_ms(), Aim::kAtMost, 500.0 / kTicksASecond, " ms");
}

}  // namespace wary::bench
