// Flight by brute force: Dijkstra on a fine grid, with the oracle's geometry.
#pragma once

#include <vector>

#include "service/tools/games/oracle.h"
#include "tests/support/dice.h"

namespace wary::test {

// Of a body that is no wider than it is high, from the nearest triangle; at most a radius.
inline double room_round(const Oracle& oracle, const Capsule& body, Vec3 feet) {
  const Vec3 top = feet + kUp * (body.height - body.radius);
  return oracle.clearance(feet + kUp * body.radius, top, 2 * body.radius) - body.radius;
}

class FlightGrid {
 public:
  // Its points, in `bounds`, are those at which the body has `spare` metres all round.
  FlightGrid(const Oracle& oracle, const Capsule& body, float spare, const Box& bounds,
             float spacing);

  int any_point(Dice& dice) const;
  Vec3 feet(int point) const { return origin_ + Vec3(steps(point)) * spacing_; }
  // To every point, by steps to any of 26 neighbours. Infinite where there is no way.
  std::vector<float> distances_from(int point) const;

 private:
  glm::ivec3 steps(int point) const {
    return {point % size_.x, point / size_.x % size_.y, point / size_.x / size_.y};
  }

  Vec3 origin_;
  float spacing_;
  glm::ivec3 size_;
  std::vector<std::uint8_t> is_free_;  // Never at its edges.
};

}  // namespace wary::test
