#include "geometry/trace/face_tree.h"

namespace wary {

FaceTree::FaceTree(std::span<const Mesh> meshes, std::span<const MeshId> ids) {
  std::size_t most = 0;
  for (const MeshId id : ids) most += meshes[id].triangle_count();
  std::vector<BoxTree::Item> items;
  std::vector<std::pair<MeshId, std::uint32_t>> sources;  // By an item's id.
  items.reserve(most);
  sources.reserve(most);
  for (const MeshId id : ids) {
    if (meshes[id].surface.walk_through) continue;
    for (std::uint32_t i = 0; i < meshes[id].triangle_count(); ++i) {
      const Triangle corners = meshes[id].triangle(i);
      if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0])
        continue;
      items.push_back({bounds_of(corners), static_cast<std::uint32_t>(sources.size())});
      sources.emplace_back(id, i);
      bounds_.add(items.back().box);
    }
  }
  BoxTree::put_in_order(items);
  tree_.fit(items);

  stored_.reserve(items.size());
  for (const BoxTree::Item& item : items) {
    const auto [mesh, triangle] = sources[item.id];
    stored_.push_back({meshes[mesh].triangle(triangle), mesh, meshes[mesh].surface.sky});
  }
}

void FaceTree::fetch(BoxTree::Places places, std::vector<Face>& faces) const {
  prefetch(places);
  for (const std::uint32_t place : places) {
    const Stored& stored = stored_[place];
    faces.emplace_back(stored.corners, stored.mesh, stored.sky);
  }
}

}  // namespace wary
