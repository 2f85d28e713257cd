#include "tests/geometry/import/scratch.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace wary::test {
namespace {

struct Folder {
  std::string path = std::filesystem::temp_directory_path() / "wary-import-XXXXXX";

  Folder() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

}  // namespace

std::filesystem::path scratch_file(const std::string& name, std::string_view bytes) {
  static const Folder folder;
  std::filesystem::path file = std::filesystem::path(folder.path) / name;
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

ImportedLevel import_bytes(const std::string& name, std::string_view bytes,
                           const ImportOptions& options) {
  return import_level(scratch_file(name, bytes), options);
}

std::string refusal(const std::string& name, std::string_view bytes, const ImportOptions& options) {
  try {
    import_bytes(name, bytes, options);
    return "accepted";
  } catch (const ImportError& error) {
    return error.what();
  }
}

std::vector<Triangle> placed_triangles(const LevelData& level) {
  std::vector<Triangle> triangles;
  for_each_placed(level, [&](const Mesh& mesh, const Part* part) {
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      triangles.push_back(mesh.triangle(i));
      if (part == nullptr) continue;
      for (Vec3& corner : triangles.back()) corner = part->transform(corner);
    }
  });
  return triangles;
}

std::vector<std::string> mesh_names(const LevelData& level) {
  std::vector<std::string> names;
  names.reserve(level.meshes.size());
  for (const Mesh& mesh : level.meshes) names.push_back(mesh.name);
  return names;
}

const Mesh& mesh_named(const LevelData& level, std::string_view name) {
  for (const Mesh& mesh : level.meshes) {
    if (mesh.name == name) return mesh;
  }
  throw std::runtime_error("no mesh is named " + std::string(name));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace wary::test
