// A Doom map's doors, lifts and teleporters, as routes see them.
#include <gmock/gmock.h>

#include "geometry/ground/links.h"
#include "tests/geometry/import/samples.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/real_levels.h"

namespace wary::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr float kRide = 0.5F + 96.0F / 140;

// The door and the lift, and then a teleporter from the high room back to the first.
MapSketch round_trip(MapForm form = MapForm::kDoom) {
  MapSketch map = door_and_lift(form);
  map.sectors[0].tag = 9;
  map.lines[3].special = form == MapForm::kDoom ? 97 : 70;
  map.lines[3].tag = form == MapForm::kDoom ? 9 : 5;
  map.things = {{{150, 32}, 14, 4}, {{10, 10}, 1}, {{30, 40}, 14, 5}};
  return map;
}

std::string file_of(const MapSketch& map, MapForm form = MapForm::kDoom) {
  return wad(map.lumps("MAP01", form));
}

std::vector<Link> links_of(const MapSketch& map, const ImportOptions& options = {}) {
  return import_bytes("a.wad", file_of(map), options).level.links;
}

auto is_named(const std::string& name) { return Field(&Link::name, name); }

TEST(DoomLinks, ALiftAndATeleporterInEveryForm) {
  for (const MapForm form : {MapForm::kDoom, MapForm::kHexen, MapForm::kUdmf}) {
    SCOPED_TRACE(static_cast<int>(form));
    const LevelData level = import_bytes("a.wad", file_of(round_trip(form), form)).level;
    EXPECT_THAT(level.links,
                ElementsAre(Link{"lift_3_to_2", {212, 32, 96}, {172, 32, 0}, false, kRide},
                            Link{"teleporter_3", {236, 32, 96}, {30, 40, 0}, true, 0}));
    EXPECT_TRUE(level.parts.at(0).door);
    EXPECT_FALSE(level.parts.at(1).door);
  }
}

TEST(DoomLinks, ALiftServesOnlyTheFloorsThatItReaches) {
  MapSketch map = corridor({{0, 256}, {96, 256, false, 7}, {160, 256}});
  map.lines[0].tag = 7;
  map.lines[0].special = 62;
  EXPECT_THAT(links_of(map), ElementsAre(is_named("lift_1_to_0")));
  map.lines[0].special = 87;  // It goes up too.
  EXPECT_THAT(links_of(map), ElementsAre(is_named("lift_1_to_0"), is_named("lift_1_to_2")));
  map.lines[1].impassable = true;
  map.sectors[0].floor = 80;  // A step.
  EXPECT_THAT(links_of(map), IsEmpty());
}

TEST(DoomLinks, ThoseWithNowhereToStandAreLeftOut) {
  MapSketch map = round_trip();
  map.things.back().at = {-30, 40};
  EXPECT_THAT(links_of(map), ElementsAre(is_named("lift_3_to_2")));
  map.sectors[3].ceiling = 120;
  EXPECT_THAT(links_of(map), IsEmpty());

  EXPECT_THAT(links_of(round_trip(), {.exclude = {"lift_*"}}), IsEmpty());
  EXPECT_THAT(links_of(round_trip(), {.walk_through = {"floors"}}), IsEmpty());
  EXPECT_THAT(links_of(round_trip(), {.file_frame = kWaryFrame}), IsEmpty());
  EXPECT_THAT(links_of(round_trip(), {.no_links = true}), IsEmpty());
  EXPECT_EQ(links_of(round_trip(), {.exclude = {"door_*"}}).size(), 2);
}

TEST(DoomLinks, ASlantedDoorIsOnlyAPart) {
  MapSketch map{{{}, {0, 0}}};
  map.add_box({0, 0}, {256, 256}, 0);
  const std::vector<MapSketch::Point> corners{{60, 50}, {50, 60}, {150, 160}, {160, 150}};
  for (int i = 0; i < 4; ++i)
    map.lines.push_back({corners[(i + 1) % 4], corners[i], 0, 1, false, 1});
  const LevelData level = import_bytes("a.wad", file_of(map)).level;
  EXPECT_EQ(level.parts.at(0).name, "door_1");
  EXPECT_FALSE(level.parts.at(0).door);
}

TEST(DoomLinks, SurviveTheChildAChangeOfFrameAndAJoin) {
  const std::filesystem::path file = scratch_file("a.wad", file_of(round_trip()));
  const ImportedLevel there = import_level_isolated(file, {.frame = kWaryFrame});
  EXPECT_EQ(there.level.links, import_level(file, {.frame = kWaryFrame}).level.links);
  EXPECT_EQ(there.level.links.at(0).start, kDoomFrame.point_in({212, 32, 96}));

  const ImportedLevel joined = join_levels({{file, there}, {file, import_level(file)}});
  ASSERT_EQ(joined.level.links.size(), 4);
  EXPECT_EQ(joined.level.links[2].name, "lift_3_to_2_2");
  EXPECT_EQ(joined.level.links[2].start, there.level.links[0].start);
  EXPECT_TRUE(joined.level.parts.at(0).door && joined.level.parts.at(2).door);
  EXPECT_THAT(joined.warnings, Contains(HasSubstr("links renamed")));
}

TEST(DoomLinks, EveryFreedoomMapsHaveGround) {
  for (const int phase : {1, 2}) {
    SKIP_WITHOUT(freedoom_wad(phase));
    std::array<int, 2> counts{};  // Two ways, and one.
    for (const std::string& name : list_maps(freedoom_wad(phase))) {
      const LevelData level = import_level(freedoom_wad(phase), {.map = name}).level;
      const Scene scene(std::make_shared<Level>(level));
      for (const Link& link : scene.level().data().links) {
        EXPECT_EQ(link_problem(scene, link).value_or(""), "") << name;
        ++counts[link.one_way ? 1 : 0];
      }
    }
    EXPECT_GT(counts[0], 100);
    EXPECT_GT(counts[1], 100);
  }
}

}  // namespace
}  // namespace wary::test
