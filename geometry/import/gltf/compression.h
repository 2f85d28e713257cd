// The two extensions that compress geometry. Both throw ImportError, with the cause alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/import/gltf/document.h"

namespace draco {
class Mesh;
}

namespace wary::importer::gltf {

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr const char* kMeshopt = "EXT_meshopt_compression";

// One primitive.
class DracoMesh {
 public:
  explicit DracoMesh(std::string_view bytes);

  // `width` numbers, at most four, for each vertex. `id` is Draco's unique id for the attribute.
  std::vector<double> attribute(std::size_t id, std::size_t width, bool normalized) const;
  // Three a triangle.
  std::vector<std::uint32_t> corners() const;

 private:
  std::shared_ptr<draco::Mesh> mesh_;
};

// One buffer view. `layout` is the extension's object on it.
std::string decode_meshopt(std::string_view bytes, const Json& layout);

}  // namespace wary::importer::gltf
