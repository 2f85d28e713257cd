#include "geometry/trace/prefab.h"

#include <string_view>

namespace wary {
namespace {

// Measured: what its trees hold.
constexpr std::size_t kPrefabBytes = 8192;
constexpr std::size_t kTriangleBytes = 160;

template <class T>
std::uint64_t hash_of(std::span<const T> plain) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(plain.data()), plain.size_bytes()});
}

}  // namespace

Prefab::Prefab(MeshId id, Mesh mesh) : id_(id), own_mesh_(std::move(mesh)), mesh_(&own_mesh_) {
  own_mesh_.prefab = true;
  Bvh::add_spare_vertex(own_mesh_);
  build();
}

Prefab::Prefab(MeshId id, const Mesh* mesh) : id_(id), mesh_(mesh) { build(); }

void Prefab::build() {
  faces_ = FaceTree(*mesh_, id_);
  bvh_.add(0, *mesh_);  // Embree keeps a table as long as the largest id.
  bvh_.commit();
  const std::array<std::uint64_t, 5> facts{
      id_, mesh_->area_id, hash_of<Surface>({&mesh_->surface, 1}), hash_of<Vec3>(mesh_->vertices),
      hash_of<std::uint32_t>(mesh_->indices)};
  fingerprint_ = hash_of<std::uint64_t>(facts);
}

std::size_t Prefab::bytes_for(const Mesh& mesh) {
  return kPrefabBytes + mesh.triangle_count() * kTriangleBytes +
         std::span(mesh.vertices).size_bytes() + std::span(mesh.indices).size_bytes();
}

}  // namespace wary
