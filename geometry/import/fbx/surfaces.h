// An FBX Geometry as triangles. Both throw ImportError, with the cause alone.
#pragma once

#include <cstddef>

#include "geometry/import/fbx/objects.h"
#include "geometry/import/model.h"

namespace wary::importer::fbx {

// With its blend shapes at their saved weights. Vertices keep the file's numbers, for skins.
Shape read_mesh(const Object& geometry, const glm::dmat4& to_wary);

// As finely as the file asks.
Shape read_nurbs(const Object& geometry, const glm::dmat4& to_wary);

// Checks a number that the file gives for one of `count` vertices.
std::uint32_t vertex_number(double written, std::size_t count);

}  // namespace wary::importer::fbx
