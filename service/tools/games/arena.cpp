#include "service/tools/games/arena.h"

#include <set>
#include <stdexcept>

#include <oneapi/tbb/parallel_for.h>

#include "geometry/ground/flood.h"
#include "geometry/walk/fly.h"
#include "jobs/queries/queries.h"

namespace wary {
namespace {

constexpr float kLeastApart = 5;   // Metres.
constexpr float kMostApart = 12;   // Metres.
constexpr float kLeastArea = 400;  // Square metres.
constexpr float kTakeOff = 1;      // Metres that flyers start above the floor, given room.
constexpr int kTries = 2000;
constexpr int kRoomTries = 200;

// The square metres of navmesh that a walker there can get to, counted no further than is enough.
float room_around(const Navmesh& navmesh, Vec3 feet) {
  const auto start = navmesh.locate(feet, {1, 1, 1});
  if (!start) return 0;
  Flood flood(navmesh, *start);
  std::set<const Polygon*> reached;
  float area = 0;
  for (auto node = flood.next(); node && area < kLeastArea; node = flood.next()) {
    const Polygon* polygon = flood[*node].polygon;
    if (reached.insert(polygon).second) area += polygon->area();
    flood.spread(*node);
  }
  return area;
}

std::optional<Start> try_start(Tracer& tracer, const Floor& floor, const query::Snapshot& terrain,
                               const Navmesh& navmesh, bool flyers, Dice& dice) {
  const auto npc = floor.spot(tracer, dice);
  if (!npc) return std::nullopt;
  std::vector<Vec3> around;
  floor.points_around(*npc + dice.heading() * dice.between(kLeastApart, kMostApart), around);
  const auto threat = around.empty() ? std::nullopt : floor.spot(tracer, dice, around);
  if (!threat) return std::nullopt;

  const Body body;
  Start start{*npc, *threat};
  if (flyers) {
    for (Vec3* feet : {&start.npc, &start.threat}) {
      *feet =
          fly(tracer, capsule_of(body), ease_out(tracer, capsule_of(body), *feet), kUp * kTakeOff)
              .feet;
    }
  }
  const float apart = glm::distance(start.npc, start.threat);
  const Vec3 eyes = kUp * body.eye_height;
  if (apart < kLeastApart || apart > kMostApart ||
      tracer.blocked({start.npc + eyes, start.threat + eyes}, Channel::kSight) ||
      room_around(navmesh, *npc) < kLeastArea) {
    return std::nullopt;
  }
  if (flyers) {
    if (!fly(tracer, capsule_of(body), start.threat, start.npc - start.threat).complete)
      return std::nullopt;
  } else if (query::find_path(terrain, {&*threat, 1}, {&*npc, 1})[0].status !=
             RouteStatus::kWhole) {
    return std::nullopt;
  }
  return start;
}

std::string why_no_start(Tracer& tracer, const Floor& floor, const Navmesh& navmesh) {
  if (floor.points().empty()) return "the level has no floor; `wary level info` may say why";
  Dice dice(0);
  float most = 0;
  for (int i = 0; i < kRoomTries && most < kLeastArea; ++i) {
    const auto spot = floor.spot(tracer, dice);
    if (spot) most = std::max(most, room_around(navmesh, *spot));
  }
  const auto whole = [](double number) { return std::to_string(static_cast<long>(number)); };
  if (most >= kLeastArea) {
    return "too few places on the level are " + whole(kLeastApart) + " to " + whole(kMostApart) +
           " m apart with a clear view and a way between them";
  }
  const Vec3 size = floor.bounds().size() + floor.grid().spacing();
  return "a start needs " + whole(kLeastArea) +
         " square metres for a walker to move in, clear of walls and ledges, and the level's "
         "largest connected area has " +
         whole(most) + " (its floor is " + whole(std::round(size.x)) + " m by " +
         whole(std::round(size.z)) + " m: if the scale is wrong, set --file-units-per-meter)";
}

}  // namespace

Arena::Arena(std::shared_ptr<const Level> level, const Floor& floor, const ArenaOptions& options)
    : level_(std::move(level)),
      options_(options),
      tiles_(std::make_shared<TileStores>(level_)),
      oracle_(level_->data()) {
  const Simulation world({.level = level_, .tiles = tiles_});
  const query::Snapshot terrain(world, Body());
  Ground ground(terrain.tiles);
  ground.bake_now(terrain.parts, tiles_of(*level_, ground.navmesh().tiling(), terrain.parts));
  Tracer tracer(world.scene());
  for (std::size_t i = 0; i < options.starts; ++i) {
    Dice dice(options.seed, i);
    std::optional<Start> start;
    for (int tries = 0; !start && tries < kTries; ++tries) {
      start = try_start(tracer, floor, terrain, ground.navmesh(), options.flyers, dice);
    }
    if (!start) throw std::runtime_error(why_no_start(tracer, floor, ground.navmesh()));
    starts_.push_back(*start);
  }
}

Score Arena::play(Planner planner) const {
  Score score;
  score.hunts.resize(starts_.size());
  score.watches.resize(starts_.size());
  tbb::parallel_for(std::size_t{0}, starts_.size(), [&](std::size_t i) {
    // A tick's own parallel loops must not pick up another run while they wait.
    tbb::this_task_arena::isolate([&] {
      score.hunts[i] = play_run(planner, i, Foe::kHunter);
      score.watches[i] = play_run(planner, i, Foe::kSentry);
    });
  });

  double ticks = 0;
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    const ArenaRun& hunt = score.hunts[i];
    const ArenaRun& watch = score.watches[i];
    score.caught += hunt.caught;
    score.exposed_seconds += watch.exposed_seconds;
    score.stuck += hunt.stuck || watch.stuck;
    score.violations += hunt.violations + watch.violations;
    score.cornered += hunt.cornered || watch.cornered;
    score.gave_up += hunt.gave_up || watch.gave_up;
    score.hunter_stalled += hunt.hunter_stalled && !hunt.caught;
    score.fallback += hunt.fallback_ticks + watch.fallback_ticks;
    ticks += hunt.ticks + watch.ticks;
  }
  for (double* sum : {&score.caught, &score.exposed_seconds, &score.stuck, &score.cornered,
                      &score.gave_up, &score.hunter_stalled}) {
    *sum /= static_cast<double>(starts_.size());
  }
  score.fallback /= ticks;
  return score;
}

}  // namespace wary
