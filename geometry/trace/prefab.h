// A mesh that parts place, filed for rays and for sweeps in its own space. Immutable. It is shared,
// since a navmesh may still be baking with one that its world has dropped.
#pragma once

#include <cstdint>

#include "geometry/trace/bvh.h"
#include "geometry/trace/face_tree.h"

namespace wary {

class Prefab {
 public:
  // `mesh` is in Wary's frame, and has been checked. Hits name it by `id`. It builds on the calling
  // thread.
  Prefab(MeshId id, Mesh mesh);
  // The same for a level's mesh, which outlives this and has its spare vertex already.
  Prefab(MeshId id, const Mesh* mesh);

  // About what one that is made from `mesh` holds.
  static std::size_t bytes_for(const Mesh& mesh);

  MeshId id() const { return id_; }
  const Mesh& mesh() const { return *mesh_; }
  const FaceTree& faces() const { return faces_; }
  const Bvh& bvh() const { return bvh_; }
  // Alike in every process for the same id, surface, area and triangles.
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  void build();

  MeshId id_;
  Mesh own_mesh_;
  const Mesh* mesh_;
  FaceTree faces_;
  Bvh bvh_{Bvh::Use::kBuiltOnce};
  std::uint64_t fingerprint_ = 0;
};

}  // namespace wary
