// Other libraries with a level loaded, each set up to be as fast as it can. The level's parts are
// baked in where they start, and a trace goes straight to one tree of the triangles that stop it.
// They answer on the caller's thread, and say only whether something was hit.
#pragma once

#include <memory>
#include <optional>

#include "geometry/mesh.h"
#include "geometry/trace/hit.h"

namespace wary::bench {

// What stops traces on `channel`, or everything, as one mesh. It ends in the spare vertex that
// Embree reads.
Mesh flattened(const LevelData& level, std::optional<Channel> channel = std::nullopt);

// A btBvhTriangleMeshShape, with no world or broadphase around it.
class BulletMesh {
 public:
  // Which of Bullet's two kinds of tree is the faster depends on the level.
  BulletMesh(Mesh mesh, bool quantized);
  ~BulletMesh();

  // The first takes any hit; the second looks for the nearest.
  bool blocked(const Segment& ray) const;
  bool raycast(const Segment& ray) const;
  // The path is of the capsule's feet.
  bool sweep(const Capsule& capsule, const Segment& path) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// One robust scene, a ray at a time.
class EmbreeMesh {
 public:
  // Keeps a reference to a mesh from flattened(), and copies nothing.
  explicit EmbreeMesh(const Mesh& mesh);
  ~EmbreeMesh();

  // In the caller's arena. It comes before any trace.
  void build();
  bool blocked(const Segment& ray) const;
  bool raycast(const Segment& ray) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wary::bench
