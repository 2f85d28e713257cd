// Things that stand in a walker's way and are not on the navmesh, such as a player in a doorway.
#pragma once

#include <algorithm>

#include "geometry/ground/flood.h"

namespace wary {

class Obstacles final : public Hazard {
 public:
  struct Column {
    Vec3 feet;
    float reach;  // A walker's centre keeps this far from its own.
  };

  // Only those within `height` above or below a way can bar it.
  Obstacles(std::vector<Column> columns, float height)
      : columns_(std::move(columns)), height_(height) {}

  bool empty() const { return columns_.empty(); }

  bool stands_still() const override { return true; }
  bool is_near(const Flood::Node& node) const override {
    return std::ranges::any_of(columns_, [&](const Column& each) {
      return node.polygon->bounds.grown({each.reach, height_, each.reach})
          .contains({each.feet, each.feet});
    });
  }
  bool allows(const Flood::Node& from, const Flood::Node& to) const override {
    return allows_way(from.point, to.point);
  }
  bool allows(Vec3 point, float /*cost*/) const override {
    return std::ranges::none_of(columns_, [&](const Column& each) {
      return std::abs(point.y - each.feet.y) < height_ &&
             glm::distance(flat(point), flat(each.feet)) < 0.9F * each.reach;
    });
  }

  // From too near one, it may only go away.
  bool allows_way(Vec3 from, Vec3 to) const {
    return std::ranges::none_of(columns_, [&](const Column& each) {
      const float least = std::min(each.reach, 0.999F * glm::distance(flat(from), flat(each.feet)));
      return each.feet.y > std::min(from.y, to.y) - height_ &&
             each.feet.y < std::max(from.y, to.y) + height_ &&
             distance_to_line(flat(from), flat(to), flat(each.feet)) < least;
    });
  }

 private:
  std::vector<Column> columns_;
  float height_;
};

}  // namespace wary
