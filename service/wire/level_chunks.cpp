#include "service/wire/level_chunks.h"

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "generated/bounds.h"
#include "service/base/refusal.h"

namespace wary::wire {
namespace {

// What each adds to a chunk, at most, for chunks of a few MiB.
constexpr std::size_t kVertexBytes = 12;
constexpr std::size_t kIndexBytes = 3;
constexpr std::size_t kMeshBytes = 32;
constexpr std::size_t kTerrainBytes = 48;
constexpr std::size_t kPartBytes = 64;

using Numbers = google::protobuf::RepeatedField<float>;

void write_matrix(const Transform& transform, Numbers& out) {
  out.Clear();
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) out.Add(transform.linear[column][row]);
    out.Add(transform.offset[row]);
  }
}

std::optional<Transform> read_matrix(const Numbers& numbers, const Path& field) {
  if (numbers.empty()) return std::nullopt;
  if (numbers.size() != 12) {
    field.refuse("needs 12 numbers (3x4, row-major), not " + std::to_string(numbers.size()));
  }
  for (const float number : numbers) {
    if (!std::isfinite(number)) field.refuse("must be finite, not " + number_text(number));
  }
  Transform transform;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      transform.linear[column][row] = numbers[4 * row + column];
    }
    transform.offset[row] = numbers[4 * row + 3];
  }
  return transform;
}

class Splitter {
 public:
  Splitter(const std::string& name, const Frame& frame,
           const std::function<bool(const v1::LevelChunk&)>& send, std::size_t chunk_bytes)
      : send_(send), chunk_bytes_(chunk_bytes) {
    chunk_.set_name(name);
    write_frame(frame, *chunk_.mutable_frame());
  }

  bool add(const Mesh& mesh) {
    new_index_.assign(mesh.vertices.size(), kUnused);
    std::size_t next = 0;
    do {
      if (!make_room()) return false;
      next = add_piece(mesh, next);
    } while (next < mesh.triangle_count());
    return true;
  }

  bool add(const Terrain& terrain) {
    std::span<const float> left = terrain.heights;
    do {
      if (!make_room()) return false;
      v1::Terrain& out = *chunk_.add_terrains();
      out.set_name(terrain.name);
      write_vec(terrain.origin, *out.mutable_origin());
      out.set_spacing(terrain.spacing);
      out.set_columns(terrain.columns);
      out.set_other_diagonal(terrain.other_diagonal);
      const auto piece =
          left.first(std::min(left.size(), (chunk_bytes_ - bytes_) / sizeof(float) + 1));
      out.mutable_heights()->Add(piece.begin(), piece.end());
      bytes_ += kTerrainBytes + terrain.name.size() + piece.size_bytes();
      left = left.subspan(piece.size());
    } while (!left.empty());
    return true;
  }

  bool add(const Link& link) {
    if (!make_room()) return false;
    v1::Link& out = *chunk_.add_links();
    out.set_name(link.name);
    write_vec(link.start, *out.mutable_start());
    write_vec(link.end, *out.mutable_end());
    out.set_one_way(link.one_way);
    if (link.seconds) out.set_seconds(*link.seconds);
    out.set_enabled(link.enabled);
    if (!link.area.empty()) out.set_area(link.area);
    bytes_ += kPartBytes + link.name.size() + link.area.size();
    return true;
  }

  bool add(const Volume& volume) {
    if (!make_room()) return false;
    v1::Volume& out = *chunk_.add_volumes();
    out.set_name(volume.name);
    write_transform(volume.transform, out);
    if (!volume.area.empty()) out.set_area(volume.area);
    if (volume.water) out.set_water(true);
    bytes_ += kPartBytes + volume.name.size() + volume.area.size();
    return true;
  }

  bool add(const Part& part) {
    if (!make_room()) return false;
    v1::Part& out = *chunk_.add_parts();
    out.set_name(part.name);
    out.set_mesh(part.mesh);
    write_transform(part.transform, out);
    out.set_enabled(part.enabled);
    if (part.door) out.set_door(true);
    bytes_ += kPartBytes + part.name.size() + part.mesh.size();
    return true;
  }

  bool flush() {
    const bool sent = send_(chunk_);
    chunk_.Clear();
    bytes_ = 0;
    return sent;
  }

 private:
  static constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();

  bool make_room() { return bytes_ < chunk_bytes_ || flush(); }

  // Adds triangles from `first` until the chunk is full, and returns the first one left.
  std::size_t add_piece(const Mesh& mesh, std::size_t first) {
    v1::Mesh& out = *chunk_.add_meshes();
    out.set_name(mesh.name);
    out.set_see_through(mesh.surface.see_through);
    out.set_walk_through(mesh.surface.walk_through);
    out.set_sky(mesh.surface.sky);
    out.set_prefab(mesh.prefab);
    out.set_area(mesh.area);
    bytes_ += kMeshBytes + mesh.name.size() + mesh.area.size();

    std::size_t end = first;
    for (; end < mesh.triangle_count() && (end == first || bytes_ < chunk_bytes_); ++end) {
      for (std::size_t i = 3 * end; i < 3 * end + 3; ++i) add_corner(mesh, mesh.indices[i], out);
    }
    for (std::size_t i = 3 * first; i < 3 * end; ++i) new_index_[mesh.indices[i]] = kUnused;
    return end;
  }

  void add_corner(const Mesh& mesh, std::uint32_t index, v1::Mesh& out) {
    if (new_index_[index] == kUnused) {
      new_index_[index] = out.vertices_size() / 3;
      for (int axis = 0; axis < 3; ++axis) out.add_vertices(mesh.vertices[index][axis]);
      bytes_ += kVertexBytes;
    }
    out.add_indices(new_index_[index]);
    bytes_ += kIndexBytes;
  }

  const std::function<bool(const v1::LevelChunk&)>& send_;
  std::size_t chunk_bytes_;
  v1::LevelChunk chunk_;
  std::size_t bytes_ = 0;
  std::vector<std::uint32_t> new_index_;  // By the mesh's index: its index in the current piece.
};

}  // namespace

bool split_level(const std::string& name, const LevelData& level,
                 const std::function<bool(const v1::LevelChunk&)>& send, std::size_t chunk_bytes) {
  Splitter splitter(name, level.frame, send, chunk_bytes);
  for (const Mesh& mesh : level.meshes) {
    if (!splitter.add(mesh)) return false;
  }
  for (const Terrain& terrain : level.terrains) {
    if (!splitter.add(terrain)) return false;
  }
  for (const Link& link : level.links) {
    if (!splitter.add(link)) return false;
  }
  for (const Volume& volume : level.volumes) {
    if (!splitter.add(volume)) return false;
  }
  for (const Part& part : level.parts) {
    if (!splitter.add(part)) return false;
  }
  return splitter.flush();
}

void write_frame(const Frame& frame, v1::Frame& out) {
  out.set_up(frame.up == UpAxis::kZ ? v1::AXIS_Z : v1::AXIS_Y);
  out.set_left_handed(frame.left_handed);
  out.set_units_per_meter(frame.units_per_meter);
}

void write_transform(const Transform& transform, v1::Part& out) {
  write_matrix(transform, *out.mutable_transform());
}

void write_transform(const Transform& transform, v1::Volume& out) {
  write_matrix(transform, *out.mutable_transform());
}

std::string out_of_bounds(float reach, float number) {
  return "must be within " + number_text(reach) + " of the origin (--max-coordinate), not " +
         number_text(number);
}

std::optional<MeshFault> fault_in(const v1::Mesh& piece, float reach) {
  if (piece.vertices_size() % 3 != 0) return MeshFault{"vertices", "needs three numbers a vertex"};
  if (piece.indices_size() % 3 != 0) return MeshFault{"indices", "needs three indices a triangle"};
  const float* numbers = piece.vertices().data();
  for (int i = 0; i < piece.vertices_size(); ++i) {
    if (std::abs(numbers[i]) <= reach) continue;
    return MeshFault{"vertices[" + std::to_string(i) + "]", out_of_bounds(reach, numbers[i])};
  }
  const std::uint32_t vertex_count = piece.vertices_size() / 3;
  for (int i = 0; i < piece.indices_size(); ++i) {
    if (piece.indices(i) < vertex_count) continue;
    return MeshFault{"indices[" + std::to_string(i) + "]",
                     std::to_string(piece.indices(i)) + " is past this message's " +
                         std::to_string(vertex_count) + " vertices"};
  }
  return std::nullopt;
}

void append_triangles(const v1::Mesh& piece, Mesh& mesh) {
  const std::size_t vertex_count = piece.vertices_size() / 3;
  const std::size_t first_vertex = mesh.vertices.size();
  const std::size_t first_index = mesh.indices.size();
  mesh.vertices.resize(first_vertex + vertex_count);
  mesh.indices.resize(first_index + piece.indices_size());
  const float* numbers = piece.vertices().data();
  for (std::size_t i = 0; i < vertex_count; ++i) {
    mesh.vertices[first_vertex + i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  }
  std::transform(piece.indices().begin(), piece.indices().end(), mesh.indices.data() + first_index,
                 [&](std::uint32_t index) { return first_vertex + index; });
}

Frame read_frame(const v1::Frame& frame) {
  if (!v1::Axis_IsValid(frame.up())) {
    throw Refusal(StatusCode::kInvalidArgument, "frame.up",
                  std::to_string(frame.up()) + " is not an Axis");
  }
  const float units =
      frame.has_units_per_meter() ? frame.units_per_meter() : defaults::kFrameUnitsPerMeter;
  const auto [fewest, most] = range::kFrameUnitsPerMeter;
  if (!(units >= fewest && units <= most)) {
    throw Refusal(StatusCode::kInvalidArgument, "frame.units_per_meter",
                  "must be from " + number_text(fewest) + " to " + number_text(most) + ", not " +
                      number_text(units));
  }
  return {frame.up() == v1::AXIS_Z ? UpAxis::kZ : UpAxis::kY, frame.left_handed(), units};
}

std::optional<float> read_seconds(const v1::Link& link, const Path& path) {
  constexpr float kLongest = 3600;
  if (!link.has_seconds()) return std::nullopt;
  if (!(link.seconds() >= 0 && link.seconds() <= kLongest)) {
    (path / "seconds")
        .refuse("must be from 0 to " + number_text(kLongest) + ", not " +
                number_text(link.seconds()));
  }
  return link.seconds();
}

std::optional<Transform> read_transform(const v1::Part& part, const Path& path) {
  return read_matrix(part.transform(), path / "transform");
}

std::optional<Transform> read_cube(const v1::Volume& volume, float reach, const Path& path) {
  const Path field = path / "transform";
  const std::optional<Transform> cube = read_matrix(volume.transform(), field);
  for (int corner = 0; cube && corner < 8; ++corner) {
    const Vec3 at = (*cube)(Vec3(corner & 1, corner >> 1 & 1, corner >> 2));
    for (int axis = 0; axis < 3; ++axis) {
      if (!(std::abs(at[axis]) <= reach))
        field.refuse("its corners " + out_of_bounds(reach, at[axis]));
    }
  }
  return cube;
}

}  // namespace wary::wire
