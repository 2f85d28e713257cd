// Reads level files into triangles. docs/levels.md describes the formats and the conventions.
#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "geometry/mesh.h"

namespace wary {

struct ImportOptions {
  std::string map;             // Which map of a WAD; may be empty when it holds only one.
  std::optional<Frame> frame;  // The game's frame. Absent: the file keeps its own.
  // What the file's own numbers mean. Absent: what the file or its format says.
  std::optional<Frame> file_frame;

  // Glob patterns (*, ?, [a-z]; any case) over node and mesh names. A node's children follow it.
  std::vector<std::string> exclude;
  std::vector<std::string> see_through;
  std::vector<std::string> walk_through;
  std::vector<std::string> movable;  // Each match becomes a Part.
};

struct ImportLimits {
  double seconds = 60;                                 // --import-seconds
  std::size_t memory_bytes = std::size_t{4096} << 20;  // --import-memory-mb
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

// Parses in a forked child, so a hang, a crash or a memory blow-up is only an ImportError.
// Any thread may call it.
ImportedLevel import_level_isolated(const std::filesystem::path& file, const ImportOptions& options,
                                    const ImportLimits& limits = {});

// The maps of a WAD, in the file's order. Throws ImportError.
std::vector<std::string> list_maps(const std::filesystem::path& file);

// Writes what stands in the level, as placed and in the level's frame, as Wavefront OBJ.
void export_obj(const LevelData& level, std::ostream& out);

}  // namespace wary
