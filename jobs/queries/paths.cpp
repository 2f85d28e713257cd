// FindPath: the shortest or the cheapest route, and one that keeps out of sight.
#include "geometry/air/doors.h"
#include "geometry/air/search.h"
#include "geometry/ground/route_search.h"
#include "geometry/walk/swim.h"
#include "jobs/queries/rounds.h"
#include "jobs/steering/route_upkeep.h"
#include "jobs/world/parallel.h"

namespace wary::query {
namespace {

FoundPath found_of(Path& path) {
  return {path.kind == Path::Kind::kWhole ? RouteStatus::kWhole : RouteStatus::kPartial,
          std::move(path.points), std::move(path.passages)};
}

// ---- On foot

std::unique_ptr<RouteSearch> begin(const Snapshot& snapshot, const Navmesh& navmesh,
                                   const Segment& trip, std::shared_ptr<Exposure> exposure) {
  Abilities abilities = abilities_of(snapshot.body);
  abilities.zones = snapshot.zones;
  abilities.exposure = std::move(exposure);
  return std::make_unique<RouteSearch>(navmesh, trip.start, trip.end, std::move(abilities));
}

FoundPath answer_of(RouteSearch& search, const Navmesh& navmesh, Vec3 start) {
  Path& path = search.path();
  if (path.kind == Path::Kind::kNone) return {RouteStatus::kOffNavmesh};
  const bool gets_on = glm::distance(flat(start), flat(path.start)) > navmesh.tiling().cell();
  if (gets_on && path.points[0] != path.start) path.points.insert(path.points.begin(), path.start);
  return found_of(path);
}

FoundPath search_through(const Snapshot& snapshot, Ground& ground, const Segment& trip,
                         const Checkpoint& check, const Checkpoint& check_bake) {
  const auto search = begin(snapshot, ground.navmesh(), trip, nullptr);
  while (!search->is_done()) {
    if (check) check();
    ground.bake_now(snapshot.parts, search->missing(), check_bake);
    if (ground.is_starved()) return {RouteStatus::kNoNavmesh};
    search->run(kBetweenChecks);
  }
  return answer_of(*search, ground.navmesh(), trip.start);
}

// ---- In the air

bool is_in_its_element(const Snapshot& snapshot, Vec3 feet) {
  return is_under_water(snapshot.parts.waters(), capsule_of(snapshot.body), feet) ==
         is_a_fish(snapshot.body);
}

// `parts` are as the flyer counts on finding them.
std::unique_ptr<AirSearch> begin(const Snapshot& snapshot, const std::shared_ptr<const Air>& air,
                                 const Arrangement& parts, const Segment& trip,
                                 std::shared_ptr<Exposure> exposure) {
  const Body& body = snapshot.body;
  return std::make_unique<AirSearch>(
      Surfaces(air->level(), parts),
      Flyer{capsule_of(body), body.speed, body.areas, snapshot.zones, std::move(exposure)}, trip,
      [air] { return air; });
}

FoundPath answer_of(AirSearch& search, const Snapshot& snapshot, Vec3 start) {
  Path& path = search.path();
  if (path.kind == Path::Kind::kNone || !is_in_its_element(snapshot, path.start))
    return {RouteStatus::kOffNavmesh};
  path.points.insert(path.points.begin(), path.start);
  if (snapshot.body.opens_doors) {
    path.passages =
        doors_along(snapshot.air->level(), snapshot.parts, capsule_of(snapshot.body), path.points);
  }
  if (path.start == start) path.points.erase(path.points.begin());
  return found_of(path);
}

FoundPath search_through(const Snapshot& snapshot, const std::shared_ptr<Air>& air,
                         const Segment& trip, const Checkpoint& check,
                         const Checkpoint& check_bake) {
  if (!is_in_its_element(snapshot, trip.start)) return {RouteStatus::kOffNavmesh};
  const Arrangement parts = DoorKeys{snapshot.body.opens_doors}.applied_to(snapshot.parts);
  const auto search = begin(snapshot, air, parts, trip, nullptr);
  for (; !search->is_done(); search->run(kBetweenChecks)) {
    if (check) check();
    for (; air->has_work(); air->bake(parts, kBetweenChecks)) {
      if (check_bake) check_bake();
    }
    if (search->is_starved()) return {RouteStatus::kNoNavmesh};
  }
  return answer_of(*search, snapshot, trip.start);
}

}  // namespace

std::vector<FoundPath> find_path(const Snapshot& snapshot, std::span<const Vec3> starts,
                                 std::span<const Vec3> goals, const Checkpoint& check,
                                 const Checkpoint& check_bake) {
  std::vector<FoundPath> paths(starts.size());
  for_each_run(paths.size(), 8, [&](std::size_t row, std::size_t end) {
    if (snapshot.air) {
      const auto air = std::make_shared<Air>(snapshot.air, stock_size(capsule_of(snapshot.body)));
      for (; row < end; ++row)
        paths[row] = search_through(snapshot, air, {starts[row], goals[row]}, check, check_bake);
      return;
    }
    Ground ground(snapshot.tiles);
    ground.set_links(snapshot.links);
    for (; row < end; ++row)
      paths[row] = search_through(snapshot, ground, {starts[row], goals[row]}, check, check_bake);
  });
  return paths;
}

// ---- Out of sight

struct FindHiddenPaths::Trip {
  Segment ends;
  Watcher watcher;
  std::unique_ptr<RouteSearch> on_foot;
  std::unique_ptr<AirSearch> by_air;
};

FindHiddenPaths::FindHiddenPaths(const Simulation& world, const Profile& profile,
                                 std::span<const Vec3> starts, std::span<const Vec3> goals,
                                 std::span<const Vec3> watchers)
    : Rounds(world, profile.body, starts.size()), paths_(starts.size()) {
  for (std::size_t row = 0; row < starts.size(); ++row) {
    trips_.push_back({{starts[row], goals[row]},
                      {watchers[row] + kUp * profile.body.eye_height,
                       profile.steering.exposed_range, profile.steering.exposed_cost}});
  }
}

FindHiddenPaths::~FindHiddenPaths() = default;

Survey::State FindHiddenPaths::take_turn(std::size_t row, Tracer& tracer) {
  using enum Survey::State;
  auto& [ends, watcher, on_foot, by_air] = trips_[row];
  const Body& body = snapshot().body;
  const Navmesh* navmesh = body.flies ? nullptr : &medium().ground->navmesh();
  FoundPath& path = paths_[row];
  if (is_starved() || (body.flies && !is_in_its_element(snapshot(), ends.start))) {
    path = {is_starved() ? RouteStatus::kNoNavmesh : RouteStatus::kOffNavmesh};
    return kDone;
  }
  if (!on_foot && !by_air) {
    auto exposure = upkeep::exposure_to(&watcher, tracer.scene(), body);
    if (body.flies) {
      by_air = begin(snapshot(), medium().air, *medium().parts, ends, std::move(exposure));
    } else {
      on_foot = begin(snapshot(), *navmesh, ends, std::move(exposure));
    }
  }
  if (by_air) {
    by_air->run(kBetweenChecks);
    if (!by_air->is_done()) return by_air->awaits_tile() ? kAwaitsTiles : kGoing;
    path = answer_of(*std::exchange(by_air, nullptr), snapshot(), ends.start);
  } else {
    on_foot->run(kBetweenChecks);
    for (const TileKey key : on_foot->missing()) medium().ground->want(key, Ground::kUrgent);
    if (!on_foot->is_done()) return on_foot->missing().empty() ? kGoing : kAwaitsTiles;
    path = answer_of(*std::exchange(on_foot, nullptr), *navmesh, ends.start);
  }
  std::vector<Vec3> way{ends.start};
  way.insert(way.end(), path.points.begin(), path.points.end());
  path.exposure = length_in_sight(tracer, watcher, body.eye_height, way, navmesh);
  return kDone;
}

}  // namespace wary::query
