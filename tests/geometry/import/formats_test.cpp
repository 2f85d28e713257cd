// The mesh formats: clean files, files as people save them, and files that must be refused.
#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/geometry/import/samples.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/dice.h"
#include "tests/support/real_levels.h"

namespace wary::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using namespace std::string_literals;

const std::vector<Triangle> kRectangle{{{{0, 0, 0}, {2, 0, 0}, {2, 0, -3}}},
                                       {{{0, 0, 0}, {2, 0, -3}, {0, 0, -3}}}};

std::vector<Triangle> triangles_in(const std::string& name, std::string_view bytes) {
  return placed_triangles(import_bytes(name, bytes).level);
}

Box bounds_in(const std::string& name, std::string_view bytes, const ImportOptions& options = {}) {
  return measure(import_bytes(name, bytes, options).level).bounds;
}

std::string embedded_gltf(std::string_view uri) {
  return R"({"asset": {"version": "2.0"},
"buffers": [{"uri": ")" +
         std::string(uri) + R"("}],
"bufferViews": [{"buffer": 0, "byteLength": 12}], "nodes": [{"mesh": 0}],
"accessors": [{"bufferView": 0, "componentType": 5120, "type": "VEC3", "count": 4}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}]}
)";
}
constexpr std::string_view kRectangleUri = "data:application/octet-stream;base64,AAAAAgAAAgD9AAD9";

std::string widened(std::string_view ascii, std::size_t width, bool big_endian) {
  const std::string zeros(width - 1, '\0');
  std::string wide;
  for (const char c : ascii) wide += big_endian ? zeros + c : c + zeros;
  return wide;
}

Lumps rectangles() {
  return {{"a.obj", rectangle_obj()},
          {"text.stl", rectangle_text_stl()},
          {"text.ply", rectangle_text_ply()},
          {"a.gltf", embedded_gltf(kRectangleUri)},
          {"binary.stl", rectangle_binary_stl()},
          {"little.ply", rectangle_binary_ply(false)},
          {"big.ply", rectangle_binary_ply(true)},
          {"a.glb", rectangle_glb()}};
}

TEST(Formats, EveryRowOfTheExpectedTable) {
  SKIP_WITHOUT(shared_level("expected.tsv"));
  std::istringstream table(contents_of(shared_level("expected.tsv")));
  std::string file;
  std::getline(table, file);
  int rows = 0;
  for (Extent want; table >> file >> want.triangles; ++rows) {
    SCOPED_TRACE(file);
    for (Vec3* at : {&want.bounds.min, &want.bounds.max}) table >> at->x >> at->y >> at->z;
    const Extent got = measure(import_level_isolated(shared_level(file), {}).level);
    EXPECT_EQ(got.triangles, want.triangles);
    EXPECT_CLOSE(got.bounds.min, want.bounds.min, 0.009F);  // The table has two decimals.
    EXPECT_CLOSE(got.bounds.max, want.bounds.max, 0.009F);
  }
  EXPECT_GE(rows, 14);
}

TEST(Formats, AllGiveTheSameRectangle) {
  for (const auto& [name, bytes] : rectangles()) {
    const ImportedLevel imported = import_bytes(name, bytes);
    EXPECT_EQ(placed_triangles(imported.level), kRectangle) << name;
    EXPECT_EQ(imported.level.meshes.at(0).vertices.size(), 4) << name;
    EXPECT_EQ(imported.level.frame, kGodotFrame) << name;
    EXPECT_THAT(imported.warnings, IsEmpty()) << name;
  }
  EXPECT_EQ(triangles_in("Café du coin.OBJ", rectangle_obj()), kRectangle);
  EXPECT_EQ(triangles_in("no extension", rectangle_glb()), kRectangle);
}

TEST(Formats, TextAsPeopleSaveIt) {
  Lumps files = rectangles();
  files.resize(4);
  files.emplace_back("a.fbx", triangle_fbx(true, 1));
  for (const auto& [name, clean] : files) {
    int number = 0;
    for (const std::string& saved :
         {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
          "\xFF\xFE" + widened(clean, 2, false), "\xFE\xFF" + widened(clean, 2, true),
          widened(clean, 2, false), "\xFF\xFE\0\0"s + widened(clean, 4, false),
          replaced(replaced(clean, " ", "\t"), "Lcl\t", "Lcl "),
          "\n  " + replaced(clean, "\n", " \n\n\t "), clean.substr(0, clean.size() - 1),
          clean + "\x1A", clean + '\0', widened(clean + '\0', 2, false), widened(clean, 2, true),
          widened(clean, 4, false), widened(clean, 4, true)}) {
      SCOPED_TRACE(fmt::format("{}, way {}", name, number++));
      EXPECT_EQ(triangles_in(name, saved), triangles_in(name, clean));
    }
  }
}

TEST(Formats, ACutFileIsNeverTakenForTheWhole) {
  Lumps files = rectangles();
  files.front().second = "v 0 0 0\nv 2 0 0\nv 2 0 -3\nf 1 2 3\n";
  files.emplace_back("a.wad", wad(door_and_lift(MapForm::kDoom).lumps("E1M1", MapForm::kDoom)));
  files.emplace_back("a.fbx", triangle_fbx(true, 1));
  for (const auto& [name, whole] : files) {
    for (std::size_t size = 0; size < whole.size(); size += 1 + whole.size() / 300) {
      const std::string cut = whole.substr(0, size);
      if (const std::string message = refusal(name, cut); message != "accepted") {
        EXPECT_THAT(message, HasSubstr(name + ": "));
      } else {
        EXPECT_EQ(triangles_in(name, cut), triangles_in(name, whole)) << name << " at " << size;
      }
    }
  }
}

TEST(Formats, RefusalsNameTheFileAndTheCause) {
  const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  const std::string ply = rectangle_text_ply();
  const std::string gltf = embedded_gltf(kRectangleUri);
  const std::vector<std::array<std::string, 3>> cases{
      {"a.obj", "", "is empty"},
      {"a.obj", rectangle_glb(), "named .obj, but holds a GLB"},
      {"a.glb", rectangle_obj(), "named .glb, but holds an OBJ"},
      {"a.glb", "Dear diary", "not a glTF"},
      {"a.fbx", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
      {"a.fbx", "Dear diary", "not an FBX"},
      {"a.pk3", "PK\x03\x04", "archive"},
      {"a.txt", "Dear diary", "unknown type"},
      {"a.wad", "Dear diary", "not a WAD"},
      {"a.obj", "Dear diary", "not an OBJ"},
      {"a.obj", "\x64\x86\x03\0\0\0\x01"s, "binary data"},
      {"a.obj", "v 1,2,3\n", "line 1: \"1,2,3\" is not a number; put spaces between numbers"},
      {"a.obj", "v 1, 2, 3\n", "\"1,\" is not a number"},
      {"a.obj", "v 1,250 0 0\nv 0.5 0 0\n", "the comma in \"1,250\" may separate thousands"},
      {"a.obj", vertices + "f 1 2 3\n" + std::string(512, '\0'), "truncated: it ends in zero"},
      {"a.obj", vertices + "f 1 2 3\nf 1 2", "line 5: truncated"},
      {"a.obj", widened(vertices, 2, false) + "f", "truncated: its UTF-16LE text"},
      {"a.ply", replaced(ply, "1 2 3", "1,000 2 3"), "\"1,000\" is not a number"},
      {"a.obj", vertices + "f 1 2 4\n", "line 4: a face uses vertex 4, but there are 3"},
      {"a.obj", vertices + "f 0 1 2\n", "counts from 1"},
      {"a.obj", vertices + "f -4 1 2\n", "before the first vertex"},
      {"a.obj", vertices + "f 1/1 2/2 3", "truncated"},
      {"a.obj", vertices, "no faces"},
      {"a.stl", rectangle_binary_stl().substr(0, 150), "counts 2 triangles, but it has room for 1"},
      {"a.ply", replaced(ply, "vertex 4", "vertex 2000000000"), "truncated"},
      {"a.ply", replaced(ply, "1 2 3", "1 2 4"), "uses vertex 4"},
      {"a.ply", ply + "3 0 1 2\n", "more data"},
      {"a.gltf", "{\"name\": 1}", "no asset.version"},
      {"a.gltf", replaced(gltf, "2.0", "1.0"), "only 2.x"},
      {"a.gltf", replaced(gltf, "\"count\": 4", "\"count\": 5"), "past the end"},
      {"a.gltf", embedded_gltf("absent.bin"), "\"absent.bin\" cannot be read"},
      {"a.gltf", embedded_gltf("sub/../../a.bin"), "outside the file's folder"},
      {"a.gltf", embedded_gltf(scratch_file("a.bin", "twelve bytes").string()), "outside"},
      {"a.glb", rectangle_glb(R"("nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}])"),
       "is its own"},
      {"a.glb", rectangle_glb(R"("extensionsRequired": ["EXT_mesh_packing"])"),
       "extension \"EXT_mesh_packing\""}};
  for (const auto& [name, bytes, cause] : cases) {
    EXPECT_THAT(refusal(name, bytes), AllOf(HasSubstr(name + ": "), HasSubstr(cause)));
  }
  EXPECT_THAT(refusal("a.obj", rectangle_obj(), {.map = "E1M1"}), HasSubstr("not a WAD"));
  EXPECT_THROW(import_level(scratch_file("a.obj", "").parent_path()), ImportError);
}

TEST(Formats, OthersAreNamedWithTheWayToConvertThem) {
  const std::string collada = "<?xml version=\"1.0\"?>\n<!-- x -->\n<COLLADA version=\"1.4.1\">";
  const std::vector<std::array<std::string, 3>> cases{
      {"a.dae", collada, "is a Collada file; export glTF"},
      {"a.xml", "\xFF\xFE" + widened(collada, 2, false), "is a Collada file"},
      {"a.blend", "\x1F\x8B\x08", "is a Blender project; in Blender, use File > Export"},
      {"a.BLEND", "\x28\xB5\x2F\xFD", "is a Blender project"},
      {"a.fbx", "BLENDER-v304", "is a Blender project"},
      {"a.blend", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
      {"a.obj", "#usda 1.0\n", "is a USD file; import it into Blender"},
      {"a.usdz", "PK\x03\x04", "is a USD file"},
      {"a", "PXR-USDC", "is a USD file"},
      {"a.bsp", "\x1D\0\0\0"s, "is a compiled BSP map; export OBJ"},
      {"a", "VBSP\x14\0\0\0"s, "is a compiled BSP map"},
      {"a.map", "{\n\"classname\" \"worldspawn\"\n", "is a Quake or Source map"},
      {"a.tscn", "[gd_scene load_steps=2 format=3]", "is a Godot scene; in Godot, use Scene"},
      {"a.unity", "%YAML 1.1\n", "is a Unity scene"},
      {"a.umap", "\xC1\x83\x2A\x9E", "is an Unreal map"},
      {"a.mtl", "# Blender\nnewmtl stone\n", "give the .obj file"},
      {"a.glb", "<!DOCTYPE html>", "is HTML or XML"}};
  for (const auto& [name, bytes, cause] : cases)
    EXPECT_THAT(refusal(name, bytes), HasSubstr(cause));
  EXPECT_EQ(triangles_in("a.map", rectangle_obj()), kRectangle);
}

TEST(Formats, DecimalCommas) {
  Lumps files = rectangles();
  files.resize(3);
  for (const auto& [name, clean] : files) {
    const std::string saved = replaced(replaced(clean, "2 0 ", "2,500 0,0 "), "-3", "-1,5e+1");
    EXPECT_EQ(triangles_in(name, saved).at(0)[2], Vec3(2.5, 0, -15)) << name;
  }
}

TEST(Formats, AFaceWithoutASurfaceIsSkipped) {
  const std::string facet = "facet outer loop vertex 0 0 0 vertex 1 1 1 endloop endfacet\n";
  for (const auto& [name, bytes] :
       Lumps{{"a.obj", rectangle_obj() + "o wire\nf 1 2\nf 3\n"},
             {"a.stl", replaced(rectangle_text_stl(), "endsolid", facet + "endsolid")}}) {
    const ImportedLevel imported = import_bytes(name, bytes);
    EXPECT_EQ(placed_triangles(imported.level), kRectangle);
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("skipped")));
  }
}

// A grid of 12 by 12 vertices, without a last line ending. Its last face is `last`.
std::string grid(bool ply, std::size_t last) {
  std::string text = ply ? replaced(rectangle_text_ply(), "vertex 4", "vertex 144") : "";
  if (ply) text = replaced(text.substr(0, text.find("0 0 0")), "face 1", "face 242");
  for (int i = 0; i < 144; ++i) text += fmt::format("{}{} 0 {}\n", ply ? "" : "v ", i % 12, i / 12);
  for (std::size_t n = 1; n <= 242; ++n) {
    const std::size_t face = (last + n) % 242;
    const std::size_t at = face / 22 * 12 + face / 2 % 11 + (ply ? 0 : 1);
    text += fmt::format("{} {} {} {}\n", ply ? "3" : "f", at + 1, at + 12, at + face % 2 * 13);
  }
  text.pop_back();
  return text;
}

TEST(Formats, TheMeshTellsWhetherItsLastNumberIsCut) {
  for (std::size_t last = 0; last < 242; ++last) {
    SCOPED_TRACE(last);
    for (const bool ply : {false, true}) {
      const std::string name = ply ? "a.ply" : "a.obj";
      std::string text = grid(ply, last);
      EXPECT_THAT(import_bytes(name, text).warnings, IsEmpty());
      for (text.pop_back(); text.back() != ' '; text.pop_back()) {
        const std::string said =
            ply ? refusal(name, text) : import_bytes(name, text).warnings.at(0);
        EXPECT_THAT(said, HasSubstr("truncated"));
      }
    }
  }
}

TEST(Obj, AnExportIsRefusedWhereverItIsCut) {
  std::ostringstream out;
  export_obj(import_bytes("a.obj", rectangle_obj() + "o roof\nf 1 2 3\n").level, out);
  const std::string whole = out.str();
  for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
    EXPECT_NE(refusal("a.obj", whole.substr(0, size)), "accepted") << size;
  }
  EXPECT_EQ(triangles_in("a.obj", whole + "o added\nf 1 2 3\n").size(), 4);
}

TEST(Obj, RelativeIndicesContinuedLinesColoursAndComments) {
  EXPECT_EQ(triangles_in("a.obj",
                         "v 9 9 9\nv 0 0 0 1 .5 0\nv +2. 0 0 # x\nV 2 0 \\\n -3e0\n"
                         "f -3/1 -2/1 -1/1 5/1\nv 0 0 -3\n"),
            kRectangle);
}

TEST(Obj, WarnsOfWhatItLeavesOut) {
  const ImportedLevel imported = import_bytes(
      "a.obj", rectangle_obj() + "v nan 0 0\nv 1.#INF 1e99 0\nf 1 2 5\nf 1 2 6\nsurf 0\nv 1 1 1\n");
  EXPECT_EQ(placed_triangles(imported.level), kRectangle);
  EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("line 15: \"surf 0\""),
                                             HasSubstr("truncated"), HasSubstr("dropped 2")));
}

TEST(Obj, ACutAmongTheFacesGivesAWarning) {
  std::string whole;
  for (int i = 0; i < 12; ++i) whole += fmt::format("v {} {} 0\n", i, i * i);
  whole += "f 1 2 3\nf 9 10 11\nf 10 11 12";
  EXPECT_THAT(import_bytes("a.obj", whole).warnings, IsEmpty());
  const std::string cut = whole.substr(0, whole.size() - 1);
  EXPECT_THAT(import_bytes("a.obj", cut).warnings, ElementsAre(HasSubstr("may be truncated")));
  EXPECT_THAT(import_bytes("a.obj", cut + "\n").warnings, IsEmpty());
  EXPECT_THAT(import_bytes("a.obj", replaced(cut, "f 1 2 3", "l 1 12")).warnings, IsEmpty());
}

TEST(Obj, IsKnownByWhatFollowsItsComments) {
  const std::string comments = "# Blender\r\n\r\n#" + std::string(2000, '-') + "\r\n";
  EXPECT_EQ(triangles_in("level", comments + rectangle_obj()), kRectangle);
  EXPECT_THAT(refusal("level", comments + "Dear diary"), HasSubstr("unknown type"));
}

TEST(Obj, AnExportComesBackInItsFrame) {
  for (const Frame& frame :
       {kUnityFrame, kUnrealFrame, kDoomFrame, Frame{.units_per_meter = 0.3F}}) {
    const LevelData level = import_bytes("a.obj", rectangle_obj(), {.frame = frame}).level;
    std::ostringstream out;
    export_obj(level, out);
    const LevelData back = import_bytes("a.obj", replaced(out.str(), "\n", "\r\n")).level;
    EXPECT_EQ(back.frame, frame);
    EXPECT_EQ(placed_triangles(back), placed_triangles(level));

    ImportOptions options;
    options.file_frame.units_per_meter = 7;
    EXPECT_EQ(import_bytes("a.obj", out.str(), options).level.frame,
              (Frame{frame.up, frame.left_handed, 7}));
  }
}

TEST(Obj, ConcavePolygonsAreFilledExactly) {
  Dice dice(1);
  for (int round = 0; round < 200; ++round) {
    const Vec3 normal = dice.direction();
    const Vec3 u = glm::normalize(glm::cross(normal, dice.direction()));
    const std::size_t count = 4 + dice.below(30);
    std::vector<Vec3> star;
    std::string text;
    std::string face = "f";
    for (std::size_t i = 0; i < count; ++i) {
      const float angle = 2 * kPi * static_cast<float>(i) / static_cast<float>(count);
      const Vec3 at =
          dice.between(1, 9) * (u * std::cos(angle) + glm::cross(normal, u) * std::sin(angle));
      star.push_back(at);
      text += fmt::format("v {} {} {}\n", at.x, at.y, at.z);
      face += fmt::format(" {}", i + 1);
    }
    float area = 0;
    for (std::size_t i = 0; i < count; ++i) {
      area += glm::length(glm::cross(star[i], star[(i + 1) % count]));
    }
    const std::vector<Triangle> triangles = triangles_in("a.obj", text + face);
    ASSERT_EQ(triangles.size(), count - 2);
    for (const Triangle& triangle : triangles) area -= glm::length(area_normal(triangle));
    EXPECT_NEAR(area, 0, 1e-3);
  }
}

TEST(Ply, Strips) {
  const std::string strips = replaced(replaced(rectangle_text_ply(), "face", "tristrips"),
                                      "4 0 1 2 3", "8 0 1 3 2 -1 0 1 2");
  const std::vector<Triangle> triangles = triangles_in("a.ply", strips);
  ASSERT_EQ(triangles.size(), 3);
  for (const Triangle& triangle : triangles) EXPECT_EQ(area_normal(triangle), Vec3(0, 6, 0));
}

TEST(Gltf, BuffersBesideTheFile) {
  scratch_file("café data.bin", bytes_of<std::int8_t>({0, 0, 0, 2, 0, 0, 2, 0, -3, 0, 0, -3}));
  for (const char* uri : {"caf%C3%A9%20data.bin", "./café data.bin", "caf\xE9 data.bin"}) {
    EXPECT_EQ(triangles_in("a.gltf", embedded_gltf(uri)), kRectangle) << uri;
  }
}

TEST(Gltf, InstancesComposeWithTheirNodes) {
  const Box box = bounds_in("a.glb", rectangle_glb(R"("nodes": [
    {"translation": [0, 5, 0], "children": [1]},
    {"mesh": 0, "scale": [1, 1, 10], "extensions": {"EXT_mesh_gpu_instancing":
      {"attributes": {"TRANSLATION": 2, "ROTATION": 3, "SCALE": 4}}}}])"));
  EXPECT_CLOSE(box.min, Vec3(0, 5, -40), 1e-4F);
  EXPECT_CLOSE(box.max, Vec3(10, 5, 0), 1e-4F);
}

TEST(Gltf, MirroredNodesKeepTheirFronts) {
  const std::string file = rectangle_glb(R"("nodes": [{"mesh": 0, "scale": [-1, 1, 1]}])");
  EXPECT_EQ(area_normal(triangles_in("a.glb", file).at(0)), Vec3(0, 6, 0));
}

TEST(Gltf, SparseMorphTargetsApplyAndMaterialsNeverMatter) {
  const std::string file = rectangle_glb(R"("nodes": [{"mesh": 0, "weights": [0.5]}],
    "materials": 7, "extensionsRequired": ["KHR_texture_basisu", "KHR_materials_unlit"])");
  EXPECT_EQ(triangles_in("a.glb", file).at(1)[2], Vec3(0, 0.5, -3));
}

TEST(Fbx, UpAxisAndUnit) {
  const Triangle y_up = triangles_in("a.fbx", triangle_fbx(false, 1)).at(0);
  EXPECT_CLOSE(y_up[2], Vec3(0, 2, 3), 1e-5F);
  const Triangle z_up = triangles_in("a.fbx", triangle_fbx(true, 2.54)).at(0);
  EXPECT_CLOSE(z_up[2], 2.54F * Vec3(0, 3, -2), 1e-5F);
  EXPECT_GT(area_normal(z_up).y, 0);

  const LevelData moved = import_bytes("a.fbx", triangle_fbx(true, 1), {.movable = {"ramp"}}).level;
  ASSERT_EQ(moved.parts.size(), 1);
  EXPECT_CLOSE(moved.parts[0].transform({1, 1, 1}), Vec3(1, 4, 1), 1e-5F);
}

TEST(Fbx, ACorrectionChangesOnlyWhatItNames) {
  const auto corner = [](std::optional<UpAxis> up, std::optional<bool> left_handed,
                         std::optional<float> units_per_meter) {
    ImportOptions options;
    options.file_frame.up = up;
    options.file_frame.left_handed = left_handed;
    options.file_frame.units_per_meter = units_per_meter;
    const LevelData level = import_bytes("a.fbx", triangle_fbx(true, 1), options).level;
    EXPECT_EQ(level.frame, kGodotFrame);
    const Box box = measure(level).bounds;
    return box.min + box.max;
  };
  EXPECT_CLOSE(corner({}, {}, {}), Vec3(1, 6, -2), 1e-5F);
  EXPECT_CLOSE(corner(UpAxis::kZ, {}, {}), Vec3(1, 6, -2), 1e-5F);
  EXPECT_CLOSE(corner({}, false, {}), Vec3(1, 6, -2), 1e-5F);
  EXPECT_CLOSE(corner({}, {}, 50), Vec3(2, 12, -4), 1e-5F);
  EXPECT_CLOSE(corner(UpAxis::kY, {}, {}), Vec3(1, 2, 6), 1e-5F);
  EXPECT_CLOSE(corner({}, true, {}), Vec3(1, 6, 2), 1e-5F);
  EXPECT_CLOSE(corner(UpAxis::kY, true, 100), Vec3(-1, 2, 6), 1e-5F);
}

TEST(Frames, AWadOfAnyNameKeepsWhatIsNotCorrected) {
  const std::string file = wad(door_and_lift(MapForm::kDoom).lumps("E1M1", MapForm::kDoom));
  ImportOptions options;
  options.file_frame.units_per_meter = 40;
  options.frame.left_handed = true;
  EXPECT_EQ(import_bytes("a.bak", file, options).level.frame, (Frame{UpAxis::kZ, true, 40}));
}

TEST(Fbx, MatchesItsGltfTwinCornerForCorner) {
  SKIP_WITHOUT(shared_level("SM_Deccer_Cubes.fbx"));
  const LevelData gltf = import_level(shared_level("SM_Deccer_Cubes.glb")).level;
  const LevelData fbx = import_level(shared_level("SM_Deccer_Cubes.fbx")).level;
  ASSERT_EQ(fbx.meshes.size(), 5);
  for (const Mesh& mesh : fbx.meshes) {
    for (const Vec3 corner : mesh_named(gltf, mesh.name).vertices) {
      float nearest = kInfinity;
      for (const Vec3 twin : mesh.vertices)
        nearest = std::min(nearest, glm::distance(corner, twin));
      EXPECT_LT(nearest, 1e-3F) << mesh.name;
    }
  }
}

TEST(Fbx, ACutBinaryFileIsNeverTakenForTheWhole) {
  SKIP_WITHOUT(shared_level("SM_Deccer_Cubes.fbx"));
  const std::string whole = contents_of(shared_level("SM_Deccer_Cubes.fbx"));
  for (std::size_t size = 1; size < whole.size() * 9 / 10; size += 97) {
    EXPECT_THAT(refusal("a.fbx", whole.substr(0, size)), HasSubstr("a.fbx: ")) << size;
  }
}

TEST(Frames, APointLandsWhereTheEngineHasIt) {
  const std::string file = "v 1 2 3\nf 1 1 1\n";
  EXPECT_EQ(bounds_in("a.obj", file, {.frame = kUnityFrame}).min, Vec3(-1, 2, 3));
  EXPECT_EQ(bounds_in("a.obj", file, {.frame = kUnrealFrame}).min, Vec3(100, 300, 200));
  EXPECT_EQ(bounds_in("a.obj", file, {.frame = kDoomFrame}).min, Vec3(32, -96, 64));
}

TEST(Frames, TheFileFrameSaysWhatTheNumbersMean) {
  const Frame z_up{UpAxis::kZ, false, 20};
  const std::string file = "v 20 40 60\nf 1 1 1\n";
  const LevelData kept = import_bytes("a.obj", file, {.file_frame = z_up}).level;
  EXPECT_EQ(kept.frame, z_up);
  EXPECT_EQ(measure(kept).bounds.min, Vec3(20, 40, 60));
  const ImportOptions options{.frame = kGodotFrame, .file_frame = z_up};
  EXPECT_EQ(bounds_in("a.obj", file, options).min, Vec3(1, 3, -2));
  EXPECT_EQ(bounds_in("a.fbx", triangle_fbx(false, 1), options).min, Vec3(0, 15, -10));
  EXPECT_THAT(refusal("a.obj", file, {.file_frame = Frame{.units_per_meter = 0}}),
              HasSubstr("--file-units-per-meter"));
}

}  // namespace
}  // namespace wary::test
