#include "geometry/ground/furniture.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace wary {
namespace {

constexpr float kJitter = 0.004F;  // Metres. A physics engine's crate never lies quite still.

bool has_moved(const Box& prefab, const Transform& from, const Transform& to) {
  const Box shifts = Transform{to.linear - from.linear, to.offset - from.offset}(prefab);
  return !Box{Vec3(-kJitter), Vec3(kJitter)}.contains(shifts);
}

}  // namespace

Furnishing Arrangement::furnishing_in(const Box& box) const {
  std::vector<const Piece*> pieces;
  for (const std::uint32_t place : pieces_->tree.overlapping(box)) {
    pieces.push_back(&pieces_->by_place[place]);
  }
  std::ranges::sort(pieces, {}, &Piece::part);
  Furnishing furnishing;
  for (const Piece* piece : pieces) {
    if (piece->gate && furnishing.gates.size() < Furnishing::kMostGates) {
      furnishing.gates.push_back(*piece->gate);
      furnishing.gate_parts.push_back(piece->part);
      furnishing.doors.push_back(piece->door);
    } else if (enabled_[piece->part]) {
      furnishing.solids.push_back(piece->placement);
    }
  }
  waters_->gather_tops(box, furnishing.loose_faces);
  // Their order in the tree depends on water that is far away.
  std::ranges::sort(furnishing.loose_faces, {}, [](const Face& face) {
    return std::bit_cast<std::array<float, 9>>(face.corners);
  });
  return furnishing;
}

std::uint64_t Arrangement::shut_gates(const Furnishing& furnishing) const {
  std::uint64_t shut = 0;
  for (std::size_t i = 0; i < furnishing.gate_parts.size(); ++i) {
    if (enabled_[furnishing.gate_parts[i]]) shut |= std::uint64_t{1} << i;
  }
  return shut;
}

std::vector<ShutDoor> Arrangement::shut_doors_in(const Box& box) const {
  std::vector<ShutDoor> doors;
  for (const std::uint32_t place : pieces_->tree.overlapping(box)) {
    const Piece& piece = pieces_->by_place[place];
    if (piece.door && piece.gate && enabled_[piece.part])
      doors.push_back({piece.door, *piece.gate});
  }
  return doors;
}

Arrangement Arrangement::with_doors_open(std::span<const std::string> but_for) const {
  Arrangement opened = *this;
  for (const Piece& piece : pieces_->by_place) {
    if (piece.door && piece.gate && std::ranges::count(but_for, *piece.door) == 0)
      opened.enabled_[piece.part] = false;
  }
  return opened;
}

Furniture::Furniture(const Scene& scene) : waters_(scene.volumes().waters()) {
  for (PartId id = 0; id < scene.part_count(); ++id) {
    review(scene, id, 0);
    parts_[id].is_switched = true;
    if (!parts_[id].bounds.empty()) come_to_rest(parts_[id]);
  }
  changes_ = {};
}

void Furniture::come_to_rest(Tracked& part) {
  part.motion = kAtRest;
  part.gate =
      part.is_switched || part.door ? gate_of(part.placement, part.door != nullptr) : std::nullopt;
  changes_.push_back(part.bounds);
  pieces_ = {};
}

void Furniture::review_door(const Part& now, Tracked& part) {
  if (part.door ? now.door && *part.door == now.name : !now.door) return;
  part.door = now.door ? std::make_shared<std::string>(now.name) : nullptr;
  if (part.motion == kAtRest) come_to_rest(part);
}

void Furniture::review(const Scene& scene, PartId id, double time) {
  if (id >= parts_.size()) {
    parts_.resize(id + 1);
    enabled_.resize(id + 1);
  }
  Tracked& part = parts_[id];
  const Placement now{scene.prefab_of(id), scene.part(id).transform};
  const bool enabled = scene.part(id).enabled;
  if (now.prefab != part.placement.prefab) {
    if (!part.bounds.empty()) changes_.push_back(part.bounds);
    pieces_ = {};
    part = {now, {}, {}, time, kAtRest, !enabled};
    enabled_[id] = enabled;
    if (scene.part(id).door) part.door = std::make_shared<std::string>(scene.part(id).name);
    if (now.prefab) part.bounds = now.prefab->faces().bounds(now.transform);
    if (!part.bounds.empty()) come_to_rest(part);
    return;
  }
  if (part.bounds.empty()) return;
  review_door(scene.part(id), part);

  const FaceTree& prefab = now.prefab->faces();
  if (has_moved(prefab.bounds(), part.placement.transform, now.transform)) {
    if (part.motion != kMoving) pieces_ = {};
    if (part.motion == kAtRest) {
      changes_.push_back(part.bounds);
      moving_.push_back(id);
    }
    const Motion motion = part.motion == kAtRest ? kMovedOnce : kMoving;
    part = {now, prefab.bounds(now.transform), {}, time, motion, part.is_switched, part.door};
  }
  if (enabled == enabled_[id]) return;
  enabled_[id] = enabled;
  const bool first_switch = !std::exchange(part.is_switched, true);
  if (part.motion != kAtRest) return;
  first_switch ? come_to_rest(part) : changes_.push_back(part.bounds);
}

void Furniture::update(const Scene& scene, std::span<const PartId> named, double time,
                       std::span<const Box> flooded) {
  changes_.assign(flooded.begin(), flooded.end());
  if (!flooded.empty()) waters_ = scene.volumes().waters();
  for (const PartId id : named) review(scene, id, time);
  std::erase_if(moving_, [&](PartId id) {
    Tracked& part = parts_[id];
    if (part.motion != kAtRest && time - part.moved_at >= kSecondsToRest) {
      come_to_rest(part);
    }
    return part.motion == kAtRest;
  });
}

bool Furniture::is_moving_by(const Scene& scene, const Box& around, const Segment& path,
                             float reach) const {
  return has_moving_parts() && scene.has_solid_part_in(around, [&](PartId id) {
    const Tracked& part = parts_[id];
    const Vec3 aside = left_of(path.end - path.start);
    const float extent = glm::dot(glm::abs(aside), part.bounds.size()) / 2;
    return part.motion != kAtRest &&
           std::abs(glm::dot(aside, part.bounds.centre() - path.start)) <= extent + reach;
  });
}

Arrangement Furniture::arrange(Motion most) const {
  const std::lock_guard guard(mutex_);
  if (!pieces_[most]) {
    std::vector<BoxTree::Item> items;
    for (PartId id = 0; id < parts_.size(); ++id) {
      const Tracked& part = parts_[id];
      if (!part.bounds.empty() && part.motion <= most) items.push_back({part.bounds, id});
    }
    BoxTree::put_in_order(items);
    auto pieces = std::make_shared<Arrangement::Pieces>();
    pieces->tree.fit(items);
    for (const auto& [bounds, id] : items) {
      pieces->by_place.push_back({id, parts_[id].placement, parts_[id].gate, parts_[id].door});
      pieces->bounds.add(bounds);
    }
    pieces_[most] = std::move(pieces);
  }
  Arrangement arrangement;
  arrangement.pieces_ = pieces_[most];
  arrangement.enabled_ = enabled_;
  arrangement.waters_ = waters_;
  return arrangement;
}

}  // namespace wary
