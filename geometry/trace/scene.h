// What one world's traces meet: a shared level, and that world's own prefabs, parts and volumes.
//
// Any number of threads may call the const methods at once, but not beside change() or commit().
// Every point must be finite and within a few times kFarthestCoordinate: Embree aborts otherwise.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "geometry/trace/bvh.h"
#include "geometry/trace/face.h"
#include "geometry/trace/hit.h"
#include "geometry/trace/level.h"
#include "geometry/trace/prefab_table.h"
#include "geometry/trace/volumes.h"

namespace wary {

// A new name adds a part. For a known one, what is absent stays as it was.
struct PartChange {
  std::string name;
  std::string mesh;  // Empty: absent.
  std::optional<Transform> transform;
  std::optional<bool> enabled;
  bool remove = false;
  std::optional<bool> door;
};

class Scene {
 public:
  explicit Scene(std::shared_ptr<const Level> level);

  const Level& level() const { return *level_; }
  const std::shared_ptr<const Level>& shared_level() const { return level_; }

  // Takes effect at the next commit(). A refused change changes nothing.
  std::optional<ChangeProblem> change(const PartChange& change);
  void commit();

  // A world's own prefabs, which are as PrefabTable says. Replacing one leaves its parts as they
  // are until refit_parts(), which returns them. No part places one that is dropped. The level has
  // the mesh's area.
  void set_prefab(Mesh mesh);
  std::vector<PartId> refit_parts();
  void drop_prefab(MeshId id) { prefabs_.drop(id); }
  const PrefabTable& prefabs() const { return prefabs_; }

  // No ray or sweep meets these.
  Volumes& volumes() { return volumes_; }
  const Volumes& volumes() const { return volumes_; }
  const Waters& waters() const { return *volumes_.waters(); }

  // What a hit names.
  const Mesh& mesh(MeshId id) const {
    return prefabs_.is_added(id) ? prefabs_[id]->mesh() : level_->mesh(id);
  }

  std::size_t part_count() const { return part_ids_.size(); }
  // By its own name, or by the one that Godot gives a part of the level's.
  std::optional<PartId> find_part(const std::string& name) const;
  const Part& part(PartId id) const { return parts_[id].part; }
  // Null if it has been removed.
  const std::shared_ptr<const Prefab>& prefab_of(PartId id) const { return parts_[id].prefab; }
  // Calls `visit(part, mesh id)` for each, enabled or not.
  template <class Visit>
  void for_each_part(Visit visit) const {
    for (const Placed& placed : parts_) {
      if (placed.mesh != kNoMesh) visit(placed.part, placed.mesh);
    }
  }
  // Goes up with every commit that changed something.
  std::uint64_t revision() const { return revision_; }

  // A ray of no length hits nothing.
  bool blocked(const Segment& ray, Channel channel) const;
  // As blocked() on the sight channel. If a static mesh blocks it, this says which.
  struct Obstruction {
    bool blocked;
    MeshId mesh = kNoMesh;
    std::uint32_t triangle = 0;
  };
  Obstruction obstruction(const Segment& ray) const;
  // Hits before the fraction `from` of the ray are passed over.
  Hit raycast(const Segment& ray, Channel channel, float from = 0) const;
  Hit raycast_parts(const Segment& ray, Channel channel) const;

  // The same for many rays, which are traced together.
  void blocked(std::span<const Segment> rays, Channel channel, std::span<bool> answers) const;
  void raycast(std::span<const Segment> rays, Channel channel, std::span<Hit> hits) const;

  // Appends each face that blocks movement and whose bounds overlap `box`, and the top of any water
  // there, in no particular order.
  void gather(const Box& box, std::vector<Face>& faces) const;
  // The same in two halves: the level's own faces, which never change, and the rest.
  const FaceTree& static_faces() const { return level_->static_faces(); }
  void gather_changeable(const Box& box, std::vector<Face>& faces) const;
  bool has_changeable_in(const Box& box) const {
    return has_solid_part_in(box) || waters().has_top_over(box);
  }
  template <class Test>
  bool has_solid_part_in(const Box& box, const Test& counts) const {
    for (const std::uint32_t place : solid_tree_.overlapping(box)) {
      if (counts(solid_parts_[place].id)) return true;
    }
    return false;
  }
  bool has_solid_part_in(const Box& box) const { return !solid_tree_.overlapping(box).empty(); }

 private:
  struct Placed {
    Part part;
    MeshId mesh = kNoMesh;  // kNoMesh: this id is free.
    std::shared_ptr<const Prefab> prefab;
  };

  void place(PartId id);
  Hit describe(const Segment& ray, const Bvh::Nearest& nearest, bool on_part) const;
  void gather_part(PartId id, const Box& box, std::vector<Face>& faces) const;

  std::shared_ptr<const Level> level_;
  PrefabTable prefabs_;
  Volumes volumes_;
  std::vector<Placed> parts_;  // By PartId.
  std::vector<PartId> free_ids_;
  std::unordered_map<std::string, PartId> part_ids_;
  Bvh parts_bvh_{Bvh::Use::kRebuiltOften};
  std::vector<BoxTree::Item>
      solid_parts_;  // Those that block movement now, in solid_tree_'s order.
  BoxTree solid_tree_;
  bool uncommitted_ = false;
  std::uint64_t revision_ = 0;
};

}  // namespace wary
