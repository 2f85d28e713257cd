// Tells which format a file is in.
#pragma once

#include <filesystem>
#include <string_view>

namespace wary::importer {

enum class Format { kGltf, kFbx, kObj, kStl, kPly, kWad };

// By the extension, in any case, or failing that by the first bytes. Throws ImportError, with the
// cause alone, when the two disagree or the file is not a level.
Format format_of(const std::filesystem::path& file, std::string_view bytes);

}  // namespace wary::importer
