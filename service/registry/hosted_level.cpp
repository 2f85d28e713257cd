#include "service/registry/hosted_level.h"

#include "geometry/inspection.h"
#include "geometry/walk/navmesh_build.h"
#include "service/wire/level_chunks.h"
#include "service/wire/reader.h"

namespace wary {
namespace {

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
  // Only now are the level's indices and transforms known to be sound.
  const Inspection found = inspect(hosted.level->data(), hosted.level->extent());
  for (const std::string& warning : found.warnings) hosted.description.add_warnings(warning);
  hosted.navmeshes = std::make_shared<Navmeshes>(hosted.level);
  return hosted;
}

}  // namespace wary
