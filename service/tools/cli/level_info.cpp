#include <algorithm>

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
