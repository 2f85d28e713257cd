#include "service/wire/level_assembler.h"

#include <algorithm>
#include <utility>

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

std::string out_of_bounds(float reach, float number) {
  return "must be within " + number_text(reach) + " of the origin (--max-coordinate), not " +
         number_text(number);
}

}  // namespace

void LevelAssembler::add(const v1::LevelChunk& chunk) {
  read_heading(chunk);
  for (int row = 0; row < chunk.meshes_size(); ++row) add_mesh(chunk.meshes(row), row);
  for (int row = 0; row < chunk.parts_size(); ++row) add_part(chunk.parts(row), row);
  ++chunks_;
}

LevelData LevelAssembler::finish() {
  if (chunks_ == 0) invalid("name", "the upload had no chunks");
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
  if (piece.vertices_size() % 3 != 0) refuse("vertices", "needs three numbers a vertex");
  if (piece.indices_size() % 3 != 0) refuse("indices", "needs three indices a triangle");

  const std::uint32_t vertex_count = piece.vertices_size() / 3;
  triangles_ += piece.indices_size() / 3;
  vertices_ += vertex_count;
  if (triangles_ > limits_.max_triangles) {
    too_many(path("meshes", row), limits_.max_triangles, "triangles (--max-triangles)");
  }
  if (const std::uint64_t most = 3 * std::uint64_t{limits_.max_triangles}; vertices_ > most) {
    too_many(path("meshes", row), most, "vertices (three times --max-triangles)");
  }

  const float reach = level_.frame.length_out(limits_.max_coordinate);
  const float* numbers = piece.vertices().data();
  for (int i = 0; i < piece.vertices_size(); ++i) {
    if (std::abs(numbers[i]) <= reach) continue;
    refuse("vertices[" + std::to_string(i) + "]", out_of_bounds(reach, numbers[i]));
  }
  for (int i = 0; i < piece.indices_size(); ++i) {
    if (piece.indices(i) < vertex_count) continue;
    refuse("indices[" + std::to_string(i) + "]", std::to_string(piece.indices(i)) +
                                                     " is past this message's " +
                                                     std::to_string(vertex_count) + " vertices");
  }

  Mesh& mesh = mesh_for(piece, row);
  const std::size_t first_vertex = mesh.vertices.size();
  const std::size_t first_index = mesh.indices.size();
  mesh.vertices.resize(first_vertex + vertex_count);
  mesh.indices.resize(first_index + piece.indices_size());
  for (std::size_t i = 0; i < vertex_count; ++i) {
    mesh.vertices[first_vertex + i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  }
  std::transform(piece.indices().begin(), piece.indices().end(), mesh.indices.data() + first_index,
                 [&](std::uint32_t index) { return first_vertex + index; });
}

Mesh& LevelAssembler::mesh_for(const v1::Mesh& piece, int row) {
  const Surface surface{piece.see_through(), piece.walk_through(), piece.sky()};
  const auto [index, added] = mesh_indices_.try_emplace(piece.name(), level_.meshes.size());
  if (added) {
    if (level_.meshes.size() == kMaxMeshes) too_many(path("meshes", row), kMaxMeshes, "meshes");
    level_.meshes.push_back({piece.name(), {}, {}, surface, piece.prefab()});
  }
  Mesh& mesh = level_.meshes[index->second];
  if (mesh.surface != surface || mesh.prefab != piece.prefab()) {
    invalid(path("meshes", row), "appends to mesh " + quote(mesh.name) +
                                     ", so it needs the same see_through, walk_through, sky "
                                     "and prefab");
  }
  return mesh;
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
      {part.name(), part.mesh(), transform, !part.has_enabled() || part.enabled()});
}

std::string LevelAssembler::path(const char* list, int row) const {
  const std::string chunk = chunks_ == 0 ? "" : "chunk " + std::to_string(chunks_) + ": ";
  return chunk + list + "[" + std::to_string(row) + "]";
}

}  // namespace wary::wire
