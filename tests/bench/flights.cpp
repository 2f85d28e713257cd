// Flyers' routes, and a swarm that follows them, on one thread.
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "geometry/air/search.h"
#include "tests/bench/bench.h"
#include "tests/bench/scenery.h"
#include "tests/jobs/air/house.h"
#include "tests/jobs/scenes.h"

namespace wary::bench {
namespace {

const Body kDrone{.radius = 0.2F, .height = 0.3F, .flies = true};

// One size of flyer's air on a level, as a world keeps it.
class Sky {
 public:
  Sky(const Scene& scene, const Body& body)
      : parts_(Furniture(scene).at_rest()),
        store_(std::make_shared<AirStore>(scene.shared_level(), TileAccount())),
        air_(std::make_shared<Air>(store_, stock_size(capsule_of(body)))) {}

  // 0 if it is not whole.
  float route_length(const Segment& trip) {
    AirSearch search({air_->level(), parts_}, {air_->lattice().capsule(), Body().speed}, trip,
                     [&] { return air_; });
    for (; !search.is_done(); effort_ += search.run(1'000'000)) {
      if (air_->has_work())
        bake_seconds_ += seconds_for([&] { bake_effort_ += air_->bake(parts_, 1'000'000); });
    }
    const Path& path = search.path();
    return path.kind == Path::Kind::kWhole ? test::length_of(path.start, path.points) : 0;
  }

  // Of the trips whose routes are so long, once their tiles are baked. Returns the median.
  double time_routes(std::span<const Segment> trips, float shortest, float longest) {
    const double first = seconds_for([&] { route_length(trips[0]); });
    std::vector<double> whole;
    std::vector<double> partial;
    std::vector<double> lengths;
    double seconds = 0;
    Effort effort = 0;
    for (const Segment& trip : trips) {
      const float length = route_length(trip);
      if (length > 0 && (length < shortest || length > longest)) continue;
      effort_ = 0;
      (length > 0 ? whole : partial).push_back(1e3 * seconds_for([&] { route_length(trip); }));
      seconds += (length > 0 ? whole : partial).back() / 1e3;
      effort += effort_;
      if (length > 0) lengths.push_back(length);
    }
    const auto times = [](const std::vector<double>& ms) {
      return fmt::format("median {:.3f} ms, slowest {:.3f}", median(ms), std::ranges::max(ms));
    };
    note(fmt::format("  {} routes of about {:.0f} m", whole.size(), median(lengths)), times(whole));
    if (!partial.empty()) note(fmt::format("  {} with no way", partial.size()), times(partial));
    note("  The first trip, unbaked", fmt::format("{:.1f} ms", 1e3 * first));
    note("  Tiles", fmt::format("{}, of {:.3f} ms each; {:.1f} MB", store_->tile_count(),
                                1e3 * bake_seconds_ / store_->tile_count(), store_->bytes() / 1e6));
    note("  An effort", fmt::format("{:.0f} ns searching, {:.0f} baking", 1e9 * seconds / effort,
                                    1e9 * bake_seconds_ / bake_effort_));
    return median(whole);
  }

 private:
  Arrangement parts_;
  std::shared_ptr<AirStore> store_;
  std::shared_ptr<Air> air_;
  Effort effort_ = 0;
  Effort bake_effort_ = 0;
  double bake_seconds_ = 0;
};

template <class Spot>
std::vector<Segment> trips_between(std::size_t count, const Spot& spot) {
  std::vector<Segment> trips(count);
  for (Segment& trip : trips) trip = {spot(), spot()};
  return trips;
}

void through_a_building(float turn) {
  const test::HousePlan plan{.rooms = {24, 8}, .turn = turn, .has_windows = false};
  const Scene scene(std::make_shared<const Level>(test::two_storeys(plan)));
  test::Dice dice(1);
  const auto spot = [&] { return turned_left(dice.in({{-53, 0, -17}, {53, 5.5F, 17}}), turn); };
  note(turn == 0 ? "A drone in 384 rooms on two storeys" : "The same, askew to the axes", "");
  const double ms = Sky(scene, kDrone).time_routes(trips_between(1000, spot), 90, 110);
  report("  A route of 100 m", ms, Aim::kAtMost, 1, " ms");
}

std::vector<Segment> trips_on_map12(std::size_t count) {
  Tracer tracer(map12().scene);
  Dice dice(1);
  return trips_between(count, [&] { return map12().floor.spot(tracer, dice).value(); });
}

void over_hills() {
  const Scene scene(std::make_shared<const Level>(hills()));
  test::Dice dice(1);
  const auto spot = [&] {
    const Vec2 point = flat(dice.in({Vec3(10), Vec3(kHillsSize - 10)}));
    return at_height(point, hill_height(point) + 1);
  };
  note("A drone over 2 km of hills", "");
  Sky(scene, kDrone).time_routes(trips_between(20, spot), 0, kInfinity);
}

// All are sent at once, with nothing baked.
void swarm() {
  constexpr int kTicks = 30 * 120;
  Sky sky(map12().scene, kDrone);
  test::Game game(WorldSetup{map12().scene.shared_level(),
                             {{"drone", kDrone, {}, {.avoidance = Avoidance{}}}}});
  game.tick_seconds = 1.0 / 30;
  EntityId count = 0;
  for (const Segment& trip : trips_on_map12(3000)) {
    if (count == 500 || sky.route_length(trip) == 0) continue;
    game.spawn(++count, "drone", 0, trip.start);
    game.order(count, MoveTo{trip.end});
  }
  std::vector<double> ticks;
  int ticks_pending = 0;
  for (int i = 0; i < kTicks; ++i) {
    const TickOutput* output = &game.tick();
    ticks.push_back(1e3 * (output->seconds.propose + output->seconds.step));
    if (std::ranges::count(output->moves.routes, RouteStatus::kNavmeshPending) > 0) ++ticks_pending;
  }
  int arrived = 0;
  for (EntityId id = 1; id <= count; ++id)
    arrived += game.move(id).state == MoveState::kArrived ? 1 : 0;
  note(fmt::format("{} drones sent across MAP12 at once", count),
       fmt::format("all have routes after {} ticks", ticks_pending));
  note("  Plans and steps, in a tick of the first ten seconds",
       fmt::format("median {:.2f} ms, slowest {:.2f}", median({ticks.begin(), ticks.begin() + 300}),
                   std::ranges::max(ticks)));
  report("  Have arrived after two minutes", 100.0 * arrived / count, Aim::kAtLeast, 99, "%");
}

}  // namespace

void flights() {
  tbb::task_arena(1).execute([] {
    for (const float turn : {0.0F, 0.5F}) through_a_building(turn);
    for (const Body& body : {kDrone, Body{.flies = true}}) {
      note(fmt::format("A flyer of radius {} on MAP12", body.radius), "");
      Sky(map12().scene, body).time_routes(trips_on_map12(300), 0, kInfinity);
    }
    swarm();
    over_hills();
  });
}

}  // namespace wary::bench
