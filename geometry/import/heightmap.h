// Reads a heightmap into a terrain. docs/terrain.md describes the files and the flags.
#pragma once

#include <filesystem>

#include "geometry/import/import.h"

namespace wary::importer {

// Throws ImportError with the cause alone.
ImportedLevel read_heightmap(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace wary::importer
