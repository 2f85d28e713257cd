#include "geometry/ground/bake/open_ground.h"

#include <algorithm>
#include <bit>

#include "geometry/trace/sweep.h"

namespace wary::bake {
namespace {

constexpr std::size_t kMostFaces = 16'384;  // This does not pause.

std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 31U) * 0x9e37'79b9'7f4a'7c15U;
  return bits ^ bits >> 29U;
}

std::uint64_t hash_of(Vec3 point) {
  const auto bits = [](float value) -> std::uint64_t {
    return std::bit_cast<std::uint32_t>(value + 0.0F);
  };
  return scramble(scramble(bits(point.x) << 32U | bits(point.z)) + bits(point.y));
}

// The same for an edge whichever way it runs.
bool touches(const Box& region, Vec2 a, Vec2 b) {
  const glm::dvec2 half = flat(region.size()) / 2.0F;
  const glm::dvec2 middle =
      (glm::dvec2(a) + glm::dvec2(b)) / 2.0 - glm::dvec2(flat(region.centre()));
  const glm::dvec2 along = (glm::dvec2(b) - glm::dvec2(a)) / 2.0;
  const glm::dvec2 size = glm::abs(along);
  return std::abs(middle.x) <= half.x + size.x && std::abs(middle.y) <= half.y + size.y &&
         std::abs(middle.x * along.y - middle.y * along.x) <= half.x * size.y + half.y * size.x;
}

// Faces whose heights overlap.
struct Layer {
  float low = kInfinity;
  float high = -kInfinity;
  bool is_ground = true;
  // An edge adds its hash, and the same edge run backwards takes it away. So this is 0 if no edge
  // in the region is a rim, and then the layer is equally deep all over.
  std::uint64_t rims = 0;
  int depth = 0;  // Faces over one point.
  AreaMask areas = 0;

  void add(const Site& site, const Face& face) {
    Triangle corners = face.corners;
    if (turn(flat(corners[1] - corners[0]), flat(corners[2] - corners[0])) < 0) {
      std::swap(corners[1], corners[2]);
    }
    const Box inner = site.region.grown(Vec3(-site.cell / 2));
    const Vec2 point = Vec2(28.371F, 35.813F) * site.cell;
    const std::array hashes{hash_of(corners[0]), hash_of(corners[1]), hash_of(corners[2])};
    bool covers = true;
    for (int i = 0, before = 2; i < 3; before = i++) {
      const Vec2 a = flat(corners[before]);
      const Vec2 b = flat(corners[i]);
      covers = covers && turn(b - a, point - a) > 0;
      if (!touches(inner, a, b)) continue;
      rims += scramble(3 * hashes[before] + hashes[i]) - scramble(3 * hashes[i] + hashes[before]);
    }
    depth += covers ? 1 : 0;
    low = std::min(low, face.bounds.min.y);
    high = std::max(high, face.bounds.max.y);
    is_ground = is_ground && !face.sky && !site.gait.is_barred(face.area);
    areas |= mask_of_area(face.area);
  }
};

// Puts the floor of deep water in place of the water and its bed. False if it is not all alike.
bool settle_water(const Site& site, std::vector<Face>& faces) {
  const auto first = std::ranges::find_if(faces, &Face::is_water);
  if (first == faces.end()) return true;
  const Box water = first->bounds;
  const float floor = water.max.y - site.gait.draught();
  for (Face& face : faces) {
    if (!face.is_water()) continue;
    const std::optional<Triangle> lowered = site.gait.floor_in(face);
    if (!lowered || face.bounds.min.y != water.min.y) return false;
    face = {*lowered, face.mesh, false, kDeepWater};
    if (face.bounds.min.y != floor || face.bounds.max.y != floor) return false;
  }
  std::erase_if(faces, [&](const Face& face) {
    return face.bounds.max.y < floor && face.bounds.min.y >= water.min.y - Waters::kSeam;
  });
  return true;
}

}  // namespace

std::optional<std::vector<Shape>> open_ground(Site& site) {
  if (site.faces().size() > kMostFaces) return std::nullopt;
  std::span<const Face> solid = site.faces();
  std::vector<Face> settled;
  if (!site.furnishing.loose_faces.empty()) {
    settled.assign(solid.begin(), solid.end());
    if (!settle_water(site, settled)) return std::nullopt;
    solid = settled;
  }
  std::vector<std::pair<float, const Face*>> faces;
  for (const Face& face : solid) {
    const bool level = face.bounds.min.y == face.bounds.max.y;
    if (!level && !site.is_ground(face)) return std::nullopt;
    faces.emplace_back(face.bounds.min.y, &face);
  }
  site.spend(5 + std::ssize(faces));
  std::ranges::sort(faces);
  std::vector<Layer> layers;
  for (const auto& [low, face] : faces) {
    if (layers.empty() || low > layers.back().high) layers.emplace_back();
    layers.back().add(site, *face);
  }
  std::erase_if(layers, [](const Layer& layer) { return layer.rims == 0 && layer.depth == 0; });

  const float height = site.walker.capsule.height - 2 * kGraze;
  std::vector<Shape> shapes;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    const Layer sky{kInfinity, kInfinity};
    const Layer& above = i + 1 < layers.size() ? layers[i + 1] : sky;
    const bool level = layer.low == layer.high;
    if (layer.rims != 0 || (!level && (layer.depth != 1 || !layer.is_ground))) return std::nullopt;
    if (!std::has_single_bit(layer.areas)) return std::nullopt;
    if (!layer.is_ground || above.high - layer.low < height) continue;
    if (above.low - layer.high < height) return std::nullopt;
    shapes.push_back({{{{0, 0}, kNextTile},
                       {{kGridInATile, 0}, kNextTile},
                       {{kGridInATile, kGridInATile}, kNextTile},
                       {{0, kGridInATile}, kNextTile}},
                      sheet_in(static_cast<int>(i), std::countr_zero(layer.areas)),
                      layer.low,
                      layer.high});
  }
  return shapes;
}

}  // namespace wary::bake
