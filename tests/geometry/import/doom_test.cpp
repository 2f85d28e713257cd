// Doom maps small enough to reason about, and the triangulation beneath them.
#include <memory>

#include <gmock/gmock.h>

#include "geometry/trace/scene.h"
#include "geometry/triangulation.h"
#include "tests/geometry/import/samples.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/dice.h"
#include "tests/support/real_levels.h"

namespace wary::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

ImportedLevel imported(const MapSketch& map, MapForm form = MapForm::kDoom) {
  return import_bytes("a.wad", wad(map.lumps("MAP01", form)));
}

Scene scene_of(const MapSketch& map, MapForm form = MapForm::kDoom) {
  return Scene(std::make_shared<Level>(imported(map, form).level));
}

// These take and give map units.
Segment ray(Vec3 from, Vec3 to) { return {kDoomFrame.point_in(from), kDoomFrame.point_in(to)}; }

float floor_under(const Scene& scene, Vec3 at) {
  const Hit hit = scene.raycast(ray(at, at - Vec3(0, 0, 512)), Channel::kMovement);
  return hit ? std::round(at.z - kDoomFrame.length_out(hit.distance)) : -kInfinity;
}

float floor_area(const MapSketch& map) {
  const LevelData level = imported(map).level;
  const Mesh& floors = mesh_named(level, "floors");
  float area = 0;
  for (std::size_t i = 0; i < floors.triangle_count(); ++i)
    area += area_normal(floors.triangle(i)).z;
  return area / 2;
}

void raise_part(Scene& scene, const std::string& name, float units) {
  const Transform moved{.offset = kDoomFrame.point_in({0, 0, units})};
  ASSERT_FALSE(scene.change({.name = name, .transform = moved, .enabled = true}));
  scene.commit();
}

TEST(Doom, DoorsAndLiftsInEveryForm) {
  for (const MapForm form : {MapForm::kDoom, MapForm::kHexen, MapForm::kUdmf}) {
    SCOPED_TRACE(static_cast<int>(form));
    const LevelData level = imported(door_and_lift(form), form).level;
    EXPECT_EQ(level.frame, kDoomFrame);
    EXPECT_THAT(mesh_names(level),
                ElementsAre("floors", "ceilings", "walls", "sky", "door_1", "lift_3"));
    EXPECT_EQ(mesh_named(level, "door_1").bounds().max, Vec3(128, 64, 124));

    Scene scene = scene_of(door_and_lift(form), form);
    const auto doorway_blocks = [&](float z) {
      return scene.blocked(ray({32, 32, z}, {160, 32, z}), Channel::kSight);
    };
    EXPECT_FALSE(doorway_blocks(123));
    EXPECT_TRUE(doorway_blocks(125));
    raise_part(scene, "door_1", 0);
    EXPECT_TRUE(doorway_blocks(1));
    raise_part(scene, "door_1", 60);
    EXPECT_FALSE(doorway_blocks(59));
    EXPECT_TRUE(doorway_blocks(61));

    const Segment into_shaft = ray({160, 32, 50}, {300, 32, 50});
    EXPECT_EQ(floor_under(scene, {220, 32, 200}), 96);
    EXPECT_FLOAT_EQ(scene.raycast(into_shaft, Channel::kSight).distance, 1);
    raise_part(scene, "lift_3", -96);
    EXPECT_EQ(floor_under(scene, {220, 32, 200}), 0);
    EXPECT_FLOAT_EQ(scene.raycast(into_shaft, Channel::kSight).distance, 3);
  }
}

TEST(Doom, BoomsGeneralisedDoorsAndLifts) {
  MapSketch map = door_and_lift(MapForm::kDoom);
  map.lines[0].special = 0x3C07;
  map.lines[2].special = 0x3403;
  EXPECT_EQ(imported(map).level.parts.size(), 2);
}

TEST(Doom, TimedDoorsWithFlags) {
  for (const MapForm form : {MapForm::kDoom, MapForm::kHexen, MapForm::kUdmf}) {
    const bool doom = form == MapForm::kDoom;
    for (const int flags : {0, doom ? 0x20 : 0x100, doom ? 0x80 : 0x400}) {
      MapSketch map = corridor({{}, {}, {}, {0, 0}, {}});
      map.sectors[1].special = (doom ? 10 : 74) | flags;
      map.sectors[3].special = (doom ? 14 : 78) | flags;
      EXPECT_THAT(mesh_names(imported(map, form).level),
                  ElementsAre("floors", "ceilings", "walls", "door_1", "door_3"));
    }
  }
}

TEST(Doom, SkyAndImpassableLinesBlockMovementOnly) {
  MapSketch map = corridor({{0, 256, true}, {0, 128, true}, {0, 64}, {0, 64}});
  map.lines[2].impassable = true;
  const Scene scene = scene_of(map);
  for (const Segment& way : {ray({32, 32, 10}, {32, 32, 300}), ray({32, 32, 200}, {96, 32, 200}),
                             ray({160, 32, 10}, {220, 32, 10})}) {
    EXPECT_TRUE(scene.blocked(way, Channel::kMovement));
    EXPECT_FALSE(scene.blocked(way, Channel::kSight));
  }
  EXPECT_TRUE(scene.blocked(ray({96, 32, 100}, {160, 32, 100}), Channel::kSight));
}

TEST(Doom, AnUnclosedSectorIsSealedAtItsGap) {
  MapSketch map{{{}}};
  map.add_box({0, 0}, {256, 256}, 0);
  map.lines[0].to.y = 200;
  EXPECT_EQ(floor_area(map), 256 * 256);
  EXPECT_TRUE(scene_of(map).blocked(ray({9, 230, 9}, {-9, 230, 9}), Channel::kMovement));
}

TEST(Doom, StraySidedefsLeaveNoHoles) {
  MapSketch map{{{}, {-64, 128}}};
  map.add_box({0, 0}, {256, 256}, 0);
  map.add_box({100, 100}, {150, 150}, 1, 0);
  map.lines.back().back = 1;
  map.lines.push_back({{30, 30}, {30, 90}, 0});
  EXPECT_EQ(floor_area(map), 256 * 256);
  EXPECT_TRUE(scene_of(map).blocked(ray({20, 60, 9}, {40, 60, 9}), Channel::kSight));
}

TEST(Doom, ASelfReferencingSectorKeepsItsInside) {
  MapSketch map{{{}, {32, 128}}};
  map.add_box({0, 0}, {256, 256}, 0);
  map.add_box({100, 100}, {150, 150}, 1, 1);
  const Scene scene = scene_of(map);
  EXPECT_EQ(floor_under(scene, {120, 130, 100}), 32);
  EXPECT_EQ(floor_under(scene, {95, 130, 100}), 0);
}

TEST(Doom, WarnsOfWhatIsNotModelled) {
  MapSketch map = corridor({{}, {}, {}});
  map.lines[0].special = 160;
  map.lines[1].special = 181;
  map.lines[2].special = 156;
  for (const MapForm form : {MapForm::kHexen, MapForm::kUdmf}) {
    EXPECT_THAT(imported(map, form).warnings,
                ElementsAre(HasSubstr("3D floors"), HasSubstr("slopes"), HasSubstr("portals")));
  }
  EXPECT_THAT(imported(map).warnings, ElementsAre());
}

TEST(Doom, ListsTheMapsWhenTheChoiceIsMissingOrWrong) {
  Lumps lumps = corridor({{}}).lumps("E1M1", MapForm::kDoom);
  for (auto& lump : corridor({{}, {}}).lumps("ARENA", MapForm::kUdmf)) lumps.push_back(lump);
  const std::string file = wad(lumps);
  EXPECT_THAT(list_maps(scratch_file("a.wad", file)), ElementsAre("E1M1", "ARENA"));
  EXPECT_THAT(refusal("a.wad", file), HasSubstr("--map: E1M1 ARENA"));
  EXPECT_THAT(refusal("a.wad", file, {.map = "E9"}),
              HasSubstr("\"E9\"; choose one with --map: E1"));
  EXPECT_EQ(measure(import_bytes("a.wad", file, {.map = "arena"}).level).bounds.max.x, 128);
}

TEST(Doom, RefusesDamagedMaps) {
  MapSketch map = corridor({{}});
  map.lines[1].front = 5;
  EXPECT_THAT(refusal("a.wad", wad(map.lumps("E1M1", MapForm::kDoom))),
              HasSubstr("linedef 1 uses sector 5, but there are 1"));
  EXPECT_THAT(refusal("a.wad", wad({{"E1M1", ""}, {"LINEDEFS", ""}})), HasSubstr("no VERTEXES"));
  EXPECT_THAT(refusal("a.wad", wad({{"PLAYPAL", "x"}})), HasSubstr("no maps"));
  EXPECT_THAT(refusal("a.wad", wad({{"M", ""}, {"TEXTMAP", "vertex {\nx = 1,5; }"}})),
              HasSubstr("TEXTMAP line 2: expected ';'"));
}

TEST(Doom, RealPwads) {
  for (const char* name : {"freedoom_e1m1.wad", "ketchup.wad"}) {
    SKIP_WITHOUT(shared_level(name));
    const LevelData level = import_level(shared_level(name)).level;
    const Scene scene(std::make_shared<Level>(level));
    const Mesh& floors = mesh_named(level, "floors");
    Dice dice(3);
    for (int i = 0; i < 5000; ++i) {
      const Triangle floor = floors.triangle(dice.below(floors.triangle_count()));
      const Vec3 from = (floor[0] + floor[1] + floor[2]) / 3.0F + Vec3(0, 0, 0.5F);
      ASSERT_TRUE(scene.blocked(ray(from, from + 2e4F * dice.direction()), Channel::kMovement))
          << name << " leaks from " << from;
    }
  }
}

// On a small grid, most segments cross, touch or overlap.
TEST(Triangulation, KeepsTangledSegmentsWholeAndTrianglesUpright) {
  Dice dice(4);
  for (int round = 0; round < 300; ++round) {
    const auto point = [&] { return GridPoint(dice.below(9) * 256, dice.below(9) * 256); };
    std::vector<GridSegment> segments(1 + dice.below(30));
    for (auto& segment : segments) segment = {point(), point()};
    const Triangulation plan(segments);

    std::vector<GridPoint> covered(segments.size(), GridPoint{0});
    for (int edge = 0; edge < plan.edge_count(); ++edge) {
      if (!plan.has_triangle(edge)) continue;
      const GridPoint start = plan.point(plan.from(edge));
      const GridPoint u = plan.point(plan.to(edge)) - start;
      const GridPoint v = plan.point(plan.to(plan.next(edge))) - start;
      ASSERT_GT(u.x * v.y - u.y * v.x, 0);
      ASSERT_EQ(plan.next(plan.next(plan.next(edge))), edge);
      for (const int i : plan.segments_along(edge)) {
        covered[i] += u;
        const glm::dvec2 way = glm::normalize(glm::dvec2(segments[i].to - segments[i].from));
        const glm::dvec2 offset = start - segments[i].from;
        ASSERT_LT(std::abs(way.x * offset.y - way.y * offset.x), 4);
      }
    }
    for (std::size_t i = 0; i < segments.size(); ++i) {
      ASSERT_TRUE(covered[i] == segments[i].to - segments[i].from);
    }
  }
}

}  // namespace
}  // namespace wary::test
