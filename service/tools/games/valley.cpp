#include "service/tools/games/valley.h"

#include "service/base/dice.h"
#include "service/tools/games/shapes.h"

namespace wary {
namespace {

constexpr std::uint32_t kSize = 160;  // Metres. The lake's surface is at a height of 0.
constexpr float kGreen = 0.4F;        // The height of the village.
constexpr Vec2 kLake{50, 80};
constexpr Vec2 kIsland{44, 86};
constexpr Vec2 kVillage{108, 80};
constexpr Vec2 kTower{124, 104};
constexpr int kTrees = 90;

float height_at(Vec2 at) {
  const float hills = 3 + 1.6F * std::sin(at.x / 19) * std::cos(at.y / 23);
  const Vec2 outside = glm::max(glm::abs(at - kVillage) - Vec2(28, 30), Vec2(0));
  const float land = glm::mix(kGreen, hills, glm::smoothstep(0.0F, 16.0F, glm::length(outside)));
  // The shore is a beach to the north, and a bluff to the south.
  const float shore = glm::mix(18.0F, 5.0F, glm::smoothstep(-10.0F, 20.0F, at.y - kLake.y));
  const float lake = glm::smoothstep(0.0F, shore, 35 - glm::distance(at, kLake));
  const float island = 1 - glm::smoothstep(2.0F, 16.0F, glm::distance(at, kIsland));
  return glm::mix(glm::mix(land, -4.0F, lake), 1.5F, island);
}

Terrain ground() {
  Terrain terrain{.name = "ground", .columns = kSize + 1};
  for (std::uint32_t z = 0; z <= kSize; ++z) {
    for (std::uint32_t x = 0; x <= kSize; ++x) terrain.heights.push_back(height_at(Vec2(x, z)));
  }
  return terrain;
}

Transform filling(const Box& box) {
  const Vec3 size = box.size();
  return {glm::mat3({size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}), box.min};
}

// 8 m square, with a door toward the street and a window at the back. `front` is 1 or -1, along z.
void add_house(LevelData& level, Mesh& walls, Vec2 centre, float front) {
  const auto add = [&](Vec2 a, Vec2 b, float bottom = 0, float top = 3.2F) {
    const Vec2 facing(1, front);
    add_block(walls, box_around(at_height(centre + a * facing, kGreen + bottom),
                                at_height(centre + b * facing, kGreen + top)));
  };
  for (const float side : {-1.0F, 1.0F}) {
    add({4 * side, -4}, {3.8F * side, 4});
    add({3.8F * side, 3.8F}, {0.9F * side, 4});
    add({3.8F * side, -3.8F}, {0.8F * side, -4});
  }
  add({-0.9F, 3.8F}, {0.9F, 4}, 2.3F);
  add({-0.8F, -3.8F}, {0.8F, -4}, 0, 1.2F);
  add({-0.8F, -3.8F}, {0.8F, -4}, 2.5F);
  add({-4.4F, -4.4F}, {4.4F, 4.4F}, 3.2F, 3.5F);
  const Transform place{.offset = at_height(centre + Vec2(0, 3.9F * front), kGreen)};
  level.parts.push_back(
      {"door " + std::to_string(level.parts.size() + 1), "door", place, true, true});
}

void add_village(LevelData& level) {
  Mesh walls{"houses"};
  for (const float x : {94.0F, 106.0F, 118.0F}) {
    for (const float side : {-1.0F, 1.0F})
      add_house(level, walls, {x, kVillage.y + 9 * side}, -side);
  }
  Mesh door{.name = "door", .prefab = true};
  add_block(door, {{-0.9F, 0, -0.05F}, {0.9F, 2.3F, 0.05F}});
  Mesh street{.name = "street", .area = "road"};
  add_block(street, {{84, -5, 77.5F}, {134, kGreen + 0.02F, 82.5F}});
  add_block(street, {{129, 0, 82.5F}, {134, kGreen + 0.02F, 106}});
  Mesh quay{"quay"};
  add_block(quay, {{73, -5, 72}, {84, kGreen, 88}});
  level.meshes.insert(level.meshes.end(), {walls, door, street, quay});
  level.volumes.push_back({"bonfire", filling({{110, 0, 96}, {114, 3, 100}}), "fire"});
  level.volumes.push_back({"shrine", filling({{100, 0, 53}, {110, 6, 61}}), "sanctuary"});
}

void add_tower(LevelData& level) {
  constexpr float kTop = 12;
  Mesh tower{"tower"};
  add_block(tower, {at_height(kTower - 3.0F, 0), at_height(kTower + 3.0F, kTop)});
  level.meshes.push_back(std::move(tower));
  level.links.push_back({.name = "ladder",
                         .start = at_height(kTower + Vec2(3.7F, 0), kGreen),
                         .end = at_height(kTower + Vec2(2.2F, 0), kTop),
                         .seconds = 6});
}

Mesh trees() {
  Dice dice(1);
  Mesh mesh{"trees"};
  for (int planted = 0; planted < kTrees;) {
    const float x = dice.between(4, kSize - 4);
    const Vec2 at(x, dice.between(4, kSize - 4));
    const Vec3 foot = at_height(at, height_at(at));
    if (foot.y < 1.4F) continue;
    add_column(mesh, foot - kUp, dice.between(0.2F, 0.45F), 5, 8);
    add_column(mesh, foot + 4.0F * kUp, dice.between(1.2F, 2.2F), 3, 8);
    ++planted;
  }
  return mesh;
}

}  // namespace

LevelData valley() {
  LevelData level{.meshes = {trees()}, .terrains = {ground()}};
  const Box lake{at_height(kLake - 36.0F, -6), at_height(kLake + 36.0F, 0)};
  level.volumes.push_back({"lake", filling(lake), "", true});
  add_village(level);
  add_tower(level);
  return level;
}

}  // namespace wary
