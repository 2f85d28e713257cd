// The polygons of some tiles, numbered, with the ways and the walls between them.
#pragma once

#include "geometry/ground/navmesh.h"

namespace wary {

class DistrictView {
 public:
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    Vec3 right;
    Vec3 left;
    bool drop;
  };

  DistrictView(const Navmesh& navmesh, const TileRange& range);

  std::uint32_t first_of(const Tile* tile) const { return starts_.at(tile); }
  bool is_wall(std::uint32_t id, std::uint32_t side) const {
    return walls_[first_corners[id] + side];
  }

  std::vector<const Polygon*> polygons;
  std::vector<std::uint32_t> first_corners;
  std::uint32_t corner_count = 0;
  std::vector<bool> leads_out;  // Of the view.
  std::vector<Link> links;

 private:
  void find_walls(std::uint32_t id, std::span<const Link> own);

  absl::flat_hash_map<const Tile*, std::uint32_t> starts_;
  std::vector<bool> walls_;  // By the corner that each side starts at.
};

}  // namespace wary
