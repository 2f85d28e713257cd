// Baking and routes on one thread, beside Detour on the same polygons.
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "geometry/ground/route_search.h"
#include "tests/bench/bench.h"
#include "tests/bench/detour.h"
#include "tests/bench/scenery.h"
#include "tests/jobs/scenes.h"

namespace wary::bench {
namespace {

std::unique_ptr<Ground> timed_bake(const std::shared_ptr<const Level>& level,
                                   const Walker& walker) {
  std::unique_ptr<Ground> ground;
  const double seconds = seconds_for([&] { ground = test::baked(level, walker); });
  std::size_t bytes = 0;
  std::size_t polygons = 0;
  Effort effort = 0;
  for (const auto& [name, tile] : ground->store().tiles()) {
    bytes += tile->bytes();
    polygons += tile->polygons.size();
    effort += tile->effort;
  }
  note(fmt::format("A full bake for radius {}", walker.capsule.radius),
       fmt::format("{:.2f} s ({:.0f} ns an effort); {} tiles, {} polygons, {:.1f} MB", seconds,
                   1e9 * seconds / effort, ground->navmesh().tile_count(), polygons, bytes / 1e6));
  return ground;
}

// Seen from above, or 0 if it is not whole.
float route_length(Ground& ground, const Arrangement& parts, const Segment& trip) {
  RouteSearch search(ground.navmesh(), trip.start, trip.end);
  for (; !search.is_done(); search.run(1'000'000)) {
    if (!search.missing().empty()) ground.bake_now(parts, search.missing());
  }
  if (search.path().kind != Path::Kind::kWhole) return 0;
  float length = 0;
  for (Vec3 from = trip.start; const Vec3 to : search.path().points) {
    length += glm::distance(flat(std::exchange(from, to)), flat(to));
  }
  return length;
}

void compare(Ground& ground, const Scene& scene, std::span<const Segment> trips) {
  const Arrangement parts = Furniture(scene).at_rest();
  const Detour detour(ground.navmesh(), scene.level().extent().bounds);
  std::vector<double> ours;
  std::vector<double> theirs;
  std::vector<double> lengths;
  double over_theirs = 0;
  double over_straight = 0;
  for (const Segment& trip : trips) {
    float length = route_length(ground, parts, trip);
    float their_length = detour.find_path(trip.start, trip.end);
    if (length == 0 && their_length > 0)
      throw std::runtime_error("Detour finds a route that Wary does not");
    if (length == 0) continue;
    ours.push_back(seconds_for([&] { length = route_length(ground, parts, trip); }));
    lengths.push_back(length);
    over_straight += length / glm::distance(flat(trip.start), flat(trip.end));
    if (their_length == 0) continue;
    theirs.push_back(seconds_for([&] { their_length = detour.find_path(trip.start, trip.end); }));
    over_theirs += length / their_length;
  }
  const auto times = [&](const std::vector<double>& seconds) {
    return fmt::format("{} of {} whole; median {:.3f} ms, slowest {:.3f}", seconds.size(),
                       trips.size(), 1e3 * median(seconds), 1e3 * std::ranges::max(seconds));
  };
  note(fmt::format("Wary, routes of about {:.0f} m", median(lengths)), times(ours));
  note("Detour", times(theirs));
  note("Mean length", fmt::format("{:.3f} of Detour's, {:.3f} of the straight line",
                                  over_theirs / theirs.size(), over_straight / ours.size()));
}

Vec3 on_hills(Vec2 point) { return at_height(point, hill_height(point)); }

void first_route(const std::shared_ptr<const Level>& level) {
  test::Game game(WorldSetup{level});
  game.tick_seconds = 1.0 / 30;
  game.spawn(1, "", 1, on_hills({1000, 1000}));
  game.order(1, MoveTo{on_hills({1070, 1072}), true});
  int ticks = 0;
  const double seconds = seconds_for([&] {
    for (; ticks == 0 || game.move(1).route == RouteStatus::kNavmeshPending; ++ticks) game.tick();
  });
  note("The first route of 100 m, unbaked",
       fmt::format("{} ticks, {:.1f} ms in all", ticks, 1e3 * seconds));
}

}  // namespace

void short_routes() {
  tbb::task_arena(1).execute([] {
    const Scene& scene = map12().scene;
    const auto ground = timed_bake(scene.shared_level(), Walker());
    Tracer tracer(scene);
    Dice dice(1);
    std::vector<Segment> trips;
    while (trips.size() < 2000) {
      const Segment trip{map12().floor.spot(tracer, dice).value(),
                         map12().floor.spot(tracer, dice).value()};
      if (glm::distance(trip.start, trip.end) < 40) trips.push_back(trip);
    }
    compare(*ground, scene, trips);
  });
}

void long_routes() {
  const Scene scene(std::make_shared<const Level>(hills()));
  tbb::task_arena(1).execute([&] {
    first_route(scene.shared_level());
    timed_bake(scene.shared_level(), {{0.3F, 1.2F}});
    const auto ground = timed_bake(scene.shared_level(), Walker());
    test::Dice dice(1);
    const auto along = [&] { return dice.between(10, kHillsSize - 10); };
    std::vector<Segment> trips;
    while (trips.size() < 100) {
      const Segment trip{on_hills({10, along()}), on_hills({kHillsSize - 10, along()})};
      const auto stands = [&](Vec3 feet) {
        return ground->navmesh().locate(feet, {0, 0.2F, 0.2F});
      };
      if (stands(trip.start) && stands(trip.end)) trips.push_back(trip);
    }
    compare(*ground, scene, trips);
  });
}

}  // namespace wary::bench
