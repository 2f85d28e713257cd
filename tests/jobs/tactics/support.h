// What the tests of tactics share.
#pragma once

#include "jobs/queries/rounds.h"
#include "tests/jobs/areas/support.h"

namespace wary::test {

inline constexpr float kEyes = 0.9F * 1.75F;  // Of the default body.
inline const Body kBird{.radius = 0.25F, .height = 0.5F, .eye_height = 0.4F, .flies = true};

// 40 m square, with crates of all heights, the same for a seed.
inline LevelBuilder crates(unsigned seed, int count = 30) {
  Dice dice(seed);
  LevelBuilder level = LevelBuilder().ground(20);
  for (int i = 0; i < count; ++i) {
    const Vec3 corner = dice.in({{-18, 0, -18}, {15, 0, 15}});
    level.box(corner, corner + dice.in({{0.6F, 1.2F, 0.6F}, {3, 3.5F, 3}}));
  }
  return level;
}

// Somewhere on the ground of such a level that is well clear of them.
inline Vec3 clear_spot(const Oracle& oracle, Dice& dice, float half_size = 14) {
  for (;;) {
    const Vec3 spot = dice.in({{-half_size, 0, -half_size}, {half_size, 0, half_size}});
    if (oracle.clearance(spot + kUp, spot + kUp * 1.1F, 1) > 0.8 &&
        !oracle.raycast({spot + kUp * 9.0F, spot + kUp * 0.1F})) {
      return spot;
    }
  }
}

inline std::vector<std::vector<ScoredSpot>> positions_for(const Game& game, const Body& body,
                                                          const PositionQuery& query,
                                                          std::vector<Vec3> askers,
                                                          std::vector<Vec3> targets = {}) {
  query::FindPositions rounds(game.simulation, body, query, std::move(askers), std::move(targets),
                              1);
  query::finish(rounds, game.simulation);
  return rounds.spots();
}

// The metres of a way along which `eye` sees a point `height` over it, by the oracle.
inline float metres_seen(const Oracle& oracle, Vec3 eye, std::span<const Vec3> way,
                         float height = kEyes) {
  float seen = 0;
  for (std::size_t i = 1; i < way.size(); ++i) {
    const float length = glm::distance(way[i - 1], way[i]);
    const int steps = static_cast<int>(length / 0.2F) + 1;
    for (int step = 0; step < steps; ++step) {
      const Vec3 feet = glm::mix(way[i - 1], way[i], (step + 0.5F) / steps);
      seen += oracle.raycast({eye, feet + kUp * height}) ? 0 : length / steps;
    }
  }
  return seen;
}

inline std::vector<Vec3> points_of(std::span<const Move> trail) {
  std::vector<Vec3> points;
  for (const Move& move : trail) points.push_back(move.position);
  return points;
}

}  // namespace wary::test
