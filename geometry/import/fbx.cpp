// FBX through Assimp, which is asked for the file's own numbers and nothing more. Its versions
// disagree about axes and units, so those are applied here.
#include <algorithm>
#include <map>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "geometry/import/input.h"
#include "geometry/import/polygon.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"
#include "geometry/import/welder.h"

namespace wary::importer {
namespace {

// Keeps Assimp to the bytes it is given.
struct NoFiles : Assimp::IOSystem {
  bool Exists(const char* /*file*/) const override { return false; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*stream*/) override {}
};

double setting(const aiScene& scene, const std::string& key, double fallback) {
  if (scene.mMetaData == nullptr) return fallback;
  if (std::int32_t value = 0; scene.mMetaData->Get(key, value)) return value;
  if (float value = 0; scene.mMetaData->Get(key, value)) return value;
  if (double value = 0; scene.mMetaData->Get(key, value)) return value;
  return fallback;
}

// Takes the file's axes to Wary's. FBX can declare more of them than a Frame can.
glm::dmat3 axes_of(const aiScene& scene, const FrameChanges& corrections) {
  glm::dmat3 axes{0};
  int row = 0;
  for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const double axis = setting(scene, key, row);
    const double sign = setting(scene, key + "Sign", 1) < 0 ? -1 : 1;
    if (axis >= 0 && axis < 3) axes[static_cast<int>(axis)][row] = sign;
    ++row;
  }
  const bool possible = glm::determinant(axes) != 0;
  const Frame declared{axes[2].y != 0 ? UpAxis::kZ : UpAxis::kY, glm::determinant(axes) < 0};
  const Frame meant = corrections.applied_to(declared);
  const bool keeps_up = possible && axes[meant.up == UpAxis::kZ ? 2 : 1].y > 0;
  if (corrections.up && (corrections.left_handed || !keeps_up)) {
    return glm::mat3(meant.direction_in({1, 0, 0}), meant.direction_in({0, 1, 0}),
                     meant.direction_in({0, 0, 1}));
  }
  if (!possible) fail("declares impossible axes; give the true ones with --file-up");
  glm::dmat3 mirror{1};
  const int flipped = meant.up == UpAxis::kZ ? 2 : 0;  // The one that a Frame flips.
  if (meant.left_handed != declared.left_handed) mirror[flipped][flipped] = -1;
  return mirror * axes;
}

double meters_per_unit(const aiScene& scene, const FrameChanges& corrections) {
  if (corrections.units_per_meter) return 1.0 / *corrections.units_per_meter;
  const double meters = setting(scene, "UnitScaleFactor", 1) / 100;  // The factor is centimetres.
  if (!(meters > 0) || !std::isfinite(meters)) {
    fail("declares a unit of {} metres; give the true one with --file-units-per-meter", meters);
  }
  return meters;
}

class SceneReader {
 public:
  SceneReader(const aiScene& scene, const glm::dmat4& to_wary) : scene_(scene), to_wary_(to_wary) {}

  Model read() {
    // The root is Assimp's own, and newer versions put their guess at the frame there.
    std::vector<std::pair<const aiNode*, std::optional<std::size_t>>> pending;
    const auto queue_children = [&](const aiNode& node, std::optional<std::size_t> number) {
      for (unsigned i = node.mNumChildren; i-- > 0;)
        pending.emplace_back(node.mChildren[i], number);
    };
    queue_children(*scene_.mRootNode, std::nullopt);
    while (!pending.empty()) {
      const auto [node, parent] = pending.back();
      pending.pop_back();
      add_node(*node, parent);
      queue_children(*node, model_.nodes.size() - 1);
    }
    return std::move(model_);
  }

 private:
  void add_node(const aiNode& source, std::optional<std::size_t> parent) {
    Node node{.name = source.mName.C_Str(), .parent = parent};
    // Assimp adds a node for each pivot and pre-rotation. No pattern should match those.
    if (node.name.find("$AssimpFbx$") != std::string::npos) node.name.clear();
    const glm::dmat4 local = glm::transpose(glm::make_mat4(&source.mTransformation.a1));
    // Shapes are converted too, so that a part's transform holds no change of unit.
    node.world = to_wary_ * local * glm::inverse(to_wary_);
    if (parent) node.world = model_.nodes[*parent].world * node.world;
    if (source.mNumMeshes > 0) {
      node.shape = shape_number({source.mMeshes, source.mMeshes + source.mNumMeshes});
    }
    model_.nodes.push_back(std::move(node));
  }

  // Assimp splits a mesh by material; this joins the pieces again.
  std::size_t shape_number(const std::vector<unsigned>& pieces) {
    const auto [entry, added] = shape_numbers_.emplace(pieces, model_.shapes.size());
    if (added) {
      Shape& shape = model_.shapes.emplace_back();
      for (const unsigned piece : pieces) add_piece(*scene_.mMeshes[piece], shape);
    }
    return entry->second;
  }

  void add_piece(const aiMesh& mesh, Shape& shape) const {
    shape.name = mesh.mName.C_Str();
    Welder welder(shape);
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      corners.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= mesh.mNumVertices) fail("a face of {} has no vertex", excerpt(shape.name));
        const aiVector3D& at = mesh.mVertices[index];
        corners.push_back(welder.vertex_at(to_wary_ * glm::dvec4(at.x, at.y, at.z, 1)));
      }
      if (glm::determinant(to_wary_) < 0) std::reverse(corners.begin(), corners.end());
      add_polygon(corners, shape);
    }
  }

  const aiScene& scene_;
  glm::dmat4 to_wary_;
  Model model_{.frame_corrected = true};
  std::map<std::vector<unsigned>, std::size_t> shape_numbers_;
};

}  // namespace

Model read_fbx(std::string_view bytes, const FrameChanges& corrections) {
  std::string storage;
  if (!bytes.starts_with("Kaydara FBX Binary")) {
    bytes = decode_text(bytes, storage);
    if (bytes.find("FBX") == std::string_view::npos) fail("not an FBX file");
  }
  Assimp::Importer importer;
  for (const char* unwanted :
       {AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
        AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
        AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS}) {
    importer.SetPropertyBool(unwanted, false);
  }
  importer.SetIOHandler(new NoFiles);  // The importer owns it.
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx");
  if (scene == nullptr || scene->mRootNode == nullptr) {
    fail("truncated or damaged FBX: {}", printable(importer.GetErrorString(), 300));
  }
  const glm::dmat4 to_wary{axes_of(*scene, corrections) * meters_per_unit(*scene, corrections)};
  return SceneReader(*scene, to_wary).read();
}

}  // namespace wary::importer
