#include "geometry/ground/bake/gates.h"

#include <algorithm>

namespace wary::bake {
namespace {

constexpr double kOnTheLine = 3;  // In the grid's units.

// One side of the octagon that a body's centre must keep out of.
struct Fence {
  glm::dvec2 outward;
  double offset;

  double distance_to(GridPoint point) const {
    const double distance = glm::dot(outward, glm::dvec2(point)) - offset;
    return std::abs(distance) < kOnTheLine ? 0 : distance;
  }
};

std::array<Fence, 8> fences_round(const Site& site, const Gate& gate) {
  const double scale = kGridInACell / site.cell;
  const glm::dvec2 centre = glm::dvec2(gate.centre) - site.origin;
  const glm::dvec2 along = gate.along;
  const glm::dvec2 through(-along.y, along.x);
  std::array<Fence, 8> fences{};
  // Its broad sides come first, as they cut off most.
  for (std::size_t i = 0; const int eighths : {2, 6, 0, 4, 1, 3, 5, 7}) {
    const glm::dvec2 way(std::cos(eighths * kPi / 4), std::sin(eighths * kPi / 4));
    const glm::dvec2 outward = along * way.x + through * way.y;
    const double reach = glm::dot(glm::abs(way), glm::dvec2(gate.half_size)) +
                         (1 + kMargin / 2) * site.walker.capsule.radius;
    fences[i++] = {outward, (glm::dot(outward, centre) + reach) * scale};
  }
  return fences;
}

struct NewCorner {
  GridPoint from;
  GridPoint to;
  Shape::Corner corner;
};

// Leaves in `shape` what is inside the fence, which may be nothing, and returns the rest.
Shape cut(Shape& shape, const Fence& fence, std::vector<NewCorner>& added) {
  Shape outside = shape;
  const auto [least, most] = std::ranges::minmax(
      shape.corners, {}, [&](const Shape::Corner& corner) { return fence.distance_to(corner.at); });
  if (fence.distance_to(most.at) <= 0 || fence.distance_to(least.at) >= 0) {
    (fence.distance_to(most.at) <= 0 ? outside : shape).corners.clear();
    return outside;
  }
  const Shape whole = shape;
  shape.corners.clear();
  outside.corners.clear();
  for (std::size_t i = 0; i < whole.corners.size(); ++i) {
    const auto [at, beyond] = whole.corners[i];
    const double here = fence.distance_to(at);
    const double next = fence.distance_to(whole.after(i));
    if (here <= 0) shape.corners.push_back({at, here == 0 && next > 0 ? whole.sheet : beyond});
    if (here >= 0) outside.corners.push_back({at, here == 0 && next < 0 ? whole.sheet : beyond});
    if (here * next >= 0) continue;
    const GridPoint crossing =
        glm::round(glm::mix(glm::dvec2(at), glm::dvec2(whole.after(i)), here / (here - next)));
    shape.corners.push_back({crossing, here < 0 ? whole.sheet : beyond});
    outside.corners.push_back({crossing, here > 0 ? whole.sheet : beyond});
    added.push_back({at, whole.after(i), {crossing, beyond}});
  }
  return outside;
}

// The shape across a side that has been cut gets a corner there too, so that sides still pair off.
void share_corner(const NewCorner& added, int sheet, std::vector<Shape>& shapes) {
  for (Shape& shape : shapes) {
    if (shape.sheet != added.corner.beyond) continue;
    for (std::size_t i = 0; i < shape.corners.size(); ++i) {
      if (shape.corners[i].at != added.to || shape.after(i) != added.from) continue;
      shape.corners.insert(shape.corners.begin() + static_cast<std::ptrdiff_t>(i) + 1,
                           {added.corner.at, sheet});
      return;
    }
  }
}

bool is_in_the_way(Site& site, const Gate& gate, std::span<const Fence> fences, Shape shape) {
  const auto reaches = [&](float low, float high) {
    return gate.top > low + site.gait.rise() && gate.bottom < high + site.walker.capsule.height;
  };
  if (!reaches(shape.low, shape.high)) return false;
  std::vector<NewCorner> ignored;
  for (const Fence& fence : fences) {
    cut(shape, fence, ignored);
    site.spend(1);
    if (shape.corners.empty()) return false;
  }
  float low = kInfinity;
  float high = -kInfinity;
  for (const Shape::Corner& corner : shape.corners) {
    const float y = height_at(site, shape, corner.at);
    low = std::min(low, y);
    high = std::max(high, y);
  }
  return reaches(low, high);
}

}  // namespace

void mark_gate(Site& site, std::size_t index, std::vector<Shape>& shapes) {
  const Gate& gate = site.furnishing.gates[index];
  const std::array<Fence, 8> fences = fences_round(site, gate);
  for (std::size_t i = 0, count = shapes.size(); i < count; ++i) {
    if (!is_in_the_way(site, gate, fences, shapes[i])) continue;
    for (const Fence& fence : fences) {
      std::vector<NewCorner> added;
      Shape inside = shapes[i];
      Shape outside = cut(inside, fence, added);
      if (inside.corners.empty() || outside.corners.empty()) continue;
      shapes[i] = std::move(inside);
      shapes.push_back(std::move(outside));
      for (const NewCorner& corner : added) share_corner(corner, shapes[i].sheet, shapes);
      site.spend(3 + std::ssize(shapes) / 8);
    }
    shapes[i].gates |= std::uint64_t{1} << index;
  }
}

}  // namespace wary::bake
