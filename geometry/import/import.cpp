#include "geometry/import/import.h"

#include "geometry/import/assemble.h"
#include "geometry/import/doom/map.h"
#include "geometry/import/input.h"
#include "geometry/import/readers.h"

namespace wary {

ImportedLevel importer::read_level(const std::filesystem::path& file,
                                   const ImportOptions& options) {
  const std::string bytes = importer::read_file(file);
  const bool wad = bytes.starts_with("IWAD") || bytes.starts_with("PWAD");
  return importer::assemble(wad ? importer::read_wad(bytes, options.map)
                                : importer::read_fbx(file, options.file_frame.has_value()),
                            options);
}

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
