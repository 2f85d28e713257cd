// Small levels that the tests of paths and of escapes share.
#pragma once

#include "jobs/queries/queries.h"
#include "tests/jobs/game.h"

namespace wary::test {

// 8 m square about the origin. Its west wall has a doorway 2 m wide, with the part "door" in it.
inline LevelBuilder house(bool shut) {
  LevelBuilder level = LevelBuilder().ground(15).floor({-4, -4}, {4, 4}, 3);
  level.wall({4, -4}, {4, 4}).wall({-4, -4}, {4, -4}).wall({-4, 4}, {4, 4});
  level.wall({-4, -4}, {-4, -1}).wall({-4, 1}, {-4, 4});
  return level.part("door", shut).wall({-4, -1}, {-4, 1});
}

inline LevelBuilder screen() { return LevelBuilder().ground(15).wall({0, -5}, {0, 5}); }

// Ground with a post every `gap` metres, which makes for many portals.
inline LevelBuilder forest(float half_size, float gap) {
  LevelBuilder level = LevelBuilder().ground(half_size);
  const int posts = static_cast<int>(2 * half_size / gap);
  for (int i = 0; i < posts * posts; ++i) {
    const Vec2 at = (Vec2(i % posts, i / posts) + 0.5F) * gap - half_size;
    level.wall(at, at + 0.05F);
  }
  return level;
}

inline query::FoundPath path_in(const Game& game, Vec3 start, Vec3 goal, const Body& body = {}) {
  return query::find_path({game.simulation, body}, {&start, 1}, {&goal, 1})[0];
}

// A whole level's, as a new world has it.
inline std::unique_ptr<Ground> baked(const std::shared_ptr<const Level>& level,
                                     const Walker& walker = {}) {
  auto ground = std::make_unique<Ground>(TileStores(level).find(walker));
  const Arrangement parts = Furniture(Scene(level)).at_rest();
  ground->bake_now(parts, tiles_of(*level, ground->navmesh().tiling(), parts));
  return ground;
}

inline std::vector<const Polygon*> polygons_of(const Navmesh& navmesh) {
  std::vector<const Polygon*> polygons;
  for (const TileKey key : navmesh.keys_in({{-(1 << 30), -(1 << 30)}, {1 << 29, 1 << 29}})) {
    for (const Polygon& polygon : navmesh.tile(key)->polygons) polygons.push_back(&polygon);
  }
  return polygons;
}

inline float length_of(Vec3 start, std::span<const Vec3> points) {
  float length = 0;
  for (const Vec3 point : points) length += glm::distance(std::exchange(start, point), point);
  return length;
}

}  // namespace wary::test
