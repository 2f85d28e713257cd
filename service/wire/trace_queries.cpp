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
  if (request.any_hit()) {
    v1::Hits out;
    query::any_hit(world, rays, channel, {extend(out.mutable_hit(), rays.size()), rays.size()},
                   check);
    return out;
  }
  std::vector<Hit> hits(rays.size());
  query::raycast(world, rays, channel, hits, check);
  return write_hits(hits, world.scene());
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
  return write_hits(query::sweep(world, paths, radius, height, check), world.scene());
}

v1::Hits answer(const Reader& reader, const Simulation& world, const v1::FindGroundRequest& request,
                const Checkpoint& check) {
  const float max_distance = read_max_distance(reader, request);
  const std::vector<Vec3> points = read_points(reader, request.positions(), "positions");
  expect_traces(reader, points.size(), 1, "positions");
  return write_hits(query::find_ground(world, points, max_distance, check), world.scene());
}

}  // namespace wary::wire
