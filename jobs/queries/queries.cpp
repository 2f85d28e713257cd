#include "jobs/queries/queries.h"

#include "geometry/air/store.h"
#include "geometry/trace/wall_map.h"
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

std::vector<std::optional<BodyHit>> trace_bodies(const Simulation& world,
                                                 std::span<const Segment> paths, float radius,
                                                 std::optional<float> height,
                                                 std::span<const Hit> level_hits,
                                                 std::span<const EntityId> ignored,
                                                 const Checkpoint& check) {
  const Capsule capsule{radius, height.value_or(2 * radius)};
  const Vec3 to_feet = height ? Vec3(0) : -kUp * radius;
  std::vector<std::optional<BodyHit>> hits(paths.size());
  for_each_batch(paths.size(), check, [&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row) {
      hits[row] = wary::trace_bodies(
          world.world().index, capsule, {paths[row].start + to_feet, paths[row].end + to_feet},
          level_hits[row].distance, ignored.empty() ? std::nullopt : std::optional(ignored[row]));
    }
  });
  return hits;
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

}  // namespace wary::query
