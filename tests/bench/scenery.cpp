#include "tests/bench/scenery.h"

#include "tests/support/level_builder.h"

namespace wary::bench {
namespace {

using test::LevelBuilder;

template <class PointAt>
Mesh sheet(const std::string& name, std::uint32_t columns, std::uint32_t rows,
           const PointAt& point_at) {
  Mesh mesh{name};
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const std::uint32_t here = mesh.vertices.size();
      mesh.vertices.push_back(point_at(Vec2(column, row)));
      if (row == rows || column == columns) continue;
      const std::uint32_t below = here + columns + 1;
      mesh.indices.insert(mesh.indices.end(), {here, below, here + 1, here + 1, below, below + 1});
    }
  }
  return mesh;
}

// With a door 1.5 m wide in its west wall.
void add_room(LevelBuilder& level, Vec2 low, Vec2 high, float base, float height) {
  const float door = (low.y + high.y) / 2;
  level.wall(low, {high.x, low.y}, height, base).wall({high.x, low.y}, high, height, base);
  level.wall(high, {low.x, high.y}, height, base);
  level.wall(low, {low.x, door - 0.75F}, height, base)
      .wall({low.x, door + 0.75F}, {low.x, high.y}, height, base);
}

}  // namespace

LevelData town() {
  LevelBuilder level = LevelBuilder().ground(150);
  for (int x = -7; x <= 7; ++x) {
    for (int z = -7; z <= 7; ++z) {
      const Vec2 centre = Vec2(x, z) * 20.0F;
      const Vec2 half(5 + (x * 7 + z * 3 + 70) % 3, 5 + (x * 5 + z * 11 + 140) % 3);
      if ((x + z) % 2 == 0) {
        level.box(at_height(centre - half, 0), at_height(centre + half, kRoofHeight));
      } else {
        add_room(level, centre - half, centre + half, 0, kRoofHeight);
        level.floor(centre - half, centre + half, kRoofHeight);
      }
    }
  }
  return level.part("lift").box({108.5F, -0.2F, 108.5F}, {111.5F, 0, 111.5F});
}

LevelData tower() {
  LevelBuilder level;
  for (int storey = 0; storey < 20; ++storey) {
    const float y = kStorey * storey;
    level.floor({-16, -16}, {16, 12}, y).floor({-16, 12}, {-6, 16}, y).floor({6, 12}, {16, 16}, y);
    level.quad({-6, y, 12}, {6, y + kStorey, 12}, {6, y + kStorey, 16}, {-6, y, 16});
    for (const float x : {-13.0F, -3.0F, 7.0F}) {
      for (const float z : {-14.0F, -2.0F}) add_room(level, {x, z}, {x + 7, z + 9}, y, kStorey);
    }
  }
  return level;
}

LevelData props() {
  LevelData level = LevelBuilder().ground(30);
  for (int i = 0; i < 4; ++i) {
    const Vec3 centre(i % 2 * 9 - 4, 1.5F, i / 2 * 9 - 4);  // NOLINT(bugprone-integer-division)
    level.meshes.push_back(sheet("ball" + std::to_string(i), 250, 200, [&](Vec2 at) {
      const float pitch = kPi * at.y / 200;
      return centre +
             2.0F * turned_left({std::sin(pitch), std::cos(pitch), 0}, 2 * kPi * at.x / 250);
    }));
  }
  return level;
}

float hill_height(Vec2 point) {
  const auto [x, z] = std::pair(point.x, point.y);
  return 30 * std::sin(x / 97) * std::cos(z / 113) + 12 * std::sin(x / 31 + z / 47) +
         4.5F * std::sin(x / 13 + 1) * std::sin(z / 9);
}

LevelData hills() {
  LevelData level = LevelBuilder();
  level.meshes = {sheet("hills", kHillsSize, kHillsSize,
                        [](Vec2 at) { return at_height(at, hill_height(at)); })};
  return level;
}

}  // namespace wary::bench
