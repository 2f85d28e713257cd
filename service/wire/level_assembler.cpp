#include "service/wire/level_assembler.h"

#include <algorithm>
#include <utility>

#include "geometry/trace/volumes.h"
#include "jobs/world/limits.h"
#include "service/base/refusal.h"
#include "service/wire/level_chunks.h"

namespace wary::wire {
namespace {

[[noreturn]] void invalid(const std::string& field, const std::string& reason) {
  throw Refusal(StatusCode::kInvalidArgument, field, reason);
}

[[noreturn]] void too_many(const std::string& field, std::uint64_t most, const std::string& what) {
  throw Refusal(StatusCode::kResourceExhausted, field,
                "a level has at most " + std::to_string(most) + " " + what);
}

std::string too_long() { return "is longer than " + std::to_string(kMaxNameBytes) + " bytes"; }

}  // namespace

void LevelAssembler::add(const v1::LevelChunk& chunk) {
  read_heading(chunk);
  for (int row = 0; row < chunk.meshes_size(); ++row) add_mesh(chunk.meshes(row), row);
  for (int row = 0; row < chunk.terrains_size(); ++row) add_terrain(chunk.terrains(row), row);
  for (int row = 0; row < chunk.parts_size(); ++row) add_part(chunk.parts(row), row);
  for (int row = 0; row < chunk.links_size(); ++row) add_link(chunk.links(row), row);
  for (int row = 0; row < chunk.volumes_size(); ++row) add_volume(chunk.volumes(row), row);
  ++chunks_;
}

LevelData LevelAssembler::finish() {
  if (chunks_ == 0) invalid("name", "the upload had no chunks");
  for (const Terrain& terrain : level_.terrains) check_whole(terrain);
  std::uint64_t placed = triangles_;
  for (const Mesh& mesh : level_.meshes) placed -= mesh.prefab ? mesh.triangle_count() : 0;
  for (const Part& part : level_.parts) {
    const auto index = mesh_indices_.find(part.mesh);
    if (index == mesh_indices_.end() || !level_.meshes[index->second].prefab) {
      invalid("parts", quote(part.name) + " places " + quote(part.mesh) +
                           ", which is not a prefab mesh of this level");
    }
    placed += level_.meshes[index->second].triangle_count();
  }
  if (placed > limits_.max_triangles) {
    too_many("parts", limits_.max_triangles, "triangles as placed (--max-triangles)");
  }
  return std::move(level_);
}

void LevelAssembler::read_heading(const v1::LevelChunk& chunk) {
  if (chunks_ == 0) {
    if (chunk.name().empty()) invalid("name", "the first chunk must name the level");
    if (chunk.name().size() > kMaxNameBytes) invalid("name", too_long());
    name_ = chunk.name();
    level_.frame = read_frame(chunk.frame());
    return;
  }
  if (!chunk.name().empty() && chunk.name() != name_) {
    invalid("name", quote(chunk.name()) + " differs from the first chunk's " + quote(name_));
  }
  if (chunk.has_frame() && read_frame(chunk.frame()) != level_.frame) {
    invalid("frame", "differs from the first chunk's");
  }
}

void LevelAssembler::add_mesh(const v1::Mesh& piece, int row) {
  const auto refuse = [&](const std::string& field, const std::string& reason) {
    invalid(path("meshes", row) + "." + field, reason + ", in mesh " + quote(piece.name()));
  };
  if (piece.name().size() > kMaxNameBytes) refuse("name", too_long());
  if (piece.area().size() > kMaxNameBytes) refuse("area", too_long());
  const float reach = level_.frame.length_out(limits_.max_coordinate);
  if (const auto fault = fault_in(piece, reach)) refuse(fault->field, fault->reason);

  triangles_ += piece.indices_size() / 3;
  vertices_ += piece.vertices_size() / 3;
  if (triangles_ > limits_.max_triangles) {
    too_many(path("meshes", row), limits_.max_triangles, "triangles (--max-triangles)");
  }
  if (const std::uint64_t most = 3 * std::uint64_t{limits_.max_triangles}; vertices_ > most) {
    too_many(path("meshes", row), most, "vertices (three times --max-triangles)");
  }

  append_triangles(piece, mesh_for(piece, row));
}

Mesh& LevelAssembler::mesh_for(const v1::Mesh& piece, int row) {
  const Surface surface{piece.see_through(), piece.walk_through(), piece.sky()};
  const auto [index, added] = mesh_indices_.try_emplace(piece.name(), level_.meshes.size());
  if (added) {
    if (level_.meshes.size() == kMaxMeshes) too_many(path("meshes", row), kMaxMeshes, "meshes");
    level_.meshes.push_back({piece.name(), {}, {}, surface, piece.prefab(), piece.area()});
  }
  Mesh& mesh = level_.meshes[index->second];
  if (mesh.surface != surface || mesh.prefab != piece.prefab()) {
    invalid(path("meshes", row), "appends to mesh " + quote(mesh.name) +
                                     ", so it needs the same see_through, walk_through, sky "
                                     "and prefab");
  }
  if (mesh.area != piece.area()) {
    invalid(path("meshes", row) + ".area", "appends to mesh " + quote(mesh.name) +
                                               ", so it needs the same area, " + quote(mesh.area));
  }
  return mesh;
}

void LevelAssembler::add_terrain(const v1::Terrain& piece, int row) {
  const std::string field = path("terrains", row);
  samples_ += piece.heights_size();
  if (samples_ > limits_.max_terrain_samples) {
    too_many(field, limits_.max_terrain_samples, "samples of terrain (--max-terrain-samples)");
  }
  Terrain& terrain = terrain_for(piece, field);
  const float reach = level_.frame.length_out(limits_.max_coordinate);
  const float base = level_.frame.direction_in(terrain.origin).y;
  for (int i = 0; i < piece.heights_size(); ++i) {
    const float height = base + piece.heights(i);
    if (std::abs(height) <= reach || std::isnan(height)) continue;
    invalid(field + ".heights[" + std::to_string(i) + "]",
            out_of_bounds(reach, height) + ", in terrain " + quote(terrain.name));
  }
  terrain.heights.insert(terrain.heights.end(), piece.heights().begin(), piece.heights().end());
}

Terrain& LevelAssembler::terrain_for(const v1::Terrain& piece, const std::string& field) {
  const auto refuse = [&](const char* member, const std::string& reason) {
    invalid(field + "." + member, reason + ", in terrain " + quote(piece.name()));
  };
  if (piece.name().size() > kMaxNameBytes) invalid(field + ".name", too_long());
  const Vec3 origin = to_vec(piece.origin());
  const auto [index, added] = terrain_indices_.try_emplace(piece.name(), level_.terrains.size());
  if (!added) {
    Terrain& first = level_.terrains[index->second];
    const std::string differs = "differs from the first message's";
    if (piece.has_origin() && origin != first.origin) refuse("origin", differs);
    if (piece.spacing() != 0 && piece.spacing() != first.spacing) refuse("spacing", differs);
    if (piece.columns() != 0 && piece.columns() != first.columns) refuse("columns", differs);
    if (piece.other_diagonal() && !first.other_diagonal) refuse("other_diagonal", differs);
    return first;
  }

  if (level_.terrains.size() == kMaxTerrains) too_many(field, kMaxTerrains, "terrains");
  if (piece.columns() < 2) {
    refuse("columns", "must be at least 2, not " + std::to_string(piece.columns()));
  }
  const float finest = level_.frame.length_out(kFinestTerrainSpacing);
  const float reach = level_.frame.length_out(limits_.max_coordinate);
  if (!(piece.spacing() >= finest && piece.spacing() <= 2 * reach)) {
    refuse("spacing", "must be from " + number_text(finest) + " to " + number_text(2 * reach) +
                          " (twice --max-coordinate), not " + number_text(piece.spacing()));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!(std::abs(origin[axis]) <= reach)) refuse("origin", out_of_bounds(reach, origin[axis]));
  }
  return level_.terrains.emplace_back(
      Terrain{piece.name(), origin, piece.spacing(), piece.columns(), {}, piece.other_diagonal()});
}

void LevelAssembler::check_whole(const Terrain& terrain) const {
  const auto refuse = [&](const std::string& reason) {
    invalid("terrains", quote(terrain.name) + " " + reason);
  };
  if (mesh_indices_.contains(terrain.name)) refuse("is also the name of a mesh");
  const std::size_t left_over = terrain.heights.size() % terrain.columns;
  if (left_over != 0 || terrain.rows() < 2) {
    refuse("needs two or more whole rows of " + std::to_string(terrain.columns) +
           " columns, but its " + std::to_string(terrain.heights.size()) + " heights make " +
           std::to_string(terrain.rows()) + ", with " + std::to_string(left_over) + " left over");
  }
  const float reach = level_.frame.length_out(limits_.max_coordinate);
  const Vec3 last = terrain.point(glm::ivec2(terrain.columns, terrain.rows()) - 1, level_.frame.up);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(last[axis]) > reach)
      refuse("ends too far out: it " + out_of_bounds(reach, last[axis]));
  }
}

void LevelAssembler::add_link(const v1::Link& link, int row) {
  const std::string field = path("links", row);
  if (link.name().empty()) invalid(field + ".name", "must not be empty");
  if (link.name().size() > kMaxNameBytes) invalid(field + ".name", too_long());
  if (link.area().size() > kMaxNameBytes) invalid(field + ".area", too_long());
  if (link.remove()) invalid(field + ".remove", "only a tick can remove a link");
  if (!link_names_.insert(link.name()).second) {
    invalid(field + ".name", "another link is named " + quote(link.name()));
  }
  if (level_.links.size() == kMaxLinks) too_many(field, kMaxLinks, "links");
  const float reach = level_.frame.length_out(limits_.max_coordinate);
  const auto read_end = [&](const char* name, bool is_given, const v1::Vec3& given) {
    if (!is_given) invalid(field + name, "is needed");
    const Vec3 end(given.x(), given.y(), given.z());
    for (int axis = 0; axis < 3; ++axis) {
      if (!(std::abs(end[axis]) <= reach)) invalid(field + name, out_of_bounds(reach, end[axis]));
    }
    return end;
  };
  level_.links.push_back({link.name(), read_end(".start", link.has_start(), link.start()),
                          read_end(".end", link.has_end(), link.end()), link.one_way(),
                          read_seconds(link, field.c_str()), !link.has_enabled() || link.enabled(),
                          link.area()});
}

// Its shape, and the limits on water, are checked when the level is built.
void LevelAssembler::add_volume(const v1::Volume& volume, int row) {
  const std::string field = path("volumes", row);
  if (volume.name().empty()) invalid(field + ".name", "must not be empty");
  if (volume.name().size() > kMaxNameBytes) invalid(field + ".name", too_long());
  if (volume.area().size() > kMaxNameBytes) invalid(field + ".area", too_long());
  if (volume.remove()) invalid(field + ".remove", "only a tick can remove a volume");
  if (!volume_names_.insert(volume.name()).second) {
    invalid(field + ".name", "another volume is named " + quote(volume.name()));
  }
  if (level_.volumes.size() == kMostVolumes) too_many(field, kMostVolumes, "volumes");
  const float reach = level_.frame.length_out(limits_.max_coordinate);
  const std::optional<Transform> cube = read_cube(volume, reach, field.c_str());
  if (!cube) invalid(field + ".transform", "is needed");
  level_.volumes.push_back({volume.name(), *cube, volume.area(), volume.water()});
}

void LevelAssembler::add_part(const v1::Part& part, int row) {
  const std::string field = path("parts", row);
  if (part.name().empty()) invalid(field + ".name", "must not be empty");
  if (part.name().size() > kMaxNameBytes) invalid(field + ".name", too_long());
  if (part.mesh().size() > kMaxNameBytes) invalid(field + ".mesh", too_long());
  if (part.remove()) invalid(field + ".remove", "only a tick can remove a part");
  if (!part_names_.insert(part.name()).second) {
    invalid(field + ".name", "another part is named " + quote(part.name()));
  }
  if (level_.parts.size() == limits_.max_parts) {
    too_many(field, limits_.max_parts, "parts (--max-parts)");
  }
  const Transform transform = read_transform(part, field.c_str()).value_or(Transform{});
  const float reach = level_.frame.length_out(limits_.max_coordinate);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(transform.offset[axis]) <= reach) continue;
    invalid(field + ".transform", out_of_bounds(reach, transform.offset[axis]));
  }
  level_.parts.push_back(
      {part.name(), part.mesh(), transform, !part.has_enabled() || part.enabled(), part.door()});
}

std::string LevelAssembler::path(const char* list, int row) const {
  const std::string chunk = chunks_ == 0 ? "" : "chunk " + std::to_string(chunks_) + ": ";
  return chunk + list + "[" + std::to_string(row) + "]";
}

}  // namespace wary::wire
