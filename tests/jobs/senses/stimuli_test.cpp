// Noises, damage and the game's own reports.
#include <gtest/gtest.h>

#include "jobs/world/world.h"
#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

// Entity 1 stands at the origin.
struct Listener : Stage {
  explicit Listener(const std::shared_ptr<const Perception>& perception,
                    const LevelData& level = LevelBuilder().ground())
      : Stage({perception}, level) {
    spawn(1, "npc", 1, Vec3(0));
  }
};

// -1: not heard.
float loudness(const LevelData& level, Vec3 position, float range, const Hearing& hearing = {}) {
  Listener stage(sense(hearing), level);
  stage.add(&TickInput::noises, {7, position, range});
  return stage.changes().empty() ? -1 : stage.contact(1, "hearing", 7).strength;
}

TEST(Hearing, FadesOverRangeTimesSensitivity) {
  const LevelData open = LevelBuilder().ground();
  EXPECT_FLOAT_EQ(loudness(open, {5, 0, 0}, 20), 0.75F);
  EXPECT_FLOAT_EQ(loudness(open, {-5, 1, 0}, 20, {.sensitivity = 0.5F}), 0.5F);
  EXPECT_FLOAT_EQ(loudness(open, {30, 1, 0}, 20, {.sensitivity = 2}), 0.25F);
  EXPECT_EQ(loudness(open, {0, 1.575F, 0}, 20), 1);
  EXPECT_EQ(loudness(open, {20.01F, 1, 0}, 20), -1);
  EXPECT_EQ(loudness(open, Vec3(0), 0), -1);
  EXPECT_EQ(loudness(open, Vec3(0), 20, {.sensitivity = 0}), -1);
}

TEST(Hearing, ASuddenDinIsSpreadOverTicksAndNoneOfItIsLost) {
  constexpr EntityId kListeners = 400;
  constexpr std::size_t kNoises = 50;
  Stage stage({sense(Hearing{})});
  for (EntityId id = 0; id < kListeners; ++id) stage.spawn(id, "npc", 1, {id % 20, 0, id / 20});
  stage.changes();
  const auto din = [&] {
    for (EntityId id = 0; id < kNoises; ++id) stage.add(&TickInput::noises, {1000 + id, kUp, 100});
  };
  din();
  std::size_t heard = stage.changes().size();
  EXPECT_LT(heard, kListeners * kNoises / 4);
  EXPECT_EQ(stage.output->deferred, kListeners - heard / kNoises);
  heard += stage.changes_over(6).size();  // 0.75 s.
  EXPECT_EQ(heard, kListeners * kNoises);

  // One that goes on is soon heard as it comes.
  for (int tick = 0; tick < 40; ++tick) {
    din();
    stage.changes();
    EXPECT_EQ(stage.output->events_dropped, 0U);
  }
  EXPECT_EQ(stage.output->deferred, 0U);
}

TEST(Hearing, EachSealedSurfaceHalvesTheReach) {
  const auto pane = [](Surface kind) {
    return LevelBuilder().ground().mesh("pane", kind).wall({2, -50}, {2, 50}, 50);
  };
  const LevelData box = LevelBuilder().box({2, 0, -50}, {3, 50, 50});
  EXPECT_FLOAT_EQ(loudness(pane({}), {5, 1, 0}, 40), 0.75F);
  EXPECT_FLOAT_EQ(loudness(pane({.see_through = true}), {5, 1, 0}, 40), 0.75F);
  EXPECT_FLOAT_EQ(loudness(pane({.walk_through = true}), {5, 1, 0}, 40), 0.875F);
  EXPECT_FLOAT_EQ(loudness(box, {5, 1, 0}, 40), 0.5F);
  EXPECT_EQ(loudness(box, {5, 1, 0}, 19), -1);
  EXPECT_FLOAT_EQ(loudness(box, {2, 1, 0}, 40), 0.95F);  // An impact on the near face.
}

TEST(Hearing, GoesRoundASmallThingAlmostUndimmed) {
  for (const float distance : {6.0F, 90.0F}) {
    for (const float x : {0.7F, distance / 2, distance - 1}) {
      const LevelData post = LevelBuilder().ground(100).box({x, 0, -0.2F}, {x + 0.4F, 30, 0.2F});
      EXPECT_NEAR(loudness(post, {distance, 0, 0}, distance / 0.3F), 0.7F, 0.01) << x;
    }
  }
}

TEST(Hearing, GoesOverALowWall) {
  const LevelData fence = LevelBuilder().ground().box({2.9F, 0, -50}, {3.1F, 2, 50});
  EXPECT_NEAR(loudness(fence, {6, 0, 0}, 20), 1 - (std::hypot(3, 2) + 3.03) / 20, 0.02);
}

// Two rooms under one roof, with a doorway 1 m wide whose near jamb is 3 m aside.
TEST(Hearing, GoesThroughAnOpenDoorByTheLengthOfThatWay) {
  LevelBuilder house;
  house.ground().floor({-50, -50}, {50, 50}, 3);
  house.box({2.9F, 0, -50}, {3.1F, 3, 3}).box({2.9F, 0, 4}, {3.1F, 3, 50});
  house.box({2.9F, 2.1F, 3}, {3.1F, 3, 4}).part("door", false).box({2.9F, 0, 3}, {3.1F, 2.1F, 4});
  for (const float height : {0.0F, 1.5F}) {
    Listener stage(sense(Hearing{}), house);
    stage.add(&TickInput::noises, {7, Vec3(6, height, 0), 20});
    stage.changes();
    EXPECT_NEAR(stage.contact(1, "hearing", 7).strength, 1 - (2 * std::hypot(2.9, 3) + 0.2) / 20,
                0.01);
    stage.add(&TickInput::parts, {.name = "door", .enabled = true});
    stage.add(&TickInput::noises, {8, Vec3(6, height, 0), 20});
    EXPECT_EQ(stage.changes(), Lines{});
  }
}

TEST(Hearing, GoesThroughAWindowOverAFenceAndDownToADoor) {
  const auto house = [](float sill) {
    LevelBuilder level;
    level.ground().floor({-50, -50}, {50, 50}, 6);
    level.box({2.9F, 0, -50}, {3.1F, 6, 3}).box({2.9F, 0, 4}, {3.1F, 6, 50});
    level.box({2.9F, 2.1F, 3}, {3.1F, 6, 4}).box({2.9F, -1, 3}, {3.1F, sill, 4});
    return level;
  };
  const double expected = 1 - (2 * std::hypot(2.9, 3) + 0.2) / 20;
  EXPECT_NEAR(loudness(house(1), {6, 0, 0}, 20), expected, 0.02);
  EXPECT_NEAR(loudness(house(0).box({4, 0, -50}, {4.1F, 1, 50}), {6, 0, 0}, 20), expected, 0.02);
  EXPECT_NEAR(loudness(house(0), {6, 3.5F, 0}, 20), expected, 0.03);
}

TEST(Hearing, AFarExplosionComesInByTheDoorOfAHut) {
  LevelBuilder hut;
  hut.ground(200).floor({-3, -3}, {3, 3}, 3).box({3, 0, -3}, {3.2F, 3, 3});
  hut.box({-3, 0, -3.2F}, {3.2F, 3, -3}).box({-3.2F, 0, -3.2F}, {-3, 3, 3.2F});
  hut.box({-3, 0, 3}, {1, 3, 3.2F}).box({2, 0, 3}, {3.2F, 3, 3.2F});
  const double way = std::hypot(2, 3) + 0.2 + 1.2 + std::hypot(96.8, 3.2);
  EXPECT_NEAR(loudness(hut, {100, 1, 0}, 200), 1 - way / 200, 0.005);
}

TEST(Hearing, OtherStoreysAreFainter) {
  const LevelData house =
      LevelBuilder().ground().floor({-9, -9}, {9, 9}, -3).floor({-9, -9}, {9, 9}, 4.75F);
  EXPECT_FLOAT_EQ(loudness(house, {5, 0, 0}, 20), 0.75F);
  EXPECT_FLOAT_EQ(loudness(house, {4, -3, 0}, 20), 0.5F);     // A step in the cellar.
  EXPECT_FLOAT_EQ(loudness(house, {4, 4.75F, 0}, 20), 0.5F);  // One on the floor above.
}

TEST(Hearing, RemembersWhereAndWhatButIsNeverCurrent) {
  Listener stage(sense(Hearing{.memory_seconds = 1}));
  stage.spawn(0, "", 2, {9, 0, 9});
  stage.add(&TickInput::noises, {0, Vec3(3, 0, 0), 10, "step"});
  stage.add(&TickInput::noises, {1, Vec3(0), 10, "its own"});
  stage.add(&TickInput::noises, {{}, Vec3(4, 0, 0), 10, "thunder"});
  EXPECT_EQ(stage.changes(), (Lines{"1 hearing event 0", "1 hearing event nobody"}));
  EXPECT_EQ(stage.changes_over(8), Lines{});
  const Contact step = stage.contact(1, "hearing", 0);
  EXPECT_EQ(step.position, Vec3(3, 0, 0));
  EXPECT_EQ(step.cause->tag, "step");
  EXPECT_EQ(step.attitude, Attitude::kEnemy);
  EXPECT_FALSE(step.current);
  EXPECT_EQ(stage.changes(), Lines{});
  EXPECT_EQ(stage.known(1, "hearing"), Ids{});
}

TEST(Hearing, ANoiseOutlivesItsSourceAsAnEventOnly) {
  Listener stage(sense(Hearing{}));
  stage.spawn(2, "", 2, {3, 0, 0});
  stage.add(&TickInput::noises, {2, Vec3(3, 0, 0), 10});
  stage.next.trace_budget = 0;
  EXPECT_EQ(stage.changes(), Lines{});
  stage.add(&TickInput::despawns, 2);
  EXPECT_EQ(stage.changes(), Lines{"1 hearing event 2"});
  EXPECT_EQ(stage.known(1, "hearing"), Ids{});
}

TEST(Hearing, AFarExplosionCarriesOverThousandsOfFootsteps) {
  Listener stage(sense(Hearing{}));
  Dice dice(1);
  for (int i = 0; i < 10'000; ++i) {
    stage.add(&TickInput::noises, {{}, dice.heading() * dice.between(6, 100), 5});
  }
  stage.add(&TickInput::noises, {7, Vec3(200, 1, 0), 500});
  EXPECT_EQ(stage.changes(), Lines{"1 hearing event 7"});
}

TEST(Hearing, ADinBetweenSlowRefreshesIsHeardInFull) {
  Listener stage(sense(Hearing{}, {.refresh_seconds = 2}));
  std::size_t heard = 0;
  for (int tick = 0; tick < 40; ++tick) {
    for (int i = 0; i < 100 && tick < 20; ++i)
      stage.add(&TickInput::noises, {{}, Vec3(3, 1, 0), 10});
    heard += stage.changes().size();
  }
  EXPECT_EQ(heard, 2000U);
}

TEST(Hearing, DropsNothingWhileEachTickIsWithinTheLimit) {
  for (const std::size_t first : {127, 128, 129, 256}) {
    Listener stage(sense(Hearing{}, {.refresh_seconds = 1000}));
    stage.changes();
    std::size_t heard = 0;
    for (const std::size_t count : {first, std::size_t{256}}) {
      for (std::size_t i = 0; i < count; ++i) stage.add(&TickInput::noises, {{}, Vec3(1), 10});
      heard += stage.changes().size();
      EXPECT_EQ(stage.output->events_dropped, 0U);
    }
    EXPECT_EQ(heard, first + 256);
  }
}

TEST(Hearing, AHeldUpListenerKeepsTheLoudestAndThenFreesItsBuffers) {
  Listener stage(sense(Hearing{.memory_seconds = 0}));
  const auto held = [&] { return stage.simulation.world().blackboards.bytes(); };
  for (int tick = 0; tick < 2; ++tick) {
    for (EntityId band = 2; band < 10; ++band) {
      const Noise noise{band + 10 * tick, Vec3(1), std::ldexp(1.0F, static_cast<int>(band))};
      for (int i = 0; i < 256; ++i) stage.add(&TickInput::noises, noise);
    }
    stage.next.trace_budget = 0;
    stage.changes();
    EXPECT_EQ(stage.output->events_dropped, 7U * 256 + 128 * tick);
    EXPECT_LE(held(), 150'000U);
  }
  Lines loudest(256, "1 hearing event 9");
  loudest.resize(kMaxEvents, "1 hearing event 19");
  EXPECT_EQ(stage.changes(), loudest);
  EXPECT_LE(held(), 2000U);
}

TEST(Stimuli, FromOneWhoDespawnsOnThatTickAreEventsWithItsSideAndPlace) {
  for (const bool reused : {false, true}) {
    Stage stage({sense(Hearing{}), sense(DamageTaken{})});
    stage.spawn(1, "npc", 1, Vec3(0));
    stage.spawn(2, "", 2, {3, 0, 0});
    stage.changes();
    stage.add(&TickInput::despawns, 2);
    if (reused) stage.spawn(2, "", 1, {50, 0, 0});
    stage.add(&TickInput::noises, {.source = 2, .range = 10});
    stage.add(&TickInput::damages, {.victim = 1, .causer = 2});
    stage.add(&TickInput::damages, {.victim = 1, .causer = 900, .instigator = 2});
    stage.add(&TickInput::reports, {1, "scent", 2});
    stage.changes();
    int events = 0;
    for (const ChangeReport::Group& group : stage.report->groups) {
      for (const Change& change : group.changes) {
        const bool event = change.kind == ChangeKind::kEvent;
        events += event ? 1 : 0;
        EXPECT_EQ(change.attitude, event ? Attitude::kEnemy : Attitude::kAlly);
        EXPECT_EQ(change.position, Vec3(event ? 3 : 50, 0, 0));
      }
    }
    EXPECT_EQ(events, 3);
    EXPECT_EQ(stage.known(1, "hearing"), Ids{});
    EXPECT_EQ(stage.known(1, "damage_taken"), Ids{900});
    EXPECT_EQ(stage.known(1, "scent"), reused ? Ids{2} : Ids{});
  }
}

TEST(Stimuli, WithNoPositionAreWhereTheirEntityIsOrElseRejected) {
  Listener stage(sense(Hearing{}));
  stage.spawn(2, "", 2, {3, 0, 0});
  stage.spawn(3, "", 2, {4, 0, 0});
  stage.changes();
  stage.add(&TickInput::despawns, 3);
  stage.changes();
  for (const EntityId id : {2, 3}) {
    stage.add(&TickInput::noises, {.source = id, .range = 10});
    stage.add(&TickInput::reports, {1, "radio " + std::to_string(id), id});
  }
  stage.add(&TickInput::noises, {.range = 10});
  EXPECT_EQ(stage.changes(), (Lines{"1 hearing event 2", "1 radio 2 gained 2"}));
  EXPECT_EQ(stage.keys(1), (Lines{"hearing", "radio 2"}));
  for (const char* key : {"hearing", "radio 2"}) {
    EXPECT_EQ(stage.contact(1, key, 2).position, Vec3(3, 0, 0));
  }
  Lines reasons;
  for (const Rejection& each : stage.output->rejected) {
    reasons.push_back(each.field + " " + std::to_string(each.row) + " " + each.reason);
  }
  EXPECT_EQ(reasons, (Lines{"noises 1 position: is needed, as the source, 3, is no entity",
                            "noises 2 position: is needed, as the source is not given",
                            "reports 1 position: is needed, as the subject, 3, is no entity"}));
}

TEST(Hearing, PastItsLimitKeepsTheLoudestAndCountsTheRest) {
  Listener stage(sense(Hearing{}));
  for (int i = 0; i < 300; ++i) stage.add(&TickInput::noises, {{}, Vec3(3, 1, 0), 5});
  stage.add(&TickInput::noises, {7, Vec3(40, 1, 0), 500});
  const Lines heard = stage.changes();
  ASSERT_EQ(heard.size(), kMaxCandidates);
  EXPECT_EQ(heard.back(), "1 hearing event 7");
  EXPECT_EQ(stage.output->events_dropped, 301 - kMaxCandidates);
}

TEST(DamageTaken, EachHitIsAnEventAndATicksHitsSumPerCauser) {
  Listener stage(sense(DamageTaken{}, {.refresh_seconds = 100}));
  stage.spawn(0, "", 2, {6, 0, 0});
  stage.changes();
  stage.add(&TickInput::damages, {.victim = 1, .causer = 0, .amount = 3});
  stage.add(&TickInput::damages, {.victim = 1, .amount = 10});
  stage.add(&TickInput::damages, {.victim = 1, .causer = 0, .amount = 4});
  stage.next.trace_budget = 0;
  EXPECT_EQ(stage.changes(), (Lines{"1 damage_taken event 0", "1 damage_taken event nobody",
                                    "1 damage_taken event 0"}));
  EXPECT_EQ(stage.report->groups[0].changes[2].strength, 4);
  EXPECT_EQ(stage.contact(1, "damage_taken", 0).strength, 7);
  EXPECT_EQ(stage.contact(1, "damage_taken", 0).position, Vec3(6, 0, 0));
  stage.add(&TickInput::damages, {.victim = 1, .causer = 0, .amount = 5});
  stage.changes();
  EXPECT_EQ(stage.contact(1, "damage_taken", 0).strength, 5);
  EXPECT_EQ(stage.current(1, "damage_taken"), Ids{});
}

TEST(DamageTaken, ABulletIsOnItsInstigatorsSide) {
  Listener stage(sense(DamageTaken{}, {.notices = Attitudes{Attitude::kEnemy}}));
  stage.spawn(2, "", 2, {6, 0, 0});
  stage.spawn(3, "", 1, {6, 0, 0});
  stage.add(&TickInput::damages, {1, 900, 2, Vec3(1, 2, 3), 25, Vec3(0), "rocket"});
  stage.add(&TickInput::damages, {.victim = 1, .causer = 901, .instigator = 3});
  EXPECT_EQ(stage.changes_over(81), Lines{"1 damage_taken event 900"});
  const Contact hit = stage.contact(1, "damage_taken", 900);
  EXPECT_EQ(hit.cause->instigator, 2U);
  EXPECT_EQ(hit.cause->tag, "rocket");
  EXPECT_EQ(hit.position, Vec3(1, 2, 3));
  stage.changes();
  EXPECT_EQ(stage.known(1, "damage_taken"), Ids{});
}

TEST(DamageTaken, WithNoCauserIsItsInstigators) {
  Listener stage(sense(DamageTaken{}));
  stage.spawn(2, "", 2, {6, 0, 0});
  stage.spawn(3, "", 1, {9, 0, 0});
  stage.add(&TickInput::damages, {.victim = 1, .instigator = 2, .amount = 50});
  stage.add(&TickInput::damages, {.victim = 1, .instigator = 3, .amount = 1});
  stage.add(&TickInput::damages, {.victim = 1, .causer = 900, .instigator = 3});
  EXPECT_EQ(stage.changes(), (Lines{"1 damage_taken event 2", "1 damage_taken event 3",
                                    "1 damage_taken event 900"}));
  const Contact shot = stage.contact(1, "damage_taken", 2);
  EXPECT_EQ(shot.strength, 50);
  EXPECT_EQ(shot.attitude, Attitude::kEnemy);
  EXPECT_EQ(shot.position, Vec3(6, 0, 0));
  EXPECT_EQ(stage.contact(1, "damage_taken", 900).position, Vec3(9, 0, 0));
}

TEST(Reports, AreCurrentUntilTheyLapse) {
  Listener stage(sense(Hearing{}));
  stage.spawn(2, "", 2, {6, 0, 0});
  stage.add(&TickInput::reports, {1, "scent", 2, Vec3(1, 0, 0), 0.25F, 0.5F});
  EXPECT_EQ(stage.changes(), Lines{"1 scent gained 2"});
  stage.add(&TickInput::reports, {1, "scent", 2, Vec3(2, 0, 0), 0.75F, 0.5F});
  EXPECT_EQ(stage.changes_over(4), Lines{});
  EXPECT_EQ(stage.contact(1, "scent", 2).position, Vec3(2, 0, 0));
  EXPECT_EQ(stage.contact(1, "scent", 2).strength, 0.75F);
  stage.add(&TickInput::updates, {.id = 2, .team = 1});
  EXPECT_EQ(stage.changes(), Lines{"1 scent attitude 2"});
  EXPECT_EQ(stage.changes(), (Lines{"1 scent lost 2", "1 scent forgotten 2"}));
}

}  // namespace
}  // namespace wary::test
