// Levels as the messages of an upload. Numbers stay in the level's own frame.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "geometry/mesh.h"
#include "service/wire/path.h"
#include "wary/v1/level.pb.h"

namespace wary::wire {

inline constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

// Feeds `level` to `send` in chunks of about `chunk_bytes`, cutting large meshes into pieces with
// their own vertices, and terrains anywhere. Stops, and returns false, as soon as `send` does.
bool split_level(const std::string& name, const LevelData& level,
                 const std::function<bool(const v1::LevelChunk&)>& send,
                 std::size_t chunk_bytes = kChunkBytes);

// These copy numbers as they are, and check nothing.
inline Vec3 to_vec(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }
inline void write_vec(Vec3 v, v1::Vec3& out) {
  out.set_x(v.x);
  out.set_y(v.y);
  out.set_z(v.z);
}
void write_frame(const Frame& frame, v1::Frame& out);
void write_transform(const Transform& transform, v1::Part& out);
void write_transform(const Transform& transform, v1::Volume& out);

// For a coordinate that is not within `reach` of the origin.
std::string out_of_bounds(float reach, float number);

struct MeshFault {
  std::string field;
  std::string reason;
};
// In its vertices or its indices.
std::optional<MeshFault> fault_in(const v1::Mesh& piece, float reach);
// `piece` has no fault.
void append_triangles(const v1::Mesh& piece, Mesh& mesh);

// These throw Refusal.
Frame read_frame(const v1::Frame& frame);
std::optional<float> read_seconds(const v1::Link& link, const Path& path);
std::optional<Transform> read_transform(const v1::Part& part, const Path& path);
// A volume's transform, whose corners are all within `reach` of the origin.
std::optional<Transform> read_cube(const v1::Volume& volume, float reach, const Path& path);

}  // namespace wary::wire
