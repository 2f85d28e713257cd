#include "geometry/ground/district_view.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary {

DistrictView::DistrictView(const Navmesh& navmesh, const TileRange& range) {
  for (const TileKey key : navmesh.keys_in(range)) {
    const Tile* tile = navmesh.tile(key);
    starts_[tile] = polygons.size();
    for (const Polygon& polygon : tile->polygons) {
      polygons.push_back(&polygon);
      first_corners.push_back(std::exchange(corner_count, corner_count + polygon.side_count));
    }
  }
  leads_out.resize(polygons.size());
  walls_.resize(corner_count);
  for (std::uint32_t id = 0; id < polygons.size(); ++id) {
    const std::size_t first_link = links.size();
    const auto link = [&](const Exit& exit) {
      const auto start = starts_.find(exit.to->tile);
      if (start == starts_.end()) {
        leads_out[id] = true;
      } else {
        links.push_back({id, start->second + exit.to->index(), exit.right, exit.left, exit.drop});
      }
    };
    if (navmesh.for_each_exit<Navmesh::kThroughGates>(*polygons[id], link)) leads_out[id] = true;
    find_walls(id, std::span(links).subspan(first_link));
  }
}

// A side on a tile's border is a wall too, if the next tile has no ground there.
void DistrictView::find_walls(std::uint32_t id, std::span<const Link> own) {
  const Polygon& polygon = *polygons[id];
  for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
    const auto is_on_it = [&](const Link& link) {
      return !link.drop && distance_to_line(flat(polygon.corner(i)), flat(polygon.corner(i + 1)),
                                            flat(link.right + link.left) / 2.0F) < kSkin;
    };
    walls_[first_corners[id] + i] = polygon.sides()[i].kind == Side::Kind::kBorder
                                        ? !leads_out[id] && std::ranges::none_of(own, is_on_it)
                                        : !polygon.sides()[i].is_open();
  }
}

}  // namespace wary
