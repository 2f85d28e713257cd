// FBX through Assimp, which is asked for the file's own numbers and nothing more.
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "geometry/import/input.h"
#include "geometry/import/readers.h"

namespace wary::importer {
static void add(const aiScene& scene, const aiNode& source, glm::dmat4 world, Model& model) {
  world = world * glm::dmat4(glm::transpose(glm::make_mat4(&source.mTransformation.a1)));
  Shape shape{source.mName.C_Str()};
  for (unsigned i = 0; i < source.mNumMeshes; ++i) {
    const aiMesh& mesh = *scene.mMeshes[source.mMeshes[i]];
    for (unsigned f = 0; f < mesh.mNumFaces; ++f) {
      if (mesh.mFaces[f].mNumIndices != 3) continue;
      for (int k = 0; k < 3; ++k)
        shape.indices.push_back(shape.vertices.size() + mesh.mFaces[f].mIndices[k]);
    }
    for (unsigned v = 0; v < mesh.mNumVertices; ++v)
      shape.vertices.emplace_back(mesh.mVertices[v].x, mesh.mVertices[v].y, mesh.mVertices[v].z);
  }
  model.place(std::move(shape)).world = world;
  for (unsigned i = 0; i < source.mNumChildren; ++i) add(scene, *source.mChildren[i], world, model);
}

Model read_fbx(const std::filesystem::path& file, bool as_written) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(
      file.string(), aiProcess_Triangulate | (as_written ? 0U : unsigned{aiProcess_GlobalScale}));
  if (scene == nullptr) fail("{}", importer.GetErrorString());
  Model model;
  add(*scene, *scene->mRootNode, glm::dmat4{1}, model);
  return model;
}
}  // namespace wary::importer
