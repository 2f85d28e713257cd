#include <iterator>
#include <ostream>

#include <fmt/core.h>

#include "geometry/import/import.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"

namespace wary {
namespace {

std::string heading(const std::string& name) {
  const std::string text = "o " + importer::printable(name);
  return text + (text.ends_with('\\') ? "_\n" : "\n");  // A backslash would continue the line.
}

}  // namespace

void export_obj(const LevelData& level, std::ostream& out) {
  const Frame& frame = level.frame;
  out << fmt::format("# {} up, {}-handed, {} units a metre\n", frame.up == UpAxis::kY ? 'Y' : 'Z',
                     frame.left_handed ? "left" : "right", frame.units_per_meter);
  out << importer::kObjExportOpens << '\n';
  std::size_t first = 1;  // OBJ numbers vertices from 1, across the whole file.
  const auto write = [&](const Mesh& mesh, const Part* part) {
    std::string text = heading(part != nullptr ? part->name : mesh.name);
    for (const Vec3 vertex : mesh.vertices) {
      // Each number is the shortest that reads back as the same float.
      const Vec3 at = part != nullptr ? part->transform(vertex) : vertex;
      fmt::format_to(std::back_inserter(text), "v {} {} {}\n", at.x, at.y, at.z);
    }
    const bool mirrored = part != nullptr && glm::determinant(part->transform.linear) < 0;
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
      fmt::format_to(std::back_inserter(text), "f {} {} {}\n", first + mesh.indices[i],
                     first + mesh.indices[i + (mirrored ? 2 : 1)],
                     first + mesh.indices[i + (mirrored ? 1 : 2)]);
    }
    first += mesh.vertices.size();
    out << text;
  };
  for_each_placed(level, write);
  for (const Terrain& terrain : level.terrains) write(triangulated(terrain, frame.up), nullptr);
  for (const Volume& volume : level.volumes) {
    std::string text = heading(volume.name);
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 at = volume.transform(Vec3(corner & 1, corner >> 1 & 1, corner >> 2));
      fmt::format_to(std::back_inserter(text), "v {} {} {}\n", at.x, at.y, at.z);
      for (const int axis : {1, 2, 4}) {
        if ((corner & axis) == 0) continue;
        fmt::format_to(std::back_inserter(text), "l {} {}\n", first + corner - axis,
                       first + corner);
      }
    }
    first += 8;
    out << text;
  }
  out << importer::kObjExportEnds << '\n';
}

}  // namespace wary
