// Surroundings, teams, territories, squads, and updates to what an entity perceives.
#include <set>

#include <gtest/gtest.h>

#include "jobs/senses/recall.h"
#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

TEST(Surroundings, FindsBodiesThatTouchItsSphereThroughWalls) {
  Stage stage({sense(Surroundings{}, {.identifier = "melee"})},
              LevelBuilder().wall({1, -5}, {1, 5}));
  stage.spawn(1, "npc", 1, Vec3(0));
  stage.spawn(2, "", 2, {3.49F, 0, 0});
  stage.spawn(3, "", 2, {3.51F, 0, 0});
  stage.spawn(4, "", 1, {0, 3.87F, 0});
  stage.spawn(5, "", 1, {0, 3.88F, 0});
  stage.spawn(6, "", 1, {-1, 0, 0});
  stage.spawn(7, "ghost", 2, {20, 0, 0});
  stage.changes();
  EXPECT_EQ(stage.current(1, "surroundings_melee"), (Ids{6, 2, 4}));
  stage.pose(2, {3.51F, 0, 0});
  EXPECT_EQ(stage.changes(), Lines{"1 surroundings_melee lost 2"});
}

TEST(Surroundings, ALowBodyIsADiscWithARoundRim) {
  Stage stage({sense(Surroundings{.radius = 1})});
  stage.add(&TickInput::profiles, {"prone", {.height = 0.4F, .eye_height = 0.3F}});
  stage.spawn(1, "npc", 1, Vec3(0));
  // The rim's centre is 0.3 out and 0.675 below: it touches out to 0.3 + sqrt(1.2² - 0.675²).
  stage.spawn(2, "prone", 2, {0.8F, 0, 0});
  stage.spawn(3, "prone", 2, {1.29F, 0, 0});
  stage.spawn(4, "prone", 2, {1.3F, 0, 0});
  stage.changes();
  EXPECT_EQ(stage.current(1, "surroundings"), (Ids{2, 3}));
}

TEST(Surroundings, FollowChurnInALargeWorld) {
  constexpr EntityId kCrowd = 1500;
  Stage stage({sense(Surroundings{.radius = 6}, {.notices = Attitudes{Attitude::kEnemy}})});
  Dice dice(1);
  const auto spawn = [&](EntityId id, Team team) {
    stage.spawn(id, id < 20 ? "npc" : "", team, dice.in({{-40, 0, -40}, {40, 0, 40}}));
  };
  for (EntityId id = 0; id < kCrowd; ++id) spawn(id, id % 8 == 0 ? 1 : 0);
  for (int tick = 0; tick < 150; ++tick) {
    stage.changes();
    const World& world = stage.simulation.world();
    const Entities& all = world.entities;
    for (Slot owner = 0; owner < all.slots(); ++owner) {
      if (world.blackboards.of(owner).empty()) continue;
      std::set<EntityId> expected;
      for (Slot other = 0; other < all.slots(); ++other) {
        if (all.is_alive(other) && all.team[other] != all.team[owner] &&
            !all.body[other]->intangible &&
            glm::distance(all.position[owner], all.position[other]) < 6.5F) {
          expected.insert(all.id[other]);
        }
      }
      const Ids near = stage.current(all.id[owner], "surroundings");
      ASSERT_EQ(std::set(near.begin(), near.end()), expected) << tick;
    }
    // Team 2 grows until it has a tree of its own.
    const EntityId gone = dice.below(kCrowd);
    stage.add(&TickInput::despawns, gone);
    spawn(dice.one_in(2) ? gone : kCrowd + tick, 2);
    stage.add(&TickInput::updates, {.id = dice.below(kCrowd), .team = 2});
    stage.add(&TickInput::updates,
              {.id = dice.below(kCrowd), .profile = dice.one_in(2) ? "ghost" : ""});
  }
}

TEST(Surroundings, ACrowdOfAlliesTakesNoEnemysPlace) {
  Stage stage({sense(Surroundings{.max_contacts = 2})});
  stage.spawn(1, "npc", 1, Vec3(0));
  stage.spawn(2, "", 2, {2, 0, 0});
  for (EntityId id = 10; id < 310; ++id) stage.spawn(id, "", 1, {0.001F * id, 0, 0});
  // A far army makes both teams small, so that they share one tree.
  for (EntityId id = 1000; id < 4000; ++id) stage.spawn(id, "", 3, {500, 0, 0});
  stage.changes();
  EXPECT_EQ(stage.current(1, "surroundings"), (Ids{10, 11, 2}));
}

TEST(Surroundings, FiveThousandOnOnePointStayBoundedAndNoticeAnEnemy) {
  constexpr EntityId kPile = 5000;
  Stage stage({sense(Surroundings{}, {.quiet = true}), sense(Sight{})});
  for (EntityId id = 0; id < kPile; ++id) stage.spawn(id, "npc", 1, Vec3(0));
  stage.spawn(kPile, "npc", 2, {2, 0, 0}, {-1, 0, 0});
  EXPECT_EQ(stage.changes().size(), kPile + 16);
  EXPECT_EQ(stage.output->traces, 3 * (kPile + 16));
  for (EntityId id = 0; id < kPile; ++id) {
    ASSERT_EQ(stage.current(id, "sight"), Ids{kPile});
    const Ids near = stage.current(id, "surroundings");
    ASSERT_EQ(near.size(), 65U);
    ASSERT_EQ(near.back(), kPile);
  }
}

// Two NPCs, of teams 1 and 2, that face each other.
struct Pair : Stage {
  explicit Pair(const Perceptions& perceptions) : Stage(perceptions) {
    spawn(1, "npc", 1, Vec3(0));
    spawn(2, "npc", 2, {2, 0, 0}, {-1, 0, 0});
    changes();
  }
};

TEST(Teams, ARelationGoesOneWay) {
  Pair stage({sense(Sight{})});
  stage.add(&TickInput::relations, {1, 2, Attitude::kNeutral});
  EXPECT_EQ(stage.changes(), Lines{"1 sight attitude 2"});
  EXPECT_EQ(stage.contact(1, "sight", 2).attitude, Attitude::kNeutral);
  EXPECT_EQ(stage.contact(2, "sight", 1).attitude, Attitude::kEnemy);
  stage.add(&TickInput::relations, {1, 2, Attitude::kAlly});
  EXPECT_EQ(stage.changes(), (Lines{"1 sight lost 2", "1 sight forgotten 2"}));
}

TEST(Teams, FiltersFollowAChangeOfSides) {
  Pair stage({sense(Sight{}, {.notices = Attitudes{Attitude::kAlly}})});
  EXPECT_EQ(stage.known(1, "sight"), Ids{});
  stage.add(&TickInput::updates, {.id = 2, .team = 1});
  EXPECT_EQ(stage.changes(), (Lines{"1 sight gained 2", "2 sight gained 1"}));
}

TEST(Updates, AQuietPerceptionFillsTheBlackboardAndSaysNothing) {
  Pair stage({sense(Sight{}, {.quiet = true}), sense(Hearing{}, {.quiet = true})});
  stage.add(&TickInput::noises, {2, Vec3(2, 0, 0), 10});
  stage.next.resync = true;
  EXPECT_EQ(stage.changes(), Lines{});
  EXPECT_EQ(stage.current(1, "sight"), Ids{2});
  EXPECT_EQ(stage.known(1, "hearing"), Ids{2});
}

TEST(Updates, WhatWasGainedIsForgottenEvenIfTheSenseFallsQuietOrLosesItsMemory) {
  for (const auto& next : {sense(Sight{}, {.quiet = true}), sense(Sight{.memory_seconds = 0})}) {
    Pair stage({sense(Sight{})});
    stage.add(&TickInput::updates, {.id = 1, .perceptions = {next}});
    stage.pose(1, Vec3(0), {-1, 0, 0});
    EXPECT_EQ(stage.changes_over(81), (Lines{"1 sight lost 2", "1 sight forgotten 2"}));
  }
}

TEST(Updates, AddChangeAndDropOneNpcsPerceptions) {
  Pair stage({sense(Sight{})});
  stage.add(
      &TickInput::updates,
      {.id = 1, .perceptions = {sense(Surroundings{}), sense(Sight{}, {.refresh_seconds = 1000})}});
  EXPECT_EQ(stage.changes_over(3), Lines{"1 surroundings gained 2"});
  EXPECT_EQ(stage.entry(1, "sight").refreshed_at, Stage::kTick);
  EXPECT_EQ(stage.entry(2, "sight").refreshed_at, 3 * Stage::kTick);
  stage.add(&TickInput::updates, {.id = 1, .drop_perceptions = {"sight"}});
  EXPECT_EQ(stage.changes(), (Lines{"1 sight lost 2", "1 sight forgotten 2"}));

  stage.add(&TickInput::profiles, {"npc", {}, {sense(Sight{.range = 5}), sense(Hearing{})}});
  EXPECT_EQ(stage.changes(), Lines{});
  EXPECT_EQ(stage.keys(1), (Lines{"hearing", "surroundings"}));
  stage.add(&TickInput::updates, {.id = 1, .profile = "npc"});
  EXPECT_EQ(stage.changes(), (Lines{"1 surroundings lost 2", "1 sight gained 2"}));
  EXPECT_EQ(stage.keys(1), (Lines{"hearing", "sight"}));
}

TEST(Updates, SettingsSentAgainKeepTheirSchedule) {
  const auto slow = [](const Sense& kind) { return sense(kind, {.refresh_seconds = 1000}); };
  Pair stage({slow(Sight{}), slow(Surroundings{})});
  stage.add(&TickInput::profiles, {"npc", {}, {slow(Sight{}), slow(Surroundings{.radius = 4})}});
  stage.add(&TickInput::updates, {.id = 2, .perceptions = {slow(Sight{})}});
  stage.changes();
  for (const EntityId id : {1, 2}) {
    EXPECT_EQ(stage.entry(id, "sight").refreshed_at, 0);
    EXPECT_EQ(stage.entry(id, "surroundings").refreshed_at, Stage::kTick);
  }
}

TEST(Updates, NoProfileOrUpdateTakesABlackboardPastItsKeys) {
  Pair stage({});
  stage.add(&TickInput::updates, {.id = 1, .perceptions = {sense(Hearing{})}});
  stage.add(&TickInput::reports, {2, "scent", 1});
  stage.changes();
  Perceptions many;
  for (std::uint32_t i = 0; i < kMaxEntries; ++i)
    many.push_back(sense(Sight{}, {std::to_string(i)}));
  stage.add(&TickInput::profiles, {"npc", {}, many});
  stage.add(&TickInput::updates, {.id = 2, .perceptions = many});
  stage.changes();
  ASSERT_EQ(stage.output->rejected.size(), 2U);
  EXPECT_EQ(stage.output->rejected[0].reason,
            "perceptions: too many beside the keys that entity 1 has of its own; "
            "the limit is 32 perceptions an entity");
  EXPECT_EQ(stage.output->rejected[1].reason, "the limit is 32 keys a blackboard");

  many.pop_back();
  stage.add(&TickInput::profiles, {"npc", {}, many});
  stage.add(&TickInput::updates, {.id = 1, .height = 1});
  stage.changes();
  EXPECT_TRUE(stage.output->rejected.empty());
  for (const EntityId id : {1, 2}) EXPECT_EQ(stage.keys(id).size(), kMaxEntries);
}

TEST(Updates, ResyncRepeatsWhoIsCurrentAndADespawnedOwnerLosesEveryone) {
  Pair stage({sense(Surroundings{})});
  stage.next.resync = true;
  EXPECT_EQ(stage.changes_over(2), (Lines{"1 surroundings gained 2", "2 surroundings gained 1"}));
  stage.add(&TickInput::despawns, 2);
  EXPECT_EQ(stage.changes(), (Lines{"2 surroundings lost 1", "1 surroundings lost 2"}));
}

TEST(Territories, WatchAPlaceUnnoticed) {
  Stage stage({sense(Surroundings{.radius = 10})});
  stage.spawn(1, "ghost", 1, Vec3(0));
  stage.spawn(2, "npc", 2, {5, 0, 0});
  EXPECT_EQ(stage.changes(), Lines{"1 surroundings gained 2"});
  stage.pose(1, {-6, 0, 0});
  EXPECT_EQ(stage.changes(), Lines{"1 surroundings lost 2"});
}

// Squad 9 has members 1 and 2, back to back. Only 1 sees the enemy, 5.
struct Squad : Stage {
  Squad() : Stage({sense(Sight{})}) {
    add(&TickInput::profiles, {"squad", {.intangible = true}});
    add(&TickInput::spawns, {1, "npc", 1, Vec3(0), {1, 0, 0}, 9});
    add(&TickInput::spawns, {2, "npc", 1, Vec3(0), {-1, 0, 0}, 9});
    spawn(9, "squad", 1, Vec3(0));
    spawn(5, "", 2, {10, 0, 0});
  }
};

TEST(Squads, KnowTheBestThatAnyMemberDoes) {
  Squad stage;
  EXPECT_EQ(stage.changes(), (Lines{"9 sight gained 5", "1 sight gained 5"}));
  stage.pose(5, {-10, 0, 0});
  EXPECT_EQ(stage.changes(), (Lines{"1 sight lost 5", "2 sight gained 5"}));
  EXPECT_EQ(stage.contact(9, "sight", 5).position, Vec3(-10, 0, 0));
  const World& world = stage.simulation.world();
  const Slot member = world.entities.slot_of(1);
  EXPECT_EQ(recall(world, member, world.entities.slot_of(5))->position, Vec3(-10, 0, 0));
  EXPECT_EQ(recall_enemies(world, member, 16).size(), 1U);

  stage.add(&TickInput::updates, {.id = 2, .leave_squad = true});
  EXPECT_EQ(stage.changes(), Lines{"9 sight lost 5"});
  EXPECT_EQ(stage.contact(9, "sight", 5).position, Vec3(10, 0, 0));
  stage.add(&TickInput::updates, {.id = 1, .leave_squad = true});
  EXPECT_EQ(stage.changes(), Lines{"9 sight forgotten 5"});
  EXPECT_EQ(stage.keys(9), Lines{});
}

TEST(Squads, MembersOutliveTheirSquad) {
  Squad stage;
  stage.changes();
  stage.add(&TickInput::despawns, 9);
  stage.spawn(9, "squad", 1, Vec3(0));
  EXPECT_EQ(stage.changes(), (Lines{"9 sight lost 5", "9 sight forgotten 5"}));
  EXPECT_EQ(stage.current(1, "sight"), Ids{5});
  EXPECT_EQ(stage.keys(9), Lines{});
}

}  // namespace
}  // namespace wary::test
