// What traces ask and answer.
#pragma once

#include <cstdint>
#include <limits>

#include "geometry/vec.h"

namespace wary {

// Which surfaces stop a trace.
enum class Channel : std::uint8_t {
  kSight,      // All but see-through meshes and sky.
  kMovement,   // All but walk-through meshes; sky too.
  kSolid,      // As kMovement, without sky: what can be stood on, and what muffles a noise.
  kAllButSky,  // Whatever can be seen or touched.
};

using MeshId = std::uint32_t;  // A mesh, a terrain or a world's own prefab: see Scene::mesh().
using PartId = std::uint32_t;  // Names a part in one Scene until that part is removed.
inline constexpr MeshId kNoMesh = std::numeric_limits<MeshId>::max();
inline constexpr PartId kNoPart = std::numeric_limits<PartId>::max();

struct Segment {
  Vec3 start;
  Vec3 end;
};

// A miss has the trace's full length and a zero normal.
struct Hit {
  float distance = 0;
  Vec3 normal{0};  // Unit length, on the side that the trace came from.
  MeshId mesh = kNoMesh;
  PartId part = kNoPart;  // kNoPart for a static mesh.

  explicit operator bool() const { return mesh != kNoMesh; }
};

// An upright capsule, placed by its feet. At a height of two radii it is a sphere; below that, the
// sphere is squashed.
struct Capsule {
  float radius = 0;
  float height = 0;

  bool operator==(const Capsule&) const = default;
};

}  // namespace wary
