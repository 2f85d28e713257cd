// Position queries, bodies and the everyday orders on the wire, in a frame of centimetres with Z
// up.
#include <gmock/gmock.h>

#include "service/host/registry.h"
#include "tests/service/host/messages.h"

namespace wary::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::StartsWith;

class Tactics : public testing::Test {
 protected:
  Tactics() {
    registry_.add_level("yard", converted(yard(), kUnrealFrame));
    registry_.create_world(Text("level: 'yard' name: 'w'"));
    registry_.tick(Text("world: 'w' spawns {id: 0 position {x: 500}} spawns {id: 1}"));
  }

  template <class Request>
  auto ask(const std::string& fields) {
    return registry_.query(Text("world: 'w' " + fields).as<Request>());
  }
  template <class Request = v1::FindPositionsRequest>
  std::string refusal_of(const std::string& fields) {
    return outcome([&] { ask<Request>(fields); });
  }
  std::string rejection_of(const std::string& kind) {
    const auto reply = registry_.tick(Text("world: 'w' orders {npc: 1 " + kind + "}"));
    return reply->rejected().empty() ? "OK" : reply->rejected(0).reason();
  }

  Registry registry_{{}, 1};
};

TEST_F(Tactics, ABadQueryIsRefusedByItsField) {
  const auto refusal = [&](const std::string& query) {
    return refusal_of("positions: [0,0,0] query {" + query + "}");
  };
  const std::string test = "tests {measure: MEASURE_HEIGHT} ";
  EXPECT_EQ(refusal(test), "OK");
  for (const auto& [query, field] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "tests"},
           {"tests {}", "tests[0].measure"},
           {"tests {measure: MEASURE_HEIGHT min: 2 max: 1}", "tests[0].min"},
           {"tests {measure: MEASURE_HEIGHT weight: nan}", "tests[0].weight"},
           {"tests {measure: MEASURE_HEIGHT height: 100}", "tests[0].height"},
           {test + "tests {measure: MEASURE_SEEN}", "tests[1].measure"},
           {test + "around_target: true", "around_target"},
           {test + "min_distance: 1001", "min_distance"},
           {test + "min_distance: 3 max_distance: 2", "min_distance"},
           {test + "max_distance: 20001", "max_distance"},
           {test + "count: 0", "count"}}) {
    EXPECT_THAT(refusal(query), StartsWith("INVALID_ARGUMENT query." + field + ": "));
  }
  EXPECT_THAT(refusal_of("positions: [0,0,0] targets: [0,0] query {" + test + "}"),
              StartsWith("INVALID_ARGUMENT targets"));
  EXPECT_THAT(refusal_of("profile: 'x' query {" + test + "}"), StartsWith("NOT_FOUND profile"));
  std::string many = "query {candidates: 4096 tests {measure: MEASURE_HEIGHT}}";
  for (int row = 0; row < 1200; ++row) many += " positions: [0,0,0]";
  EXPECT_THAT(refusal_of(many),
              AllOf(StartsWith("RESOURCE_EXHAUSTED"), HasSubstr("--max-query-traces")));
}

TEST_F(Tactics, ABadOrderIsRejectedByItsField) {
  const std::string query = "query {tests {measure: MEASURE_SEEN}}";
  EXPECT_EQ(rejection_of("take_position {entity: 0 " + query + "}"), "OK");
  for (const auto& [kind, field] : std::initializer_list<std::pair<std::string, std::string>>{
           {"take_position {entity: 0}", "take_position.query"},
           {"take_position {" + query + "}", "take_position.query.tests[0].measure"},
           {"take_position {entity: 9 " + query + "}", "take_position.entity"},
           {"take_position {query {count: 2 tests {measure: MEASURE_RANDOM}}}", "query.count"},
           {"wander {radius: -1}", "wander.radius"},
           {"patrol {}", "patrol.points"},
           {"patrol {points {} points {x: inf}}", "patrol.points[1]"},
           {"follow {entity: 1}", "follow.entity"},
           {"search {entity: 9}", "search.entity"},
           {"move_to {position {} hide_from: 9}", "move_to.hide_from"},
           {"move_to {position {} hide_from: 0 find_path: false}", "move_to.hide_from"},
           {"chase {sneak: true find_path: false}", "chase.sneak"}}) {
    EXPECT_THAT(rejection_of(kind), HasSubstr(field));
  }
}

TEST_F(Tactics, LengthsAreInTheLevelsUnits) {
  const std::string query =
      "query {tests {measure: MEASURE_DISTANCE_TO_TARGET min: 700 max: 800 weight: 1} "
      "tests {measure: MEASURE_FLANK max: 20}}";
  const auto found =
      ask<v1::FindPositionsRequest>("positions: [0,0,0] targets: [500,0,0] " + query);
  ASSERT_THAT(found.counts(), ElementsAre(1));
  const float distance = glm::distance(xyz_at(found.positions(), 0), {500, 0, 0});
  EXPECT_NEAR(distance, 750, 50);
  EXPECT_NEAR(found.scores(0), (distance - 700) / 100, 1e-3);

  auto reply = registry_.tick(
      Text("world: 'w' debug_of: 1 orders {npc: 1 take_position {entity: 0 " + query + "}}"));
  for (int tick = 0; tick < 20 && reply->debug(0).candidates().empty(); ++tick)
    reply = registry_.tick(Text("world: 'w' debug_of: 1"));
  EXPECT_GT(reply->debug(0).candidates_size(), 200);
  int chosen = 0;
  for (const v1::Candidate& spot : reply->debug(0).candidates()) {
    ASSERT_EQ(spot.readings_size(), 2);
    const v1::Reading& first = spot.readings(0);
    EXPECT_NEAR(first.value(), std::hypot(spot.position().x() - 500, spot.position().y()), 0.1F);
    EXPECT_EQ(spot.verdict() == v1::VERDICT_FAILED_TEST,
              !first.passed() || !spot.readings(1).passed());
    if (spot.verdict() != v1::VERDICT_CHOSEN) continue;
    ++chosen;
    EXPECT_EQ(spot.score(), found.scores(0));
  }
  EXPECT_EQ(chosen, 1);
}

TEST_F(Tactics, ATraceSaysWhomItHitAndAWallComesFirst) {
  const std::string rows = "starts: [0,0,100, 1500,0,100] ends: [2000,0,100, 0,0,100] ";
  const std::string bodies = rows + "entities: true ignore: [1, 1] ";
  const v1::Hits rays = ask<v1::RaycastRequest>(bodies);
  EXPECT_THAT(rays.hit_entity(), ElementsAre(true, false));
  EXPECT_THAT(rays.entities(), ElementsAre(0, 0));
  EXPECT_THAT(rays.distances(), ElementsAre(FloatNear(450, 0.1F), FloatNear(500, 0.1F)));
  EXPECT_THAT(rays.object_indices(), ElementsAre(-1, 0));
  const v1::Hits sweeps = ask<v1::SweepRequest>(bodies + "radius: 20");
  EXPECT_THAT(sweeps.distances(), ElementsAre(FloatNear(430, 0.1F), FloatNear(480, 0.1F)));
  EXPECT_TRUE(ask<v1::RaycastRequest>(rows).hit_entity().empty());

  const std::string to_the_body = "starts: [100,0,100] ends: [900,0,100] any_hit: true ";
  EXPECT_THAT(ask<v1::RaycastRequest>(to_the_body).hit(), ElementsAre(false));
  EXPECT_THAT(ask<v1::RaycastRequest>(to_the_body + "entities: true").hit(), ElementsAre(true));
  EXPECT_THAT(refusal_of<v1::RaycastRequest>(rows + "ignore: [1, 1]"),
              HasSubstr("ignore: needs entities"));
  EXPECT_THAT(refusal_of<v1::SweepRequest>(rows + "radius: 20 entities: true ignore: 1"),
              StartsWith("INVALID_ARGUMENT ignore"));
}

}  // namespace
}  // namespace wary::test
