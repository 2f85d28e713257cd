// Imports files that a test makes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/import/import.h"

namespace wary::test {

// Writes a file in a folder that lasts as long as this process.
std::filesystem::path scratch_file(const std::string& name, std::string_view bytes);
std::string contents_of(const std::filesystem::path& file);

ImportedLevel import_bytes(const std::string& name, std::string_view bytes,
                           const ImportOptions& options = {});

// The ImportError's message, or "accepted".
std::string refusal(const std::string& name, std::string_view bytes,
                    const ImportOptions& options = {});

std::vector<Triangle> placed_triangles(const LevelData& level);
std::vector<std::string> mesh_names(const LevelData& level);
const Mesh& mesh_named(const LevelData& level, std::string_view name);  // Throws if there is none.

// Twice the triangle's area, pointing out of its front.
inline Vec3 area_normal(const Triangle& t) { return glm::cross(t[1] - t[0], t[2] - t[0]); }

std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace wary::test
