#include "geometry/import/import.h"

#include <cmath>

#include "geometry/import/assemble.h"
#include "geometry/import/doom/map.h"
#include "geometry/import/format.h"
#include "geometry/import/heightmap.h"
#include "geometry/import/input.h"
#include "geometry/import/readers.h"

namespace wary {
namespace importer {
namespace {

void check_unit(const FrameChanges& frame, std::string_view flag) {
  const float units = frame.units_per_meter.value_or(1);
  if (!std::isnormal(units) || units < 0) fail("{} must be more than 0, not {}", flag, units);
}

Model read_model(const std::filesystem::path& file, const ImportOptions& options) {
  const std::string bytes = read_file(file);
  const Format format = format_of(file, bytes);
  if (format == Format::kWad) return read_wad(bytes, options.map);
  if (!options.map.empty()) fail("is not a WAD, so --map does not apply");
  switch (format) {
    case Format::kGltf:
      return read_gltf(bytes, [&](const std::filesystem::path& relative) {
        return read_file(file.parent_path() / relative);
      });
    case Format::kFbx:
      return read_fbx(bytes, options.file_frame);
    case Format::kStl:
      return read_stl(bytes);
    case Format::kPly:
      return read_ply(bytes);
    default:
      return read_obj(bytes);
  }
}

}  // namespace

ImportedLevel read_level(const std::filesystem::path& file, const ImportOptions& options) {
  check_unit(options.frame, "--units-per-meter");
  check_unit(options.file_frame, "--file-units-per-meter");
  if (is_heightmap(file)) return read_heightmap(file, options);
  return assemble(read_model(file, options), options);
}

}  // namespace importer

ImportedLevel import_level(const std::filesystem::path& file, const ImportOptions& options) try {
  return importer::read_level(file, options);
} catch (const ImportError& error) {
  throw importer::error_in(file, error.what());
}

std::vector<std::string> list_maps(const std::filesystem::path& file) try {
  return importer::doom::map_names(importer::read_file(file));
} catch (const ImportError& error) {
  throw importer::error_in(file, error.what());
}

}  // namespace wary
