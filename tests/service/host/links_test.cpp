// Links in uploads, ticks and paths, in a frame of centimetres with Z up.
#include <gmock/gmock.h>

#include "service/host/digest.h"
#include "service/host/registry.h"
#include "tests/service/host/messages.h"

namespace wary::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(LinkUpload, AMistakeIsNamed) {
  const auto upload = [](const std::string& links) {
    Registry registry({}, 1);
    return outcome([&] {
      Registry::Upload chunks(registry);
      chunks.add(Text("name: 'moor' terrains {name: 't' spacing: 9 columns: 2 heights: [0,0,0,0]}" +
                      links));
      chunks.finish();
    });
  };
  const std::string ends = "name: 'l' start {x: 1 z: 1} end {x: 8 z: 8} ";
  EXPECT_EQ(upload("links {" + ends + "seconds: 0}"), "OK");
  EXPECT_THAT(upload("links {name: 'l' start {x: 1 z: 1} end {x: 8 y: 5 z: 8}}"),
              AllOf(StartsWith("INVALID_ARGUMENT"), HasSubstr("within a metre of its end")));
  EXPECT_THAT(upload("links {name: 'l' end {x: 8 z: 8}}"), HasSubstr("links[0].start"));
  EXPECT_THAT(upload("links {" + ends + "seconds: nan}"), HasSubstr("links[0].seconds"));
  EXPECT_THAT(upload("links {" + ends + "seconds: -1}"), HasSubstr("links[0].seconds"));
  EXPECT_THAT(upload("links {" + ends + "} links {" + ends + "}"), HasSubstr("another link"));
}

TEST(LinkUpload, TheDigestFollowsLinksAndDoors) {
  LevelData level = yard();
  std::set digests{level_digest(level)};
  const auto is_new = [&] { return digests.insert(level_digest(level)).second; };
  level.parts[0].door = true;
  EXPECT_TRUE(is_new());
  level.links.push_back({"l", {0, 0, 0}, {1, 0, 0}});
  EXPECT_TRUE(is_new());
  level.links[0].seconds = 0;
  EXPECT_TRUE(is_new());
  level.links[0].one_way = true;
  EXPECT_TRUE(is_new());
}

TEST(TickLinks, OneIsOnPathsAndInMovesInTheLevelsFrame) {
  Registry registry({}, 1);
  registry.add_level("yard", converted(yard(), kUnrealFrame));
  registry.create_world(Text("level: 'yard' name: 'w'"));
  const auto first = registry.tick(
      Text("world: 'w' links {name: 'hatch' start {x: 900} end {x: 1100}} "
           "links {name: 'sky' start {} end {z: 900}} "
           "spawns {id: 1 position {x: 800}} orders {npc: 1 move_to {position {x: 1200}}}"));
  ASSERT_EQ(first->rejected_size(), 1);
  EXPECT_THAT(first->rejected(0).reason(), HasSubstr("\"sky\" has no ground"));

  const auto found = registry.query(
      Text("world: 'w' starts: [800,0,0] goals: [1200,0,0]").as<v1::FindPathRequest>());
  ASSERT_EQ(found.paths(0).passages_size(), 1);
  EXPECT_EQ(found.paths(0).passages(0).name(), "hatch");
  EXPECT_NEAR(found.paths(0).passages(0).start().x(), 900, 1);

  v1::Moves moves;
  for (int tick = 1; tick <= 30; ++tick) {
    const auto reply = registry.tick(Text("world: 'w' time: " + std::to_string(tick / 30.0) +
                                          " poses {ids: 1 positions: [900,0,0]}"));
    moves = reply->moves();
  }
  ASSERT_EQ(moves.crossings_size(), 1);
  EXPECT_EQ(moves.states(0), v1::MOVE_STATE_WAITING);
  EXPECT_EQ(moves.crossings(0).name(), "hatch");
  EXPECT_NEAR(moves.crossings(0).end().x(), 1100, 1);
}

}  // namespace
}  // namespace wary::test
