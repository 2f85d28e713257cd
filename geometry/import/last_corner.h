// Text that stops at a digit may have lost more digits, and 12 reads as well as 123 does. Only the
// rest of the mesh can tell which vertex the last face was meant to end in.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace wary::importer {

class LastCorner {
 public:
  enum class Verdict { kWhole, kUnsure, kCut };

  // `face` has three corners or more. The file calls its first vertex `first_number`.
  LastCorner(std::span<const std::uint32_t> face, std::size_t vertices, std::size_t first_number);

  // Other faces: the corners of one after another, each within the vertices.
  void compare_with(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> sizes);

  Verdict verdict() const;

 private:
  // How the other faces tie a vertex to the last face's first corner and its last but one.
  struct Ties {
    bool used = false;
    bool in_a_twin = false;      // One face has both edges.
    std::array<int, 2> edges{};  // How many faces have each.
  };

  // Positive if the mesh lacks a face that ends in `vertex`, and negative if it has no room for it.
  int fit(std::size_t vertex) const;

  std::vector<std::uint32_t> face_;
  std::size_t first_number_;
  std::vector<Ties> ties_;  // By vertex.
};

}  // namespace wary::importer
