// What names do: the engines' conventions, the user's patterns, and the names that come out.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "geometry/trace/scene.h"
#include "tests/geometry/import/samples.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/dice.h"

namespace wary::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// One triangle for each name.
ImportedLevel objects(const std::vector<std::string>& names, const ImportOptions& options = {}) {
  std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (const std::string& name : names) text += "o " + name + "\nf 1 2 3\n";
  return import_bytes("a.obj", text, options);
}

std::vector<std::string> part_names(const ImportedLevel& imported) {
  std::vector<std::string> names;
  names.reserve(imported.level.parts.size());
  for (const Part& part : imported.level.parts) names.push_back(part.name);
  return names;
}

TEST(Conventions, UnrealsHullsReplaceTheirMesh) {
  const ImportedLevel imported = objects({"Wall", "UCX_Wall_00", "UBX_Wall_01", "Wall_2", "Rock_1",
                                          "USP_Rock_1", "Rock", "UCP_Alone"});
  EXPECT_THAT(mesh_names(imported.level), ElementsAre("UCX_Wall_00", "UBX_Wall_01", "Wall_2",
                                                      "USP_Rock_1", "Rock", "UCP_Alone"));
  EXPECT_THAT(imported.warnings,
              ElementsAre(HasSubstr("\"UCP_Alone\", replaced nothing"), HasSubstr("left out 2")));
}

TEST(Conventions, AHullReplacesEveryGroupOfAnObject) {
  const std::string wall = "v 0 0 0\nv 1 0 0\nv 0 1 0\no Wall\n";
  const std::string groups = "g Brick\nf 1 2 3\ng Trim\nf 1 2 3\n";
  for (const std::string& faces : {groups, "f 1 2 3\n" + groups}) {
    EXPECT_THAT(mesh_names(import_bytes("a.obj", wall + faces + "o UCX_Wall\nf 1 2 3\n").level),
                ElementsAre("UCX_Wall"));
  }
  const std::string hull = "o UCX_Wall\ng Left\nf 1 2 3\ng Right\nf 1 2 3\n";
  EXPECT_THAT(mesh_names(import_bytes("a.obj", wall + groups + hull).level),
              ElementsAre("Left", "Right"));
}

TEST(Conventions, AHullReplacesTheMeshesUnderAnEmpty) {
  const std::string file = rectangle_glb(R"("nodes": [{"name": "Wall", "children": [1, 2, 3, 4]},
    {"name": "Body", "mesh": 0}, {"name": "Sill-col", "mesh": 0}, {"name": "Hatch", "mesh": 0},
    {"name": "UCX_Wall", "mesh": 0}])");
  EXPECT_THAT(mesh_names(import_bytes("a.glb", file, {.movable = {"Hatch"}}).level),
              ElementsAre("Sill-col", "UCX_Wall", "Hatch"));
}

TEST(Conventions, AHullLeavesADistantNamesakeAlone) {
  for (const std::string hull : {"Wall-colonly", "UCX_Wall"}) {
    const std::string nodes = R"("nodes": [{"name": "Wall", "mesh": 0},
      {"name": "HULL", "mesh": 0, "translation": [50, 0, 0]}])";
    const ImportedLevel imported =
        import_bytes("a.glb", rectangle_glb(replaced(nodes, "HULL", hull)));
    EXPECT_THAT(mesh_names(imported.level), ElementsAre("Wall", hull));
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("replaced nothing")));
  }
  EXPECT_THAT(objects({"Fence-colonly"}).warnings, IsEmpty());
}

TEST(Conventions, EachCopyKeepsItsOwnHull) {
  EXPECT_THAT(mesh_names(objects({"Wall", "Wall.001", "UCX_Wall_00.001"}).level),
              ElementsAre("Wall", "UCX_Wall_00.001"));
  const std::string file = rectangle_glb(R"("nodes": [
    {"name": "Crate", "mesh": 0}, {"name": "Crate", "mesh": 0, "translation": [9, 0, 0]},
    {"name": "UCX_Crate", "mesh": 0, "translation": [9, 0, 0]}])");
  const LevelData level = import_bytes("a.glb", file).level;
  EXPECT_THAT(mesh_names(level), ElementsAre("Crate", "UCX_Crate"));
  EXPECT_EQ(mesh_named(level, "Crate").bounds().min.x, 0);
}

TEST(Conventions, GodotsHints) {
  EXPECT_THAT(mesh_names(objects({"A-col", "B", "B-colonly", "C-noimp", "D_NoImp.001", "E-navmesh",
                                  "F-occonly", "noimp", "Gnoimp"})
                             .level),
              ElementsAre("A-col", "B-colonly", "noimp", "Gnoimp"));
  const std::string file = rectangle_glb(R"("nodes": [{"name": "Set-noimp", "children": [1]},
    {"name": "Prop", "mesh": 0}, {"name": "Kept", "mesh": 0}])");
  EXPECT_THAT(mesh_names(import_bytes("a.glb", file).level), ElementsAre("Kept"));
}

TEST(Conventions, OnlyTheFinestLevelOfDetailStands) {
  EXPECT_THAT(mesh_names(objects({"Rock_LOD0", "Rock_LOD1", "Tree_LOD2"}).level),
              ElementsAre("Rock_LOD0", "Tree_LOD2"));
  EXPECT_THAT(mesh_names(objects({"Rock_LOD0.001", "Rock_LOD1.001", "Tree_LOD1.001"}).level),
              ElementsAre("Rock_LOD0.001", "Tree_LOD1.001"));
  EXPECT_THAT(mesh_names(objects({"Rock_LOD0", "Rock_LOD0.001", "UCX_Rock.001"}).level),
              ElementsAre("Rock_LOD0", "UCX_Rock.001"));
}

TEST(Conventions, LevelsOfDetailAsExportersNameTheirCopies) {
  using Names = std::vector<std::string>;
  for (const Names& lesser : std::vector<Names>{{"Tree_LOD0_1", "Tree_LOD1_1", "Tree_LOD2_7"},
                                                {"Tree_LOD0 (1)", "Tree_LOD1 (1)"},
                                                {"Tree_LOD0__1_", "Tree_LOD1__1_"},
                                                {"Tree_LOD0_Bark", "Tree_LOD1_Bark"},
                                                {"Tree-lod0", "Tree-lod1"},
                                                {"LOD_0", "LOD_1"},
                                                {"Tree_LOD1", "Tree_LOD2"},
                                                {"Tree", "Tree_LOD1"}}) {
    EXPECT_THAT(mesh_names(objects(lesser).level), ElementsAre(lesser[0]));
  }
  const Names others{"Tree_LOD0_Bark", "Tree_LOD1_Leaves", "Clod0", "Clod1", "Old_Lodge"};
  EXPECT_EQ(mesh_names(objects(others).level), others);
  const std::string apart = rectangle_glb(R"("nodes": [{"name": "Hill_LOD1", "mesh": 0},
    {"name": "Hill_LOD2", "mesh": 0, "translation": [50, 0, 0]}])");
  EXPECT_THAT(mesh_names(import_bytes("a.glb", apart).level),
              ElementsAre("Hill_LOD1", "Hill_LOD2"));
}

TEST(Conventions, ADollarHintMayStandAnywhere) {
  EXPECT_THAT(mesh_names(objects({"Set$noimp_old", "$NavMesh Hall", "Wall_East",
                                  "Wall$colonly_East", "Wall-noimp_East"})
                             .level),
              ElementsAre("Wall$colonly_East", "Wall-noimp_East"));
}

TEST(Names, APartAlsoAnswersToGodotsNameForIt) {
  const ImportedLevel imported =
      objects({"Door-col", "Gate.001", "Lift$rigid:A", "Hatch-col.002", "Bin", "Bin-col"},
              {.movable = {"Door", "gate_*", "Lift*", "Hatch*", "Bin*"}});
  EXPECT_THAT(imported.warnings, IsEmpty());
  Scene scene(std::make_shared<Level>(imported.level));
  for (const auto& [in_godot, in_file] : Lumps{{"Door", "Door-col"},
                                               {"Gate_001", "Gate.001"},
                                               {"Lift_A", "Lift$rigid:A"},
                                               {"Hatch_002", "Hatch-col.002"},
                                               {"Bin", "Bin"}}) {
    EXPECT_FALSE(scene.change({.name = in_godot, .enabled = false}));
    EXPECT_FALSE(scene.part(scene.find_part(in_file).value()).enabled) << in_file;
    EXPECT_FALSE(scene.change({.name = in_godot, .remove = true}));
    EXPECT_FALSE(scene.find_part(in_file));
    EXPECT_FALSE(scene.find_part(in_godot));
  }
  EXPECT_EQ(scene.part_count(), 1);
}

TEST(Patterns, APartInMillimetresKeepsItsOwnPose) {
  const std::string file = rectangle_glb(R"("nodes": [
    {"name": "Door", "mesh": 0, "scale": [0.001, 0.001, 0.001], "translation": [1, 2, 3]},
    {"name": "Decal", "mesh": 0, "scale": [1, 0, 1]}])");
  const ImportedLevel imported = import_bytes("a.glb", file, {.movable = {"D*"}});
  EXPECT_EQ(imported.level.parts.at(0).transform, (Transform{glm::mat3(0.001F), {1, 2, 3}}));
  EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("\"Decal\", are too flat")));
  EXPECT_NO_THROW(Level{imported.level});
}

TEST(Conventions, AHullIsClosedAndHoldsEveryPoint) {
  Dice dice(7);
  for (int round = 0; round < 50; ++round) {
    std::string text = "o Rock-convcol\n";
    std::vector<Vec3> points(30 + 3 * dice.below(30));
    for (std::size_t i = 0; i < points.size(); ++i) {
      Vec3& at = points[i];
      at = dice.in({Vec3(100), Vec3(104)});
      if (round % 2 == 0) at = glm::round(at);  // Many then share a plane, a line or a place.
      text += fmt::format("v {} {} {}\n{}", at.x, at.y, at.z, i % 3 == 2 ? "f -1 -2 -3\n" : "");
    }
    Vec3 open{0};
    for (const Triangle& face : placed_triangles(import_bytes("a.obj", text).level)) {
      open += area_normal(face);
      for (const Vec3 at : points) ASSERT_LT(glm::dot(area_normal(face), at - face[0]), 1e-3F);
    }
    EXPECT_CLOSE(open, Vec3(0), 1e-3F);
  }
}

TEST(Conventions, ConvcolGivesTheConvexHull) {
  Dice dice(2);
  std::string text = "o Rubble-convcol\n";
  for (int i = 0; i < 300; ++i) {
    // Points in and on a box, with its corners among them.
    Vec3 at = glm::round(dice.in({{0, 0, 0}, {2, 3, 4}}) * 2.0F) / 2.0F;
    if (i < 8) at = Vec3(2 * (i & 1), 3 * (i >> 1 & 1), i & 4);
    text += fmt::format("v {} {} {}\n{}", at.x, at.y, at.z, i % 3 == 2 ? "f -1 -2 -3\n" : "");
  }
  const std::vector<Triangle> hull = placed_triangles(import_bytes("a.obj", text).level);
  float volume = 0;
  for (const Triangle& triangle : hull) volume += glm::dot(triangle[0], area_normal(triangle)) / 6;
  EXPECT_EQ(hull.size(), 12);
  EXPECT_FLOAT_EQ(volume, 2 * 3 * 4);
  EXPECT_EQ(placed_triangles(objects({"Flat-convcol"}).level).size(), 1);
}

TEST(Patterns, SetSurfacesAndExclude) {
  const ImportedLevel imported = objects({"Glass 1", "Bush", "Decal[2]", "Fenêtre", "Wall"},
                                         {.exclude = {"decal[2]"},
                                          .see_through = {"GLASS*", "fenêtre"},
                                          .walk_through = {"b[a-z]?h"}});
  EXPECT_THAT(mesh_names(imported.level), ElementsAre("Glass 1", "Bush", "Fenêtre", "Wall"));
  EXPECT_EQ(imported.level.meshes[0].surface, Surface{.see_through = true});
  EXPECT_EQ(imported.level.meshes[1].surface, Surface{.walk_through = true});
  EXPECT_EQ(imported.level.meshes[2].surface, Surface{.see_through = true});
  EXPECT_EQ(imported.level.meshes[3].surface, Surface{});
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST(Patterns, SayWhenTheyMatchNothingOrEverything) {
  EXPECT_THAT(objects({"Wall"}, {.movable = {"Door*"}}).warnings,
              ElementsAre("--movable \"Door*\" matches no name"));
  EXPECT_THAT(refusal("a.obj", rectangle_obj(), {.exclude = {"*"}}), HasSubstr("left out by name"));
}

TEST(Patterns, ReachAHullThroughItsMesh) {
  const LevelData level =
      objects({"Door", "UCX_Door_00", "UCX_Door_01", "Bin", "UCX_Bin"},
              {.exclude = {"Bin"}, .see_through = {"Door"}, .movable = {"Door"}})
          .level;
  ASSERT_THAT(mesh_names(level), ElementsAre("Door"));
  EXPECT_EQ(level.meshes[0].triangle_count(), 2);
  EXPECT_TRUE(level.meshes[0].surface.see_through);
  EXPECT_EQ(level.parts.at(0).name, "Door");
}

TEST(Patterns, MovableNodesKeepTheirPlaceAndPivot) {
  const std::string file = rectangle_glb(R"("nodes": [
    {"name": "Crate", "mesh": 0, "translation": [1, 2, 3]},
    {"name": "Crate", "mesh": 0, "translation": [4, 5, 6], "rotation": [0, 1, 0, 0]},
    {"name": "Gate", "translation": [7, 8, 9], "children": [3, 4]},
    {"name": "Leaf", "mesh": 0, "translation": [1, 0, 0]}, {"name": "Handle", "mesh": 0},
    {"name": "Squashed", "mesh": 0, "scale": [1, 0, 1]}])");
  const LevelData still = import_bytes("a.glb", file, {.frame = kUnrealFrame}).level;
  const LevelData moving =
      import_bytes("a.glb", file, {.frame = kUnrealFrame, .movable = {"crate", "gate", "sq*"}})
          .level;
  EXPECT_EQ(placed_triangles(moving), placed_triangles(still));
  EXPECT_THAT(mesh_names(moving), ElementsAre("Crate", "Gate", "Squashed"));
  ASSERT_EQ(moving.parts.size(), 4);
  EXPECT_EQ(moving.parts[1].name, "Crate_2");
  EXPECT_EQ(moving.parts[1].mesh, "Crate");
  EXPECT_EQ(moving.parts[2].transform.offset, Vec3(700, 900, 800));
  EXPECT_EQ(moving.parts[3].transform, Transform{});
}

TEST(Patterns, MatchMeshNamesAndObjGroups) {
  const std::string file = rectangle_glb(R"("nodes": [{"name": "Hall", "mesh": 0}])");
  EXPECT_EQ(import_bytes("a.glb", file, {.movable = {"tile"}}).level.parts.at(0).name, "Hall");
  const std::string groups = rectangle_obj() + "o House\ng Roof\nf 1 2 3\ng Porch\nf 1 2 3\n";
  EXPECT_THAT(mesh_names(import_bytes("a.obj", groups, {.exclude = {"roof"}}).level),
              ElementsAre("floor", "Porch"));
  EXPECT_THAT(mesh_names(import_bytes("a.obj", groups, {.exclude = {"house"}}).level),
              ElementsAre("floor"));
}

TEST(Patterns, ANestedMatchIsItsOwnPart) {
  const std::string file = rectangle_glb(R"("nodes": [{"name": "Doors", "children": [1, 2]},
    {"name": "Door_A", "mesh": 0}, {"name": "Door_B", "mesh": 0},
    {"name": "Lift", "mesh": 0, "children": [4]}, {"name": "LiftDoor", "mesh": 0}])");
  const auto parts = [&](const std::vector<std::string>& movable) {
    return part_names(import_bytes("a.glb", file, {.movable = movable}));
  };
  EXPECT_THAT(parts({"Door*"}), ElementsAre("Door_A", "Door_B"));
  EXPECT_THAT(parts({"Doors"}), ElementsAre("Doors"));
  EXPECT_THAT(parts({"Doors", "tile"}), ElementsAre("Doors", "Lift"));
  EXPECT_THAT(parts({"Lift", "LiftDoor"}), ElementsAre("Lift", "LiftDoor"));
}

TEST(Names, InTheFileAreNeverTakenByARepeat) {
  const std::vector<std::string> names{"Door", "Door", "Door_2"};
  EXPECT_THAT(mesh_names(objects(names).level), ElementsAre("Door", "Door_3", "Door_2"));
  const ImportedLevel moving = objects(names, {.movable = {"Door*"}});
  EXPECT_THAT(part_names(moving), ElementsAre("Door", "Door_3", "Door_2"));
  EXPECT_THAT(moving.warnings, ElementsAre(HasSubstr("\"Door\" to \"Door_3\"")));
}

TEST(Names, OfASplitOffSurfaceSayWhichItIs) {
  const std::string nodes = R"("nodes": [{"name": "Door", "children": [1, 2]},
    {"name": "Glass", "mesh": 0}, {"name": "Frame", "mesh": 0}, {"name": "Door_2", "mesh": 0}])";
  const ImportOptions options{.see_through = {"Glass"}, .movable = {"Door*"}};
  const ImportedLevel imported = import_bytes("a.glb", rectangle_glb(nodes), options);
  EXPECT_THAT(part_names(imported), ElementsAre("Door", "Door:see-through", "Door_2"));
  EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("\"Door:see-through\" from \"Door\"")));
  const std::string clash = rectangle_glb(replaced(nodes, "Door_2", "Door:see-through"));
  EXPECT_THAT(part_names(import_bytes("a.glb", clash, options)),
              ElementsAre("Door", "Door:see-through_2", "Door:see-through"));
}

TEST(Names, InEveryEncoding) {
  EXPECT_THAT(mesh_names(objects({"\xE9t\xC3\xA9", "\x83\x8D", "\xF0\x9F\x9A"}).level),
              ElementsAre("été", "ƒ\uFFFD", "ðŸš"));
  const std::u16string wide = u"o 扉🚪é\nv 0 0 0\nf 1 1 1\n";
  const std::string unmarked(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  EXPECT_THAT(mesh_names(import_bytes("a.obj", unmarked).level), ElementsAre("扉🚪é"));
}

TEST(Names, AreUniqueValidAndShort) {
  std::string accents;
  for (int i = 0; i < 150; ++i) accents += "é";
  EXPECT_THAT(mesh_names(objects({"A", "A_2", "A", "", "Caf\xE9 \x80", "a\x1B[0m", "x" + accents,
                                  "x" + accents})
                             .level),
              ElementsAre("A", "A_2", "A_3", "mesh", "Café €", "a\\x1b[0m",
                          "x" + accents.substr(0, 198), "x" + accents.substr(0, 196) + "_2"));
}

}  // namespace
}  // namespace wary::test
