#include "jobs/queries/queries.h"

#include "geometry/air/doors.h"
#include "geometry/air/search.h"
#include "geometry/ground/route_search.h"
#include "geometry/trace/wall_map.h"
#include "geometry/walk/swim.h"
#include "jobs/flee/cover.h"
#include "jobs/flee/escape.h"
#include "jobs/flee/threat_map.h"
#include "jobs/orders/navigation.h"
#include "jobs/steering/look_ahead.h"
#include "jobs/world/neighbourhood.h"
#include "jobs/world/parallel.h"
#include "jobs/world/world.h"

namespace wary::query {
namespace {

constexpr std::size_t kRaysInABatch = 16 * Bvh::kPacket;

// `answer(row, tracer)` for each of `rows`, in parallel.
template <class Answer>
auto answer_rows(const Simulation& world, std::size_t rows, const Checkpoint& check,
                 const Answer& answer) {
  std::vector<std::invoke_result_t<Answer, std::size_t, Tracer&>> answers(rows);
  for_each_tracing(world.scene(), rows, 16, [&](std::size_t row, Tracer& tracer) {
    if (check) check();
    answers[row] = answer(row, tracer);
  });
  return answers;
}

// Runs start on whole packets, so that a ray has the same company at any thread count.
template <class Trace>
void for_each_batch(std::size_t rays, const Checkpoint& check, const Trace& trace) {
  constexpr std::size_t kBatch = kRaysInABatch;
  for_each_run((rays + kBatch - 1) / kBatch, 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin * kBatch; first < std::min(rays, end * kBatch);
         first += kBatch) {
      if (check) check();
      trace(first, std::min(kBatch, rays - first));
    }
  });
}

// Rays to points one above another, as on one body, first look for a wall together.
void block_sight(const Scene& scene, std::span<const Segment> rays, std::span<bool> answers) {
  constexpr std::size_t kMostTogether = 8;
  thread_local std::vector<Segment> open;
  open.clear();
  for (std::size_t first = 0, count = 0; first < rays.size(); first += count) {
    const auto [eye, end] = rays[first];
    std::array<float, kMostTogether> heights;
    for (count = 0; count < std::min(kMostTogether, rays.size() - first); ++count) {
      const Segment& next = rays[first + count];
      if (next.start != eye || flat(next.end) != flat(end)) break;
      heights[count] = next.end.y;
    }
    const unsigned hidden =
        scene.level().walls().hide(eye, horizontal(end), std::span(heights).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      answers[first + i] = (hidden >> i & 1) != 0;
      if (!answers[first + i]) open.push_back(rays[first + i]);
    }
  }
  std::array<bool, kRaysInABatch> blocked;
  scene.blocked(open, Channel::kSight, std::span(blocked).first(open.size()));
  std::size_t next = 0;
  for (bool& answer : answers) answer = answer || blocked[next++];
}

constexpr Effort kBetweenChecks = 20'000;

FoundPath search_through(const Snapshot& snapshot, Ground& ground, Vec3 start, Vec3 goal,
                         const Checkpoint& check, const Checkpoint& check_bake) {
  Abilities abilities = abilities_of(snapshot.body);
  abilities.zones = snapshot.zones;
  RouteSearch search(ground.navmesh(), start, goal, std::move(abilities));
  while (!search.is_done()) {
    if (check) check();
    ground.bake_now(snapshot.parts, search.missing(), check_bake);
    if (ground.is_starved()) return {RouteStatus::kNoNavmesh};
    search.run(kBetweenChecks);
  }
  Path& path = search.path();
  if (path.kind == Path::Kind::kNone) return {RouteStatus::kOffNavmesh};
  const bool gets_on =
      glm::distance(flat(start), flat(path.start)) > ground.navmesh().tiling().cell();
  if (gets_on && path.points[0] != path.start) path.points.insert(path.points.begin(), path.start);
  return {path.kind == Path::Kind::kWhole ? RouteStatus::kWhole : RouteStatus::kPartial,
          std::move(path.points), std::move(path.passages)};
}

FoundPath search_through(const Snapshot& snapshot, const std::shared_ptr<Air>& air,
                         const Segment& trip, const Checkpoint& check,
                         const Checkpoint& check_bake) {
  const Body& body = snapshot.body;
  const bool is_wet = is_under_water(snapshot.parts.waters(), capsule_of(body), trip.start);
  if (is_wet != is_a_fish(body)) return {RouteStatus::kOffNavmesh};
  const Arrangement parts = DoorKeys{body.opens_doors}.applied_to(snapshot.parts);
  AirSearch search({air->level(), parts},
                   {capsule_of(body), body.speed, body.areas, snapshot.zones}, trip,
                   [&] { return air; });
  for (; !search.is_done(); search.run(kBetweenChecks)) {
    if (check) check();
    for (; air->has_work(); air->bake(parts, kBetweenChecks)) {
      if (check_bake) check_bake();
    }
    if (search.is_starved()) return {RouteStatus::kNoNavmesh};
  }
  Path& path = search.path();
  if (path.kind == Path::Kind::kNone ||
      is_under_water(parts.waters(), capsule_of(body), path.start) != is_wet) {
    return {RouteStatus::kOffNavmesh};
  }
  path.points.insert(path.points.begin(), path.start);
  if (snapshot.body.opens_doors)
    path.passages =
        doors_along(air->level(), snapshot.parts, capsule_of(snapshot.body), path.points);
  if (path.start == trip.start) path.points.erase(path.points.begin());
  return {path.kind == Path::Kind::kWhole ? RouteStatus::kWhole : RouteStatus::kPartial,
          std::move(path.points), std::move(path.passages)};
}

}  // namespace

void any_hit(const Simulation& world, std::span<const Segment> rays, Channel channel,
             std::span<bool> answers, const Checkpoint& check) {
  for_each_batch(rays.size(), check, [&](std::size_t first, std::size_t count) {
    const auto batch = rays.subspan(first, count);
    if (channel == Channel::kSight && !world.world().plain) {
      return block_sight(world.scene(), batch, answers.subspan(first, count));
    }
    world.scene().blocked(batch, channel, answers.subspan(first, count));
  });
}

void raycast(const Simulation& world, std::span<const Segment> rays, Channel channel,
             std::span<Hit> hits, const Checkpoint& check) {
  for_each_batch(rays.size(), check, [&](std::size_t first, std::size_t count) {
    world.scene().raycast(rays.subspan(first, count), channel, hits.subspan(first, count));
  });
}

std::vector<Hit> sweep(const Simulation& world, std::span<const Segment> paths, float radius,
                       std::optional<float> height, const Checkpoint& check) {
  const Capsule capsule{radius, height.value_or(2 * radius)};
  const Vec3 to_feet = height ? Vec3(0) : -kUp * radius;
  return answer_rows(world, paths.size(), check, [&](std::size_t row, Tracer& tracer) {
    return tracer.sweep(capsule, {paths[row].start + to_feet, paths[row].end + to_feet});
  });
}

std::vector<Hit> find_ground(const Simulation& world, std::span<const Vec3> points,
                             float max_distance, const Checkpoint& check) {
  constexpr float kSunk = 0.05F;
  return answer_rows(world, points.size(), check, [&](std::size_t row, Tracer& tracer) {
    const Vec3 point = points[row];
    Hit hit = tracer.raycast({point + kUp * kSunk, point - kUp * max_distance}, Channel::kSolid);
    hit.distance = hit ? hit.distance - kSunk : max_distance;
    return hit;
  });
}

std::vector<std::vector<EntityId>> overlap(const Simulation& world, std::span<const Vec3> centres,
                                           float radius, std::uint32_t most,
                                           const Checkpoint& check) {
  return answer_rows(world, centres.size(), check, [&](std::size_t row, Tracer& /*tracer*/) {
    const std::span<const Nearby> found = touching(world.world().index, centres[row], radius, most);
    std::vector<EntityId> ids;
    ids.reserve(found.size());
    for (const Nearby& each : found) ids.push_back(each.figure->id);
    return ids;
  });
}

std::vector<SphereAverage> avoid_obstacles(const Simulation& world, std::span<const Vec3> origins,
                                           const Avoidance& avoidance, const Checkpoint& check) {
  return answer_rows(world, origins.size(), check, [&](std::size_t row, Tracer& tracer) {
    return average_sphere(tracer, origins[row], avoidance);
  });
}

std::vector<std::optional<Vec3>> find_clear_heading(const Simulation& world, const Body& body,
                                                    std::span<const Vec3> positions,
                                                    std::span<const Vec3> headings,
                                                    const Avoidance& avoidance,
                                                    const Checkpoint& check) {
  return answer_rows(world, positions.size(), check, [&](std::size_t row, Tracer& tracer) {
    const Locomotion legs(tracer, body);
    const auto clear = wary::find_clear_heading(legs, legs.ease_out(positions[row]), headings[row],
                                                avoidance.distance, avoidance);
    return clear ? std::optional(clear->heading) : std::nullopt;
  });
}

std::vector<std::optional<Vec3>> find_cover(const Simulation& world, const Body& body,
                                            std::span<const Vec3> positions,
                                            std::span<const Vec3> threats,
                                            const CornerSearch& corners, const Checkpoint& check) {
  const FleeSettings settings;
  return answer_rows(world, positions.size(), check, [&](std::size_t row, Tracer& tracer) {
    const Locomotion legs = Locomotion(tracer, body).shunning();
    const Threat threat{threats[row], body};
    const Situation situation{legs, legs.ease_out(positions[row]), {&threat, 1}, settings, 0};
    const bool in_cover = (body.flies || can_stand(tracer, walker_of(body), situation.feet)) &&
                          situation.hidden_at(situation.feet) &&
                          !situation.threat_reaches(situation.feet);
    return in_cover ? situation.feet : find_corner(situation, corners);
  });
}

Snapshot::Snapshot(const Simulation& world, const Body& of)
    : body(of),
      tiles(body.flies ? nullptr : world.navigation().tiles().find(walker_of(body))),
      air(body.flies ? AirStore::of(world.navigation().tiles()) : nullptr),
      parts(world.navigation().furniture().as_placed()),
      links(world.navigation().links().open()),
      zones(world.scene().volumes().zones()) {}

std::unique_ptr<Ground> chart_escapes(const Snapshot& snapshot, const FleeSettings& settings,
                                      std::span<const Vec3> positions, const Checkpoint& check) {
  auto ground = std::make_unique<Ground>(snapshot.tiles);
  ground->set_links(snapshot.links);
  for (const Vec3 feet : positions)
    ground->is_charted(escape_ground(ground->navmesh(), feet, settings));
  ground->bake_now(snapshot.parts, {}, check);
  return ground;
}

std::vector<FleePlan> plan_flee(const Simulation& world, const Profile& profile,
                                const Ground* ground, std::span<const Vec3> positions,
                                std::span<const Vec3> threats, std::uint64_t seed,
                                const Checkpoint& check) {
  return answer_rows(world, positions.size(), check, [&](std::size_t row, Tracer& tracer) {
    const Locomotion legs = Locomotion(tracer, profile.body).shunning();
    const Threat threat{threats[row], profile.body};
    Situation situation{legs,
                        legs.ease_out(positions[row]),
                        {&threat, 1},
                        profile.flee,
                        profile.steering.arrive_distance};
    std::optional<ThreatMaps> maps;
    if (ground != nullptr) {
      situation.mesh = ground->is_starved() ? RouteStatus::kNoNavmesh : RouteStatus::kWhole;
      situation.maps = &maps.emplace(ground->navmesh());
    }
    return wary::plan_flee(situation, Random(seed, row, 0));
  });
}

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
      paths[row] = search_through(snapshot, ground, starts[row], goals[row], check, check_bake);
  });
  return paths;
}

}  // namespace wary::query
