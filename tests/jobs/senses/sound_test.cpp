// Sound among random walls under one roof, against the shortest way in plan, which is found by
// joining every pair of wall ends.
#include <gtest/gtest.h>

#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

using Point = glm::dvec2;
using Wall = std::pair<Point, Point>;
constexpr float kRange = 40;

bool crosses(const Wall& a, const Wall& b) {
  const auto side = [](const Wall& line, Point point) {
    const Point along = line.second - line.first;
    return along.x * (point.y - line.first.y) - along.y * (point.x - line.first.x);
  };
  return side(a, b.first) * side(a, b.second) < 0 && side(b, a.first) * side(b, a.second) < 0;
}

int walls_across(const std::vector<Wall>& walls, const Wall& line) {
  return std::count_if(walls.begin(), walls.end(), [&](auto& wall) { return crosses(wall, line); });
}

// For something that keeps `berth` from the ends of walls.
double shortest_way(const std::vector<Wall>& walls, Point from, Point to, double berth) {
  std::vector<Point> nodes{from, to};
  for (const auto& [a, b] : walls) {
    nodes.push_back(a + glm::normalize(a - b) * berth);
    nodes.push_back(b + glm::normalize(b - a) * berth);
  }
  std::vector<double> ways(nodes.size(), 1e9);
  ways[0] = 0;
  for (bool better = true; std::exchange(better, false);) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (std::size_t j = 0; j < nodes.size(); ++j) {
        const double way = ways[i] + glm::distance(nodes[i], nodes[j]);
        if (way >= ways[j] || walls_across(walls, {nodes[i], nodes[j]}) > 0) continue;
        ways[j] = way;
        better = true;
      }
    }
  }
  return ways[1];
}

TEST(Sound, IsAsLoudAsTheShortestWayMakesIt) {
  int round_walls = 0;
  int too_faint = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Vec3 offset = seed % 2 == 0 ? Vec3(0) : Vec3(700, -20, 1300);
    const auto spot = [&] { return dice.in({{-10, 0, -10}, {10, 0, 10}}); };
    LevelBuilder level;
    level.ground().floor({-50, -50}, {50, 50}, 3);
    std::vector<Wall> walls;
    for (int i = 0; i < 14; ++i) {
      const Vec3 a = spot();
      const Vec3 b = a + dice.heading() * dice.between(0.5F, 12);
      level.wall({a.x, a.z}, {b.x, b.z});
      walls.push_back({{a.x, a.z}, {b.x, b.z}});
    }
    Stage stage({sense(Hearing{})}, level.shift(offset));
    for (EntityId id = 0; id < 20; ++id) stage.spawn(id, "npc", 1, spot() + offset);
    const Vec3 source = spot();
    stage.add(&TickInput::noises, {99, source + offset + kUp * 1.5F, kRange});
    stage.changes();

    for (EntityId id = 0; id < 20; ++id) {
      const Vec3 feet = stage.position(id) - offset;
      const Wall line{{source.x, source.z}, {feet.x, feet.z}};
      const double through =
          std::ldexp(glm::distance(line.first, line.second), walls_across(walls, line));
      const auto strength_by = [&](double way) {
        return std::max(0.0, 1 - std::min(way, through) / kRange);
      };
      const auto contacts = stage.entry(id, "hearing").contacts;
      const double got = contacts.empty() ? 0 : contacts[0].strength;
      const double loudest = strength_by(shortest_way(walls, line.first, line.second, 1e-6));
      // One that is made within 5 cm of a wall is heard on both sides.
      const bool on_a_wall = walls_across(
          walls, {line.first, line.first + 0.06 * glm::normalize(line.second - line.first)});
      EXPECT_TRUE(got <= loudest + 0.005 || on_a_wall) << seed << " " << id;
      round_walls += loudest > strength_by(1e9);
      // A way needs a gap of 7 cm.
      too_faint += got < strength_by(shortest_way(walls, line.first, line.second, 0.07)) - 0.005;
    }
  }
  EXPECT_GT(round_walls, 400);
  EXPECT_LE(too_faint, 0);
}

TEST(Sound, FindsNoWayOutOfASealedRoom) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    // Walls that overlap and abut, in the same planes, as builders leave them.
    LevelBuilder level;
    level.ground().floor({-3, -3}, {3, 3}, 2.4F);
    const float joint = std::round(dice.between(-2, 2));
    for (const float side : {-3.0F, 3.0F}) {
      level.wall({side, -3}, {side, joint + 0.5F}, 2.4F).wall({side, joint}, {side, 3}, 2.4F);
      level.wall({-4, side}, {joint, side}, 2.4F).wall({joint, side}, {4, side}, 2.4F);
    }
    Stage stage({sense(Hearing{})}, level);
    for (EntityId id = 0; id < 40; ++id) {
      stage.spawn(id, "npc", 1, glm::round(dice.heading() * dice.between(6, 12)));
    }
    const Vec3 source = glm::round(dice.in({{-2, 0, -2}, {2, 1.4F, 2}}));
    stage.add(&TickInput::noises, {99, source, kRange});
    stage.changes();
    for (EntityId id = 0; id < 40; ++id) {
      const float muffled = 1 - 2 * glm::length(horizontal(stage.position(id) - source)) / kRange;
      for (const Contact& heard : stage.entry(id, "hearing").contacts) {
        ASSERT_LE(heard.strength, muffled + 1e-4) << seed << " " << id;
      }
    }
  }
}

}  // namespace
}  // namespace wary::test
