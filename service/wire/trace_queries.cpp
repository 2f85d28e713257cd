// Raycast, Sweep and FindGround.
#include <absl/container/flat_hash_map.h>

#include "jobs/queries/queries.h"
#include "service/wire/packed.h"
#include "service/wire/queries.h"
#include "service/wire/query_rows.h"
#include "service/wire/rows.h"

namespace wary::wire {
namespace {

Channel read_channel(int channel) {
  switch (channel) {
    case v1::CHANNEL_UNSPECIFIED:
      return Channel::kAllButSky;
    case v1::CHANNEL_SIGHT:
      return Channel::kSight;
    case v1::CHANNEL_MOVEMENT:
      return Channel::kMovement;
    default:
      Path("channel").refuse(std::to_string(channel) + " is not a Channel");
  }
}

v1::Hits write_hits(std::span<const Hit> hits, const Scene& scene) {
  const Frame frame = scene.level().game_frame();
  v1::Hits out;
  bool* met = extend(out.mutable_hit(), hits.size());
  float* distances = extend(out.mutable_distances(), hits.size());
  float* normals = extend(out.mutable_normals(), 3 * hits.size());
  std::int32_t* indices = extend(out.mutable_object_indices(), hits.size());

  absl::flat_hash_map<std::uint64_t, std::int32_t> known;
  const auto index_of = [&](const Hit& hit) {
    const auto [place, added] =
        known.try_emplace(std::uint64_t{hit.mesh} << 32 | hit.part, out.objects_size());
    if (added) {
      v1::HitObject& object = *out.add_objects();
      object.set_mesh(scene.mesh(hit.mesh).name);
      if (hit.part != kNoPart) object.set_part(scene.part(hit.part).name);
    }
    return place->second;
  };
  for (const Hit& hit : hits) {
    *met++ = static_cast<bool>(hit);
    *distances++ = frame.length_out(hit.distance) + 0.0F;  // Never -0.
    put(frame.direction_out(hit.normal) + 0.0F, normals);  // Adding 0 turns -0 into 0.
    *indices++ = hit ? index_of(hit) : -1;
  }
  return out;
}

// A body takes the place of what is behind it.
void write_body_hits(std::span<const std::optional<BodyHit>> hits, const Frame& frame,
                     v1::Hits& out) {
  std::uint64_t* entities = extend(out.mutable_entities(), hits.size());
  bool* is_a_body = extend(out.mutable_hit_entity(), hits.size());
  for (int row = 0; row < std::ssize(hits); ++row) {
    const std::optional<BodyHit>& hit = hits[row];
    *entities++ = hit ? hit->entity : 0;
    *is_a_body++ = hit.has_value();
    if (!hit) continue;
    out.set_hit(row, true);
    out.set_distances(row, frame.length_out(hit->distance));
    float* normal = out.mutable_normals()->Mutable(3 * row);
    put(frame.direction_out(hit->normal) + 0.0F, normal);
  }
}

template <class Request>
std::span<const EntityId> read_ignored(const Request& request, std::size_t rows) {
  const std::span<const EntityId> ids(request.ignore().data(), request.ignore_size());
  if (!ids.empty() && !request.entities()) Path("ignore").refuse("needs entities");
  if (!ids.empty() && ids.size() != rows) {
    Path("ignore").refuse("must be empty, or have an id for each of the " + std::to_string(rows) +
                          " rows of starts, not " + std::to_string(ids.size()));
  }
  return ids;
}

// The level's hits, and those of the bodies in front of them.
v1::Hits write_hits(std::vector<Hit> hits, std::span<const std::optional<BodyHit>> bodies,
                    const Scene& scene) {
  for (std::size_t row = 0; row < hits.size(); ++row) {
    if (bodies[row]) hits[row] = {};
  }
  v1::Hits out = write_hits(hits, scene);
  write_body_hits(bodies, scene.level().game_frame(), out);
  return out;
}

// Only the rays that the level lets through need go on to the bodies.
void add_any_body(const Simulation& world, std::span<const Segment> rays,
                  std::span<const EntityId> ignored, std::span<bool> answers,
                  const Checkpoint& check) {
  std::vector<Hit> reaches(rays.size());
  for (std::size_t row = 0; row < rays.size(); ++row)
    reaches[row].distance = answers[row] ? 0 : glm::distance(rays[row].start, rays[row].end);
  const auto bodies = query::trace_bodies(world, rays, 0, std::nullopt, reaches, ignored, check);
  for (std::size_t row = 0; row < rays.size(); ++row) answers[row] = answers[row] || bodies[row];
}

void expect_length(const Reader& reader, std::span<const Segment> paths) {
  double meters = 0;
  for (const Segment& path : paths) meters += glm::distance(path.start, path.end);
  const float most = reader.limits().max_sweep_length;
  if (meters <= most) return;
  const double units = reader.frame().units_per_meter;
  Path("ends").refuse("a query's sweeps add up to at most " + number_text(most * units) +
                          " (--max-sweep-length), not " + number_text(meters * units),
                      StatusCode::kResourceExhausted);
}

}  // namespace

v1::Hits answer(const Reader& reader, const Simulation& world, const v1::RaycastRequest& request,
                const Checkpoint& check) {
  const Channel channel = read_channel(request.channel());
  const std::vector<Segment> rays = read_segments(reader, request.starts(), request.ends());
  const std::span<const EntityId> ignored = read_ignored(request, rays.size());
  if (request.any_hit()) {
    v1::Hits out;
    const std::span answers(extend(out.mutable_hit(), rays.size()), rays.size());
    query::any_hit(world, rays, channel, answers, check);
    if (request.entities()) add_any_body(world, rays, ignored, answers, check);
    return out;
  }
  std::vector<Hit> hits(rays.size());
  query::raycast(world, rays, channel, hits, check);
  if (!request.entities()) return write_hits(hits, world.scene());
  const auto bodies = query::trace_bodies(world, rays, 0, std::nullopt, hits, ignored, check);
  return write_hits(std::move(hits), bodies, world.scene());
}

v1::Hits answer(const Reader& reader, const Simulation& world, const v1::SweepRequest& request,
                const Checkpoint& check) {
  const float radius = read_radius(reader, request);
  const std::optional<float> height = read_height(reader, request);
  if (height && request.height() < 2 * request.radius()) {
    refuse_under(request.height(), 2 * request.radius(), "two radii", "height");
  }
  const std::vector<Segment> paths = read_segments(reader, request.starts(), request.ends());
  expect_length(reader, paths);
  const std::span<const EntityId> ignored = read_ignored(request, paths.size());
  std::vector<Hit> hits = query::sweep(world, paths, radius, height, check);
  if (!request.entities()) return write_hits(hits, world.scene());
  const auto bodies = query::trace_bodies(world, paths, radius, height, hits, ignored, check);
  return write_hits(std::move(hits), bodies, world.scene());
}

v1::Hits answer(const Reader& reader, const Simulation& world, const v1::FindGroundRequest& request,
                const Checkpoint& check) {
  const float max_distance = read_max_distance(reader, request);
  const std::vector<Vec3> points = read_points(reader, request.positions(), "positions");
  expect_traces(reader, points.size(), 1, "positions");
  return write_hits(query::find_ground(world, points, max_distance, check), world.scene());
}

}  // namespace wary::wire
