// glTF's skins and compressed buffers.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include "tests/geometry/import/samples.h"
#include "tests/geometry/import/scratch.h"
#include "tests/support/dice.h"

namespace wary::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// A triangle whose corners follow joint 0, both joints, and joint 1. Joint 1 was bound at (0, 5,
// 0).
std::string skinned_glb(std::string_view nodes) {
  const std::string json = R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 224}],
    "bufferViews": [{"buffer": 0, "byteLength": 224}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "type": "VEC4", "count": 3},
      {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "VEC4", "count": 3},
      {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "type": "MAT4", "count": 2}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
    "skins": [{"joints": [1, 2], "inverseBindMatrices": 3}], "nodes": )";
  return glb(json + std::string(nodes) + "}",
             bytes_of<float>({1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                 bytes_of<std::uint8_t>({0, 9, 9, 9, 0, 1, 0, 0, 1, 0, 0, 0}) +
                 bytes_of<float>({1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}) +
                 bytes_of<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}) +
                 bytes_of<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -5, 0, 1}));
}

TEST(Gltf, ASkinFollowsItsJointsAndNotItsNode) {
  const std::string nodes = R"([{"name": "Flag", "mesh": 0, "skin": 0, POSE},
    {"translation": [10, 0, 0], "children": [2]}, {"translation": [0, 5, 4]}])";
  for (const char* pose :
       {R"("translation": [100, 0, 0])", R"("scale": [-2, 4, 1])", R"("scale": [0, 0, 0])"}) {
    const ImportedLevel imported =
        import_bytes("a.glb", skinned_glb(replaced(nodes, "POSE", pose)));
    EXPECT_THAT(placed_triangles(imported.level),
                ElementsAre(Triangle{{{11, 0, 0}, {10, 1, 2}, {10, 0, 5}}}));
    EXPECT_THAT(imported.warnings, IsEmpty());
  }
}

TEST(Gltf, JointsThatLoopAreRefused) {
  const std::string nodes = R"([{"mesh": 0, "skin": 0}, {"children": [2]}, {"children": [1]}])";
  EXPECT_THAT(refusal("a.glb", skinned_glb(nodes)), HasSubstr("is its own ancestor"));
}

template <typename Encode>
std::string encoded(Encode encode) {
  std::string bytes(1 << 16, '\0');
  bytes.resize(encode(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()));
  return bytes;
}

TEST(Gltf, MeshoptCompression) {
  constexpr std::size_t kCount = 300;
  Dice dice(6);
  std::vector<Vec3> vertices;
  std::vector<unsigned> indices;
  std::vector<Triangle> triangles;
  for (unsigned i = 0; i < kCount; ++i) {
    vertices.push_back(glm::round(dice.in({Vec3(-50), Vec3(50)}) * 4.0F) / 4.0F);
    indices.push_back(i);
    if (i % 3 == 2) triangles.push_back({vertices[i - 2], vertices[i - 1], vertices[i]});
  }
  meshopt_encodeIndexVersion(1);
  for (const bool filtered : {false, true}) {
    std::vector<Vec3> stored = vertices;
    if (filtered) meshopt_encodeFilterExp(stored.data(), kCount, 12, 16, &vertices[0].x);
    const std::string positions = encoded([&](unsigned char* out, std::size_t room) {
      return meshopt_encodeVertexBuffer(out, room, stored.data(), kCount, 12);
    });
    const std::string corners = encoded([&](unsigned char* out, std::size_t room) {
      return filtered ? meshopt_encodeIndexBuffer(out, room, indices.data(), kCount)
                      : meshopt_encodeIndexSequence(out, room, indices.data(), kCount);
    });
    const std::string json = fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "extensionsRequired": ["EXT_meshopt_compression"],
        "buffers": [{{}}, {{"extensions": {{"EXT_meshopt_compression": {{"fallback": true}}}}}}],
        "bufferViews": [
          {{"buffer": 1, "byteLength": 3600, "extensions": {{"EXT_meshopt_compression":
            {{"buffer": 0, "byteLength": {0}, "byteStride": 12, "count": 300,
              "mode": "ATTRIBUTES", "filter": "{2}"}}}}}},
          {{"buffer": 1, "byteLength": 600, "extensions": {{"EXT_meshopt_compression":
            {{"buffer": 0, "byteOffset": {0}, "byteLength": {1}, "byteStride": 2, "count": 300,
              "mode": "{3}"}}}}}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 300}},
                      {{"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 300}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
        "nodes": [{{"mesh": 0}}]}})",
        positions.size(), corners.size(), filtered ? "EXPONENTIAL" : "NONE",
        filtered ? "TRIANGLES" : "INDICES");
    const std::string binary = positions + corners;
    EXPECT_EQ(placed_triangles(import_bytes("a.glb", glb(json, binary)).level), triangles);
    EXPECT_THAT(refusal("a.glb", glb(json, "x" + binary)), HasSubstr("damaged EXT_meshopt"));
    EXPECT_THAT(refusal("a.glb", glb(replaced(json, "Stride\": 12", "Stride\": 13"), binary)),
                HasSubstr("elements of 13 bytes"));
  }
}

TEST(Gltf, WarnsOfCollisionShapesThatAreNotMeshes) {
  const std::string file = rectangle_glb(
      R"("nodes": [{"mesh": 0}], "extensions": {"OMI_physics_shape": {"shapes": []}})");
  EXPECT_THAT(import_bytes("a.glb", file).warnings, ElementsAre(HasSubstr("OMI_physics_shape")));
}

}  // namespace
}  // namespace wary::test
