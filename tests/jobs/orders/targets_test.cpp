// Whom an order means, as entities come and go.
#include <gtest/gtest.h>

#include "tests/jobs/game.h"

namespace wary::test {
namespace {

TEST(Orders, AReusedIdIsAStrangerToEveryOne) {
  const Profile seeing{"npc", {}, {std::make_shared<Perception>(Sight{.field_of_view = 360})}};
  for (const OrderKind& kind :
       {OrderKind(Chase{2}), OrderKind(Chase{.entity = 2, .last_known = true}),
        OrderKind(Chase{.entity = 2, .find_path = true}),
        OrderKind(Chase{.entity = 2, .eight_way = true}), OrderKind(Flee{{2}})}) {
    for (const double gap : {0.0, 1.0}) {
      Game game(LevelBuilder().ground(15), {seeing});
      game.spawn(1, "npc", 1, Vec3(0));
      game.spawn(2, "", 2, {12, 0, 0});
      game.order(1, kind);
      game.run(0.5);
      EXPECT_NE(game.move(1).velocity, Vec3(0));

      game.add(&TickInput::despawns, 2);
      game.run(gap);
      game.spawn(2, "", 2, {-12, 0, 0});
      game.run(0.5);
      EXPECT_EQ(game.move(1).state, MoveState::kNoTarget);
      EXPECT_EQ(game.move(1).velocity, Vec3(0));

      game.order(1, kind);  // Now it means the newcomer.
      game.run(1);
      EXPECT_NE(game.move(1).velocity, Vec3(0));
    }
  }
}

TEST(Orders, WhatWasHeardOfAnIdBeforeItSpawnedIsNotOfTheQuarry) {
  Game game(LevelBuilder().ground(), {{"npc", {}, {std::make_shared<Perception>(Hearing{})}}});
  game.spawn(1, "npc", 1, Vec3(0));
  game.add(&TickInput::noises, {2, Vec3(5, 0, 0), 20});
  game.tick();
  game.spawn(2, "", 2, {-30, 0, 0});
  game.order(1, Chase{.entity = 2, .last_known = true});
  game.tick();
  EXPECT_EQ(game.move(1).state, MoveState::kNoTarget);
}

}  // namespace
}  // namespace wary::test
