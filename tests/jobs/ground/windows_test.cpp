// A sill is a step only if there is room to stand on it.
#include <gtest/gtest.h>

#include "tests/jobs/scenes.h"
#include "tests/jobs/trails.h"

namespace wary::test {
namespace {

// As in a Doom map, there is no floor under the wall, which runs from x = `from` to `to`.
LevelData rooms_with_a_window(float from, float to, float sill, float lintel) {
  LevelBuilder level = LevelBuilder().floor({-6, -4}, {from, 4}).floor({to, -4}, {6, 4});
  for (const float height : {sill, lintel}) level.floor({from, -4}, {to, 4}, height);
  for (const float x : {from, to}) {
    level.quad({x, 0, -4}, {x, 0, 4}, {x, sill, 4}, {x, sill, -4});
    level.quad({x, lintel, -4}, {x, lintel, 4}, {x, 5, 4}, {x, 5, -4});
  }
  return level;
}

TEST(Windows, AWalkerGoesThroughOnlyThoseThatItCanStandIn) {
  const Body body;
  for (int offset = 0; offset < 8; ++offset) {
    const float from = 0.04F * static_cast<float>(offset);
    for (const float thickness : {0.25F, 0.4F, 0.5F, 0.75F}) {
      for (const float sill : {0.25F, 0.45F, body.step_height}) {
        for (const float opening : {1.5F, 1.65F, 2.2F}) {
          Game game(rooms_with_a_window(from, from + thickness, sill, sill + opening), {{"npc"}});
          game.spawn(1, "npc", 1, {-3, 0, 0});
          game.order(1, MoveTo{{4, 0, 1}, true});
          game.run(4);
          const bool fits = opening > body.height;
          SCOPED_TRACE(Vec3(from, thickness, sill));
          EXPECT_EQ(game.position(1).x > from, fits) << opening << " " << game.position(1);
          EXPECT_EQ(path_in(game, {-3, 0, 0}, {4, 0, 1}).status == RouteStatus::kWhole, fits)
              << opening;
        }
      }
    }
  }
}

}  // namespace
}  // namespace wary::test
