#include "geometry/trace/scene.h"

#include <algorithm>
#include <array>

#include "geometry/trace/terrains.h"

namespace wary {

Scene::Scene(std::shared_ptr<const Level> level)
    : level_(std::move(level)), prefabs_(*level_), volumes_(level_->data().volumes) {
  for (const Part& part : level_->data().parts) {
    change({part.name, part.mesh, part.transform, part.enabled, false, part.door});
  }
  commit();
}

std::optional<PartId> Scene::find_part(const std::string& name) const {
  const auto found = part_ids_.find(name);
  if (found != part_ids_.end()) return found->second;
  const std::string* in_level = level_->part_renamed_to(name);
  return in_level != nullptr ? find_part(*in_level) : std::nullopt;
}

std::optional<ChangeProblem> Scene::change(const PartChange& change) {
  using Kind = ChangeProblem::Kind;
  std::optional<PartId> id = find_part(change.name);
  if (!id && (change.remove || change.mesh.empty())) {
    return ChangeProblem{Kind::kUnknown, "no part is named \"" + change.name + "\"" +
                                             (change.remove ? "" : ", and a new one needs a mesh")};
  }
  if (change.remove) {
    parts_bvh_.remove(*id);
    part_ids_.erase(parts_[*id].part.name);
    prefabs_.move_user(parts_[*id].mesh, kNoMesh);
    parts_[*id] = {};
    free_ids_.push_back(*id);
    uncommitted_ = true;
    return std::nullopt;
  }

  const auto mesh = change.mesh.empty() ? parts_[*id].mesh : prefabs_.find(change.mesh);
  if (!mesh) return ChangeProblem{Kind::kUnknown, "no prefab is named \"" + change.mesh + "\""};
  if (auto problem = change.transform ? placement_problem(*change.transform) : std::nullopt) {
    return ChangeProblem{Kind::kInvalid, std::move(*problem)};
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
  const bool door = change.door.value_or(part.door);
  const Transform transform = change.transform.value_or(part.transform);
  const bool enabled = change.enabled.value_or(part.enabled);
  if (*mesh == placed.mesh && transform == part.transform && enabled == part.enabled &&
      door == part.door) {
    return std::nullopt;
  }
  prefabs_.move_user(placed.mesh, *mesh);
  placed.mesh = *mesh;
  if (!change.mesh.empty()) part.mesh = change.mesh;
  part.transform = transform;
  part.enabled = enabled;
  part.door = door;
  place(*id);
  return std::nullopt;
}

void Scene::place(PartId id) {
  Placed& placed = parts_[id];
  const std::shared_ptr<const Prefab>& prefab = prefabs_[placed.mesh];
  if (placed.part.enabled) {
    parts_bvh_.place(id, prefab->bvh(), prefab->mesh().surface, placed.part.transform);
  } else {
    parts_bvh_.remove(id);
  }
  if (placed.prefab != prefab) placed.prefab = prefab;  // Other worlds share its count.
  uncommitted_ = true;
}

void Scene::set_prefab(Mesh mesh) {
  mesh.area_id = *level_->find_area(mesh.area);
  prefabs_.set(std::move(mesh), revision_ + 1);
  uncommitted_ = true;
}

std::vector<PartId> Scene::refit_parts() {
  std::vector<PartId> refitted;
  for (PartId id = 0; id < parts_.size(); ++id) {
    const Placed& placed = parts_[id];
    if (!prefabs_.is_added(placed.mesh) || placed.prefab == prefabs_[placed.mesh]) continue;
    place(id);
    refitted.push_back(id);
  }
  return refitted;
}

void Scene::commit() {
  if (!uncommitted_) return;
  parts_bvh_.commit();
  solid_parts_.clear();
  for (PartId id = 0; id < parts_.size(); ++id) {
    const Placed& placed = parts_[id];
    if (placed.mesh == kNoMesh || !placed.part.enabled) continue;
    const Box bounds = placed.prefab->faces().bounds(placed.part.transform);
    if (!bounds.empty()) solid_parts_.push_back({bounds, id});
  }
  BoxTree::put_in_order(solid_parts_);
  solid_tree_.fit(solid_parts_);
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
  return level_->static_bvh_.blocked(ray, channel) || level_->terrains_->blocked(ray) ||
         parts_bvh_.blocked(ray, channel);
}

Scene::Obstruction Scene::obstruction(const Segment& ray) const {
  Bvh::Nearest nearest;
  if (level_->static_bvh_.find_nearer(ray, Channel::kSight, nearest)) {
    return {true, nearest.id, nearest.triangle};
  }
  return {level_->terrains_->blocked(ray) || parts_bvh_.blocked(ray, Channel::kSight)};
}

Hit Scene::raycast(const Segment& ray, Channel channel, float from) const {
  Bvh::Nearest nearest;
  level_->static_bvh_.find_nearer(ray, channel, nearest, from);
  level_->terrains_->find_nearer(ray, nearest, from);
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
  for (std::size_t i = 0; !level_->terrains_->empty() && i < rays.size(); ++i) {
    answers[i] = level_->terrains_->blocked(rays[i]);
  }
  level_->static_bvh_.block(rays, channel, answers);
  parts_bvh_.block(rays, channel, answers);
}

void Scene::raycast(std::span<const Segment> rays, Channel channel, std::span<Hit> hits) const {
  // A flyer's sphere of rays seldom has a part in it, and one box says so for all of them.
  bool near_parts = !parts_bvh_.empty();
  if (near_parts && channel == Channel::kMovement) {
    Box bounds;
    for (const Segment& ray : rays)
      bounds.add(Box{glm::min(ray.start, ray.end), glm::max(ray.start, ray.end)});
    const auto parts = solid_tree_.overlapping_at_most(bounds, Lanes::kCount);
    near_parts = !parts || !parts->empty();
  }
  for (std::size_t first = 0; first < rays.size(); first += Bvh::kPacket) {
    const auto packet = rays.subspan(first, std::min(Bvh::kPacket, rays.size() - first));
    std::array<Bvh::Nearest, Bvh::kPacket> nearest;
    level_->static_bvh_.find_nearer(packet, channel, nearest);
    for (std::size_t i = 0; !level_->terrains_->empty() && i < packet.size(); ++i) {
      level_->terrains_->find_nearer(packet[i], nearest[i]);
    }
    const unsigned on_parts = near_parts ? parts_bvh_.find_nearer(packet, channel, nearest) : 0;
    for (std::size_t i = 0; i < packet.size(); ++i) {
      hits[first + i] = describe(packet[i], nearest[i], (on_parts >> i & 1U) != 0);
    }
  }
}

void Scene::gather_part(PartId id, const Box& box, std::vector<Face>& faces) const {
  const std::size_t first = faces.size();
  parts_[id].prefab->faces().gather(parts_[id].part.transform, box, faces);
  for (Face& face : std::span(faces).subspan(first)) face.part = id;
}

void Scene::gather(const Box& box, std::vector<Face>& faces) const {
  static_faces().gather(box, faces);
  gather_changeable(box, faces);
}

void Scene::gather_changeable(const Box& box, std::vector<Face>& faces) const {
  waters().gather_tops(box, faces);
  const auto places = solid_tree_.overlapping(box);
  if (places.empty()) return;
  thread_local std::vector<std::uint32_t> kept;  // Each part's own search overwrites `places`.
  kept.assign(places.begin(), places.end());
  for (const std::uint32_t place : kept) gather_part(solid_parts_[place].id, box, faces);
}

}  // namespace wary
