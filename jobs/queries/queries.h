// Batched questions about a world as its last tick left it, in Wary's frame. They change nothing,
// answer row for row, and run in parallel in the caller's oneTBB arena. Callers check the numbers.
// `check` comes before each row, or each few hundred rays.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/checkpoint.h"
#include "geometry/ground/furniture.h"
#include "geometry/ground/ground.h"
#include "geometry/trace/hit.h"
#include "jobs/flee/plan.h"
#include "jobs/steering/sphere_average.h"
#include "jobs/tick/simulation.h"
#include "jobs/world/body_traces.h"

namespace wary::query {

inline constexpr Effort kBetweenChecks = 20'000;  // Of a search.

// `answers` and `hits` have a place for each ray.
void any_hit(const Simulation& world, std::span<const Segment> rays, Channel channel,
             std::span<bool> answers, const Checkpoint& check = {});
void raycast(const Simulation& world, std::span<const Segment> rays, Channel channel,
             std::span<Hit> hits, const Checkpoint& check = {});

// A capsule's feet follow each path; with no height, a sphere's centre does.
std::vector<Hit> sweep(const Simulation& world, std::span<const Segment> paths, float radius,
                       std::optional<float> height, const Checkpoint& check = {});

// The body that each of those sweeps meets short of its hit on the level; with no radius, each ray.
// `ignored` is empty, or has an id for each row.
std::vector<std::optional<BodyHit>> trace_bodies(const Simulation& world,
                                                 std::span<const Segment> paths, float radius,
                                                 std::optional<float> height,
                                                 std::span<const Hit> level_hits,
                                                 std::span<const EntityId> ignored,
                                                 const Checkpoint& check = {});

// The first solid surface under each point, within `max_distance`. A point up to 5 cm under a
// floor finds that floor, at a negative distance.
std::vector<Hit> find_ground(const Simulation& world, std::span<const Vec3> points,
                             float max_distance, const Checkpoint& check = {});

// The tangible entities that touch each sphere, nearest first, at most `most` (up to 256) each.
std::vector<std::vector<EntityId>> overlap(const Simulation& world, std::span<const Vec3> centres,
                                           float radius, std::uint32_t most,
                                           const Checkpoint& check = {});

std::vector<SphereAverage> avoid_obstacles(const Simulation& world, std::span<const Vec3> origins,
                                           const Avoidance& avoidance,
                                           const Checkpoint& check = {});

// A walker's look-ahead: the wanted heading if it is clear, else another, else nothing. Headings
// are horizontal unit vectors.
std::vector<std::optional<Vec3>> find_clear_heading(const Simulation& world, const Body& body,
                                                    std::span<const Vec3> positions,
                                                    std::span<const Vec3> headings,
                                                    const Avoidance& avoidance,
                                                    const Checkpoint& check = {});

// The nearest corner that hides the body from that row's threat; where it stands, if that does.
std::vector<std::optional<Vec3>> find_cover(const Simulation& world, const Body& body,
                                            std::span<const Vec3> positions,
                                            std::span<const Vec3> threats,
                                            const CornerSearch& corners,
                                            const Checkpoint& check = {});

// What baking for one body needs of a world. The world may tick on while it is used.
struct Snapshot {
  Snapshot(const Simulation& world, const Body& of);

  Body body;
  std::shared_ptr<TileStore> tiles;  // For a walker,
  std::shared_ptr<AirStore> air;     // or else for a flyer.
  Arrangement parts;
  std::shared_ptr<const OpenLinks> links;
  std::shared_ptr<const Zones> zones;
};

// What the escape planner needs for walkers at these positions.
std::unique_ptr<Ground> chart_escapes(const Snapshot& snapshot, const FleeSettings& settings,
                                      std::span<const Vec3> positions,
                                      const Checkpoint& check = {});

// The goal that an NPC of this profile would pick. Randomness comes from `seed` and the row.
// `ground` is null unless it escapes on foot.
std::vector<FleePlan> plan_flee(const Simulation& world, const Profile& profile,
                                const Ground* ground, std::span<const Vec3> positions,
                                std::span<const Vec3> threats, std::uint64_t seed,
                                const Checkpoint& check = {});

struct FoundPath {
  RouteStatus status = RouteStatus::kNone;  // kWhole, kPartial, kNoNavmesh or kOffNavmesh.
  std::vector<Vec3> points;                 // The ends of straight legs, without the start.
  std::vector<Passage> passages;
  float exposure = 0;  // Metres in sight, of one that was to keep out of it.
};

// A body's way from each start to its goal. It bakes the tiles that it comes to, with
// `check_bake` in between.
std::vector<FoundPath> find_path(const Snapshot& snapshot, std::span<const Vec3> starts,
                                 std::span<const Vec3> goals, const Checkpoint& check = {},
                                 const Checkpoint& check_bake = {});

}  // namespace wary::query
