// One reader for each format. They throw ImportError with the cause alone.
#pragma once

#include <filesystem>
#include <string_view>

#include "geometry/import/import.h"
#include "geometry/import/model.h"

namespace wary::importer {

// Picks the reader, and assembles what it finds.
ImportedLevel read_level(const std::filesystem::path& file, const ImportOptions& options);

// `map_name` may be empty when the WAD holds one map.
Model read_wad(std::string_view bytes, std::string_view map_name);

// With `as_written`, the axes and unit that the file declares are ignored.
Model read_fbx(const std::filesystem::path& file, bool as_written);

}  // namespace wary::importer
