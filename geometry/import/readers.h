// One reader for each format. They throw ImportError with the cause alone.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "geometry/import/import.h"
#include "geometry/import/model.h"

namespace wary::importer {

// Picks the reader, and assembles what it finds.
ImportedLevel read_level(const std::filesystem::path& file, const ImportOptions& options);

inline constexpr std::string_view kMatchesNoName = "matches no name";  // Ends a pattern's warning.

// `map_name` may be empty when the WAD holds one map.
Model read_wad(std::string_view bytes, std::string_view map_name);

// Returns the bytes of a file that a glTF names. The path never leaves the glTF's folder.
using ReadSibling = std::function<std::string(const std::filesystem::path& relative)>;
Model read_gltf(std::string_view bytes, const ReadSibling& read_sibling);  // GLB too.

// Converts to Wary's frame from the one that the file declares, as corrected.
Model read_fbx(std::string_view bytes, const FrameChanges& corrections);

// OBJ has no end mark, so export_obj promises one in a comment.
inline constexpr std::string_view kObjExportOpens = "# Exported by Wary, which marks the end";
inline constexpr std::string_view kObjExportEnds = "# The end of Wary's export";

Model read_obj(std::string_view bytes);
Model read_ply(std::string_view bytes);
Model read_stl(std::string_view bytes);

// Binary STL has no signature, but its length follows from its count of triangles.
bool is_binary_stl(std::string_view bytes);

}  // namespace wary::importer
