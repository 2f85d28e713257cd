#include "jobs/queries/queries.h"

#include "geometry/walk/navmesh_build.h"
#include "jobs/flee/cover.h"
#include "jobs/flee/threat_map.h"
#include "jobs/steering/look_ahead.h"
#include "jobs/world/parallel.h"
#include "jobs/world/world.h"

namespace wary::query {
namespace {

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
  constexpr std::size_t kBatch = 16 * Bvh::kPacket;
  for_each_run((rays + kBatch - 1) / kBatch, 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin * kBatch; first < std::min(rays, end * kBatch);
         first += kBatch) {
      if (check) check();
      trace(first, std::min(kBatch, rays - first));
    }
  });
}

// A body's navmesh, finished, with the world's parts on it.
struct Ground {
  Ground(const Simulation& world, const Body& body)
      : build(world.navmeshes().find(walker_of(body))), terrain(build->finish(), world.scene()) {}

  RouteStatus status() const {
    return terrain.mesh().polygons().empty() ? RouteStatus::kNoNavmesh : RouteStatus::kWhole;
  }

  std::shared_ptr<NavmeshBuild> build;
  Terrain terrain;
};

}  // namespace

void any_hit(const Simulation& world, std::span<const Segment> rays, Channel channel,
             std::span<bool> answers, const Checkpoint& check) {
  for_each_batch(rays.size(), check, [&](std::size_t first, std::size_t count) {
    world.scene().blocked(rays.subspan(first, count), channel, answers.subspan(first, count));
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
    thread_local std::vector<Nearby> found;
    world.world().index.touching({centres[row], radius}, most, kNoSlot, found);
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
    const Locomotion legs(tracer, body);
    const Threat threat{threats[row], body};
    const Situation situation{legs, legs.ease_out(positions[row]), {&threat, 1}, settings, 0};
    const bool in_cover = (body.flies || can_stand(tracer, walker_of(body), situation.feet)) &&
                          situation.hidden_at(situation.feet) &&
                          !situation.threat_reaches(situation.feet);
    return in_cover ? situation.feet : find_corner(situation, corners);
  });
}

std::vector<FleePlan> plan_flee(const Simulation& world, const Profile& profile,
                                std::span<const Vec3> positions, std::span<const Vec3> threats,
                                std::uint64_t seed, const Checkpoint& check) {
  std::optional<Ground> ground;
  if (profile.flee.planner == Planner::kEscape && !profile.body.flies)
    ground.emplace(world, profile.body);
  return answer_rows(world, positions.size(), check, [&](std::size_t row, Tracer& tracer) {
    const Locomotion legs(tracer, profile.body);
    const Threat threat{threats[row], profile.body};
    Situation situation{legs,
                        legs.ease_out(positions[row]),
                        {&threat, 1},
                        profile.flee,
                        profile.steering.arrive_distance};
    std::optional<ThreatMaps> maps;
    if (ground) {
      situation.mesh = ground->status();
      situation.maps = &maps.emplace(ground->terrain);
    }
    return wary::plan_flee(situation, Random(seed, row, 0));
  });
}

std::vector<FoundPath> find_path(const Simulation& world, const Body& body,
                                 std::span<const Vec3> starts, std::span<const Vec3> goals,
                                 const Checkpoint& check) {
  const Ground ground(world, body);
  return answer_rows(world, starts.size(), check,
                     [&](std::size_t row, Tracer& /*tracer*/) -> FoundPath {
                       if (ground.status() != RouteStatus::kWhole) return {ground.status()};
                       auto path = wary::find_path(ground.terrain, starts[row], goals[row]);
                       if (!path) return {RouteStatus::kOffNavmesh};
                       return {path->complete ? RouteStatus::kWhole : RouteStatus::kPartial,
                               std::move(path->points)};
                     });
}

}  // namespace wary::query
