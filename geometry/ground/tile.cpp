#include "geometry/ground/tile.h"

#include <algorithm>

namespace wary {

bool Polygon::lies_under(Vec2 point) const {
  Vec2 before = flat(sides().back().start);
  for (const Side& side : sides()) {
    if (turn(flat(side.start) - before, point - before) < 0) return false;
    before = flat(side.start);
  }
  return true;
}

Vec3 Polygon::nearest_to(Vec3 point) const {
  Vec2 nearest = flat(point);
  float least = kInfinity;
  Vec2 a = flat(sides().back().start);
  for (const Side& side : sides()) {
    const Vec2 b = flat(side.start);
    if (turn(b - a, flat(point) - a) < 0) {
      const Vec2 on_side = a + (b - a) * nearest_along(a, b, flat(point));
      const float distance = glm::dot(on_side - flat(point), on_side - flat(point));
      if (distance < least) nearest = on_side;
      least = std::min(least, distance);
    }
    a = b;
  }
  return at_height(nearest, std::clamp(point.y, bounds.min.y, bounds.max.y));
}

float Polygon::area() const {
  float twice = 0;
  for (std::uint32_t i = 2; i < side_count; ++i) {
    twice += turn(flat(corner(i - 1) - corner(0)), flat(corner(i) - corner(0)));
  }
  return twice / 2;
}

float Polygon::perimeter() const {
  float length = 0;
  for (std::uint32_t i = 0; i < side_count; ++i) {
    length += glm::length(flat(corner(i + 1) - corner(i)));
  }
  return length;
}

void Tile::seal() {
  polygons.shrink_to_fit();
  sides.shrink_to_fit();
  drops.shrink_to_fit();
  floors.shrink_to_fit();
  const Side* next_side = sides.data();
  const Triangle* next_floor = floors.data();
  std::uint32_t next_drop = 0;
  for (Polygon& polygon : polygons) {
    polygon.tile = this;
    polygon.first_side = std::exchange(next_side, next_side + polygon.side_count);
    polygon.first_floor = std::exchange(next_floor, next_floor + polygon.floor_count);
    polygon.first_drop = next_drop;
    while (next_drop < drops.size() && drops[next_drop].from == polygon.index()) ++next_drop;
    polygon.drop_count = next_drop - polygon.first_drop;

    Box outline;
    Vec3 sum{0};
    for (const Side& side : polygon.sides()) {
      outline.add(side.start);
      sum += side.start - polygon.corner(0);
    }
    polygon.centre = polygon.corner(0) + sum / static_cast<float>(polygon.side_count);
    polygon.bounds = {at_height(flat(outline.min), polygon.bounds.min.y),
                      at_height(flat(outline.max), polygon.bounds.max.y)};
  }

  thresholds_.clear();
  for (std::uint32_t way = 0; way < 4; ++way) {
    const int axis = way % 2 == 0 ? 2 : 0;
    for (const Polygon& polygon : polygons) {
      for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
        const Side& side = polygon.sides()[i];
        if (side.kind != Side::Kind::kBorder || side.across != way) continue;
        Vec3 a = side.start;
        Vec3 b = polygon.corner(i + 1);
        if (a[axis] > b[axis]) std::swap(a, b);
        if (a[axis] < b[axis]) thresholds_.push_back({a[axis], b[axis], a.y, b.y, polygon.index()});
      }
    }
    way_starts_[way + 1] = thresholds_.size();
  }
  thresholds_.shrink_to_fit();
}

std::size_t Tile::bytes() const {
  constexpr std::size_t kAllocations = 96;
  return sizeof(Tile) + kAllocations + polygons.size() * sizeof(Polygon) +
         sides.size() * sizeof(Side) + drops.size() * sizeof(Drop) +
         floors.size() * sizeof(Triangle) + thresholds_.size() * sizeof(Threshold);
}

}  // namespace wary
