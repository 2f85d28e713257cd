// Reads level files into triangles and terrains. docs/levels.md describes the formats and the
// conventions.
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

// Each fact that is present replaces that fact of a frame, and no other.
struct FrameChanges {
  FrameChanges() = default;
  FrameChanges(const Frame& whole)
      : up(whole.up), left_handed(whole.left_handed), units_per_meter(whole.units_per_meter) {}

  Frame applied_to(const Frame& frame) const {
    return {up.value_or(frame.up), left_handed.value_or(frame.left_handed),
            units_per_meter.value_or(frame.units_per_meter)};
  }

  std::optional<UpAxis> up;
  std::optional<bool> left_handed;
  std::optional<float> units_per_meter;
};

// What a heightmap does not say. It has no frame of its own, so these are in the game's.
struct HeightmapOptions {
  std::optional<float> size;     // From its first column to its last; or else...
  std::optional<float> spacing;  // ...from one to the next.
  std::optional<float> height;   // From black to white.
  Vec3 origin{0};                // Where its first sample is, if that is black.

  std::optional<std::uint32_t> columns;  // Of a RAW that is not square.
  std::optional<bool> big_endian;        // Likewise of a RAW.
  std::optional<std::uint16_t> hole;     // Samples of this value are holes.
  bool flip_rows = false;
  bool other_diagonal = false;
};

struct AreaPattern {
  std::string area;  // Not empty; UTF-8.
  std::string pattern;
};

struct ImportOptions {
  std::string map;          // Which map of a WAD; may be empty when it holds only one.
  FrameChanges frame;       // How the game's frame differs from the file's.
  FrameChanges file_frame;  // Corrects what the file or its format says its numbers mean.

  // Glob patterns (*, ?, [a-z]; any case) over node and mesh names. A node's children follow it.
  std::vector<std::string> exclude;
  std::vector<std::string> see_through;
  std::vector<std::string> walk_through;
  std::vector<std::string> movable;  // Each match becomes a Part.

  HeightmapOptions heightmap;
  bool no_links = false;  // Leaves out a Doom map's links.

  // Patterns, as above. Of those that give a node an area, the last counts.
  std::vector<std::string> water;    // Each match becomes volumes of water.
  std::vector<AreaPattern> areas;    // Each match is ground, or water, of that area.
  std::vector<AreaPattern> volumes;  // Each match becomes a volume of that area.
};

struct ImportLimits {
  double seconds = 60;                                 // --import-seconds
  std::size_t memory_bytes = std::size_t{4096} << 20;  // --import-memory-mib
};

struct ImportedLevel {
  LevelData level;
  std::vector<std::string> warnings;
  // What its volumes of water were fitted to, in its frame. Their beds may be in another file.
  std::vector<Mesh> water;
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

// By its extension: .png, .raw or .r16.
bool is_heightmap(const std::filesystem::path& file);

struct ImportedFile {
  std::filesystem::path file;
  ImportedLevel imported;
};
// One level, in the first's frame. A name that an earlier file has gets a number. Water is fitted
// again, to the ground of them all. Throws ImportError.
ImportedLevel join_levels(std::vector<ImportedFile> files);

// The maps of a WAD, in the file's order. Throws ImportError.
std::vector<std::string> list_maps(const std::filesystem::path& file);

// Writes what stands in the level, as placed and in the level's frame, as Wavefront OBJ.
// Volumes are the edges of their boxes.
void export_obj(const LevelData& level, std::ostream& out);

}  // namespace wary
