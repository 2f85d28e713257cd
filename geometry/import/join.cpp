// Makes one level of several files'.
#include <algorithm>
#include <unordered_map>

#include "geometry/import/input.h"
#include "geometry/import/names.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"
#include "geometry/import/volumes/fit.h"

namespace wary {
namespace {

using importer::Names;

// A pattern need only match in one file.
void add_warnings(const std::vector<ImportedFile>& files, std::vector<std::string>& warnings) {
  const auto add = [&](const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  };
  for (const auto& [file, imported] : files) {
    for (const std::string& warning : imported.warnings) {
      if (importer::is_about_the_fit(warning)) continue;
      const auto agrees = [&](const ImportedFile& other) {
        return is_heightmap(other.file) || std::ranges::count(other.imported.warnings, warning) > 0;
      };
      if (!warning.ends_with(importer::kMatchesNoName)) {
        add(importer::printable(file.filename().string()) + ": " + warning);
      } else if (std::ranges::all_of(files, agrees)) {
        add(warning);
      }
    }
  }
}

// The game goes by these names, so it is told of any that change.
template <typename Named>
void add_named(std::vector<Named> more, std::string_view kind, const std::filesystem::path& file,
               Names& names, std::vector<Named>& all, std::vector<std::string>& warnings) {
  std::vector<std::string> renamed;
  for (Named& each : more) {
    if (names.claim(each.name)) renamed.push_back(each.name);
    all.push_back(std::move(each));
  }
  if (renamed.empty()) return;
  warnings.push_back(
      fmt::format("{}: {} renamed, since an earlier file has their names: {}, such as {}",
                  importer::printable(file.filename().string()), kind, renamed.size(), renamed[0]));
}

}  // namespace

ImportedLevel join_levels(std::vector<ImportedFile> files) {
  if (files.size() == 1) return std::move(files[0].imported);
  ImportedLevel joined{{.frame = files.at(0).imported.level.frame}};
  add_warnings(files, joined.warnings);
  Names mesh_names;
  Names part_names;
  Names link_names;
  Names volume_names;
  for (const auto& [file, imported] : files) {
    for (const Mesh& mesh : imported.level.meshes) mesh_names.reserve(mesh.name);
    for (const Terrain& terrain : imported.level.terrains) mesh_names.reserve(terrain.name);
    for (const Part& part : imported.level.parts) part_names.reserve(part.name);
    for (const Link& link : imported.level.links) link_names.reserve(link.name);
    for (const Volume& volume : imported.level.volumes) volume_names.reserve(volume.name);
  }

  for (auto& [file, imported] : files) {
    for (Mesh& mesh : imported.water) {
      mesh = converted(std::move(mesh), imported.level.frame, joined.level.frame);
    }
    LevelData level = converted(std::move(imported.level), joined.level.frame);
    std::erase_if(level.volumes, [](const Volume& volume) { return volume.water; });
    std::unordered_map<std::string, std::string> renamed_meshes;
    for (Mesh& mesh : level.meshes) {
      const std::string name = mesh.name;
      if (mesh_names.claim(mesh.name)) renamed_meshes[name] = mesh.name;
      joined.level.meshes.push_back(std::move(mesh));
    }
    for (Terrain& terrain : level.terrains) {
      mesh_names.claim(terrain.name);
      joined.level.terrains.push_back(std::move(terrain));
    }
    for (Part& part : level.parts) {
      if (renamed_meshes.contains(part.mesh)) part.mesh = renamed_meshes[part.mesh];
    }
    add_named(std::move(level.parts), "parts", file, part_names, joined.level.parts,
              joined.warnings);
    add_named(std::move(level.links), "links", file, link_names, joined.level.links,
              joined.warnings);
    add_named(std::move(level.volumes), "volumes", file, volume_names, joined.level.volumes,
              joined.warnings);
    add_named(std::move(imported.water), "waters", file, volume_names, joined.water,
              joined.warnings);
  }
  importer::fit_water(joined);
  return joined;
}

}  // namespace wary
