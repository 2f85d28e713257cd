#include "geometry/import/volumes/pools.h"

#include <algorithm>

namespace wary::importer {
namespace {

constexpr double kLeastRise = 0.5;  // Of a surface's normal.

bool is_steep(const Triangle& corners) {
  const glm::dvec3 first = corners[0];
  const glm::dvec3 normal =
      glm::cross(glm::dvec3(corners[1]) - first, glm::dvec3(corners[2]) - first);
  return !(std::abs(normal.y) > kLeastRise * glm::length(normal));
}

bool lies_over(const Triangle& face, Vec3 point) {
  constexpr double kSlack = 1e-6;
  const double whole = area_in_plan(face);
  double height = 0;
  for (int i = 0; i < 3; ++i) {
    const double share = area_in_plan({point, face[(i + 1) % 3], face[(i + 2) % 3]}) / whole;
    if (share < -kSlack) return false;
    height += share * face[i].y;
  }
  return height > point.y;
}

// By surface: whether another lies over the middle of its largest face.
std::vector<bool> find_undersides(std::span<const Piece> surfaces) {
  std::vector<bool> undersides(surfaces.size());
  if (surfaces.size() < 2) return undersides;
  std::vector<std::pair<const Piece*, const Triangle*>> faces;
  std::vector<BoxTree::Item> items;
  for (const Piece& surface : surfaces) {
    for (const Triangle& face : surface) {
      items.push_back({bounds_of_piece({&face, 1}), static_cast<std::uint32_t>(faces.size())});
      faces.emplace_back(&surface, &face);
    }
  }
  const BoxTree tree = tree_of(items);
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    const auto [a, b, c] = std::ranges::max(
        surfaces[i], {}, [](const Triangle& face) { return std::abs(area_in_plan(face)); });
    const Vec3 middle = a / 3.0F + b / 3.0F + c / 3.0F;
    const Box above{middle, at_height(flat(middle), std::numeric_limits<float>::max())};
    undersides[i] = std::ranges::any_of(tree.overlapping(above), [&](std::uint32_t place) {
      const auto [surface, face] = faces[items[place].id];
      return surface != &surfaces[i] && lies_over(*face, middle);
    });
  }
  return undersides;
}

}  // namespace

bool add_pools(const Mesh& mesh, const Frame& frame, std::vector<Pool>& pools) {
  const std::size_t before = pools.size();
  for (Piece& piece : connected_pieces(mesh, frame)) {
    const Box bounds = bounds_of_piece(piece);
    std::erase_if(piece, is_steep);
    std::vector<Piece> surfaces = connected_pieces(piece);
    const std::vector<bool> undersides = find_undersides(surfaces);
    const bool is_solid = std::count(undersides.begin(), undersides.end(), true) > 0 &&
                          bounds.size().y >= kThinnestSolid;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
      const Plot plot = plot_round(surfaces[i]);
      if (undersides[i] || plot.is_a_line()) continue;
      pools.push_back({&mesh, std::move(surfaces[i]), plot,
                       is_solid ? std::optional(bounds.min.y) : std::nullopt});
    }
  }
  return pools.size() > before;
}

}  // namespace wary::importer
