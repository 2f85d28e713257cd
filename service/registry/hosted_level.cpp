#include "service/registry/hosted_level.h"

#include "service/wire/level_chunks.h"
#include "service/wire/reader.h"

namespace wary {
namespace {

// Under this many metres across, or over the next, a level's unit is probably wrong.
constexpr float kSmallestLikelyLevel = 1;
constexpr float kLargestLikelyLevel = 50'000;

void add_warnings(const Extent& extent, const Frame& frame, v1::Level& out) {
  if (extent.triangles == 0) {
    out.add_warnings("the level has no triangles, so walkers have no ground");
    return;
  }
  const Vec3 size = extent.bounds.size();
  const float across = frame.length_in(std::max({size.x, size.y, size.z}));
  if (across < kSmallestLikelyLevel || across > kLargestLikelyLevel) {
    out.add_warnings("the level is " + number_text(across) +
                     " m across: check frame.units_per_meter");
  }
}

v1::Level describe(const LevelData& data, const ServerLimits& limits) {
  const Extent extent = measure(data);
  v1::Level out;
  out.set_triangles(extent.triangles);
  out.set_meshes(data.meshes.size());
  out.set_parts(data.parts.size());
  wire::write_frame(data.frame, *out.mutable_frame());
  if (extent.triangles > 0) {
    // The upload checked vertices and offsets, but a part can scale its mesh.
    const wire::Reader reader(data.frame, limits);
    reader.point(extent.bounds.min, "parts");
    reader.point(extent.bounds.max, "parts");
    wire::write_vec(extent.bounds.min, *out.mutable_min());
    wire::write_vec(extent.bounds.max, *out.mutable_max());
  }
  add_warnings(extent, data.frame, out);
  return out;
}

}  // namespace

HostedLevel build_level(const std::string& name, const std::string& digest, LevelData data,
                        const ServerLimits& limits) {
  HostedLevel hosted{nullptr, describe(data, limits)};
  hosted.description.set_name(name);
  hosted.description.set_digest(digest);
  try {
    hosted.level = std::make_shared<Level>(std::move(data));
  } catch (const LevelError& error) {
    throw Refusal(StatusCode::kInvalidArgument, "", error.what());
  }
  return hosted;
}

}  // namespace wary
