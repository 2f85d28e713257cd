#include <algorithm>
#include <map>

#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/json.h"
#include "service/tools/cli/level_checks.h"
#include "service/tools/cli/level_file.h"

namespace wary {
namespace {

constexpr std::size_t kMostListed = 20;

struct InfoOptions {
  LevelFile file;
  bool json = false;
};

Json describe_in_json(const Link& link) {
  const auto point = [](Vec3 v) { return Json{as_written(v.x), as_written(v.y), as_written(v.z)}; };
  return {{"name", link.name},
          {"start", point(link.start)},
          {"end", point(link.end)},
          {"one_way", link.one_way},
          {"seconds", link.seconds ? Json(as_written(*link.seconds)) : Json()}};
}

// An area that meshes name.
struct MeshArea {
  std::string name;
  std::size_t meshes;
};

std::vector<MeshArea> areas_of(const LevelData& level) {
  std::map<std::string, std::size_t> counts;
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.area.empty()) ++counts[mesh.area];
  }
  std::vector<MeshArea> areas;
  areas.reserve(counts.size());
  for (const auto& [name, meshes] : counts) areas.push_back({name, meshes});
  return areas;
}

Box bounds_of(const Volume& volume) { return volume.transform(Box{Vec3(0), Vec3(1)}); }

Json describe_in_json(const Volume& volume) {
  const auto& [linear, offset] = volume.transform;
  std::vector<Json> transform;
  for (int row = 0; row < 3; ++row) {
    for (const Vec3 column : {linear[0], linear[1], linear[2], offset}) {
      transform.emplace_back(as_written(column[row]));
    }
  }
  return {{"name", volume.name},
          {"area", volume.area},
          {"water", volume.water},
          {"transform", transform},
          {"min", corner_of(bounds_of(volume), &Box::min)},
          {"max", corner_of(bounds_of(volume), &Box::max)}};
}

void print_json(const LevelData& level, const LevelCheck& check) {
  std::vector<Json> parts;
  parts.reserve(level.parts.size());
  for (const Part& part : level.parts) {
    parts.push_back(
        {{"name", part.name}, {"mesh", part.mesh}, {"enabled", part.enabled}, {"door", part.door}});
  }
  std::vector<Json> links;
  links.reserve(level.links.size());
  for (const Link& link : level.links) links.push_back(describe_in_json(link));
  std::vector<Json> volumes;
  volumes.reserve(level.volumes.size());
  for (const Volume& volume : level.volumes) volumes.push_back(describe_in_json(volume));
  std::vector<Json> areas;
  for (const auto& [name, meshes] : areas_of(level))
    areas.push_back({{"name", name}, {"meshes", meshes}});
  const Extent extent = measure(level);
  print_object({{"triangles", extent.triangles},
                {"degenerate_triangles", check.degenerate_triangles},
                {"min", corner_of(extent.bounds, &Box::min)},
                {"max", corner_of(extent.bounds, &Box::max)},
                {"frame", json_of(level.frame)},
                {"floor_square_meters", check.floor_area},
                {"meshes", level.meshes.size()},
                {"terrains", level.terrains.size()},
                {"parts", level.parts.size()},
                {"part_list", parts},
                {"links", level.links.size()},
                {"link_list", links},
                {"volumes", level.volumes.size()},
                {"volume_list", volumes},
                {"area_list", areas},
                {"warnings", check.warnings}});
}

std::string describe(const Frame& frame) {
  return fmt::format("{} up, {}-handed, {:g} {} a metre", frame.up == UpAxis::kY ? 'Y' : 'Z',
                     frame.left_handed ? "left" : "right", frame.units_per_meter,
                     frame.units_per_meter == 1 ? "unit" : "units");
}

std::string describe(Vec3 v) { return fmt::format("({:g}, {:g}, {:g})", v.x, v.y, v.z); }

std::string describe(const Terrain& terrain, const Frame& frame) {
  const auto holes = std::ranges::count_if(terrain.heights, [](float h) { return std::isnan(h); });
  return fmt::format("{}: {} by {} samples, {:.3g} m apart, with {}", printable(terrain.name),
                     terrain.columns, terrain.rows(), frame.length_in(terrain.spacing),
                     counted(holes, "hole"));
}

std::string describe(const Part& part) {
  const char* door = part.enabled ? " (door)" : " (door, disabled)";
  const char* other = part.enabled ? "" : " (disabled)";
  return printable(part.name) + (part.door ? door : other);
}

std::string describe(const Link& link) {
  return fmt::format("{}: {} to {}{}", printable(link.name), describe(link.start),
                     describe(link.end), link.one_way ? ", one way" : "");
}

std::string describe(const Volume& volume) {
  const std::string area = volume.area.empty() ? "" : "area " + printable(volume.area) + ", ";
  const Box bounds = bounds_of(volume);
  return fmt::format("{}: {}{}{} to {}", printable(volume.name), volume.water ? "water, " : "",
                     area, describe(bounds.min), describe(bounds.max));
}

std::string describe(const MeshArea& area) {
  return fmt::format("{}: {} {}", printable(area.name), grouped(area.meshes),
                     area.meshes == 1 ? "mesh" : "meshes");
}

template <typename Item>
void print_list(const char* title, const std::vector<Item>& items) {
  print_row(title, grouped(items.size()));
  for (std::size_t i = 0; i < std::min(items.size(), kMostListed); ++i) {
    print_row("", describe(items[i]));
  }
  if (items.size() > kMostListed) print_row("", "... and more: --json lists them all");
}

void print_text(const LevelData& level, const LevelCheck& check) {
  const Extent extent = measure(level);
  print_row("Triangles", fmt::format("{} ({} degenerate)", grouped(extent.triangles),
                                     grouped(check.degenerate_triangles)));
  print_row("Meshes", grouped(level.meshes.size()));
  for (std::size_t i = 0; i < std::min(level.terrains.size(), kMostListed); ++i) {
    print_row("Terrain", describe(level.terrains[i], level.frame));
  }
  if (level.terrains.size() > kMostListed) print_row("", "... and more");
  print_row("Frame", describe(level.frame));
  if (!extent.bounds.empty()) {
    const Vec3 size = glm::abs(level.frame.point_in(extent.bounds.size()));
    print_row("Bounds", describe(extent.bounds.min) + " to " + describe(extent.bounds.max));
    print_row("Size",
              fmt::format("{:.1f} m by {:.1f} m, and {:.1f} m high", size.x, size.z, size.y));
  }
  print_row("Floor", grouped(std::llround(check.floor_area)) + " m²");
  print_list("Parts", level.parts);
  if (!level.links.empty()) print_list("Links", level.links);
  if (!level.volumes.empty()) print_list("Volumes", level.volumes);
  if (const auto areas = areas_of(level); !areas.empty()) print_list("Areas", areas);
  for (const std::string& warning : check.warnings) print_row("Warning", printable(warning));
}

void info(const InfoOptions& options) {
  const ImportedLevel imported = read_required_level(options.file);
  LevelCheck check = check_level(imported.level);
  check.warnings.insert(check.warnings.begin(), imported.warnings.begin(), imported.warnings.end());
  (options.json ? print_json : print_text)(imported.level, check);
}

}  // namespace

void add_level_info(Command parent) {
  Command command =
      parent.add_command("info", "Describe a level file, and warn of likely mistakes");
  auto& options = command.keep<InfoOptions>();
  add_json_flag(command, options.json);
  add_level_flags(command, options.file).required();
  command.run([&options] { info(options); });
}

}  // namespace wary
