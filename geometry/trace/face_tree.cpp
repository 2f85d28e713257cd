#include "geometry/trace/face_tree.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kRounding = 0.02F;  // More than a transformed point is ever off by. Metres.

}  // namespace

FaceTree::FaceTree(std::span<const Mesh> meshes, std::span<const MeshId> ids) {
  std::size_t most = 0;
  if (!ids.empty()) first_mesh_ = ids.front();
  for (const MeshId id : ids) {
    mesh_starts_.resize(id - first_mesh_ + 1, most);
    most += meshes[id].triangle_count();
  }
  mesh_starts_.push_back(most);
  places_.resize(most, kNowhere);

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
    places_[mesh_starts_[mesh - first_mesh_] + triangle] = stored_.size();
    stored_.push_back({meshes[mesh].triangle(triangle), mesh, meshes[mesh].surface.sky});
  }
}

std::optional<std::uint32_t> FaceTree::place_of(MeshId mesh, std::uint32_t triangle) const {
  const std::size_t run = mesh - first_mesh_;
  if (run + 1 >= mesh_starts_.size() || triangle >= mesh_starts_[run + 1] - mesh_starts_[run]) {
    return std::nullopt;
  }
  const std::uint32_t place = places_[mesh_starts_[run] + triangle];
  return place == kNowhere ? std::nullopt : std::optional(place);
}

Box FaceTree::bounds(const Transform& transform) const {
  return bounds_.empty() ? bounds_ : transform(bounds_).grown(Vec3(kRounding));
}

void FaceTree::gather(const Transform& transform, const Box& box, std::vector<Face>& faces) const {
  const auto first = static_cast<std::ptrdiff_t>(faces.size());
  gather(transform.inverse()(box.grown(Vec3(kRounding))), faces);
  for (auto face = faces.begin() + first; face != faces.end(); ++face) {
    for (Vec3& corner : face->corners) corner = transform(corner);
    face->bounds = bounds_of(face->corners);
  }
  faces.erase(std::remove_if(faces.begin() + first, faces.end(),
                             [&](const Face& face) { return !face.bounds.overlaps(box); }),
              faces.end());
}

void FaceTree::fetch(BoxTree::Places places, std::vector<Face>& faces) const {
  prefetch(places);
  for (const std::uint32_t place : places) {
    const Stored& stored = stored_[place];
    faces.emplace_back(stored.corners, stored.mesh, stored.sky);
  }
}

}  // namespace wary
