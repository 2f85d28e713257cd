// Geometry under KHR_draco_mesh_compression.
#pragma once

#include <cstddef>
#include <string_view>

#include "geometry/import/model.h"

namespace wary::importer::gltf {

// `position_id` is the unique id of Draco's attribute for POSITION.
Shape decode_draco(std::string_view bytes, std::size_t position_id, bool normalized);

}  // namespace wary::importer::gltf
