// Sight and tracking. A default body has its eyes at 1.575 m, centre at 0.875 and knees at 0.4375.
#include <gtest/gtest.h>

#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

// Entity 1 stands at the origin and looks along +X; its enemy, 2, stands at `position`.
struct Duel : Stage {
  Duel(const Sense& kind, Vec3 position, const LevelData& level = LevelBuilder().ground())
      : Stage({sense(kind)}, level) {
    spawn(1, "npc", 1, Vec3(0));
    spawn(2, "", 2, position);
  }
  Contact seen() const { return contact(1, "sight", 2); }
};

const Lines kNothing;
const Lines kGained{"1 sight gained 2"};
const Lines kLost{"1 sight lost 2"};
const Lines kGone{"1 sight lost 2", "1 sight forgotten 2"};

float share_seen(const Sight& sight, Vec3 position, const LevelData& level) {
  Duel duel(sight, position, level);
  return duel.changes().empty() ? 0 : duel.seen().strength;
}

LevelBuilder wall_at_5(float height = 3) { return LevelBuilder().wall({5, -2}, {5, 2}, height); }

// Where a body's centre is `distance` from the eyes of one at the origin.
Vec3 at_range(float distance) { return {std::sqrt(square(distance) - square(0.7F)), 0, 0}; }

TEST(Sight, ADoorCutsSightOnTheTickItShuts) {
  Duel duel(Sight{}, {10, 0, 0}, LevelBuilder().ground().part("door", false).wall({5, -1}, {5, 1}));
  EXPECT_EQ(duel.changes(), kGained);
  duel.add(&TickInput::parts, {.name = "door", .enabled = true});
  EXPECT_EQ(duel.changes(), kLost);
  duel.add(&TickInput::parts, {.name = "door", .transform = Transform{.offset = {0, 3, 0}}});
  EXPECT_EQ(duel.changes(), kGained);
}

TEST(Sight, MissesTheFloorAboveAndSeesALowLedge) {
  EXPECT_EQ(share_seen({}, {8, 3, 0}, LevelBuilder().ground().floor({-20, -20}, {20, 20}, 3)), 0);
  EXPECT_EQ(share_seen({}, {8, 1, 0}, LevelBuilder().ground().box({6, 0, -2}, {10, 1, 2})), 1);
}

// Half way there, the rays are at 1.575, 1.225 and 1.00625 m.
TEST(Sight, StrengthIsTheShareThatShowsOverAWall) {
  EXPECT_FLOAT_EQ(share_seen({}, {10, 0, 0}, wall_at_5(1)), 1);
  EXPECT_FLOAT_EQ(share_seen({}, {10, 0, 0}, wall_at_5(1.1F)), 2.0F / 3);
  EXPECT_FLOAT_EQ(share_seen({}, {10, 0, 0}, wall_at_5(1.5F)), 1.0F / 3);
  EXPECT_FLOAT_EQ(share_seen({.body_points = 5}, {10, 0, 0}, wall_at_5(1.5F)), 1.0F / 5);
  EXPECT_FLOAT_EQ(share_seen({.body_points = 1}, {10, 0, 0}, wall_at_5(1.5F)), 1);
  EXPECT_FLOAT_EQ(share_seen({}, {10, 0, 0}, wall_at_5(1.6F)), 0);
}

TEST(Sight, FivePointsSeeShouldersRoundAPost) {
  const auto post = [](float half) { return LevelBuilder().wall({5, -half}, {5, half}); };
  EXPECT_FLOAT_EQ(share_seen({}, {10, 0, 0}, post(0.22F)), 0);
  EXPECT_FLOAT_EQ(share_seen({.body_points = 5}, {10, 0, 0}, post(0.22F)), 2.0F / 5);
  EXPECT_FLOAT_EQ(share_seen({.body_points = 5}, {10, 0, 0}, post(0.23F)), 0);
}

TEST(Sight, PassesGlassAndNotSmoke) {
  const auto pane = [](Surface kind) {
    return LevelBuilder().ground().mesh("pane", kind).wall({5, -2}, {5, 2});
  };
  EXPECT_EQ(share_seen({}, {10, 0, 0}, pane({.see_through = true})), 1);
  EXPECT_EQ(share_seen({}, {10, 0, 0}, pane({.walk_through = true})), 0);
}

TEST(Sight, MeshZeroAndEntityZeroAreLikeAnyOther) {
  Stage stage({sense(Sight{})}, wall_at_5());
  stage.spawn(0, "npc", 1, Vec3(0));
  stage.spawn(1, "npc", 2, {10, 0, 0}, {-1, 0, 0});
  EXPECT_EQ(stage.changes(), kNothing);
  stage.pose(1, {4, 0, 0});
  EXPECT_EQ(stage.changes(), (Lines{"0 sight gained 1", "1 sight gained 0"}));
}

TEST(Sight, ADestroyedTargetIsLostAndForgottenOnThatTick) {
  Stage stage({sense(Sight{}, {.refresh_seconds = 1000})});
  stage.spawn(1, "npc", 1, Vec3(0));
  stage.spawn(2, "", 2, {10, 0, 0});
  EXPECT_EQ(stage.changes(), kGained);
  stage.add(&TickInput::despawns, 2);
  EXPECT_EQ(stage.changes(), kGone);
  EXPECT_EQ(stage.known(1, "sight"), Ids{});
}

TEST(Sight, FreezesWhatItLastSawAndThenForgets) {
  Duel duel(Sight{}, {10, 0, 5.5F}, wall_at_5());
  duel.changes();
  duel.pose(2, {10, 0, 5});
  duel.changes();
  duel.pose(2, {10, 0, 1});
  EXPECT_EQ(duel.changes(), kLost);
  EXPECT_EQ(duel.report->groups[0].changes[0].position, Vec3(10, 0, 5));
  duel.pose(2, {12, 0, 0});
  EXPECT_EQ(duel.changes_over(78), kNothing);
  EXPECT_EQ(duel.seen().position, Vec3(10, 0, 5));
  EXPECT_EQ(duel.seen().velocity, Vec3(0, 0, -4));
  EXPECT_EQ(duel.seen().sensed_at, Stage::kTick);
  EXPECT_EQ(duel.changes(), Lines{"1 sight forgotten 2"});
  EXPECT_EQ(duel.simulation.time(), 10 + Stage::kTick);
}

TEST(Sight, GainsWithinTheRangeAndKeepsToTheLoseRange) {
  Duel duel(Sight{}, at_range(30.01F));
  EXPECT_EQ(duel.changes(), kNothing);
  for (const auto& [distance, expected] :
       {std::pair{29.99F, kGained}, {32.99F, kNothing}, {33.01F, kLost}, {30.01F, kNothing}}) {
    duel.pose(2, at_range(distance));
    EXPECT_EQ(duel.changes(), expected) << distance;
  }
}

TEST(Sight, KeepsToItsCone) {
  const auto at = [](float degrees) { return turned_left({10, 0, 0}, radians(degrees)); };
  const LevelData open = LevelBuilder().ground();
  EXPECT_EQ(share_seen({}, at(59.9F), open), 1);
  EXPECT_EQ(share_seen({}, at(-60.1F), open), 0);
  EXPECT_EQ(share_seen({}, {5, 20, 0}, open), 0);
  EXPECT_EQ(share_seen({.field_of_view = 360}, at(180), open), 1);
  EXPECT_EQ(share_seen({}, Vec3(0), open), 1);
}

TEST(Sight, GraceBridgesAShortGap) {
  Duel duel(Sight{.grace_seconds = 0.5F}, {4, 0, 0}, wall_at_5());
  EXPECT_EQ(duel.changes(), kGained);
  duel.pose(2, {10, 0, 0});
  EXPECT_EQ(duel.changes_over(3), kNothing);
  duel.pose(2, {4, 0, 0});
  EXPECT_EQ(duel.changes(), kNothing);
  duel.pose(2, {10, 0, 0});
  EXPECT_EQ(duel.changes_over(3), kNothing);
  EXPECT_EQ(duel.seen().position, Vec3(4, 0, 0));
  EXPECT_EQ(duel.changes(), kLost);
}

// It fills at share × (1 − distance / 2 range) / notice_seconds, and drains at 1 / notice_seconds.
TEST(Sight, AwarenessFillsAndDrains) {
  Duel duel(Sight{.notice_seconds = 1}, at_range(15));
  EXPECT_EQ(duel.changes_over(9), kNothing);
  EXPECT_NEAR(duel.seen().awareness, 0.75, 1e-5);
  EXPECT_EQ(duel.changes_over(2), kNothing);
  EXPECT_EQ(duel.changes(), kGained);
  duel.pose(2, {-15, 0, 0});
  EXPECT_EQ(duel.changes_over(4), kLost);
  EXPECT_NEAR(duel.seen().awareness, 0.5, 1e-5);

  Duel half_hidden(Sight{.notice_seconds = 1}, at_range(12), wall_at_5(1.5F));
  half_hidden.changes_over(9);
  EXPECT_NEAR(half_hidden.seen().awareness, 0.8 / 3, 1e-5);
  half_hidden.pose(2, {-15, 0, 0});
  EXPECT_EQ(half_hidden.changes_over(3), kNothing);
  EXPECT_EQ(half_hidden.known(1, "sight"), Ids{});
}

TEST(Sight, ListsCurrentContactsBeforeNearerSuspects) {
  Duel duel(Sight{.notice_seconds = 1}, at_range(15));
  EXPECT_EQ(duel.changes_over(12), kGained);
  duel.spawn(3, "", 2, {3, 0, 0});
  duel.changes();
  EXPECT_EQ(duel.known(1, "sight"), (Ids{2, 3}));
}

TEST(Sight, KeepsTheNearestThatItCanSee) {
  Duel duel(Sight{.max_contacts = 2}, {20, 0, 15}, wall_at_5());
  duel.spawn(3, "", 2, {6, 0, 0});  // Hidden.
  duel.spawn(4, "", 2, {10, 0, 9});
  duel.changes();
  EXPECT_EQ(duel.current(1, "sight"), (Ids{4, 2}));
  duel.pose(3, {4, 0, 0});
  EXPECT_EQ(duel.changes(), (Lines{"1 sight lost 2", "1 sight forgotten 2", "1 sight gained 3"}));
}

TEST(Sight, CrouchingHidesABodyAndLowersItsEyes) {
  Duel duel(Sight{}, {10, 0, 0}, wall_at_5(1.4F));
  EXPECT_EQ(duel.changes(), kGained);
  for (const EntityId id : {2, 1}) {
    duel.add(&TickInput::updates, {.id = id, .height = 1});  // The top ray is at 1.2375 m.
    EXPECT_EQ(duel.changes(), kLost);
    duel.add(&TickInput::updates, {.id = id, .height = 1.75F});
    EXPECT_EQ(duel.changes(), kGained);
  }
}

TEST(Sight, VisibilityScalesBothRanges) {
  Duel duel(Sight{}, at_range(45));
  for (const auto& [visibility, expected] : {std::pair{1.49F, kNothing},
                                             {1.51F, kGained},
                                             {1.37F, kNothing},
                                             {1.36F, kLost},
                                             {10.0F, kGained},
                                             {0.0F, kLost}}) {
    duel.add(&TickInput::updates, {.id = 2, .visibility = visibility});
    EXPECT_EQ(duel.changes(), expected) << visibility;
  }
}

TEST(Sight, TeleportsAndSpawnsHaveNoVelocity) {
  Duel duel(Sight{}, {10, 0, 0});
  duel.changes();
  duel.pose(2, {20, 0, 0});
  duel.add(&TickInput::teleported, 2);
  duel.changes();
  EXPECT_EQ(duel.seen().position, Vec3(20, 0, 0));
  EXPECT_EQ(duel.seen().velocity, Vec3(0));
  duel.add(&TickInput::despawns, 2);
  duel.changes();
  duel.spawn(2, "", 2, {10, 0, 0});  // Into a slot that has stood empty.
  duel.changes();
  EXPECT_EQ(duel.seen().velocity, Vec3(0));
}

TEST(Sight, DebugOutputHasEachRayAndWhatItHit) {
  Duel duel(Sight{}, {10, 0, 0}, LevelBuilder().ground().mesh("fence").wall({5, -2}, {5, 2}, 1.5F));
  duel.add(&TickInput::debug_of, 1);
  duel.changes();
  EXPECT_EQ(duel.output->traces, 3U);
  const DebugLog::Traces& group = duel.output->debug.at(0).groups.at(0);
  EXPECT_EQ(group.purpose, "sight");
  ASSERT_EQ(group.traces.size(), 3U);
  EXPECT_FALSE(group.traces[0].blocked);
  const TraceRecord& to_centre = group.traces[1];
  EXPECT_CLOSE(to_centre.path.start, Vec3(0, 1.575F, 0), 1e-6);
  EXPECT_CLOSE(to_centre.path.end, Vec3(10, 0.875F, 0), 1e-6);
  EXPECT_NEAR(to_centre.hit.distance, std::hypot(5, 0.35), 1e-4);
  EXPECT_EQ(to_centre.hit.mesh, 1U);
  EXPECT_TRUE(duel.tick().debug.empty());
}

TEST(Tracking, FollowsTheFocusAloneAtAnyAngle) {
  Duel duel(Tracking{}, {-10, 0, 0}, wall_at_5());
  duel.spawn(3, "", 1, {3, 0, 0});
  EXPECT_EQ(duel.changes(), kNothing);
  duel.add(&TickInput::focus, {1, 2});
  duel.pose(2, {-10, 0, 1});
  EXPECT_EQ(duel.changes(), Lines{"1 tracking gained 2"});
  duel.pose(2, {10, 0, 0});
  EXPECT_EQ(duel.changes(), Lines{"1 tracking lost 2"});
  EXPECT_EQ(duel.contact(1, "tracking", 2).position, Vec3(-10, 0, 1));
  EXPECT_EQ(duel.contact(1, "tracking", 2).velocity, Vec3(0, 0, 8));
  duel.add(&TickInput::focus, {1, 3});
  EXPECT_EQ(duel.changes(), (Lines{"1 tracking forgotten 2", "1 tracking gained 3"}));
  duel.pose(3, -at_range(49.99F));
  EXPECT_EQ(duel.changes(), kNothing);
  duel.pose(3, -at_range(50.01F));
  EXPECT_EQ(duel.changes(), Lines{"1 tracking lost 3"});
}

TEST(Tracking, DoesNotPassToWhoeverReusesTheId) {
  Duel duel(Tracking{}, {10, 0, 0});
  duel.add(&TickInput::focus, {1, 2});
  duel.changes();
  duel.add(&TickInput::despawns, 2);
  duel.spawn(2, "", 2, {10, 0, 0});
  EXPECT_EQ(duel.changes(), (Lines{"1 tracking lost 2", "1 tracking forgotten 2"}));
}

}  // namespace
}  // namespace wary::test
