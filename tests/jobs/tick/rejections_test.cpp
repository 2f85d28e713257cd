// A bad row is named and changes nothing, and the rest of the tick goes on.
#include <gtest/gtest.h>

#include "jobs/world/world.h"
#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

Lines rejections(Stage& stage) {
  Lines lines;
  for (const Rejection& each : stage.tick().rejected) {
    lines.push_back(each.field + "[" + std::to_string(each.row) + "] " + each.reason);
  }
  return lines;
}

TEST(Rejections, OfSpawnsComeInTheRequestsOrder) {
  Stage stage({});
  stage.add(&TickInput::spawns, {.id = 1, .squad = 9});
  stage.spawn(2, "nobody", 1, Vec3(0));
  stage.spawn(3, "npc", 1, Vec3(0));
  stage.spawn(3, "npc", 1, Vec3(0));
  stage.add(&TickInput::despawns, 4);
  EXPECT_EQ(rejections(stage),
            (Lines{"despawns[0] no entity has id 4", "spawns[0] squad: no entity has id 9",
                   "spawns[1] profile: no profile is named \"nobody\"",
                   "spawns[3] an entity has id 3 already"}));
  EXPECT_EQ(stage.simulation.entity_count(), 1U);
}

TEST(Rejections, ARefusedUpdateChangesNothing) {
  Stage stage({sense(Sight{})});
  stage.spawn(1, "npc", 1, Vec3(0));
  const Update whole{.id = 1,
                     .team = 2,
                     .height = 1,
                     .visibility = 0,
                     .perceptions = {sense(Hearing{})},
                     .drop_perceptions = {"sight"}};
  std::vector<Update> rows(4, whole);
  rows[0].squad = 9;
  rows[1].profile = "nobody";
  rows[2].drop_perceptions.emplace_back("smell");
  for (std::uint32_t i = 0; i < kMaxEntries; ++i) {
    rows[3].perceptions.push_back(sense(Sight{}, {std::to_string(i)}));
  }
  for (const Update& row : rows) stage.add(&TickInput::updates, row);
  EXPECT_EQ(rejections(stage), (Lines{"updates[0] squad: no entity has id 9",
                                      "updates[1] profile: no profile is named \"nobody\"",
                                      "updates[2] drop_perceptions: it has no perception \"smell\"",
                                      "updates[3] the limit is 32 perceptions an entity"}));
  const Entities& entities = stage.simulation.world().entities;
  EXPECT_EQ(entities.team[0], 1);
  EXPECT_EQ(entities.body[0]->height, 1.75F);
  EXPECT_EQ(entities.visibility[0], 1);
  EXPECT_EQ(stage.keys(1), Lines{"sight"});
}

TEST(Rejections, SquadsDoNotNest) {
  Stage stage({});
  for (const EntityId id : {1, 2, 3}) stage.spawn(id, "", 1, Vec3(0));
  for (const auto& [id, squad] : {std::pair<EntityId, EntityId>{1, 2}, {2, 3}, {3, 1}, {3, 3}}) {
    stage.add(&TickInput::updates, {.id = id, .squad = squad});
  }
  const std::string reason = " squad: a squad cannot be a member of a squad";
  EXPECT_EQ(rejections(stage),
            (Lines{"updates[1]" + reason, "updates[2]" + reason, "updates[3]" + reason}));
}

TEST(Rejections, NameTheLimitThatWasReached) {
  Stage stage({}, LevelBuilder().ground(), {.max_entities = 1, .max_profiles = 2});
  for (const char* name : {"npc", "third"}) stage.add(&TickInput::profiles, {name});
  for (const EntityId id : {1, 2}) stage.spawn(id, "", 1, Vec3(0));
  EXPECT_EQ(rejections(stage),
            (Lines{"profiles[1] the limit is 2 profiles a world (--max-profiles)",
                   "spawns[1] the limit is 1 entities a world (--max-entities)"}));
}

TEST(Rejections, ReportsTakeNoPerceptionsKeyAndLapsedOnesMakeRoom) {
  Stage stage({sense(Sight{})});
  stage.spawn(1, "npc", 1, Vec3(0));
  stage.add(&TickInput::reports, {1, "sight"});
  for (std::uint32_t i = 0; i < kMaxEntries; ++i) {
    stage.add(&TickInput::reports, {1, std::to_string(i), 0, Vec3(0), 0, 0});
  }
  EXPECT_EQ(rejections(stage), (Lines{"reports[0] key: \"sight\" is one of the owner's perceptions",
                                      "reports[32] the limit is 32 keys a blackboard"}));
  stage.changes();
  stage.add(&TickInput::reports, {1, "scent", 0, Vec3(0)});
  EXPECT_EQ(rejections(stage), Lines{});
  EXPECT_EQ(stage.keys(1), (Lines{"scent", "sight"}));
}

}  // namespace
}  // namespace wary::test
