#include "service/tools/games/countryside.h"

#include "service/base/dice.h"
#include "service/tools/games/shapes.h"

namespace wary {
namespace {

constexpr std::uint32_t kSize = 160;  // Metres.
constexpr int kHuts = 12;
constexpr int kTrees = 160;

Vec3 on_ground(float x, float z) {
  return {x, 3 * std::sin(x / 29) * std::cos(z / 37) + 0.8F * std::sin(x / 11 + z / 13), z};
}

Mesh hills() {
  Mesh mesh{"hills"};
  for (std::uint32_t z = 0; z <= kSize; ++z) {
    for (std::uint32_t x = 0; x <= kSize; ++x) {
      const std::uint32_t here = mesh.vertices.size();
      mesh.vertices.push_back(on_ground(x, z));
      if (x == kSize || z == kSize) continue;
      const std::uint32_t below = here + kSize + 1;
      mesh.indices.insert(mesh.indices.end(), {here, below, here + 1, here + 1, below, below + 1});
    }
  }
  return mesh;
}

// 6 m square, with a door in its west wall. Its walls go into the ground.
void add_hut(Mesh& mesh, Vec3 centre) {
  const auto add = [&](Vec2 low, Vec2 high, float bottom = -2, float top = 3.2F) {
    add_block(mesh, {centre + at_height(low, bottom), centre + at_height(high, top)});
  };
  add({-3, -3}, {3, -2.8F});
  add({-3, 2.8F}, {3, 3});
  add({2.8F, -3}, {3, 3});
  add({-3, -3}, {-2.8F, -0.8F});
  add({-3, 0.8F}, {-2.8F, 3});
  add({-3.3F, -3.3F}, {3.3F, 3.3F}, 3.2F, 3.4F);
}

}  // namespace

LevelData countryside() {
  Dice dice(1);
  const auto anywhere = [&] {
    const float x = dice.between(5, kSize - 5);
    return on_ground(x, dice.between(5, kSize - 5));
  };
  Mesh huts{"huts"};
  for (int i = 0; i < kHuts; ++i) add_hut(huts, anywhere());
  Mesh trees{"trees"};
  for (int i = 0; i < kTrees; ++i) {
    const Vec3 foot = anywhere();
    add_column(trees, foot - kUp, dice.between(0.2F, 0.45F), 5, 8);
    add_column(trees, foot + 4.0F * kUp, dice.between(1.2F, 2.2F), 3, 8);
  }
  LevelData level;
  level.meshes = {hills(), std::move(huts), std::move(trees)};
  return level;
}

}  // namespace wary
