#include "geometry/trace/face_tree.h"

#include <algorithm>

#include "geometry/trace/terrains.h"

namespace wary {
namespace {

constexpr float kRounding = 0.02F;  // More than a transformed point is ever off by. Metres.

}  // namespace

FaceTree::FaceTree(std::span<const Mesh> meshes, std::span<const MeshId> ids) {
  file(ids, [&](MeshId id) -> const Mesh& { return meshes[id]; });
}

FaceTree::FaceTree(const Mesh& mesh, MeshId id) {
  file({&id, 1}, [&](MeshId) -> const Mesh& { return mesh; });
}

void FaceTree::include(const Terrains& terrains) {
  if (terrains.empty()) return;
  terrains_ = &terrains;
  bounds_.add(terrains.bounds());
}

void FaceTree::file(std::span<const MeshId> ids,
                    const std::function<const Mesh&(MeshId)>& mesh_of) {
  std::size_t most = 0;
  if (!ids.empty()) first_mesh_ = ids.front();
  for (const MeshId id : ids) {
    mesh_starts_.resize(id - first_mesh_ + 1, most);
    most += mesh_of(id).triangle_count();
  }
  mesh_starts_.push_back(most);
  places_.resize(most, kNowhere);

  std::vector<BoxTree::Item> items;
  std::vector<std::pair<MeshId, std::uint32_t>> sources;  // By an item's id.
  items.reserve(most);
  sources.reserve(most);
  for (const MeshId id : ids) {
    const Mesh& mesh = mesh_of(id);
    if (mesh.surface.walk_through) continue;
    for (std::uint32_t i = 0; i < mesh.triangle_count(); ++i) {
      const Triangle corners = mesh.triangle(i);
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
    const auto [id, triangle] = sources[item.id];
    const Mesh& mesh = mesh_of(id);
    places_[mesh_starts_[id - first_mesh_] + triangle] = stored_.size();
    stored_.push_back({mesh.triangle(triangle), id, mesh.area_id, mesh.surface.sky});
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

void FaceTree::gather(const Box& box, std::vector<Face>& faces) const {
  fetch(tree_.overlapping(box), faces);
  if (terrains_ != nullptr) terrains_->gather(box, faces);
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

std::optional<BoxTree::Places> FaceTree::overlapping_at_most(const Box& box,
                                                             std::size_t most) const {
  const auto stored = tree_.overlapping_at_most(box, most);
  if (!stored || terrains_ == nullptr) return stored;
  thread_local std::vector<std::uint32_t> places;
  places.assign(stored->begin(), stored->end());
  if (!terrains_->list(box, kFirstOfTerrains, most, places)) return std::nullopt;
  return places;
}

void FaceTree::fetch(BoxTree::Places places, std::vector<Face>& faces) const {
  const BoxTree::Places own = stored_among(places);
  prefetch(own);
  for (const std::uint32_t place : own) {
    const Stored& stored = stored_[place];
    faces.emplace_back(stored.corners, stored.mesh, stored.sky, stored.area);
  }
  for (const std::uint32_t place : places.subspan(own.size())) {
    faces.push_back(terrains_->face(place - kFirstOfTerrains));
  }
}

}  // namespace wary
