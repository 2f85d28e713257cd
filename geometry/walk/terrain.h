// A navmesh as one world has it: with that world's doors, lifts and crates in the way.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "geometry/walk/navmesh.h"

namespace wary {

// Whether a part stands in a walker's straight way. Four rays, so a thin post may be missed.
bool parts_block(const Scene& scene, const Walker& walker, Vec3 from, Vec3 to);

// Any number of threads may use one. It holds until the scene's next change.
class Terrain {
 public:
  // Both outlive it.
  Terrain(const Navmesh& mesh, const Scene& scene);

  const Navmesh& mesh() const { return *mesh_; }
  const Scene& scene() const { return *scene_; }
  bool is_current() const { return revision_ == scene_->revision(); }

  // Whether a part stands on or beside the polygon.
  bool is_cluttered(PolygonId polygon) const { return cluttered_[polygon]; }
  // Whether a part stands in a straight way across the polygon.
  bool is_barred(PolygonId polygon, Vec3 from, Vec3 to) const {
    return cluttered_[polygon] && passes_clutter(polygon, from, to) &&
           parts_block(*scene_, mesh_->walker(), from, to);
  }

  // Where a walker gets by going straight on by `offset`. Nothing if the navmesh ends, or a part is
  // in the way.
  std::optional<Place> go_straight(const Place& from, Vec3 offset) const;

 private:
  bool passes_clutter(PolygonId polygon, Vec3 from, Vec3 to) const;

  const Navmesh* mesh_;
  const Scene* scene_;
  std::uint64_t revision_;
  std::vector<bool> cluttered_;
  absl::flat_hash_map<PolygonId, Box> clutter_;  // Where feet may be too near a part.
};

struct Path {
  std::vector<Vec3> points;  // The ends of straight legs. The start is not among them.
  bool complete = false;     // Otherwise it ends as near the goal as the search came.
  bool cut_short = false;    // A longer search might find the way.
  std::size_t searched = 0;  // Portals.
};

inline constexpr std::size_t kMostPathSearch = 16'384;  // Portals.

// Nothing if `feet` is off the navmesh. A goal up to a few body heights over the ground means that
// ground.
std::optional<Path> find_path(const Terrain& terrain, Vec3 feet, Vec3 goal,
                              std::size_t most_search = kMostPathSearch);

}  // namespace wary
