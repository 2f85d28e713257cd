#include <algorithm>
#include <cmath>
#include <fstream>
#include <system_error>

#include "geometry/ground/ground.h"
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
  std::optional<float> below;  // In the level's units, as are these.
  std::optional<float> radius;
  std::optional<float> height;
  std::optional<float> step_height;
  std::optional<float> drop_height;
  float max_slope = Walker().max_slope;
  bool no_navmesh = false;
};

void export_level(const ExportOptions& options) {
  check_output(options.output, ".obj", options.file.paths);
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

Walker walker_for(const RenderOptions& options, const Frame& frame) {
  Walker walker{.max_slope = options.max_slope};
  const auto take = [&](const char* flag, std::optional<float> given, Vec2 range, float& metres) {
    if (given) metres = frame.length_in(*given);
    if (metres >= range.x && metres <= range.y) return;
    throw std::runtime_error(fmt::format("{} must be from {:g} to {:g} in this level's units", flag,
                                         frame.length_out(range.x), frame.length_out(range.y)));
  };
  take("--radius", options.radius, {0.01F, 10}, walker.capsule.radius);
  take("--height", options.height, {0.02F, 40}, walker.capsule.height);
  take("--step-height", options.step_height, {0, 100}, walker.step_height);
  take("--drop-height", options.drop_height, {0, 100}, walker.drop_height);
  return walker;
}

// False if baking all that the picture covers would take too long.
bool draw_navmesh(const Scene& scene, const Walker& walker, Picture& picture) {
  constexpr Effort kMostEffort = 300'000'000;
  constexpr std::size_t kAtOnce = 256;
  const Arrangement parts = Furniture(scene).at_rest();
  Ground ground(TileStores(scene.shared_level()).find(walker));
  const Projection& view = picture.projection();
  LevelTiles tiles(scene.level(), ground.navmesh().tiling(), {view.corner, view.point(view.size)});
  if (tiles.is_vast()) return false;
  std::vector<TileKey> keys;
  Effort effort = 0;
  for (bool more = true; more; keys.clear()) {
    while (more && keys.size() < kAtOnce) more = tiles.list_more(parts, keys);
    ground.bake_now(parts, keys);
    for (const TileKey key : keys) effort += ground.navmesh().tile(key)->effort;
    if (effort > kMostEffort) return false;
  }
  picture.navmesh(ground.navmesh());
  return true;
}

void render(const RenderOptions& options) try {
  check_output(options.output, ".png", options.file.paths);
  ImportedLevel imported = read_required_level(options.file);
  const SurveyedLevel surveyed(std::move(imported.level));
  if (const auto warning = floor_warning(surveyed.floor)) imported.warnings.push_back(*warning);
  const int size = affordable_size(surveyed, options.size);
  if (size < options.size) {
    imported.warnings.push_back(fmt::format("drawn only {} pixels across, to save time", size));
  }

  const Level& level = surveyed.level();
  const Walker walker = walker_for(options, level.game_frame());
  Picture picture(
      surveyed.scene, surveyed.floor,
      {.title = printable(title_of(options.file)),
       .subtitle = fmt::format("{}, {} m² of floor", counted(level.extent().triangles, "triangle"),
                               grouped(std::llround(surveyed.floor.area()))),
       .below = level.game_frame().length_in(options.below.value_or(kInfinity)),
       .size = size});
  if (!options.no_navmesh && !draw_navmesh(surveyed.scene, walker, picture)) {
    imported.warnings.emplace_back(
        "the navmesh is left out: the level is too large for a body of this --radius");
  }
  picture.links(level.data().links);
  say_warnings(imported.warnings);
  picture.save(options.output);
  if (options.json) {
    print_object({{"output", options.output}, {"warnings", imported.warnings}});
  } else {
    fmt::print("Drew {}\n", printable(options.output));
  }
} catch (const LevelError& error) {
  throw ImportError(listed(options.file) + ": " + error.what());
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

  Command renderer = parent.add_command("render", "Draw a level and its navmesh from above");
  auto& options = renderer.keep<RenderOptions>();
  add_shared_flags(renderer, options, "OUT.png");
  renderer.option("--size", options.size, {64, 8192}, "Pixels along the level's longer side");
  renderer.option("--below", options.below, {-1e9, 1e9},
                  "Cut away the floors above this height, in the level's units");
  renderer.flag("--no-navmesh", options.no_navmesh, "Leave out where a walker can go");
  const auto size = [&](const char* flag, std::optional<float>& value, const char* help) {
    renderer.option(flag, value, {0, 1e9}, help).under("The walker, in the level's units");
  };
  size("--radius", options.radius, "Default: 0.5 m");
  size("--height", options.height, "Default: 1.75 m");
  size("--step-height", options.step_height, "The highest ledge it climbs. Default: 0.5 m");
  size("--drop-height", options.drop_height, "The highest ledge it steps off. Default: 1 m");
  renderer
      .option("--max-slope", options.max_slope, {0, 89}, "The steepest ground it walks, in degrees")
      .under("The walker, in the level's units");
  renderer.run([&options] { render(options); });
}

}  // namespace wary
