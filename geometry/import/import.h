// Reads level files into triangles.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "geometry/mesh.h"

namespace wary {

struct ImportOptions {
  std::string map;             // Which map of a WAD; may be empty when it holds only one.
  std::optional<Frame> frame;  // The game's frame. Absent: the file keeps its own.
};

struct ImportedLevel {
  LevelData level;
  std::vector<std::string> warnings;
};

// Its message names the file and the cause.
struct ImportError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Parses in this process, which a hostile file can hang or crash. Throws ImportError.
ImportedLevel import_level(const std::filesystem::path& file, const ImportOptions& options = {});

}  // namespace wary
