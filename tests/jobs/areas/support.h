#pragma once

#include "jobs/orders/navigation.h"
#include "tests/jobs/passages/support.h"
#include "tests/jobs/trails.h"

namespace wary::test {

inline constexpr float kDraught = 0.6F * 1.75F;  // Of the default body.

// `angle` turns it about its middle.
inline Transform filling(const Box& box, float angle = 0) {
  const Vec3 size = box.size();
  const glm::mat3 edges(turned_left({size.x, 0, 0}, angle), kUp * size.y,
                        turned_left({0, 0, size.z}, angle));
  return {edges, box.centre() - edges * Vec3(0.5F)};
}

inline Volume water(const std::string& name, const Box& box) {
  return {name, filling(box), "", true};
}

// Ground 80 m square at a height of `bank`, round a square lake whose surface is at 0. Its sides go
// down from `half` metres out to a depth of 4, in `run` metres.
inline LevelData lake(float half = 15, float run = 10, float bank = 0.3F) {
  LevelBuilder builder;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const auto corner = [&](float out, float y, int more) {
      const int turns = (quarter + more) % 4;
      return Vec3(turns < 2 ? out : -out, y, turns == 0 || turns == 3 ? out : -out);
    };
    builder.quad(corner(40, bank, 0), corner(40, bank, 1), corner(half, bank, 1),
                 corner(half, bank, 0));
    builder.quad(corner(half, bank, 0), corner(half, bank, 1), corner(half - run, -4, 1),
                 corner(half - run, -4, 0));
  }
  LevelData level = builder.floor(Vec2(run - half), Vec2(half - run), -4);
  level.volumes.push_back(water("lake", {{-half - 1, -5, -half - 1}, {half + 1, 0, half + 1}}));
  return level;
}

inline std::vector<Profile> creatures() {
  return {{.name = "wolf"},
          {.name = "otter", .body = {.swims = Swimming::kCan}},
          {.name = "fish",
           .body = {.radius = 0.2F,
                    .height = 0.3F,
                    .eye_height = 0.2F,
                    .flies = true,
                    .swims = Swimming::kOnly}},
          {.name = "bird",
           .body = {.radius = 0.2F, .height = 0.3F, .eye_height = 0.2F, .flies = true}}};
}

inline query::FoundPath path_for(const Game& game, const std::string& profile, Vec3 start,
                                 Vec3 goal) {
  return path_of(game, game.simulation.find_profile(profile)->body, start, goal);
}

// By the transform alone: how far the point is inside its upright sides, or a negative number.
inline float depth_in(const Transform& volume, Vec3 point) {
  const Vec3 share = volume.inverse()(point);
  return std::min(std::min(share.x, 1 - share.x) * glm::length(volume.linear[0]),
                  std::min(share.z, 1 - share.z) * glm::length(volume.linear[2]));
}

inline float deepest_in(const Transform& volume, std::span<const Move> trail) {
  float deepest = -kInfinity;
  for (const Move& move : trail) deepest = std::max(deepest, depth_in(volume, move.position));
  return deepest;
}

}  // namespace wary::test
