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
constexpr int kPairTries = 20;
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

// Finds places that are fit to start from.
struct Scout {
  Vec3 aloft(Vec3 feet) const {
    const Capsule capsule = capsule_of(Body());
    if (!options.flyers) return feet;
    return fly(tracer, capsule, ease_out(tracer, capsule, feet), kUp * kTakeOff).feet;
  }

  // On the floor, about as far from `npc` as a threat starts.
  std::optional<Vec3> spot_near(Vec3 npc) const {
    std::vector<Vec3> around;
    floor.points_around(npc + dice.heading() * dice.between(kLeastApart, kMostApart), around);
    return around.empty() ? std::nullopt : floor.spot(tracer, dice, around);
  }

  bool can_hunt(Vec3 threat, Vec3 npc) const {
    const float apart = glm::distance(threat, npc);
    const Vec3 eyes = kUp * Body().eye_height;
    if (apart < kLeastApart || apart > kMostApart ||
        tracer.blocked({npc + eyes, threat + eyes}, Channel::kSight)) {
      return false;
    }
    if (options.flyers) return fly(tracer, capsule_of(Body()), threat, npc - threat).complete;
    return query::find_path(snapshot, {&threat, 1}, {&npc, 1})[0].status == RouteStatus::kWhole;
  }

  std::optional<Start> try_start() const {
    const auto npc = floor.spot(tracer, dice);
    const auto threat = npc ? spot_near(*npc) : std::nullopt;
    if (!threat) return std::nullopt;
    Start start{aloft(*npc), aloft(*threat)};
    if (room_around(navmesh, *npc) < kLeastArea || !can_hunt(start.threat, start.npc)) return {};
    if (options.hunters != Hunters::kPair) return start;
    for (int tries = 0; tries < kPairTries; ++tries) {
      const auto second = spot_near(*npc);
      if (!second || glm::dot(flat(*second - *npc), flat(*threat - *npc)) > 0) continue;
      start.second_threat = aloft(*second);
      if (can_hunt(*start.second_threat, start.npc)) return start;
    }
    return std::nullopt;
  }

  Tracer& tracer;
  const Floor& floor;
  const query::Snapshot& snapshot;
  const Navmesh& navmesh;
  const ArenaOptions& options;
  Dice& dice;
};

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
      ground_(tiles_->find(Walker())),
      oracle_(level_->data()) {
  const Simulation world({.level = level_, .tiles = tiles_});
  const query::Snapshot snapshot(world, Body());
  const Navmesh& navmesh = ground_.navmesh();
  // With the empty tiles round the level's, so that a hunter's search never waits for one.
  std::set<TileKey> keys;
  for (const TileKey key : tiles_of(*level_, navmesh.tiling(), snapshot.parts)) {
    TileRange{{key.x - 2, key.z - 2}, {key.x + 2, key.z + 2}}.for_each(
        [&](TileKey near) { keys.insert(near); });
  }
  ground_.bake_now(snapshot.parts, std::vector(keys.begin(), keys.end()));
  Tracer tracer(world.scene());
  for (std::size_t i = 0; i < options.starts; ++i) {
    Dice dice(options.seed, i);
    std::optional<Start> start;
    for (int tries = 0; !start && tries < kTries; ++tries) {
      start = Scout{tracer, floor, snapshot, navmesh, options, dice}.try_start();
    }
    if (!start) throw std::runtime_error(why_no_start(tracer, floor, navmesh));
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
    score.survived_seconds += hunt.survived_seconds;
    score.exposed_seconds += watch.exposed_seconds;
    score.stuck += hunt.stuck || watch.stuck;
    score.violations += hunt.violations + watch.violations;
    score.cornered += hunt.cornered || watch.cornered;
    score.gave_up += hunt.gave_up || watch.gave_up;
    score.hunter_stalled += hunt.hunter_stalled && !hunt.caught;
    score.fallback += hunt.fallback_ticks + watch.fallback_ticks;
    ticks += hunt.ticks + watch.ticks;
  }
  for (double* sum : {&score.caught, &score.survived_seconds, &score.exposed_seconds, &score.stuck,
                      &score.cornered, &score.gave_up, &score.hunter_stalled}) {
    *sum /= static_cast<double>(starts_.size());
  }
  score.fallback /= ticks;
  return score;
}

}  // namespace wary
