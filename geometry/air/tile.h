// A tile's free points, as boxes that do not overlap. A flyer can go straight between any two
// places in one box, and step to a box beside it.
//
// Searches go through the first few, its cells, which join whatever the tile's points join. The
// rest are nooks, such as the slivers along a slanting wall, which matter only to a route that
// starts or ends in one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/ext/vector_uint3_sized.hpp>

#include "geometry/air/lattice.h"
#include "geometry/effort.h"

namespace wary {

// In steps from its tile's lowest corner.
struct AirBox {
  glm::u8vec3 min;
  glm::u8vec3 max;

  AirSpan span(Int3 origin = Int3(0)) const { return {origin + Int3(min), origin + Int3(max)}; }
};

struct AirTile {
  std::vector<AirBox> boxes;
  std::uint32_t cell_count = 0;
  std::vector<std::uint32_t> first_links;  // By cell, and one more.
  std::vector<std::uint32_t> links;
  std::vector<std::uint32_t> exits;  // By nook.
  Effort effort = 0;                 // Of its bake.

  std::span<const std::uint32_t> cells_beside(std::uint32_t cell) const {
    return {links.data() + first_links[cell], links.data() + first_links[cell + 1]};
  }
  // The box that is next on the way from a nook to a cell.
  std::uint32_t exit_of(std::uint32_t nook) const { return exits[nook - cell_count]; }
  std::size_t bytes() const {
    constexpr std::size_t kAllocations = 64;
    return sizeof(AirTile) + kAllocations + boxes.capacity() * sizeof(AirBox) +
           (first_links.capacity() + links.capacity() + exits.capacity()) * sizeof(std::uint32_t);
  }
};

}  // namespace wary
