// The FILE arguments and the import flags, which are the same for every command that takes a level.
#pragma once

#include <optional>
#include <string>

#include "geometry/import/import.h"
#include "service/tools/cli/command.h"

namespace wary {

// A frame as the command line gives it: a name, or its three facts, or a name with some changed.
struct FrameFlags {
  std::string name;
  std::string up;
  bool left_handed = false;
  bool right_handed = false;
  std::optional<float> units_per_meter;
};

// One level, from one file or several.
struct LevelFile {
  std::vector<std::string> paths;  // Empty: none was given.
  FrameFlags game_frame;
  FrameFlags file_frame;
  ImportOptions import;                      // All but the frames, and these.
  std::vector<std::string> terrain_origins;  // X,Y,Z for each heightmap.
  std::vector<std::string> areas;            // NAME=PATTERN, as are these.
  std::vector<std::string> volumes;
  std::string terrain_byte_order;
  std::optional<double> seconds;
  std::optional<std::size_t> memory_mib;
};

// Returns the FILE argument, for a command that requires one.
Flag add_level_flags(Command& command, LevelFile& file);

// Reads each file in a child process, so call it before any thread starts. With no file it returns
// nothing, and refuses flags that would then do nothing. Throws ImportError or UsageError.
std::optional<ImportedLevel> read_level(const LevelFile& file);
ImportedLevel read_required_level(const LevelFile& file);
// With no file, the built-in level, in the game's frame if one is given. It says the warnings.
LevelData read_level_or(const LevelFile& file, LevelData (*built_in)());
LevelData read_level_or_abbey(const LevelFile& file);
// The same without links, for a judge that knows only walking.
LevelData read_arena_level(const LevelFile& file);

// For people: "freedoom2.wad MAP12".
std::string title_of(const LevelFile& file);
// Its paths, to start an error.
std::string listed(const LevelFile& file);

}  // namespace wary
