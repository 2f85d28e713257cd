#include "geometry/air/bake.h"

#include "geometry/air/surfaces.h"

namespace wary {

Chore bake_air(const Level& level, Furnishing parts, AirLattice lattice, Int3 at, AirTile& tile) {
  constexpr Effort kEffortForPorts = 150;
  AirMask mask;
  {
    std::vector<Face> faces;
    gather_solids(level, parts, lattice.surroundings({at}), faces);
    co_yield 20 + std::ssize(faces) / 2;
    for (const Face& face : faces) co_yield mask.carve(face.corners, lattice, at);
  }
  std::vector<Int3> ports = find_ports(mask);
  co_yield kEffortForPorts;
  std::vector<AirBox> boxes;
  for (Chore part = cover_with_boxes(mask, boxes); part.resume();) co_yield part.spent();
  for (Chore part = link_boxes(std::move(boxes), std::move(ports), tile); part.resume();)
    co_yield part.spent();
}

}  // namespace wary
