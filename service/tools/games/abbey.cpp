// The plan, with x to the right and z down the page:
//
//    0          12            30        44   48          60
//  0 +------------------------+----------+----------------+
//    |       great hall       | library  |     chapel     |
// 12 +----------+-------------+----------+----+-----------+
//    | kitchen  |                     stairs >|  gallery, |
// 22 +----------+         courtyard           |  over the |
//    | stores   |                     stairs >|  crypt    |
// 32 +----------+---------+---------+---------+-----------+
//    | forge    |  cell   | porch   |  cell   | dormitory |
// 42 +----------+---------+---------+---------+-----------+
#include "service/tools/games/abbey.h"

#include <initializer_list>

#include "service/tools/games/shapes.h"

namespace wary {
namespace {

constexpr float kHalfWall = 0.3F;
constexpr float kEaves = 7;  // Every wall goes up to the sky.
constexpr float kStorey = 3.5F;
constexpr float kSlab = 0.3F;
constexpr float kDoorWidth = 2.6F;
constexpr float kDoorHeight = 2.8F;

enum class Along { kX, kZ };

struct Wall {
  Along along;
  float line;  // Where it stands on the other axis.
  float from;
  float to;
  std::initializer_list<float> doorways;  // Their middles, in order.
  float bottom = 0;
  float top = kEaves;
};

void add_wall(Mesh& mesh, const Wall& wall) {
  const auto add = [&](float from, float to, float bottom) {
    Box box{{from, bottom, wall.line - kHalfWall}, {to, wall.top, wall.line + kHalfWall}};
    if (wall.along == Along::kZ) {
      std::swap(box.min.x, box.min.z);
      std::swap(box.max.x, box.max.z);
    }
    add_block(mesh, box);
  };
  float reached = wall.from - kHalfWall;
  for (const float middle : wall.doorways) {
    add(reached, middle - kDoorWidth / 2, wall.bottom);
    reached = middle + kDoorWidth / 2;
    add(middle - kDoorWidth / 2, reached, wall.bottom + kDoorHeight);
  }
  add(reached, wall.to + kHalfWall, wall.bottom);
}

Mesh walls() {
  using enum Along;
  Mesh mesh{.name = "walls"};
  add_wall(mesh, {kX, 0, 0, 60, {}});
  add_wall(mesh, {kX, 12, 0, 60, {6, 17, 26, 37, 54}});
  add_wall(mesh, {kX, 22, 0, 12, {3}});
  add_wall(mesh, {kX, 32, 0, 60, {8, 16, 30, 43, 54}});
  add_wall(mesh, {kX, 42, 0, 60, {}});
  add_wall(mesh, {kZ, 0, 0, 42, {}});
  add_wall(mesh, {kZ, 12, 12, 42, {17, 27, 39}});
  add_wall(mesh, {kZ, 24, 32, 42, {37}});
  add_wall(mesh, {kZ, 30, 0, 12, {3}});
  add_wall(mesh, {kZ, 36, 32, 42, {37}});
  add_wall(mesh, {kZ, 44, 0, 12, {9}});
  add_wall(mesh, {kZ, 48, 12, 32, {22}, 0, kStorey - kSlab});
  add_wall(mesh, {kZ, 48, 32, 42, {39}});
  add_wall(mesh, {kZ, 60, 0, 42, {}});
  return mesh;
}

Mesh ground_and_roofs() {
  Mesh mesh{.name = "ground and roofs"};
  add_block(mesh, {{0, -kSlab, 0}, {60, 0, 42}});
  const auto roof = [&](float x0, float z0, float x1, float z1, float ceiling) {
    add_block(mesh, {{x0, ceiling, z0}, {x1, ceiling + kSlab, z1}});
  };
  roof(0, 0, 60, 12, kEaves - 1);
  roof(0, 12, 12, 32, 4);
  roof(0, 32, 60, 42, 4);
  roof(48, 12, 60, 32, kEaves - kSlab);
  return mesh;
}

// The upper storey, its parapet, and a flight of stairs at each end.
Mesh gallery() {
  constexpr int kSteps = 14;
  constexpr float kTread = 0.5F;
  constexpr float kFront = 48 - kHalfWall;
  Mesh mesh{.name = "gallery"};
  add_block(mesh, {{kFront, kStorey - kSlab, 12}, {60, kStorey, 32}});
  add_wall(mesh, {Along::kZ, 48, 18.3F, 25.7F, {}, kStorey, kStorey + 1});
  add_wall(mesh, {Along::kZ, 48, 12, 14.7F, {}, kStorey});
  add_wall(mesh, {Along::kZ, 48, 29.3F, 32, {}, kStorey});
  add_wall(mesh, {Along::kZ, 54, 19, 25, {}, kStorey});
  for (const float z : {15, 26}) {
    for (int step = 1; step <= kSteps; ++step) {
      const float x = kFront - (kSteps - step) * kTread;
      add_block(mesh, {{x - kTread, 0, z}, {x, kStorey * step / kSteps, z + 3}});
    }
  }
  return mesh;
}

Mesh pillars() {
  Mesh mesh{.name = "pillars"};
  for (const float x : {5, 10, 15, 20, 25}) {
    for (const float z : {4, 8}) add_column(mesh, {x, 0, z}, 0.7F, kEaves - 1);
  }
  for (const float x : {16, 21, 26, 31, 36}) {
    for (const float z : {15.5F, 28.5F}) add_column(mesh, {x, 0, z}, 0.6F, kEaves);
  }
  for (const float x : {49, 53}) {
    for (const float z : {3.5F, 8.5F}) add_column(mesh, {x, 0, z}, 0.7F, kEaves - 1, 8);
  }
  add_column(mesh, {26, 0, 22}, 2.2F, kEaves, 24);  // The well house.
  return mesh;
}

Mesh furniture() {
  Mesh mesh{.name = "furniture"};
  const auto add = [&](float x, float z, float width, float depth, float height) {
    add_block(mesh, {{x, 0, z}, {x + width, height, z + depth}});
  };
  add(33, 3, 0.9F, 6, kEaves - 1);  // Bookcases.
  add(36.6F, 0, 0.9F, 6.5F, kEaves - 1);
  add(40.2F, 3, 0.9F, 6, kEaves - 1);
  add(56, 2, 4, 8, 0.3F);  // The chapel's dais.
  add(4, 15.5F, 4, 3, 4);  // The hearth.
  add(0, 28, 2.5F, 4, 4);  // Stacked crates.
  add(5, 25, 2.5F, 2.5F, 4);
  add(3.5F, 35.5F, 3, 3, 4);  // The furnace.
  add(19, 35, 0.6F, 4, 4);    // Screens.
  add(40, 35, 0.6F, 4, 4);
  add(52, 36, 5, 0.6F, 4);
  return mesh;
}

// A leaf that hangs from its origin.
Mesh door() {
  Mesh mesh{.name = "door", .prefab = true};
  add_block(mesh, {{0, 0, -0.08F}, {kDoorWidth, kDoorHeight, 0.08F}});
  return mesh;
}

}  // namespace

LevelData abbey() {
  Mesh sky{.name = "sky", .surface = {.sky = true}};
  add_quad(sky, {12, kEaves, 12}, {48, kEaves, 12}, {48, kEaves, 32}, {12, kEaves, 32});
  Mesh railing{.name = "railing", .surface = {.see_through = true}};
  add_block(railing, {{28, 0, 37}, {32, 4, 37.1F}});
  Mesh bushes{.name = "bushes", .surface = {.walk_through = true}};
  for (const float x : {18, 34}) add_column(bushes, {x, 0, 22}, 1.4F, 2.2F);

  const glm::mat3 swung_open{{0, 0, -1}, kUp, {1, 0, 0}};
  return {.meshes = {ground_and_roofs(), walls(), gallery(), pillars(), furniture(), door(), sky,
                     railing, bushes},
          .parts = {{"hall door", "door", {swung_open, {17 - kDoorWidth / 2, 0, 12}}},
                    {"cell door", "door", {.offset = {43 - kDoorWidth / 2, 0, 32}}}}};
}

}  // namespace wary
