#include "geometry/trace/scene.h"

#include <algorithm>
#include <array>

namespace wary {

Scene::Scene(std::shared_ptr<const Level> level) : level_(std::move(level)) {
  for (const Part& part : level_->data().parts) {
    change({part.name, part.mesh, part.transform, part.enabled});
  }
  commit();
}

std::optional<PartId> Scene::find_part(const std::string& name) const {
  const auto found = part_ids_.find(name);
  if (found == part_ids_.end()) return std::nullopt;
  return found->second;
}

std::optional<PartProblem> Scene::change(const PartChange& change) {
  using Kind = PartProblem::Kind;
  std::optional<PartId> id = find_part(change.name);
  if (!id && (change.remove || change.mesh.empty())) {
    return PartProblem{Kind::kUnknown, "no part is named \"" + change.name + "\"" +
                                           (change.remove ? "" : ", and a new one needs a mesh")};
  }
  if (change.remove) {
    parts_bvh_.remove(*id);
    parts_[*id] = {};
    free_ids_.push_back(*id);
    part_ids_.erase(change.name);
    uncommitted_ = true;
    return std::nullopt;
  }

  const auto mesh = change.mesh.empty() ? parts_[*id].mesh : level_->find_prefab(change.mesh);
  if (!mesh) return PartProblem{Kind::kUnknown, "no prefab is named \"" + change.mesh + "\""};
  if (auto problem = change.transform ? placement_problem(*change.transform) : std::nullopt) {
    return PartProblem{Kind::kInvalid, std::move(*problem)};
  }

  if (!id) {
    if (free_ids_.empty()) {
      free_ids_.push_back(parts_.size());
      parts_.emplace_back();
    }
    id = free_ids_.back();
    free_ids_.pop_back();
    part_ids_.emplace(change.name, *id);
    parts_[*id].part.name = change.name;
  }
  Placed& placed = parts_[*id];
  Part& part = placed.part;
  const Transform transform = change.transform.value_or(part.transform);
  const bool enabled = change.enabled.value_or(part.enabled);
  if (*mesh == placed.mesh && transform == part.transform && enabled == part.enabled) {
    return std::nullopt;
  }
  placed.mesh = *mesh;
  if (!change.mesh.empty()) part.mesh = change.mesh;
  part.transform = transform;
  part.enabled = enabled;
  if (enabled) {
    parts_bvh_.place(*id, *level_->prefab_bvhs_[*mesh], level_->meshes()[*mesh].surface, transform);
  } else {
    parts_bvh_.remove(*id);
  }
  uncommitted_ = true;
  return std::nullopt;
}

void Scene::commit() {
  if (!uncommitted_) return;
  parts_bvh_.commit();
  uncommitted_ = false;
  ++revision_;
}

Hit Scene::describe(const Segment& ray, const Bvh::Nearest& nearest, bool on_part) const {
  const Vec3 span = ray.end - ray.start;
  Hit hit{.distance = nearest.fraction * glm::length(span), .mesh = nearest.id};
  if (!hit) return hit;
  glm::dvec3 normal = nearest.normal;  // A tiny triangle's would underflow when squared as floats.
  if (on_part) {
    const Placed& placed = parts_[nearest.id];
    hit.part = nearest.id;
    hit.mesh = placed.mesh;
    normal = normal * glm::dmat3(glm::inverse(placed.part.transform.linear));
  }
  const double length = glm::length(normal);
  hit.normal = length > 0 ? Vec3(normal / length) : direction_or(span, kUp);
  if (glm::dot(hit.normal, span) > 0) hit.normal = Vec3(0) - hit.normal;
  return hit;
}

bool Scene::blocked(const Segment& ray, Channel channel) const {
  return level_->static_bvh_->blocked(ray, channel) || parts_bvh_.blocked(ray, channel);
}

Hit Scene::raycast(const Segment& ray, Channel channel, float from) const {
  Bvh::Nearest nearest;
  level_->static_bvh_->find_nearer(ray, channel, nearest, from);
  const bool on_part = parts_bvh_.find_nearer(ray, channel, nearest, from);
  return describe(ray, nearest, on_part);
}

Hit Scene::raycast_parts(const Segment& ray, Channel channel) const {
  Bvh::Nearest nearest;
  const bool on_part = parts_bvh_.find_nearer(ray, channel, nearest);
  return describe(ray, nearest, on_part);
}

void Scene::blocked(std::span<const Segment> rays, Channel channel, std::span<bool> answers) const {
  std::fill(answers.begin(), answers.end(), false);
  for (std::size_t first = 0; first < rays.size(); first += Bvh::kPacket) {
    const auto packet = rays.subspan(first, std::min(Bvh::kPacket, rays.size() - first));
    level_->static_bvh_->block(packet, channel, answers.subspan(first));
    parts_bvh_.block(packet, channel, answers.subspan(first));
  }
}

void Scene::raycast(std::span<const Segment> rays, Channel channel, std::span<Hit> hits) const {
  for (std::size_t first = 0; first < rays.size(); first += Bvh::kPacket) {
    const auto packet = rays.subspan(first, std::min(Bvh::kPacket, rays.size() - first));
    std::array<Bvh::Nearest, Bvh::kPacket> nearest;
    level_->static_bvh_->find_nearer(packet, channel, nearest);
    const unsigned on_parts = parts_bvh_.find_nearer(packet, channel, nearest);
    for (std::size_t i = 0; i < packet.size(); ++i) {
      hits[first + i] = describe(packet[i], nearest[i], (on_parts >> i & 1U) != 0);
    }
  }
}

void Scene::keep_if_in(const Box& box, MeshId mesh, PartId part, std::uint32_t triangle,
                       std::vector<Face>& faces) const {
  const Mesh& source = level_->meshes()[mesh];
  if (source.surface.walk_through) return;
  Face face{{}, source.triangle(triangle), mesh, part, source.surface.sky};
  for (Vec3& corner : face.corners) {
    if (part != kNoPart) corner = parts_[part].part.transform(corner);
    face.bounds.add(corner);
  }
  if (face.bounds.overlaps(box)) faces.push_back(face);
}

void Scene::gather(const Box& box, std::vector<Face>& faces) const {
  thread_local std::vector<Bvh::Nearby> found;
  const float radius = glm::length(box.size()) / 2 + 0.01F;
  found.clear();
  level_->static_bvh_->near(box.centre(), radius, found);
  for (const Bvh::Nearby& near : found) keep_if_in(box, near.id, kNoPart, near.triangle, faces);
  found.clear();
  parts_bvh_.near(box.centre(), radius, found);
  for (const Bvh::Nearby& near : found) {
    keep_if_in(box, parts_[near.id].mesh, near.id, near.triangle, faces);
  }
}

}  // namespace wary
