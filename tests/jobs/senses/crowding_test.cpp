// No number of others keeps an enemy from being sensed. Entity 1 stands at the origin, on team 1;
// team 2 is its enemy and team 3 is neutral.
#include <gmock/gmock.h>

#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

using testing::Contains;
using testing::Not;

constexpr EntityId kEnemy = 2;
constexpr EntityId kFirstOther = 10;

struct Guard : Stage {
  explicit Guard(const Perceptions& perceptions, const LevelData& level = LevelBuilder().ground())
      : Stage(perceptions, level) {
    add(&TickInput::relations, {1, 3, Attitude::kNeutral});
    spawn(1, "npc", 1, Vec3(0));
  }

  void spawn_many(std::size_t count, Team team, const Box& box) {
    for (; count > 0; --count) spawn(next_id++, "", team, dice.in(box));
  }
  // An army far away makes every other team small, so that they share a layer of the index.
  void spawn_army() { spawn_many(70'000, 4, {{900, 0, 0}, {2000, 0, 1000}}); }

  Dice dice{1};
  EntityId next_id = kFirstOther;
};

TEST(Crowding, NeutralsAndAlliesNeverPushAnEnemyOutOfSight) {
  for (const Team team : {1, 3}) {
    for (const std::size_t count : {16, 300, 6000}) {
      for (const bool enemy_first : {true, false}) {
        Guard stage({sense(Sight{}, {.notices = kEveryAttitude})});
        if (count > 1000) stage.spawn_army();
        stage.spawn(kEnemy, "", 2, {enemy_first ? 12 : -12, 0, 0});
        stage.changes();
        stage.spawn_many(count, team, {{3, 0, 2}, {6, 0, 4}});
        stage.pose(kEnemy, {12, 0, 0});
        stage.order(1, Flee{.known_enemies = true}, Steering{.keep_facing = true});
        EXPECT_THAT(stage.changes_over(2), Not(Contains("1 sight lost 2")));
        EXPECT_THAT(stage.current(1, "sight"), Contains(kEnemy));
        EXPECT_EQ(stage.known(1, "sight").size(), 17);
        EXPECT_NE(stage.move(1).state, MoveState::kNoTarget);
      }
    }
  }
}

TEST(Crowding, NorOutOfMemory) {
  Guard stage({sense(Sight{})});
  stage.spawn(kEnemy, "", 2, {12, 0, 0});
  stage.changes();
  stage.pose(kEnemy, {-12, 0, 0});
  stage.spawn_many(40, 3, {{3, 0, 2}, {6, 0, 4}});
  stage.changes_over(5);
  EXPECT_EQ(stage.known(1, "sight").back(), kEnemy);
  EXPECT_EQ(stage.current(1, "sight").size(), 16);
}

TEST(Crowding, NorDoEnemiesPushOutANeutral) {
  Guard stage({sense(Sight{})});
  stage.spawn(2, "", 3, {20, 0, 0});
  stage.spawn_many(400, 2, {{3, 0, 2}, {6, 0, 4}});
  EXPECT_THAT(stage.changes(), Contains("1 sight gained 2"));
  for (EntityId id = kFirstOther; id < stage.next_id; ++id) stage.pose(id, {-9, 0, 0});
  stage.changes_over(2);
  EXPECT_EQ(stage.current(1, "sight"), Ids{2});
  EXPECT_EQ(stage.known(1, "sight").size(), 17);
}

TEST(Crowding, NeutralsDoNotDelayTheSightOfAnEnemyBehindHiddenOnes) {
  Guard stage({sense(Sight{})});
  stage.spawn_army();
  stage.spawn_many(200, 2, {{8, -3, -4}, {16, -3, 4}});
  stage.spawn_many(5000, 3, {{3, 0, 2}, {6, 0, 4}});
  stage.spawn(kEnemy, "", 2, {25, 0, 0});
  EXPECT_THAT(stage.changes(), Contains("1 sight gained 2"));
}

TEST(Crowding, ManyNeutralTeamsHideNoEnemyFromTheSurroundings) {
  Guard stage({sense(Surroundings{})});
  for (Team team = 100; team < 300; ++team) {
    stage.add(&TickInput::relations, {1, team, Attitude::kNeutral});
    stage.spawn_many(15, team, {{-1, 0, -1}, {1, 0, 1}});
  }
  stage.spawn(kEnemy, "", 2, {2.9F, 0, 0});
  EXPECT_THAT(stage.changes(), Contains("1 surroundings gained 2"));
}

TEST(Crowding, NorOutOfItsSurroundings) {
  Guard stage({sense(Surroundings{})});
  stage.spawn_army();
  stage.spawn_many(3000, 1, {Vec3(0), {1, 0, 1}});
  stage.spawn_many(3000, 3, {Vec3(0), {1, 0, 1}});
  stage.spawn(kEnemy, "", 2, {3, 0, 0});
  stage.changes();
  EXPECT_EQ(stage.current(1, "surroundings").size(), 2 * 64 + 1);
  EXPECT_EQ(stage.current(1, "surroundings").back(), kEnemy);
}

TEST(Crowding, NorDrownItsNoiseItsHitOrAReportOfIt) {
  Guard stage({sense(Hearing{}), sense(DamageTaken{})});
  stage.spawn(kEnemy, "", 2, {19, 0, 0});
  stage.spawn_many(6000, 1, {{1, 0, 1}, {2, 0, 2}});
  const auto add_stimuli_from = [&](EntityId id) {
    stage.add(&TickInput::noises, {.source = id, .range = 20});
    if (id > 500) return;
    stage.add(&TickInput::damages, {.victim = 1, .causer = id});
    stage.add(&TickInput::reports, {1, "radio", id});
  };
  for (const bool enemy_too : {true, false}) {
    for (EntityId id = kFirstOther; id < stage.next_id; ++id) add_stimuli_from(id);
    if (enemy_too) add_stimuli_from(kEnemy);
    const Lines lines = stage.changes();
    for (const char* line : {"1 hearing event 2", "1 damage_taken event 2", "1 radio gained 2"}) {
      EXPECT_EQ(std::count(lines.begin(), lines.end(), line), enemy_too ? 1 : 0) << line;
    }
    for (const char* key : {"hearing", "damage_taken", "radio"}) {
      EXPECT_THAT(stage.known(1, key), Contains(kEnemy)) << key;
    }
  }
}

TEST(Crowding, OneInPlainViewIsFoundAmongAnyNumberOfHiddenOnesAndThenKept) {
  const Box cellar{{8, -3, -4}, {16, -3, 4}};
  const Box behind{{-16, 0, -4}, {-2, 0, 4}};
  for (const auto& [count, where, most_refreshes] :
       {std::tuple{256, cellar, 3}, {2000, cellar, 17}, {8000, cellar, 67}, {8000, behind, 5}}) {
    Guard stage({sense(Sight{})});
    stage.spawn_many(count, 2, where);
    stage.spawn(kEnemy, "", 2, {25, 0, 0});
    EXPECT_EQ(stage.changes_over(most_refreshes), Lines{"1 sight gained 2"}) << count;
    for (int tick = 0; tick < 20; ++tick) {
      ASSERT_EQ(stage.changes(), Lines{});
      ASSERT_LE(stage.output->traces, 3 * (kMaxCandidates + 1));
    }
  }
}

}  // namespace
}  // namespace wary::test
