// One scene, described in each engine's frame, gives the same answers.
#include <gmock/gmock.h>

#include "service/host/registry.h"
#include "service/wire/level_chunks.h"
#include "tests/service/host/messages.h"
#include "tests/support/dice.h"

namespace wary::test {
namespace {

// The yard in one frame, spoken to in Wary's.
class Yard {
 public:
  explicit Yard(const Frame& frame) : frame_(frame) {
    registry_.add_level("yard", converted(yard(), frame));
    registry_.create_world(Text(R"(
        name: 'w' level: 'yard'
        profiles {name: 'npc' perceptions [{sight {}}, {hearing {}}, {damage_taken {}}]
                  flee {planner: PLANNER_STRAIGHT}})"));
  }

  std::string length(float meters) const { return std::to_string(frame_.length_out(meters)) + " "; }
  std::string xyz(Vec3 point) const { return vector_text(point, "[", ", ", ", ", "] "); }
  std::string vec(Vec3 point) const { return vector_text(point, "{x: ", " y: ", " z: ", "} "); }

  template <class Request>
  auto ask(const std::string& fields) {
    return registry_.query(Text("world: 'w' " + fields).as<Request>());
  }
  v1::TickResponse tick(const std::string& fields) {
    v1::TickResponse reply = *registry_.tick(Text("world: 'w' " + fields));
    EXPECT_EQ(reply.rejected_size(), 0) << reply.ShortDebugString();
    return reply;
  }

  Vec3 point(const wire::Floats& field) const { return frame_.point_in(xyz_at(field, 0)); }
  Vec3 point(const v1::Vec3& v) const { return frame_.point_in(wire::to_vec(v)); }
  Vec3 direction(const wire::Floats& field) const { return frame_.direction_in(xyz_at(field, 0)); }
  float meters(float units) const { return frame_.length_in(units); }

 private:
  std::string vector_text(Vec3 point, const char* x, const char* y, const char* z,
                          const char* end) const {
    const Vec3 v = frame_.point_out(point);
    return x + std::to_string(v.x) + y + std::to_string(v.y) + z + std::to_string(v.z) + end;
  }

  Frame frame_;
  Registry registry_{{}, 1};
};

class InEachFrame : public testing::TestWithParam<const char*> {
 protected:
  Frame frame_ = *frame_named(GetParam());
  Yard yard_{frame_};
};

TEST_P(InEachFrame, TracesMeetTheWallAndTheGround) {
  const std::string path = "starts: " + yard_.xyz({0, 1, 1}) + "ends: " + yard_.xyz({20, 1, 1});
  const v1::Hits ray = yard_.ask<v1::RaycastRequest>(path);
  EXPECT_NEAR(yard_.meters(ray.distances(0)), 10, 1e-4);
  EXPECT_CLOSE(yard_.direction(ray.normals()), Vec3(-1, 0, 0), 1e-5);
  EXPECT_EQ(ray.objects(ray.object_indices(0)).mesh(), "wall");

  const v1::Hits sweep = yard_.ask<v1::SweepRequest>(path + "radius: " + yard_.length(0.5F) +
                                                     "height: " + yard_.length(1.5F));
  EXPECT_NEAR(yard_.meters(sweep.distances(0)), 9.5, 0.02);

  const v1::Hits ground = yard_.ask<v1::FindGroundRequest>("positions: " + yard_.xyz({3, 7, 4}));
  EXPECT_NEAR(yard_.meters(ground.distances(0)), 7, 1e-4);
  EXPECT_CLOSE(yard_.direction(ground.normals()), kUp, 1e-5);
}

TEST_P(InEachFrame, APartGoesWhereItsTransformSays) {
  // A quarter turn takes the door from z = 10 to x = 10, and the offset on to x = 15, z = 20.
  const Transform turn{{turned_left({1, 0, 0}, kPi / 2), kUp, turned_left({0, 0, 1}, kPi / 2)},
                       {5, 0, 20}};
  v1::Part part;
  part.set_name("door");
  wire::write_transform(frame_.transform_out(turn), part);
  yard_.tick("parts {" + part.ShortDebugString() + "}");
  const v1::Hits hits = yard_.ask<v1::RaycastRequest>("starts: " + yard_.xyz({0, 1, 20.5F}) +
                                                      "ends: " + yard_.xyz({30, 1, 20.5F}));
  EXPECT_NEAR(yard_.meters(hits.distances(0)), 15, 1e-3);
  EXPECT_EQ(hits.objects(hits.object_indices(0)).part(), "door");
}

TEST_P(InEachFrame, MovementQueriesAgreeWithGodots) {
  const auto answers = [](Yard& yard) {
    const std::string npc = "profile: 'npc' positions: " + yard.xyz({12, 0, 5});
    const std::string threat = "threats: " + yard.xyz({2, 0, 4});
    const auto avoid = yard.ask<v1::AvoidObstaclesRequest>("origins: " + yard.xyz({9.7F, 1.5F, 0}));
    const auto cover = yard.ask<v1::FindCoverRequest>(npc + threat);
    const auto plan = yard.ask<v1::PlanFleeRequest>(npc + threat).plans(0);
    const auto heading = yard.ask<v1::FindClearHeadingRequest>("positions: " + yard.xyz({9, 0, 0}) +
                                                               "headings: " + yard.xyz({5, 1, 1}));
    EXPECT_TRUE(avoid.found(0) && cover.found(0) && heading.found(0));
    return std::vector{
        yard.point(avoid.targets()),   Vec3(yard.meters(avoid.mean_hit_distances(0))),
        yard.point(cover.positions()), yard.point(plan.goal()),
        yard.point(plan.path()),       yard.direction(heading.headings())};
  };
  Yard godot(kGodotFrame);
  const std::vector<Vec3> wanted = answers(godot);
  const std::vector<Vec3> given = answers(yard_);
  for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_CLOSE(given[i], wanted[i], 1e-3);
}

TEST_P(InEachFrame, SensesAndMovesComeBackInIt) {
  yard_.tick("spawns {id: 1 profile: 'npc' facing " + yard_.vec({0, 0, -1}) + "}" +
             "spawns {id: 2 team: 1 position " + yard_.vec({1, 0, -20}) + "}");
  const v1::TickResponse reply =
      yard_.tick("time: 0.1 blackboards_of: 1 debug_of: 1 poses {ids: 2 positions: " +
                 yard_.xyz({1.5F, 0, -20}) + "} noises {position " + yard_.vec({0, 1, 5}) +
                 "range: " + yard_.length(50) + "} orders {npc: 1 move_to {position " +
                 yard_.vec({0, 0, -9}) + "}}");

  const auto& entries = reply.blackboards(0).entries();
  const v1::Contact& seen = entries.at("sight").enemies().at(0);
  EXPECT_CLOSE(yard_.point(seen.position()), Vec3(1.5F, 0, -20), 1e-4);
  EXPECT_CLOSE(yard_.point(seen.velocity()), Vec3(5, 0, 0), 1e-2);
  EXPECT_NEAR(entries.at("hearing").neutrals().at(0).strength(), 0.9, 0.01);
  ASSERT_EQ(reply.changes_size(), 1);
  EXPECT_CLOSE(yard_.point(reply.changes(0).positions()), Vec3(0, 1, 5), 1e-4);

  const v1::Moves& moves = reply.moves();
  // From rest, at 20 m/s each second.
  EXPECT_CLOSE(yard_.point(moves.positions()), Vec3(0, 0, -0.11F), 0.02);
  EXPECT_CLOSE(yard_.point(moves.velocities()), Vec3(0, 0, -1.1F), 0.2);
  EXPECT_CLOSE(yard_.direction(moves.facings()), Vec3(0, 0, -1), 1e-3);
  EXPECT_CLOSE(yard_.point(moves.goals()), Vec3(0, 0, -9), 1e-4);
  const auto& traces = reply.debug().at(0).traces();
  const auto look = std::find_if(traces.begin(), traces.end(),
                                 [](const v1::Trace& trace) { return trace.purpose() == "sight"; });
  ASSERT_NE(look, traces.end());
  EXPECT_CLOSE(yard_.point(look->start()), Vec3(0, 0.9F * 1.75F, 0), 1e-4);
  EXPECT_NEAR(yard_.meters(look->distance()), 20.06, 0.05);

  const std::string sphere = "centers: " + yard_.xyz({1.5F, 1, -17}) + "radius: ";
  EXPECT_EQ(yard_.ask<v1::OverlapRequest>(sphere + yard_.length(2.6F)).counts(0), 1);
  EXPECT_EQ(yard_.ask<v1::OverlapRequest>(sphere + yard_.length(2.4F)).counts(0), 0);
}

// One NPC hides, one detours round the wall, one looks ahead and one is knocked back.
std::vector<Vec3> play_scene(const Frame& frame, int ticks_a_second) {
  Yard yard(frame);
  const auto spawn = [&](int id, Vec3 position) {
    return "spawns {id: " + std::to_string(id) + " position " + yard.vec(position) + "facing " +
           yard.vec({1, 0, 0}) + "}";
  };
  v1::Moves moves =
      yard.tick(spawn(1, {13, 0, 7}) + spawn(2, {0, 0, 1}) + spawn(3, {-20, 0, 1}) +
                spawn(4, {0, 0, -20}) + "orders {npc: 1 flee {positions " + yard.vec({1, 0, -1}) +
                "settings {corners {}}}}" + "orders {npc: 2 move_to {position " +
                yard.vec({25, 0, -9}) + "} steering {arrive_distance: 0}}" +
                "orders {npc: 3 move_to {position " + yard.vec({-4, 0, 0}) +
                "} steering {arrive_distance: 0 avoidance {}}}" +
                "orders {npc: 4 move_to {position " + yard.vec({0, 0, -20}) +
                "} steering {arrive_distance: " + yard.length(9) + "}}" +
                "damages {victim: 4 impulse " + yard.vec({0, 0, -8}) + "}")
          .moves();
  for (int tick = 1; tick <= 12 * ticks_a_second; ++tick) {
    v1::Poses poses;
    *poses.mutable_ids() = moves.ids();
    *poses.mutable_positions() = moves.positions();
    moves = yard.tick("time: " + std::to_string(1.0 * tick / ticks_a_second) + " poses {" +
                      poses.ShortDebugString() + "}")
                .moves();
  }
  EXPECT_THAT(moves.states(), testing::ElementsAre(v1::MOVE_STATE_HIDDEN, v1::MOVE_STATE_ARRIVED,
                                                   v1::MOVE_STATE_ARRIVED, v1::MOVE_STATE_ARRIVED));
  std::vector<Vec3> ends(moves.ids_size());
  for (int row = 0; row < moves.ids_size(); ++row)
    ends[row] = frame.point_in(xyz_at(moves.positions(), row));
  return ends;
}

TEST_P(InEachFrame, ASceneEndsAlikeAtAnyTickRate) {
  const std::vector<Vec3> wanted = play_scene(kGodotFrame, 30);
  for (const int rate : {10, 30, 60}) {
    const std::vector<Vec3> ends = play_scene(frame_, rate);
    for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_CLOSE(ends.at(i), wanted[i], 0.05);
  }
}

TEST_P(InEachFrame, EventsHaveTheirTagsAndInstigatorsAndNeedNoPosition) {
  const v1::TickResponse first =
      yard_.tick("spawns {id: 1 profile: 'npc' facing " + yard_.vec({1, 0, 0}) + "}" +
                 "spawns {id: 0 team: 1 position " + yard_.vec({4, 0, 0}) +
                 "} trace_budget: 0 blackboards_of: 1");
  EXPECT_FALSE(first.blackboards(0).entries().at("sight").has_refreshed_at());
  EXPECT_TRUE(first.blackboards(0).entries().at("hearing").has_refreshed_at());

  const std::string noise = "noises {source: 0 range: " + yard_.length(20);
  const v1::TickResponse reply =
      yard_.tick(noise + "tag: 'gunshot'}" + noise + "tag: 'step'}" +
                 "damages [{victim: 1 instigator: 0 tag: 'bullet'}, {victim: 1}]" +
                 "reports {owner: 1 key: 'radio' subject: 0}");
  std::map<std::string, v1::Changes> groups;
  for (const v1::Changes& group : reply.changes()) {
    groups[group.key()] = group;
    EXPECT_CLOSE(yard_.point(group.positions()), Vec3(4, 0, 0), 1e-4);
  }
  ASSERT_EQ(groups.size(), 4U);
  EXPECT_THAT(groups["hearing"].tags(), testing::ElementsAre("gunshot", "step"));
  EXPECT_THAT(groups["damage_taken"].tags(), testing::ElementsAre("bullet", ""));
  EXPECT_THAT(groups["damage_taken"].instigators(), testing::ElementsAre(0, 0));
  EXPECT_THAT(groups["damage_taken"].instigated(), testing::ElementsAre(true, false));
  EXPECT_EQ(groups["sight"].tags_size() + groups["sight"].instigators_size(), 0);
}

INSTANTIATE_TEST_SUITE_P(Frames, InEachFrame, testing::Values("godot", "unity", "unreal", "doom"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace wary::test
