// Detour, on the very polygons that Wary searches.
#pragma once

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include "geometry/ground/navmesh.h"

namespace wary::bench {

class Detour {
 public:
  // It takes no drops.
  Detour(const Navmesh& navmesh, const Box& bounds);

  // From two points to straight legs, as a game asks. Returns their length seen from above, or 0
  // without a whole path.
  float find_path(Vec3 from, Vec3 to) const;
  dtNavMesh& navmesh() { return navmesh_; }

 private:
  void add_tile(const Navmesh& navmesh, const Tile& tile, glm::ivec2 place);

  dtNavMesh navmesh_;
  dtNavMeshQuery query_;
  mutable std::vector<dtPolyRef> corridor_ = std::vector<dtPolyRef>(8192);
  mutable std::vector<Vec3> points_ = std::vector<Vec3>(2048);
};

}  // namespace wary::bench
