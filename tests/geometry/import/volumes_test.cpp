// --water, --area and --volume.
#include "geometry/trace/volumes.h"

#include <sstream>

#include <gmock/gmock.h>

#include "tests/geometry/import/scratch.h"
#include "tests/support/level_builder.h"

namespace wary::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

const ImportOptions kWater{.water = {"lake*"}};

std::string as_obj(const LevelData& level) {
  std::ostringstream text;
  export_obj(level, text);
  return text.str();
}

ImportedLevel imported_as(const LevelData& level, const ImportOptions& options = kWater) {
  ImportedLevel imported = import_bytes("a.obj", as_obj(level), options);
  EXPECT_EQ(volumes_problem(converted(imported.level, kWaryFrame).volumes), std::nullopt);
  return imported;
}

Waters waters_of(const ImportedLevel& imported) {
  return *Volumes(converted(imported.level, kWaryFrame).volumes).waters();
}

void expect_bounds(const Volume& volume, Vec3 min, Vec3 max, float slack = 1e-3F) {
  const Box bounds = volume.transform(Box{Vec3(0), Vec3(1)});
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(bounds.min[axis], min[axis], slack) << volume.name << ", axis " << axis;
    EXPECT_NEAR(bounds.max[axis], max[axis], slack) << volume.name << ", axis " << axis;
  }
}

// Faces up, as its corners' heights say.
template <class Height>
void add_grid(LevelBuilder& level, int half_size, const Height& height) {
  const auto at = [&](int x, int z) { return Vec3(x, height(Vec2(x, z)), z); };
  for (int x = -half_size; x < half_size; ++x) {
    for (int z = -half_size; z < half_size; ++z) {
      level.quad(at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z));
    }
  }
}

TEST(WaterImport, APlaneGoesDownToItsOwnBedAndIsNoLongerSolid) {
  LevelBuilder level;
  level.ground().mesh("roof").floor({-9, -9}, {9, 9}, 5).mesh("lake").floor({-4, -2}, {4, 3}, 7);
  const ImportedLevel imported = imported_as(level);
  EXPECT_THAT(mesh_names(imported.level), ElementsAre("level", "roof"));
  EXPECT_THAT(imported.warnings, IsEmpty());
  ASSERT_THAT(imported.level.volumes, ElementsAre(Field(&Volume::name, "lake")));
  expect_bounds(imported.level.volumes[0], {-4, 4.9, -2}, {4, 7, 3});
}

// A box that faces outward.
void add_solid(LevelBuilder& level, Vec3 min, Vec3 max) {
  const auto lid = [&](float y, Vec2 from, Vec2 to) {
    level.quad({from.x, y, from.y}, {from.x, y, to.y}, {to.x, y, to.y}, {to.x, y, from.y});
  };
  lid(max.y, flat(min), flat(max));
  lid(min.y, {max.x, min.z}, {min.x, max.z});
}

TEST(WaterImport, ACaveStaysDryWhateverStandsOnTheShore) {
  for (const Box& building : {Box{{13, 2, 13}, {16, 5, 16}}, Box{{-16, 1, -2}, {16, 1.3F, 2}}}) {
    LevelBuilder level;
    add_grid(level, 20, [](Vec2 at) { return std::clamp(glm::length(at) - 10, -5.0F, 2.0F); });
    add_solid(level, {-5, -15, -3}, {5, -11, 3});
    add_solid(level, building.min, building.max);
    const ImportedLevel imported = imported_as(level.mesh("lake").floor({-17, -17}, {17, 17}));
    EXPECT_TRUE(waters_of(imported).contains({0, -4.9F, 4}));
    EXPECT_FALSE(waters_of(imported).contains({0, -12, 0}));
  }
}

TEST(WaterImport, APoolThatIsTuckedUnderItsDeckDoesNotFloodTheHouse) {
  LevelBuilder level = LevelBuilder().ground();
  add_solid(level, {-4, 3, -4}, {4, 3.2F, 4});
  for (const float side : {-7.0F, 7.0F}) add_solid(level, {side - 3, 4.8F, -4}, {side + 3, 5, 4});
  const ImportedLevel imported = imported_as(level.mesh("lake").floor({-5, -4}, {5, 4}, 4.7F));
  EXPECT_TRUE(waters_of(imported).contains({0, 3.3F, 0}));
  EXPECT_FALSE(waters_of(imported).contains({0, 1, 0}));
}

TEST(WaterImport, ASeaPastTheLevelsEdgeGoesBelowItsLowestPoint) {
  LevelBuilder level;
  level.box({-5, -8, -5}, {5, 1, 5}).mesh("lake").floor({-900, -900}, {900, 900});
  const ImportedLevel imported = imported_as(level);
  ASSERT_EQ(imported.level.volumes.size(), 1);
  expect_bounds(imported.level.volumes[0], {-900, -9.1, -900}, {900, 0, 900});
}

TEST(WaterImport, ABoxStaysAsItIsAndAThinOneIsASheet) {
  LevelBuilder level;
  level.ground().mesh("lake").box({0, 2, 0}, {4, 5, 6}).box({10, 2.9, 0}, {14, 3, 6});
  const ImportedLevel imported = imported_as(level);
  ASSERT_THAT(imported.level.volumes,
              ElementsAre(Field(&Volume::name, "lake"), Field(&Volume::name, "lake_2")));
  expect_bounds(imported.level.volumes[0], {0, 2, 0}, {4, 5, 6});
  expect_bounds(imported.level.volumes[1], {10, -0.1, 0}, {14, 3, 6});
}

TEST(WaterImport, ACanalThatRunsAskewIsOneTurnedBoxInEveryFrame) {
  LevelBuilder level;
  level.ground().mesh("lake").quad({0, 2, 0}, {-3, 2, 4}, {29, 2, 28}, {32, 2, 24});
  for (const Frame& frame : {kGodotFrame, kUnityFrame, kUnrealFrame, kDoomFrame}) {
    const ImportedLevel imported = imported_as(level, {.frame = frame, .water = {"lake"}});
    ASSERT_EQ(imported.level.volumes.size(), 1);
    const Transform cube = converted(imported.level, kWaryFrame).volumes[0].transform;
    EXPECT_NEAR(std::abs(glm::determinant(cube.linear)), 40 * 5 * 2.1, 0.1);
    EXPECT_NEAR(waters_of(imported).surface_over({14.5, 0, 14}).value_or(0), 2, 0.03);
  }
}

TEST(WaterImport, AnLLeavesTheLowGroundInItsCornerDry) {
  LevelBuilder level;
  level.ground().mesh("lake").floor({0, 0}, {4, 4}, 2).floor({4, 0}, {20, 4}, 2);
  level.floor({0, 4}, {4, 20}, 2);
  const ImportedLevel imported = imported_as(level);
  EXPECT_EQ(imported.level.volumes.size(), 2);
  const Waters waters = waters_of(imported);
  for (int i = 0; i < 400; ++i) {
    const Vec3 point = Vec3(i % 20, 0, i / 20) + 0.5F;
    EXPECT_EQ(waters.contains(point), point.x < 4 || point.z < 4) << point.x << ", " << point.z;
  }
}

TEST(WaterImport, ARiverWindsAndFalls) {
  const auto middle = [](float x) { return Vec3(x, 6 - x / 20, 15 * std::sin(x / 10)); };
  const Vec3 side(0, 0, 4);
  LevelBuilder level;
  level.ground(120).mesh("lake");
  for (int x = 0; x < 100; ++x) {
    level.quad(middle(x) - side, middle(x) + side, middle(x + 1) + side, middle(x + 1) - side);
  }
  const ImportedLevel imported = imported_as(level);
  EXPECT_THAT(imported.warnings, IsEmpty());
  const Waters waters = waters_of(imported);
  for (int x = 1; x < 100; ++x) {
    const Vec3 bed = horizontal(middle(x));
    for (const float across : {-0.9F, 0.0F, 0.9F}) {
      EXPECT_NEAR(waters.surface_over(bed + side * across).value_or(-9), middle(x).y, 0.3) << x;
    }
    EXPECT_FALSE(waters.contains(bed + side * 1.4F) || waters.contains(bed - side * 1.4F)) << x;
  }
}

TEST(WaterImport, WavesAreAveragedAndAWaterfallPartsTwoHeights) {
  LevelBuilder waves;
  add_grid(waves.ground().mesh("lake"), 20,
           [](Vec2 at) { return 3 + 0.3F * std::sin(at.x + at.y); });
  const ImportedLevel sea = imported_as(waves);
  ASSERT_EQ(sea.level.volumes.size(), 1);
  expect_bounds(sea.level.volumes[0], {-20, -0.1, -20}, {20, 3, 20}, 0.02F);

  LevelBuilder falls;
  falls.ground().mesh("lake").floor({0, 0}, {9, 4}, 5).wall({9, 0}, {9, 4}, 3, 2);
  const ImportedLevel two = imported_as(falls.floor({9, 0}, {20, 4}, 2));
  ASSERT_EQ(two.level.volumes.size(), 2);
  expect_bounds(two.level.volumes[0], {0, -0.1, 0}, {9, 5, 4});
  expect_bounds(two.level.volumes[1], {9, -0.1, 0}, {20, 2, 4});
}

TEST(WaterImport, ARoundLakeIsOneBoxOnceItsBanksComeFromAnotherFile) {
  LevelBuilder level;
  level.ground().shift({0, -30, 0}).mesh("lake");
  const auto rim = [](int i) { return turned_left({10, 0, 0}, i % 32 * kPi / 16); };
  for (int i = 0; i < 32; i += 2) level.quad(Vec3(0), rim(i), rim(i + 1), rim(i + 2));
  const ImportedLevel alone =
      import_level_isolated(scratch_file("lake.obj", as_obj(level)), {.water = {"lake"}});
  EXPECT_GT(alone.level.volumes.size(), 4);

  Terrain bowl{"bowl", {-20, 0, -20}, 1, 41};
  for (int i = 0; i < 41 * 41; ++i) {
    bowl.heights.push_back(glm::length(Vec2(i % 41 - 20, i / 41 - 20)) / 2 - 4.5F);
  }
  const ImportedLevel banks{converted(LevelData{.terrains = {bowl}}, kUnrealFrame)};
  const ImportedLevel joined = join_levels({{"bowl.png", banks}, {"lake.obj", alone}});
  ASSERT_THAT(joined.level.volumes, ElementsAre(Field(&Volume::name, "lake")));
  expect_bounds(converted(joined.level, kWaryFrame).volumes[0], {-10, -4.6, -10}, {10, 0, 10});
}

TEST(WaterImport, WhatCannotBeFittedIsNamed) {
  LevelBuilder curtain;
  curtain.ground().mesh("lake").wall({0, 0}, {5, 0});
  EXPECT_THAT(imported_as(curtain).warnings, ElementsAre(HasSubstr("have no level face")));

  LevelBuilder puddles;
  puddles.ground().mesh("lake");
  for (int i = 0; i <= 4096; ++i) puddles.floor({2 * i, 0}, {2 * i + 1, 1}, 1);
  EXPECT_THAT(refusal("a.obj", as_obj(puddles), kWater), HasSubstr("4097 separate surfaces"));

  LevelBuilder layers;
  layers.ground().mesh("lake");
  for (int i = 0; i < 66; ++i) layers.floor({i, 0}, {i + 90, 1}, 1);
  EXPECT_THAT(refusal("a.obj", as_obj(layers), kWater), HasSubstr("touches over 64"));

  const ImportOptions unused{.water = {"a"}, .areas = {{"n", "b"}}, .volumes = {{"n", "c"}}};
  EXPECT_THAT(imported_as(curtain, unused).warnings,
              ElementsAre("--water \"a\" matches no name", "--area \"b\" matches no name",
                          "--volume \"c\" matches no name"));
}

TEST(AreaImport, TheLastPatternCountsAndAHullTakesItsMeshsArea) {
  LevelBuilder level;
  for (const char* name : {"field", "lane", "UCX_lane", "fern", "lake"}) level.mesh(name).ground(5);
  const ImportedLevel imported =
      imported_as(level, {.walk_through = {"fern"},
                          .water = {"lake"},
                          .areas = {{"grass", "f*"}, {"mud", "la*"}, {"road", "lane"}}});
  EXPECT_THAT(
      imported.level.meshes,
      ElementsAre(Field(&Mesh::area, "grass"), Field(&Mesh::area, "road"), Field(&Mesh::area, "")));
  EXPECT_THAT(imported.level.volumes, ElementsAre(Field(&Volume::area, "mud")));
  EXPECT_THAT(imported.warnings, testing::Contains(HasSubstr("\"fern\", are sky or walk-through")));
}

TEST(AreaImport, AMovableNodeGivesAPartForEachArea) {
  const std::string raft = "v 0 0 0\nv 1 0 0\nv 0 0 1\no Raft\ng Hull\nf 1 2 3\ng Deck\nf 1 2 3\n";
  const LevelData level =
      import_bytes("a.obj", raft, {.movable = {"Raft"}, .areas = {{"wood", "Deck"}}}).level;
  ASSERT_THAT(level.parts,
              ElementsAre(Field(&Part::name, "Raft"), Field(&Part::name, "Raft:wood")));
  EXPECT_EQ(mesh_named(level, level.parts[0].mesh).area, "");
  EXPECT_EQ(mesh_named(level, level.parts[1].mesh).area, "wood");
}

TEST(ZoneImport, BoxesAndPlanesBecomeVolumesThatSurviveTheChildAndAJoin) {
  LevelBuilder level;
  level.ground().mesh("safe").box({1, 0, 2}, {5, 3, 9}).mesh("fire").floor({-8, 0}, {-2, 4}, 0.1F);
  const ImportOptions options{.areas = {{"grass", "*"}},
                              .volumes = {{"home", "safe"}, {"hot", "fire"}}};
  const ImportedLevel one = import_level_isolated(scratch_file("a.obj", as_obj(level)), options);
  ASSERT_THAT(one.level.meshes, ElementsAre(Field(&Mesh::area, "grass")));
  ASSERT_THAT(one.level.volumes,
              ElementsAre(Field(&Volume::area, "home"), Field(&Volume::area, "hot")));
  EXPECT_FALSE(one.level.volumes[0].water);
  expect_bounds(one.level.volumes[0], {1, 0, 2}, {5, 3, 9});
  expect_bounds(one.level.volumes[1], {-8, -0.4, 0}, {-2, 2.1, 4});

  const ImportedLevel two =
      join_levels({{"a.obj", one}, {"b.obj", {converted(one.level, kDoomFrame)}}});
  ASSERT_EQ(two.level.volumes.size(), 4);
  EXPECT_EQ(two.level.volumes[2].name, "safe_2");
  expect_bounds(two.level.volumes[2], {1, 0, 2}, {5, 3, 9});
  EXPECT_THAT(two.warnings, ElementsAre(HasSubstr("b.obj: volumes renamed")));

  const std::string exported = as_obj(one.level);
  EXPECT_THAT(exported, HasSubstr("o safe\nv 1 0 2\nv 5 0 2\nl 5 6\n"));
  EXPECT_THAT(mesh_names(import_bytes("b.obj", exported).level), ElementsAre("level"));
}

}  // namespace
}  // namespace wary::test
