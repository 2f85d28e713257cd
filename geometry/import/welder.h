// For formats that repeat a vertex at every corner.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <absl/container/flat_hash_map.h>

#include "geometry/import/model.h"

namespace wary::importer {

// Adds each position to a borrowed shape once.
class Welder {
 public:
  explicit Welder(Shape& shape) : shape_(shape) {}

  std::uint32_t vertex_at(Vec3 point) {
    const auto [entry, added] =
        numbers_.try_emplace(std::bit_cast<Bits>(point), shape_.vertices.size());
    if (added) shape_.vertices.push_back(point);
    return entry->second;
  }

 private:
  using Bits = std::array<std::uint32_t, 3>;  // Unlike a NaN, these equal themselves.

  Shape& shape_;
  absl::flat_hash_map<Bits, std::uint32_t> numbers_;
};

}  // namespace wary::importer
