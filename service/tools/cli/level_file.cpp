#include "service/tools/cli/level_file.h"

#include <cstdlib>
#include <sstream>

#include <strings.h>

#include "service/tools/cli/console.h"
#include "service/tools/games/abbey.h"

namespace wary {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHeading = "Reading the file";
constexpr Allowed kUnitsPerMeter{0.001, 10'000};

void add_frame_flags(Command& command, FrameFlags& frame, const std::string& prefix,
                     const std::string& whose) {
  command
      .choice(prefix + "frame", frame.name, {"godot", "unity", "unreal", "doom"},
              whose + " axes and unit: godot, unity, unreal or doom")
      .takes("NAME")
      .under(kHeading);
  command.choice(prefix + "up", frame.up, {"y", "z"}, whose + " up axis").under(kHeading);
  command.flag(prefix + "left-handed", frame.left_handed, whose + " axes are left-handed")
      .under(kHeading);
  command.flag(prefix + "right-handed", frame.right_handed, whose + " axes are right-handed")
      .under(kHeading);
  command
      .option(prefix + "units-per-meter", frame.units_per_meter, kUnitsPerMeter,
              whose + " unit of length")
      .under(kHeading);
}

bool given(const FrameFlags& flags) {
  return !flags.name.empty() || !flags.up.empty() || flags.left_handed || flags.right_handed ||
         flags.units_per_meter;
}

FrameChanges changes_of(const FrameFlags& flags, const std::string& prefix) {
  if (flags.left_handed && flags.right_handed) {
    throw UsageError(fmt::format("give {0}left-handed or {0}right-handed, not both", prefix));
  }
  FrameChanges changes;
  if (const std::optional<Frame> named = frame_named(flags.name)) changes = *named;
  if (!flags.up.empty()) changes.up = flags.up == "z" ? UpAxis::kZ : UpAxis::kY;
  if (flags.left_handed || flags.right_handed) changes.left_handed = flags.left_handed;
  if (flags.units_per_meter) changes.units_per_meter = flags.units_per_meter;
  return changes;
}

bool is_wad(const fs::path& file) { return strcasecmp(file.extension().c_str(), ".wad") == 0; }

// Where Doom's engines look.
std::vector<fs::path> wad_folders() {
  std::vector<fs::path> folders;
  if (const char* folder = std::getenv("DOOMWADDIR")) folders.emplace_back(folder);
  if (const char* list = std::getenv("DOOMWADPATH")) {
    std::istringstream entries(list);
    for (std::string folder; std::getline(entries, folder, ':');) folders.emplace_back(folder);
  }
  folders.emplace_back("/usr/share/games/doom");
  return folders;
}

fs::path locate(const fs::path& file) {
  std::error_code unreadable;
  if (!is_wad(file) || file.has_parent_path() || fs::exists(file, unreadable)) return file;
  for (const fs::path& folder : wad_folders()) {
    if (!fs::exists(folder / file, unreadable)) continue;
    say("Using {}", printable((folder / file).string()));
    return folder / file;
  }
  throw ImportError(file.string() +
                    ": no such file here, in $DOOMWADDIR, in $DOOMWADPATH or in "
                    "/usr/share/games/doom");
}

bool any_flag_given(const LevelFile& file) {
  const ImportOptions& import = file.import;
  return given(file.game_frame) || given(file.file_frame) || !import.map.empty() ||
         !import.exclude.empty() || !import.see_through.empty() || !import.walk_through.empty() ||
         !import.movable.empty() || file.seconds || file.memory_mib;
}

}  // namespace

Flag add_level_flags(Command& command, LevelFile& file) {
  const auto patterns = [&](const char* flag, std::vector<std::string>& values, const char* help) {
    command.option(flag, values, help).takes("PATTERN").under(kHeading);
  };
  const ImportLimits limits;
  command.option("--map", file.import.map, "Which map of a WAD, such as MAP12")
      .takes("NAME")
      .under(kHeading);
  add_frame_flags(command, file.game_frame, "--", "The game's");
  add_frame_flags(command, file.file_frame, "--file-", "The file's");
  patterns("--exclude", file.import.exclude, "Leave out the meshes with such names");
  patterns("--see-through", file.import.see_through, "These block movement only, like glass");
  patterns("--walk-through", file.import.walk_through, "These block sight only, like foliage");
  patterns("--movable", file.import.movable, "These become parts, like doors and lifts");
  command
      .option("--import-seconds", file.seconds, {0.01, 86'400},
              fmt::format("Give up on the file after this long (default {})", limits.seconds))
      .under(kHeading);
  command
      .option("--import-memory-mib", file.memory_mib, {1, 1 << 20},
              fmt::format("Or once it takes this much (default {})", limits.memory_bytes >> 20))
      .under(kHeading);
  return command.option("FILE", file.path, "A level: glTF, GLB, FBX, OBJ, STL, PLY or WAD")
      .takes("");
}

std::optional<ImportedLevel> read_level(const LevelFile& file) {
  if (!file.path.empty()) return read_required_level(file);
  if (any_flag_given(file)) throw UsageError("the flags for reading a file need a FILE");
  return std::nullopt;
}

ImportedLevel read_required_level(const LevelFile& file) {
  if (file.path.empty()) throw UsageError("FILE is empty");
  ImportOptions options = file.import;
  options.frame = changes_of(file.game_frame, "--");
  options.file_frame = changes_of(file.file_frame, "--file-");
  ImportLimits limits;
  limits.seconds = file.seconds.value_or(limits.seconds);
  if (file.memory_mib) limits.memory_bytes = *file.memory_mib << 20;
  return import_level_isolated(locate(file.path), options, limits);
}

LevelData read_level_or_abbey(const LevelFile& file) { return read_level_or(file, abbey); }

LevelData read_level_or(const LevelFile& file, LevelData (*built_in)()) {
  if (file.path.empty()) {
    LevelFile other_flags = file;
    other_flags.game_frame = {};
    read_level(other_flags);  // Refuses any that were given.
    return converted(built_in(), changes_of(file.game_frame, "--").applied_to(kWaryFrame));
  }
  ImportedLevel imported = read_required_level(file);
  say_warnings(imported.warnings);
  return std::move(imported.level);
}

std::string title_of(const LevelFile& file) {
  if (file.path.empty()) return "the built-in abbey";
  const std::string name = fs::path(file.path).filename();
  return file.import.map.empty() ? name : name + " " + file.import.map;
}

}  // namespace wary
