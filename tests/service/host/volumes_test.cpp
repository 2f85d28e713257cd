// Volumes and areas in uploads and ticks.
#include "geometry/trace/volumes.h"

#include <gmock/gmock.h>

#include "jobs/tick/footprint.h"
#include "service/host/digest.h"
#include "service/host/registry.h"
#include "service/wire/level_assembler.h"
#include "service/wire/level_chunks.h"
#include "tests/service/host/messages.h"
#include "tests/support/level_builder.h"

namespace wary::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kCube = "transform: [2,0,0,0, 0,2,0,0, 0,0,2,0] ";

Transform between(Vec3 low, Vec3 high) {
  const Vec3 size = high - low;
  return {{Vec3(size.x, 0, 0), Vec3(0, size.y, 0), Vec3(0, 0, size.z)}, low};
}

std::string upload(const std::string& rows) {
  Registry registry({}, 1);
  return outcome([&] {
    Registry::Upload chunks(registry);
    chunks.add(
        Text("name: 'moor' terrains {name: 't' spacing: 9 columns: 2 heights: [0,0,0,0]}" + rows));
    chunks.finish();
  });
}

// `row` has a # where its number goes.
std::string repeated(std::size_t count, const std::string& row) {
  std::string rows;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char c : row) rows += c == '#' ? std::to_string(i) : std::string(1, c);
  }
  return rows;
}

TEST(VolumeUpload, AMistakeIsNamed) {
  const std::string pond = "volumes {name: 'pond' water: true " + kCube;
  EXPECT_EQ(upload(pond + "}"), "OK");
  EXPECT_THAT(upload("volumes {name: 'pond'}"), HasSubstr("volumes[0].transform: is needed"));
  EXPECT_THAT(upload("volumes {" + kCube + "}"), HasSubstr("volumes[0].name: must not be empty"));
  EXPECT_THAT(upload(pond + "remove: true}"), HasSubstr("volumes[0].remove"));
  EXPECT_THAT(upload(pond + "}" + pond + "}"), HasSubstr("volumes[1].name: another volume"));
  EXPECT_THAT(upload("volumes {name: 'v' transform: [1, 2]}"), HasSubstr("needs 12 numbers"));
  EXPECT_THAT(upload("volumes {name: 'v' transform: [6e4,0,0,6e4, 0,1,0,0, 0,0,1,0]}"),
              AllOf(HasSubstr("volumes[0].transform: its corners"), HasSubstr("--max-coordinate")));
  EXPECT_THAT(upload("volumes {name: 'v' transform: [1,0,0,0, 0,0,0,0, 0,0,1,0]}"),
              AllOf(StartsWith("INVALID_ARGUMENT"), HasSubstr("\"v\": its transform flattens it")));
  EXPECT_THAT(upload("meshes [{name: 'm' area: 'road'}, {name: 'm'}]"),
              HasSubstr("meshes[1].area: appends to mesh \"m\", so it needs the same area"));
  EXPECT_THAT(upload("meshes {name: 'm' area: 'road' sky: true}"), HasSubstr("nothing stands on"));
}

TEST(VolumeUpload, EachLimitIsKeptExactly) {
  const auto expect_limit = [](std::size_t most, const std::string& row, const char* cause) {
    EXPECT_EQ(upload(repeated(most, row)), "OK");
    EXPECT_THAT(upload(repeated(most + 1, row)), HasSubstr(cause));
  };
  expect_limit(kMostVolumes, "volumes {name: 'v#' " + kCube + "}", "at most 20000 volumes");
  expect_limit(kMostWaters,
               "volumes {name: 'v#' water: true transform: [1,0,0,#.5e1, 0,1,0,0, 0,0,1,0]}",
               "4096 volumes of water");
  expect_limit(kMostWatersTouched + 1, "volumes {name: 'v#' water: true " + kCube + "}", "touch");
  expect_limit(kMostMeshAreas, "meshes {name: 'm#' area: 'a#'}", "at most 62 areas");
}

TEST(VolumeUpload, TheDigestFollowsVolumesAndAreasAndNotTheirChunks) {
  LevelData level = yard();
  level.links.push_back({"l", {0, 0, 0}, {1, 0, 0}});
  std::set digests{level_digest(level)};
  const auto is_new = [&] { return digests.insert(level_digest(level)).second; };
  level.meshes[1].area = "road";
  EXPECT_TRUE(is_new());
  level.links[0].area = "road";
  EXPECT_TRUE(is_new());
  level.volumes = {{"a", between({0, 0, 0}, {1, 2, 3})}, {"b", Transform()}};
  EXPECT_TRUE(is_new());
  level.volumes[0].water = true;
  EXPECT_TRUE(is_new());
  level.volumes[0].area = "road";
  EXPECT_TRUE(is_new());
  level.volumes[0].transform.offset.x = 1;
  EXPECT_TRUE(is_new());

  wire::LevelAssembler assembler;
  const auto add = [&](const v1::LevelChunk& chunk) {
    assembler.add(chunk);
    return true;
  };
  wire::split_level("yard", level, add, 1);
  const LevelData joined = assembler.finish();
  EXPECT_EQ(joined.volumes, level.volumes);
  EXPECT_EQ(joined.links, level.links);
  std::ranges::reverse(level.volumes);
  EXPECT_EQ(level_digest(joined), level_digest(level));
}

TEST(TickVolumes, BadRowsAreRejectedInTheRequestsOrder) {
  Registry registry({}, 1);
  registry.add_level("yard", yard());
  registry.create_world(Text("level: 'yard' name: 'w'"));
  const auto reply = registry.tick(
      Text("world: 'w' volumes {name: 'unknown' water: true} volumes {name: 'good' " + kCube + "}" +
           "volumes {name: 'far' transform: [2e5,0,0,0, 0,1,0,0, 0,0,1,0]} "
           "volumes {name: 'good' transform: [1,1,0,0, 0,0,0,0, 0,0,1,0]} "
           "links {name: 'unknown' area: 'a'} prefabs {name: 'p' area: 'road'}"));
  std::vector<std::string> said;
  for (const v1::Rejection& it : reply->rejected()) {
    said.push_back(it.field() + std::to_string(it.row()) + " " + it.code());
  }
  EXPECT_THAT(said, ElementsAre("prefabs0 NOT_FOUND", "links0 NOT_FOUND", "volumes0 NOT_FOUND",
                                "volumes2 INVALID_ARGUMENT", "volumes3 INVALID_ARGUMENT"));
}

TEST(VolumeMemory, ANewWorldIsPricedForItsLevelsVolumes) {
  LevelData level = yard();
  for (int i = 0; i < 1000; ++i) {
    level.volumes.push_back({std::to_string(i), {glm::mat3(1), {2 * i, 0, 0}}, "bog", true});
  }
  const WorldSetup setup{std::make_shared<Level>(level)};
  EXPECT_GE(footprint_of(setup).bytes, footprint_of(Simulation(setup)).bytes);
}

// Lengths are given and taken in Wary's frame, and cross the wire in the game's.
class Lakeside : public testing::TestWithParam<const char*> {
 protected:
  // A lake lies across the way at x = 0, and a fire at x = 20. Each has room at one end.
  Lakeside() {
    LevelData level = LevelBuilder().floor({-20, -20}, {40, 20});
    level.volumes = {{"lake", between({-4, -1, -21}, {4, 1.2F, 9}), "", true},
                     {"fire", between({18, -1, -6}, {22, 3, 21}), "fire"}};
    EXPECT_EQ(registry_.add_level("shore", converted(level, frame_)).volumes(), 2);
    registry_.create_world(Text(R"(level: 'shore' name: 'w'
        profiles {name: 'deer' areas {name: 'fire' forbidden: true}}
        profiles {name: 'otter' body {swims: SWIMMING_CAN}})"));
  }

  // `rows` has one volume, which is put in `box` if that is given.
  void change(const std::string& rows, std::optional<Box> box = {}) {
    v1::TickRequest tick = Text("world: 'w' " + rows);
    if (box) {
      // Along the game's own axes, as a game would write it.
      const Box there = frame_.box_out(*box);
      wire::write_transform(between(there.min, there.max), *tick.mutable_volumes(0));
    }
    tick.set_time(time_ += 10);
    EXPECT_EQ(registry_.tick(tick)->rejected_size(), 0);
  }

  // How far to the side the route from `x - 10` to `x + 10` goes, as its z.
  float detour(const char* profile, float x) {
    auto request = Text("world: 'w'").as<v1::FindPathRequest>();
    request.set_profile(profile);
    add_xyz(request.mutable_starts(), frame_.point_out({x - 10, 0, 0}));
    add_xyz(request.mutable_goals(), frame_.point_out({x + 10, 0, 0}));
    const v1::FoundPath path = registry_.query(request).paths(0);
    EXPECT_EQ(path.status(), v1::ROUTE_STATUS_WHOLE);
    float farthest = 0;
    for (int corner = 0; corner < path.path_size() / 3; ++corner) {
      const float z = frame_.point_in(xyz_at(path.path(), corner)).z;
      if (std::abs(z) > std::abs(farthest)) farthest = z;
    }
    return farthest;
  }

  const Frame frame_ = frame_named(GetParam()).value();
  Registry registry_{{}, 1};
  double time_ = 0;
};

TEST_P(Lakeside, AWaderGoesRoundWhileTheWaterIsDeep) {
  EXPECT_NEAR(detour("deer", 0), 9.4, 0.8);
  EXPECT_NEAR(detour("otter", 0), 0, 1);
  change("volumes {name: 'lake'}", Box{{-4, -1, -12}, {4, 1.2F, 21}});
  EXPECT_NEAR(detour("deer", 0), -12.4, 0.8);
  change("volumes {name: 'lake'}", Box{{-4, -1, -12}, {4, 0.5F, 21}});
  EXPECT_NEAR(detour("deer", 0), 0, 0.1);
  change("volumes {name: 'flood' water: true}", Box{{-2, -1, -21}, {2, 2, 5}});
  EXPECT_NEAR(detour("deer", 0), 5.4, 0.8);
  change("volumes {name: 'flood' remove: true}");
  EXPECT_NEAR(detour("deer", 0), 0, 0.1);
}

TEST_P(Lakeside, AForbiddenVolumeTurnsOnlyThoseThatForbidIt) {
  EXPECT_NEAR(detour("deer", 20), -6.6, 0.8);
  EXPECT_NEAR(detour("otter", 20), 0, 0.1);
  change("volumes {name: 'fire'}", Box{{18, -1, -21}, {22, 3, 3}});
  EXPECT_NEAR(detour("deer", 20), 3.6, 0.8);
  change("volumes {name: 'fire' area: 'ash'}");
  EXPECT_NEAR(detour("deer", 20), 0, 0.1);
}

INSTANTIATE_TEST_SUITE_P(InEachFrame, Lakeside, testing::Values("godot", "unity", "unreal", "doom"),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace wary::test
