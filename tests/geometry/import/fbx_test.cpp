// Where FBX puts a mesh, and which meshes count.
#include <numbers>

#include <gmock/gmock.h>

#include "tests/geometry/import/fbx_sketch.h"
#include "tests/geometry/import/samples.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/dice.h"

namespace wary::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Numbers = FbxSketch::Numbers;
using Properties = FbxSketch::Properties;

constexpr FbxSketch::Id kRoot = FbxSketch::kRoot;

// Checks on the way that every form of the file gives the same.
ImportedLevel imported(const FbxSketch& sketch, const ImportOptions& options = {}) {
  ImportedLevel from_text = import_bytes("a.fbx", sketch.text(), options);
  for (const std::uint32_t version : {7400, 7500}) {
    const LevelData level = import_bytes("a.fbx", sketch.binary(version), options).level;
    EXPECT_EQ(placed_triangles(level), placed_triangles(from_text.level));
    EXPECT_EQ(mesh_names(level), mesh_names(from_text.level));
  }
  return from_text;
}

// The sketch's triangle, on the last of a line of models.
Triangle under(const std::vector<Properties>& line, const Properties& defaults = {}) {
  FbxSketch sketch;
  sketch.model_template = defaults;
  FbxSketch::Id model = kRoot;
  for (const Properties& properties : line) model = sketch.model(model, "Model", properties);
  sketch.triangle(model);
  return placed_triangles(imported(sketch).level).at(0);
}

void expect_corners(const Triangle& got, const Triangle& want) {
  for (int i = 0; i < 3; ++i) EXPECT_CLOSE(got[i], want[i], 1e-5F);
}

TEST(Fbx, AChildTakesItsParentsScaleInThreeWays) {
  const Properties parent{{"Lcl Scaling", {10, 20, 30}}};
  const auto child = [](double inherits) {
    return Properties{{"InheritType", {inherits}},
                      {"Lcl Translation", {1, 0, 0}},
                      {"Lcl Rotation", {0, 0, 90}},
                      {"Lcl Scaling", {3, 3, 3}}};
  };
  expect_corners(under({parent, child(0)}), {{{10, 30, 0}, {-50, 0, 0}, {10, 0, 90}}});
  expect_corners(under({parent, child(1)}), {{{10, 60, 0}, {-20, 0, 0}, {10, 0, 90}}});
  expect_corners(under({parent, child(2)}), {{{10, 3, 0}, {7, 0, 0}, {10, 0, 3}}});
}

TEST(Fbx, OnlyTheParentsOwnScaleIsLeftOut) {
  const auto scaled = [](double by, double inherits) {
    return Properties{{"Lcl Scaling", {by, by, by}}, {"InheritType", {inherits}}};
  };
  for (const double middle : {0, 1}) {
    EXPECT_EQ(under({scaled(2, 1), scaled(10, middle), scaled(3, 2)})[0], Vec3(6, 0, 0));
  }
  EXPECT_EQ(under({scaled(10, 1), scaled(3, 2), scaled(5, 1)})[0], Vec3(15, 0, 0));
  EXPECT_EQ(under({scaled(10, 1), scaled(3, 2), scaled(5, 2)})[0], Vec3(5, 0, 0));
  EXPECT_EQ(under({scaled(10, 1), {}}, {{"InheritType", {2}}})[0], Vec3(1, 0, 0));
}

TEST(Fbx, RotationOrderTurnsTheModelAlone) {
  const Triangle x_then_y{{{0, 0, -1}, {1, 0, 0}, {0, -1, 0}}};
  const Triangle y_then_x{{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
  for (const double order : {0, 1, 2, 3, 4, 5}) {
    const auto turned = [&](const char* key, double active = 1) {
      return under(
          {{{"RotationActive", {active}}, {"RotationOrder", {order}}, {key, {90, 90, 0}}}});
    };
    const bool x_first = order == 0 || order == 1 || order == 4;
    expect_corners(turned("Lcl Rotation"), x_first ? x_then_y : y_then_x);
    expect_corners(turned("Lcl Rotation", 0), x_then_y);
    expect_corners(turned("GeometricRotation"), x_then_y);
    expect_corners(turned("PreRotation"), x_then_y);
  }
}

TEST(Fbx, PivotsAndOffsets) {
  const Triangle got = under({{{"ScalingPivot", {1, 0, 0}},
                               {"Lcl Scaling", {2, 2, 2}},
                               {"ScalingOffset", {0, 0, 5}},
                               {"RotationPivot", {0, 1, 0}},
                               {"PostRotation", {0, 0, -90}},
                               {"RotationOffset", {7, 0, 0}}}});
  expect_corners(got, {{{8, 2, 5}, {6, 0, 5}, {8, 0, 7}}});
}

TEST(Fbx, AGeometricTransformReachesNeitherThePartNorTheChildren) {
  FbxSketch sketch;
  const auto door = sketch.model(kRoot, "Door",
                                 {{"Lcl Translation", {5, 0, 0}},
                                  {"GeometricTranslation", {0, 1, 0}},
                                  {"GeometricScaling", {2, 2, 2}}});
  sketch.link(sketch.triangle(door), sketch.model(door, "Knob"));
  const LevelData level = imported(sketch, {.movable = {"Door", "Knob"}}).level;
  for (const Part& part : level.parts) EXPECT_EQ(part.transform, (Transform{.offset = {5, 0, 0}}));
  EXPECT_THAT(placed_triangles(level), ElementsAre(Triangle{{{7, 1, 0}, {5, 3, 0}, {5, 1, 2}}},
                                                   Triangle{{{6, 0, 0}, {5, 1, 0}, {5, 0, 1}}}));
}

TEST(Fbx, ALodGroupKeepsItsFirstChild) {
  for (const bool by_attribute : {false, true}) {
    FbxSketch sketch;
    const auto group = sketch.model(kRoot, "Tree", {}, by_attribute ? "Null" : "LodGroup");
    if (by_attribute) sketch.add(group, "NodeAttribute", "", "LodGroup");
    sketch.triangle(sketch.model(sketch.model(group, "Near", {}, "Null"), "Trunk"));
    const auto middle = sketch.model(group, "Middle");
    sketch.triangle(middle);
    sketch.triangle(sketch.model(middle, "Leaves"));
    sketch.triangle(sketch.model(sketch.model(group, "Far", {}, "Null"), "Card"));
    EXPECT_THAT(mesh_names(imported(sketch).level), ElementsAre("Trunk"));
  }
}

TEST(Fbx, ASkinFollowsItsBones) {
  FbxSketch sketch;
  const auto flag = sketch.model(kRoot, "Flag", {{"Lcl Translation", {0, 0, 7}}});
  const auto skin = sketch.add(sketch.triangle(flag), "Deformer", "", "Skin");
  // Each bone was bound at (0, 0, 5), and has moved since.
  const auto add_bone = [&](const Numbers& at, const Numbers& vertices, const Numbers& weights) {
    const Numbers to_bone{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1};
    const auto cluster =
        sketch.add(skin, "Deformer", "", "Cluster",
                   {{"Indexes", {vertices}}, {"Weights", {weights}}, {"Transform", {to_bone}}});
    sketch.link(sketch.model(kRoot, "Bone", {{"Lcl Translation", at}}, "LimbNode"), cluster);
  };
  add_bone({4, 0, 5}, {0, 1}, {1, 0.5});
  add_bone({0, 8, 5}, {1}, {0.5});
  const ImportedLevel level = imported(sketch, {.movable = {"Flag"}});
  expect_corners(placed_triangles(level.level).at(0), {{{5, 0, 7}, {2, 5, 7}, {0, 0, 8}}});
  EXPECT_EQ(level.level.parts.at(0).transform.offset, Vec3(0, 0, 7));
  EXPECT_THAT(level.warnings, IsEmpty());
}

TEST(Fbx, BlendShapesHaveTheirSavedWeights) {
  for (const auto& [percent, height] : {std::pair{0.0, 1}, {25, 2}, {75, 7}, {100, 11}}) {
    FbxSketch sketch;
    const auto mesh = sketch.triangle(sketch.model(kRoot, "Tent"));
    const auto channel = sketch.add(
        sketch.add(mesh, "Deformer", "", "BlendShape"), "Deformer", "", "BlendShapeChannel",
        {{"DeformPercent", {percent}}, {"FullWeights", {Numbers{50, 100}}}});
    for (const double lift : {2, 10}) {
      sketch.add(channel, "Geometry", "", "Shape",
                 {{"Indexes", {Numbers{1}}}, {"Vertices", {Numbers{0, lift, 0}}}});
    }
    EXPECT_EQ(placed_triangles(imported(sketch).level).at(0)[1], Vec3(0, height, 0));
  }
}

// A wall 3 high along Y, around the curve through `ring`, which holds x, z and a weight.
ImportedLevel tube(const std::vector<glm::dvec3>& ring, const Numbers& knots) {
  Numbers points;
  for (const double y : {0, 3}) {
    for (const glm::dvec3 at : ring) points.insert(points.end(), {at.x, y, at.y, at.z});
  }
  FbxSketch sketch;
  sketch.add(sketch.model(kRoot, "Tower"), "Geometry", "", "NurbsSurface",
             {{"NurbsSurfaceOrder", {std::int64_t{3}, std::int64_t{2}}},
              {"Dimensions", {std::ssize(ring), std::int64_t{2}}},
              {"Step", {std::int64_t{8}, std::int64_t{1}}},
              {"Points", {points}},
              {"KnotVectorU", {knots}},
              {"KnotVectorV", {Numbers{0, 0, 1, 1}}}});
  return imported(sketch);
}

TEST(Fbx, NurbsSurfacesBecomeTriangles) {
  const double corner = std::numbers::sqrt2 / 2;  // The weight that makes an arc circular.
  const ImportedLevel half =
      tube({{2, 0, 1}, {2, -2, corner}, {0, -2, 1}, {-2, -2, corner}, {-2, 0, 1}},
           {0, 0, 0, 1, 1, 2, 2, 2});
  EXPECT_THAT(half.warnings, IsEmpty());
  float area = 0;
  for (const Triangle& triangle : placed_triangles(half.level)) {
    for (const Vec3 at : triangle) EXPECT_NEAR(std::hypot(at.x, at.z), 2, 1e-5);
    EXPECT_GT(glm::dot(area_normal(triangle), triangle[0]), 0);
    area += glm::length(area_normal(triangle)) / 2;
  }
  EXPECT_NEAR(area, kPi * 2 * 3, 0.05);

  // A periodic quadratic touches the middle of each side of its square.
  const LevelData round =
      tube({{1, 1, 1}, {1, -1, 1}, {-1, -1, 1}, {-1, 1, 1}}, {0, 1, 2, 3, 4, 5, 6, 7, 8}).level;
  EXPECT_EQ(measure(round).triangles, 2 * 4 * 8);
  EXPECT_EQ(measure(round).bounds.min, Vec3(-1, 0, -1));
  EXPECT_EQ(measure(round).bounds.max, Vec3(1, 3, 1));
}

TEST(Fbx, WarnsOfSurfacesThatItCannotRead) {
  FbxSketch sketch;
  sketch.triangle(sketch.model(kRoot, "Floor"));
  sketch.add(sketch.model(kRoot, "Path"), "Geometry", "", "NurbsCurve");
  sketch.add(sketch.model(kRoot, "Dome"), "Geometry", "", "TrimNurbsSurface");
  EXPECT_THAT(imported(sketch).warnings,
              ElementsAre(AllOf(HasSubstr("TrimNurbsSurface"), HasSubstr("Dome"))));
}

TEST(Fbx, IdsMayUseAll64Bits) {
  const std::string file = replaced(triangle_fbx(false, 1), "20,", "18446744073709551615,");
  const std::string linked = replaced(file, "10,20", "10,18446744073709551615");
  EXPECT_THAT(mesh_names(import_bytes("a.fbx", linked).level), ElementsAre("Ramp"));
}

TEST(Fbx, RefusalsNameTheCause) {
  FbxSketch sketch;
  const auto model = sketch.model(kRoot, "Ramp");
  sketch.triangle(model);
  const std::string text = sketch.text();
  for (const std::string& old : {sketch.binary(6100), replaced(text, "7400", "6100")}) {
    EXPECT_THAT(refusal("a.fbx", old), HasSubstr("is FBX 6.1, from before 2011; export it as"));
  }
  EXPECT_THAT(refusal("a.fbx", replaced(text, "0,1,-3", "0,1,-4")),
              HasSubstr("model \"Ramp\": uses vertex 3, but there are 3"));
  EXPECT_THAT(refusal("a.fbx", replaced(text, "a: 1,", "a: 1,5,")),
              HasSubstr("counts 9 numbers, but has 10"));
  const std::string binary = sketch.binary(7400);
  for (std::size_t size = 20; size < binary.size() - 13; ++size) {
    EXPECT_THAT(refusal("a.fbx", binary.substr(0, size)), HasSubstr("truncated")) << size;
  }
  sketch.link(model, model);
  EXPECT_THAT(refusal("a.fbx", sketch.text()), HasSubstr("\"Ramp\" is its own ancestor"));
}

}  // namespace
}  // namespace wary::test
