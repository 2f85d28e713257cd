#include "tests/fuzz/targets.h"

#include <algorithm>
#include <set>

#include "geometry/import/assemble.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"
#include "tests/geometry/import/fbx_sketch.h"
#include "tests/geometry/import/samples.h"

namespace wary::test {
namespace {

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void check_name(const std::string& name, std::set<std::string>& taken) {
  require(!name.empty() && name == importer::printable(name, 200), "names are short UTF-8");
  require(taken.insert(name).second, "names are unique");
}

void check(const LevelData& level) {
  std::set<std::string> meshes;
  for (const Mesh& mesh : level.meshes) {
    check_name(mesh.name, meshes);
    require(!mesh.indices.empty() && mesh.indices.size() % 3 == 0, "meshes hold whole triangles");
    require(*std::max_element(mesh.indices.begin(), mesh.indices.end()) < mesh.vertices.size(),
            "indices are in range");
    require(std::all_of(mesh.vertices.begin(), mesh.vertices.end(), is_finite),
            "points are finite");
  }
  std::set<std::string> parts;
  for (const Part& part : level.parts) {
    check_name(part.name, parts);
    require(meshes.contains(part.mesh), "a part's prefab exists");
    require(is_finite(part.transform({1, 1, 1})), "transforms are finite");
  }
}

// Takes a GLB, or JSON alone, whose length can change freely. Any file it names is one buffer.
importer::Model read_gltf_json(std::string_view json) {
  static const std::string kSample = rectangle_glb();
  const auto buffer = [](const auto& /*path*/) { return kSample.substr(kSample.find("BIN") + 4); };
  return importer::read_gltf(json, buffer);
}

std::string gltf_seed(std::string_view fields) {
  const std::string file = rectangle_glb(fields);
  std::string json = file.substr(20, file.find("BIN") - 24);
  return json.insert(json.find("\"byteLength\""), R"("uri": "a%20b.bin", )");
}

importer::Model read_fbx(std::string_view bytes) { return importer::read_fbx(bytes, {}); }

std::vector<std::string> fbx_seeds() {
  using Numbers = FbxSketch::Numbers;
  FbxSketch sketch;
  const auto group = sketch.model(FbxSketch::kRoot, "Door", {{"InheritType", {2}}}, "LodGroup");
  const auto mesh = sketch.triangle(sketch.model(group, "a", {{"GeometricRotation", {0, 9, 0}}}));
  const Numbers identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  sketch.link(group, sketch.add(sketch.add(mesh, "Deformer", "", "Skin"), "Deformer", "", "Cluster",
                                {{"Indexes", {Numbers{1}}},
                                 {"Weights", {Numbers{1}}},
                                 {"Transform", {identity}}}));
  const auto channel = sketch.add(sketch.add(mesh, "Deformer", "", "BlendShape"), "Deformer", "",
                                  "BlendShapeChannel", {{"DeformPercent", {50.0}}});
  sketch.add(channel, "Geometry", "", "Shape",
             {{"Indexes", {Numbers{1}}}, {"Vertices", {Numbers{0, 1, 0}}}});
  const std::int64_t two = 2;
  sketch.add(sketch.model(group, "b"), "Geometry", "", "NurbsSurface",
             {{"NurbsSurfaceOrder", {two, two}},
              {"Dimensions", {two, two}},
              {"Points", {Numbers{0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1}}},
              {"KnotVectorU", {Numbers{0, 0, 1, 1}}},
              {"KnotVectorV", {Numbers{0, 0, 1, 1}}}});
  return {sketch.text(), sketch.binary(7400), sketch.binary(7500)};
}

importer::Model read_only_map(std::string_view bytes) { return importer::read_wad(bytes, ""); }

importer::Model read_textmap(std::string_view text) {
  return read_only_map(wad({{"MAP01", ""}, {"TEXTMAP", std::string(text)}}));
}

}  // namespace

std::vector<FuzzTarget> fuzz_targets() {
  const auto map = [](MapForm form) { return door_and_lift(form).lumps("MAP01", form); };
  const std::string named_objects =
      "o a-convcol\nv 0 1 0\nf 1 2 3 -1\no Door\ng x\nf 1 2 3\ng y\nf 1 2 5\no UCX_Door_01\n"
      "f 1 2 \\\n3\no r_LOD0\nf 1 2 3\no r_LOD1\nf 1 2 3\no r-colonly\nf 1 2 3\n";
  const std::string_view nodes = R"("scene": 0, "scenes": [{"nodes": [0, 2]}], "nodes": [
    {"name": "Door", "children": [1], "rotation": [0, 1, 0, 0], "scale": [1, -2, 1]},
    {"name": "a-convcol", "mesh": 0, "weights": [1], "translation": [1, 2, 3]},
    {"mesh": 0, "name": "Door2", "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], "extensions":
     {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2, "ROTATION": 3, "SCALE": 4}}}}],
    "extensionsRequired": ["KHR_mesh_quantization"])";
  return {{"obj", importer::read_obj, {rectangle_obj(), rectangle_obj() + named_objects}},
          {"stl", importer::read_stl, {rectangle_text_stl(), rectangle_binary_stl()}},
          {"ply",
           importer::read_ply,
           {rectangle_text_ply(), rectangle_binary_ply(false), rectangle_binary_ply(true)}},
          {"gltf", read_gltf_json, {gltf_seed(nodes), rectangle_glb(nodes)}},
          {"fbx", read_fbx, fbx_seeds()},
          {"wad", read_only_map, {wad(map(MapForm::kDoom)), wad(map(MapForm::kHexen))}},
          {"udmf", read_textmap, {map(MapForm::kUdmf)[1].second}}};
}

bool run_fuzz_target(const FuzzTarget& target, std::string_view bytes) {
  const ImportOptions options{.frame = kUnrealFrame, .see_through = {"*y"}, .movable = {"door*"}};
  try {
    check(importer::assemble(target.read(bytes), options).level);
    return true;
  } catch (const ImportError&) {
    return false;
  }
}

}  // namespace wary::test
