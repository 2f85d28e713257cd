#include <algorithm>
#include <cmath>
#include <fstream>
#include <system_error>

#include "service/observe/floor/floor.h"
#include "service/tools/cli/command.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/json.h"
#include "service/tools/cli/level_checks.h"
#include "service/tools/cli/level_file.h"
#include "service/tools/picture/picture.h"

namespace wary {
namespace {

struct ExportOptions {
  LevelFile file;
  std::string output;
  bool json = false;
};

struct RenderOptions : ExportOptions {
  int size = PictureOptions{}.size;
  std::optional<float> below;  // In the level's units.
};

void export_level(const ExportOptions& options) {
  check_output(options.output, ".obj", options.file.path);
  const ImportedLevel imported = read_required_level(options.file);
  say_warnings(imported.warnings);
  std::ofstream out(options.output, std::ios::binary);
  if (out) export_obj(imported.level, out);
  if (!out.flush()) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + options.output);
  }

  const Extent extent = measure(imported.level);
  if (!options.json) {
    fmt::print("Wrote {} to {}\n", counted(extent.triangles, "triangle"),
               printable(options.output));
    return;
  }
  print_object({{"output", options.output},
                {"triangles", extent.triangles},
                {"min", corner_of(extent.bounds, &Box::min)},
                {"max", corner_of(extent.bounds, &Box::max)},
                {"frame", json_of(imported.level.frame)},
                {"warnings", imported.warnings}});
}

// Each pixel's rays may test every triangle under it, so a level that was too crowded for the
// survey would take minutes to draw at full size.
int affordable_size(const SurveyedLevel& surveyed, int wanted) {
  constexpr double kMostTriangleTests = 2e8;
  if (surveyed.floor.grid().detail() == Detail::kFull) return wanted;
  const Level& level = surveyed.level();
  const auto plan_area = [](const Box& box) { return double{box.size().x} * box.size().z; };
  double covered = 0;
  for_each_triangle(level.data(), [&](const Triangle& t) { covered += plan_area(bounds_of(t)); });
  const double whole = plan_area(bounds_without_strays(level.data(), level.extent()));
  const double layers = std::max(1.0, covered / std::max(whole, 1.0));
  return std::clamp(static_cast<int>(std::sqrt(kMostTriangleTests / layers)), 64, wanted);
}

void render(const RenderOptions& options) try {
  check_output(options.output, ".png", options.file.path);
  ImportedLevel imported = read_required_level(options.file);
  const SurveyedLevel surveyed(std::move(imported.level));
  if (const auto warning = floor_warning(surveyed.floor)) imported.warnings.push_back(*warning);
  const int size = affordable_size(surveyed, options.size);
  if (size < options.size) {
    imported.warnings.push_back(fmt::format("drawn only {} pixels across, to save time", size));
  }
  say_warnings(imported.warnings);

  const Level& level = surveyed.level();
  const Picture picture(
      surveyed.scene, surveyed.floor,
      {.title = printable(title_of(options.file)),
       .subtitle = fmt::format("{}, {} m² of floor", counted(level.extent().triangles, "triangle"),
                               grouped(std::llround(surveyed.floor.area()))),
       .below = level.game_frame().length_in(options.below.value_or(kInfinity)),
       .size = size});
  picture.save(options.output);
  if (options.json) {
    print_object({{"output", options.output}, {"warnings", imported.warnings}});
  } else {
    fmt::print("Drew {}\n", printable(options.output));
  }
} catch (const LevelError& error) {
  throw ImportError(options.file.path + ": " + error.what());
}

void add_shared_flags(Command& command, ExportOptions& options, const char* output) {
  command.option("-o,--output", options.output, "The file to write").takes(output).required();
  add_json_flag(command, options.json);
  add_level_flags(command, options.file).required();
}

}  // namespace

void add_level_outputs(Command parent) {
  Command exporter = parent.add_command("export", "Write a level's triangles as Wary reads them");
  auto& export_options = exporter.keep<ExportOptions>();
  add_shared_flags(exporter, export_options, "OUT.obj");
  exporter.run([&export_options] { export_level(export_options); });

  Command renderer = parent.add_command("render", "Draw a level from above");
  auto& options = renderer.keep<RenderOptions>();
  add_shared_flags(renderer, options, "OUT.png");
  renderer.option("--size", options.size, {64, 8192}, "Pixels along the level's longer side");
  renderer.option("--below", options.below, {-1e9, 1e9},
                  "Cut away the floors above this height, in the level's units");
  renderer.run([&options] { render(options); });
}

}  // namespace wary
