#include "service/wire/level_chunks.h"

#include <limits>
#include <vector>

#include "generated/bounds.h"
#include "service/base/refusal.h"

namespace wary::wire {
namespace {

// What each adds to a chunk, at most, for chunks of a few MiB.
constexpr std::size_t kVertexBytes = 12;
constexpr std::size_t kIndexBytes = 3;
constexpr std::size_t kMeshBytes = 32;
constexpr std::size_t kPartBytes = 64;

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

  bool add(const Part& part) {
    if (!make_room()) return false;
    v1::Part& out = *chunk_.add_parts();
    out.set_name(part.name);
    out.set_mesh(part.mesh);
    write_transform(part.transform, out);
    out.set_enabled(part.enabled);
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
    bytes_ += kMeshBytes + mesh.name.size();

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
  out.clear_transform();
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) out.add_transform(transform.linear[column][row]);
    out.add_transform(transform.offset[row]);
  }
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

std::optional<Transform> read_transform(const v1::Part& part, const Path& path) {
  const Path field = path / "transform";
  if (part.transform().empty()) return std::nullopt;
  if (part.transform_size() != 12) {
    field.refuse("needs 12 numbers (3x4, row-major), not " + std::to_string(part.transform_size()));
  }
  for (const float number : part.transform()) {
    if (!std::isfinite(number)) field.refuse("must be finite, not " + number_text(number));
  }
  Transform transform;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      transform.linear[column][row] = part.transform(4 * row + column);
    }
    transform.offset[row] = part.transform(4 * row + 3);
  }
  return transform;
}

}  // namespace wary::wire
