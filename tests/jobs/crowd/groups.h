// Small levels, and groups of default NPCs with ids from 0.
#pragma once

#include <gtest/gtest.h>

#include "tests/jobs/game.h"
#include "tests/jobs/trails.h"

namespace wary::test {

inline constexpr EntityId kPlayer = 1000;

inline LevelBuilder corridor(float width) {
  return LevelBuilder()
      .ground(20)
      .wall({-20, -width / 2}, {20, -width / 2})
      .wall({-20, width / 2}, {20, width / 2});
}

inline LevelBuilder doorway() {
  return LevelBuilder().ground(15).wall({0, -15}, {0, -0.7F}).wall({0, 0.7F}, {0, 15});
}

// Ids from 0, in files of five along z.
template <class Kind>
void send_ranks(Game& game, EntityId count, Vec3 front, const Kind& order) {
  for (EntityId id = 0; id < count; ++id) {
    const EntityId rank = id / 5;
    game.spawn(id, "", 1, front + Vec3(-1.25F * rank, 0, 1.25F * (id % 5) - 2.5F));
    game.order(id, order);
  }
}

inline float least_gap(const Game& game, EntityId count) {
  float least = kInfinity;
  for (EntityId a = 0; a < count; ++a) {
    for (EntityId b = 0; b < a; ++b) {
      least = std::min(least, glm::distance(game.position(a), game.position(b)));
    }
  }
  return least;
}

inline void expect_all_say(const Game& game, EntityId count, MoveState state) {
  for (EntityId id = 0; id < count; ++id) EXPECT_EQ(game.move(id).state, state) << id;
}

inline void expect_all_still(Game& game, EntityId count) {
  for (EntityId id = 0; id < count; ++id) {
    EXPECT_EQ(length_of(std::span(game.trail(id)).last(35)), 0) << id;
  }
}

}  // namespace wary::test
