#include "service/host/hosted_level.h"

#include "geometry/ground/links.h"
#include "geometry/ground/tile_store.h"
#include "geometry/inspection.h"
#include "geometry/trace/heightfield.h"
#include "geometry/trace/wall_map.h"
#include "service/base/log.h"
#include "service/wire/level_chunks.h"
#include "service/wire/reader.h"

namespace wary {
namespace {

// Measured: what a level's trees hold, and what more they need while they are built.
constexpr std::size_t kTriangleBytes = 160;
constexpr std::size_t kTriangleScaffoldBytes = 50;
constexpr std::size_t kMeshBytes = 1024;
constexpr std::size_t kPrefabBytes = 8192;  // It has trees of its own.
constexpr std::size_t kNameBytes = 96;      // A place in a table of names.

struct LevelBytes {
  std::size_t data = 0;
  std::size_t trees = 0;
  std::size_t scaffold = 0;
};

LevelBytes bytes_of(const LevelData& level) {
  LevelBytes bytes;
  for (const Mesh& mesh : level.meshes) {
    bytes.data += sizeof mesh + kNameBytes + mesh.name.size() + mesh.area.size() +
                  mesh.vertices.size() * sizeof(Vec3) + mesh.indices.size() * sizeof(std::uint32_t);
    bytes.trees +=
        (mesh.prefab ? kPrefabBytes : kMeshBytes) + mesh.triangle_count() * kTriangleBytes;
    bytes.scaffold += mesh.triangle_count() * kTriangleScaffoldBytes;
  }
  for (const Terrain& terrain : level.terrains) {
    bytes.data +=
        sizeof terrain + kNameBytes + terrain.name.size() + std::span(terrain.heights).size_bytes();
    bytes.trees += kMeshBytes + Heightfield::bytes_for(terrain);
  }
  for (const Part& part : level.parts)
    bytes.data += sizeof part + part.name.size() + part.mesh.size();
  for (const Link& link : level.links)
    bytes.data += sizeof link + link.name.size() + link.area.size();
  for (const Volume& volume : level.volumes)
    bytes.data += sizeof volume + volume.name.size() + volume.area.size();
  return bytes;
}

v1::Level describe(const LevelData& data, const Extent& extent, const ServerLimits& limits) {
  v1::Level out;
  out.set_triangles(extent.triangles);
  out.set_meshes(data.meshes.size());
  out.set_parts(data.parts.size());
  out.set_terrains(data.terrains.size());
  out.set_links(data.links.size());
  out.set_volumes(data.volumes.size());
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

// Worlds share a level's navmeshes, so together those have a share like one world's.
TileAccount tile_account(const std::string& level, const std::shared_ptr<Account>& account) {
  const auto warned = std::make_shared<std::atomic<bool>>();
  const auto take = [level, account, warned](std::size_t bytes) {
    const Account* short_one = account->take(bytes, Use::kContents);
    if (short_one != nullptr && !warned->exchange(true)) {
      log::warn("a navmesh of level " + quote(level) + " " +
                short_one->shortage(bytes, Use::kContents).what());
    }
    return short_one == nullptr;
  };
  return {take,
          [account](std::size_t bytes) { account->adjust(-static_cast<std::ptrdiff_t>(bytes)); }};
}

void check_links(const std::shared_ptr<const Level>& level) {
  if (level->data().links.empty()) return;
  const Scene scene(level);
  for (const Link& link : level->data().links) {
    if (const auto problem = link_problem(scene, link)) {
      throw Refusal(StatusCode::kInvalidArgument, "links", *problem);
    }
  }
}

}  // namespace

std::size_t assembled_bytes(const v1::LevelChunk& chunk) {
  std::size_t bytes = 0;
  for (const v1::Mesh& mesh : chunk.meshes()) {
    bytes += sizeof(Mesh) + kNameBytes + mesh.name().size() + mesh.area().size() +
             sizeof(float) * mesh.vertices_size() + sizeof(std::uint32_t) * mesh.indices_size();
  }
  for (const v1::Terrain& terrain : chunk.terrains()) {
    bytes += sizeof(Terrain) + kNameBytes + terrain.name().size() +
             sizeof(float) * terrain.heights_size();
  }
  for (const v1::Part& part : chunk.parts())
    bytes += sizeof(Part) + kNameBytes + part.name().size() + part.mesh().size();
  for (const v1::Link& link : chunk.links())
    bytes += sizeof(Link) + kNameBytes + link.name().size() + link.area().size();
  for (const v1::Volume& volume : chunk.volumes())
    bytes += sizeof(Volume) + kNameBytes + volume.name().size() + volume.area().size();
  return 2 * bytes;  // Lists grow by doubling, and names are kept twice.
}

HostedLevel build_level(LevelUpload upload, const ServerLimits& limits,
                        const std::shared_ptr<Account>& server) {
  const Extent extent = measure(upload.data);
  HostedLevel hosted{.memory = std::make_shared<Holding>(std::move(upload.memory)),
                     .description = describe(upload.data, extent, limits)};
  hosted.description.set_name(upload.name);
  hosted.description.set_digest(upload.digest);

  const LevelBytes bytes = bytes_of(upload.data);
  const std::size_t built = bytes.trees + (upload.keep_uploaded ? bytes.data : 0);
  hosted.memory->grow(built + bytes.scaffold, Use::kContents);
  if (upload.keep_uploaded) hosted.uploaded = std::make_shared<const LevelData>(upload.data);
  try {
    hosted.level = std::make_shared<Level>(std::move(upload.data), extent);
  } catch (const LevelError& error) {
    throw Refusal(StatusCode::kInvalidArgument, "", error.what());
  }
  // Only now are the level's indices and transforms known to be sound.
  check_links(hosted.level);
  const Inspection found = inspect(hosted.level->data(), hosted.level->extent());
  for (const std::string& warning : found.warnings) hosted.description.add_warnings(warning);
  hosted.memory->set(bytes.data + built + hosted.level->walls().bytes());
  hosted.tiles = std::make_shared<TileStores>(
      hosted.level, tile_account(upload.name, share_of(server, limits, "its set of navmeshes")));
  return hosted;
}

}  // namespace wary
