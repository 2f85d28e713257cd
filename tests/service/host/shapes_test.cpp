// Terrains in uploads, and prefabs in ticks.
#include <gmock/gmock.h>

#include "service/host/digest.h"
#include "service/host/registry.h"
#include "service/wire/level_chunks.h"
#include "tests/service/host/messages.h"
#include "tests/support/terrains.h"

namespace wary::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(TerrainUpload, TheDigestFollowsTheContentAndNotTheChunks) {
  LevelData level = yard();
  dig(level.terrains.emplace_back(hills(30, 20)), {4, 4}, {5, 5});
  level.terrains[0].other_diagonal = true;
  const std::string digest = level_digest(level);
  for (const std::size_t chunk_bytes : {1, 500, 1 << 20}) {
    wire::LevelAssembler assembler;
    const auto send = [&](const v1::LevelChunk& chunk) {
      EXPECT_LE(chunk.ByteSizeLong(), chunk_bytes + 200);
      assembler.add(chunk);
      return true;
    };
    wire::split_level("moor", level, send, chunk_bytes);
    EXPECT_EQ(level_digest(assembler.finish()), digest);
  }
  const auto digest_after = [&](void (*change)(Terrain&)) {
    LevelData other = level;
    change(other.terrains[0]);
    return level_digest(other);
  };
  EXPECT_EQ(digest_after([](Terrain& it) { it.heights[124] = -std::nanf("7"); }), digest);
  EXPECT_NE(digest_after([](Terrain& it) { it.heights[124] = 0; }), digest);
  EXPECT_NE(digest_after([](Terrain& it) { it.columns = 20; }), digest);
  EXPECT_NE(digest_after([](Terrain& it) { it.spacing = 2; }), digest);
  EXPECT_NE(digest_after([](Terrain& it) { it.origin.y = 1; }), digest);
  EXPECT_NE(digest_after([](Terrain& it) { it.other_diagonal = false; }), digest);
}

TEST(TerrainUpload, AMistakeIsNamed) {
  const auto upload = [](const std::string& fields, const std::string& later = "") {
    Registry registry({.max_terrain_samples = 8}, 1);
    return outcome([&] {
      Registry::Upload chunks(registry);
      chunks.add(Text("name: 'moor' terrains {name: 't' " + fields + "}"));
      chunks.add(Text(later));
      chunks.finish();
    });
  };
  const std::string good = "spacing: 1 columns: 2 heights: [0, 0, 0, nan] ";
  EXPECT_EQ(upload(good, "terrains {name: 't' heights: [1, 2]}"), "OK");
  EXPECT_EQ(upload("spacing: 1 columns: 2 heights: [nan, nan, nan, nan]"), "OK");
  EXPECT_THAT(
      upload(good + "heights: 1"),
      AllOf(StartsWith("INVALID_ARGUMENT"), HasSubstr("its 5 heights make 2, with 1 left over")));
  EXPECT_THAT(upload("spacing: 1 columns: 2 heights: [0, 0]"), HasSubstr("two or more whole rows"));
  EXPECT_THAT(upload("spacing: 1 heights: [0, 0]"), HasSubstr("terrains[0].columns"));
  EXPECT_THAT(upload("columns: 2"), HasSubstr("terrains[0].spacing"));
  EXPECT_THAT(upload("columns: 2 spacing: inf"), HasSubstr("terrains[0].spacing"));
  EXPECT_THAT(upload(good + "origin {z: nan}"), HasSubstr("terrains[0].origin"));
  EXPECT_THAT(upload(good + "heights: [0, -inf]"), HasSubstr("terrains[0].heights[5]"));
  EXPECT_THAT(upload(good + "origin {x: 100000}"), HasSubstr("--max-coordinate"));
  EXPECT_THAT(upload(good, "terrains {name: 't' columns: 3}"), HasSubstr("columns: differs"));
  EXPECT_THAT(upload(good, "meshes {name: 't'}"), HasSubstr("also the name of a mesh"));
  EXPECT_THAT(upload(good, "terrains {name: 'u' " + good + "heights: [0, 0]}"),
              AllOf(StartsWith("RESOURCE_EXHAUSTED"), HasSubstr("--max-terrain-samples")));
}

TEST(TerrainUpload, ItIsCountedAtUnderSixBytesASample) {
  const LevelData level{.terrains = {hills(1000, 1000)}};
  Registry registry({}, 1);
  const v1::Level held = registry.add_level("moor", level);
  EXPECT_EQ(held.triangles(), 2 * 999 * 999);
  EXPECT_EQ(held.terrains(), 1);
  EXPECT_THAT(held.warnings(), IsEmpty());
  EXPECT_NEAR(registry.get_server_info({}).accounted_bytes(), 5.5e6, 0.5e6);
  Registry small({.max_memory_mib = 16}, 1);
  EXPECT_THAT(outcome([&] { small.add_level("moor", {.terrains = {hills(2000, 2000)}}); }),
              HasSubstr("--max-memory-mib"));
}

class TickPrefabs : public testing::Test {
 protected:
  TickPrefabs() {
    registry_.add_level("yard", converted(yard(), kUnrealFrame));
    for (const std::string name : {"w", "other"})
      registry_.create_world(Text("level: 'yard' name: '" + name + "'"));
  }

  // An upright triangle across the X axis.
  static std::string fence(const std::string& name, int x, const std::string& more = "") {
    const std::string at = std::to_string(x);
    return "prefabs {name: '" + name + "' vertices: [" + at + ",-100,0, " + at + ",100,0, " + at +
           ",0,300] indices: [0,1,2] " + more + "} ";
  }

  std::vector<std::string> rejections(const v1::TickRequest& request) {
    const auto reply = registry_.tick(request);
    std::vector<std::string> lines;
    for (const v1::Rejection& row : reply->rejected()) {
      lines.push_back(row.field() + "[" + std::to_string(row.row()) + "] " + row.code() + " " +
                      row.reason());
    }
    return lines;
  }
  std::vector<std::string> tick(const std::string& fields, const std::string& world = "w") {
    return rejections(Text("world: '" + world + "' " + fields));
  }

  // What is first along the X axis, and how far.
  std::string ahead(const std::string& world = "w") {
    const v1::Hits hits = registry_.query(
        Text("channel: CHANNEL_SIGHT starts: [0,0,100] ends: [2000,0,100] world: '" + world + "'")
            .as<v1::RaycastRequest>());
    return hits.objects(0).mesh() + " " + std::to_string(std::lround(hits.distances(0)));
  }

  std::uint64_t accounted() { return registry_.get_server_info({}).accounted_bytes(); }

  Registry registry_{{.world = {.max_prefabs = 2}, .max_memory_mib = 16}, 1};
};

TEST_F(TickPrefabs, OneIsPlacedAtOnceReplacedAndDroppedInItsOwnWorld) {
  EXPECT_THAT(tick(fence("a", 300) + "parts {name: 'p' mesh: 'a'}"), IsEmpty());
  EXPECT_EQ(ahead(), "a 300");
  EXPECT_EQ(ahead("other"), "wall 1000");
  EXPECT_THAT(tick("parts {name: 'p' mesh: 'a'}", "other"), ElementsAre(HasSubstr("NOT_FOUND")));

  EXPECT_THAT(tick(fence("a", 400) + fence("a", 500)), IsEmpty());
  EXPECT_EQ(ahead(), "a 500");
  EXPECT_THAT(tick(fence("a", 500, "see_through: true")), IsEmpty());
  EXPECT_EQ(ahead(), "wall 1000");

  EXPECT_THAT(tick("drop_prefabs: 'a'"), ElementsAre(HasSubstr("still placed by 1 part")));
  EXPECT_THAT(tick(fence("b", 600) + "parts {name: 'p' mesh: 'b'} drop_prefabs: 'a'"), IsEmpty());
  EXPECT_EQ(ahead(), "b 600");
  EXPECT_THAT(tick("parts {name: 'p' mesh: 'a'}"), ElementsAre(HasSubstr("NOT_FOUND")));
  EXPECT_THAT(tick("parts {name: 'p' remove: true} drop_prefabs: 'b'"), IsEmpty());
  EXPECT_EQ(ahead(), "wall 1000");
}

TEST_F(TickPrefabs, ABadRowIsNamedAndTheRestGoOn) {
  EXPECT_THAT(
      tick(fence("", 0) + fence("wall", 0) + fence("a", 0, "indices: [0,1,3]") +
           fence("a", 0, "vertices: [0,nan,0]") + fence("a", 0) + fence("b", 0) + fence("c", 0) +
           fence("b", 1) + "drop_prefabs: ['door', 'c', '', 'a']"),
      ElementsAre(HasSubstr("prefabs[0].name"), StartsWith("prefabs[1] ALREADY_EXISTS"),
                  HasSubstr("3 is past this message's 3 vertices, in prefab \"a\""),
                  HasSubstr("prefabs[3].vertices[10]"), HasSubstr("--max-prefabs"),
                  StartsWith("drop_prefabs[0] NOT_FOUND"), StartsWith("drop_prefabs[1] NOT_FOUND"),
                  StartsWith("drop_prefabs[2] INVALID_ARGUMENT")));
}

TEST_F(TickPrefabs, MemoryIsAskedForAndComesBack) {
  const auto large = [](const std::string& name, int triangles) {
    v1::TickRequest request = Text("world: 'w' " + fence(name, 300));
    for (int i = 3; i < 3 * triangles; ++i) request.mutable_prefabs(0)->add_indices(i % 3);
    return request;
  };
  EXPECT_THAT(rejections(large("a", 70'000)), ElementsAre(HasSubstr("65536 triangles")));
  EXPECT_THAT(rejections(large("a", 60'000)), ElementsAre(HasSubstr("RESOURCE_EXHAUSTED")));
  const std::uint64_t before = accounted();
  EXPECT_THAT(rejections(large("a", 5000)), IsEmpty());
  EXPECT_GT(accounted(), before + 800'000);
  tick("drop_prefabs: 'a'");

  // In all, these are many times what the world has room for.
  const std::size_t in_trees = bvh_bytes();
  for (int round = 0; round < 300; ++round) {
    const std::string name = "shape " + std::to_string(round);
    ASSERT_THAT(rejections(large(name, 500)), IsEmpty());
    ASSERT_THAT(tick("parts {name: 'p' mesh: '" + name + "'}"), IsEmpty());
    ASSERT_THAT(rejections(large(name, 400)), IsEmpty());
    ASSERT_THAT(tick("parts {name: 'p' remove: true} drop_prefabs: '" + name + "'"), IsEmpty());
  }
  EXPECT_LT(accounted(), before + 200'000);
  EXPECT_LT(bvh_bytes(), in_trees + 200'000);
}

}  // namespace
}  // namespace wary::test
