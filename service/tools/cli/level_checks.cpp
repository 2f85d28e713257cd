#include "service/tools/cli/level_checks.h"

#include "geometry/inspection.h"
#include "service/observe/floor/floor.h"
#include "service/tools/cli/console.h"

namespace wary {
namespace {

constexpr float kFarFromOrigin = 100'000;  // Metres.
constexpr float kWidestToFindRooms = 4;    // Metres between the survey's columns.

}  // namespace

std::optional<std::string> floor_warning(const Floor& floor) {
  const PatchGrid& grid = floor.grid();
  if (grid.detail() == Detail::kNone) {
    return "the floor was not surveyed: too many surfaces lie over one another";
  }
  if (floor.points().empty() && grid.spacing() > kWidestToFindRooms) {
    return fmt::format(
        "no walkable floor was found, but the level could be sampled only every {:.0f} m",
        grid.spacing());
  }
  if (floor.points().empty()) {
    return "no walkable floor: a walker needs ground under 45 degrees, with 1.75 m of headroom";
  }
  if (grid.detail() == Detail::kFull) return std::nullopt;
  return fmt::format(
      "the floor's area is rough: so many surfaces lie over one another that it was sampled only "
      "every {:.3g} m",
      grid.spacing());
}

LevelCheck check_level(LevelData level) {
  level = converted(std::move(level), kWaryFrame);
  const Extent extent = measure(level);
  LevelCheck check{inspect(level, extent)};
  if (extent.triangles == 0) return check;

  if (!Box{Vec3{-kFarFromOrigin}, Vec3{kFarFromOrigin}}.contains(extent.bounds)) {
    check.warnings.emplace_back(
        "the level reaches over 100 km from the origin, past a server's default --max-coordinate");
  }
  try {
    const SurveyedLevel surveyed(std::move(level));
    check.floor_area = surveyed.floor.area();
    if (const auto warning = floor_warning(surveyed.floor)) check.warnings.push_back(*warning);
  } catch (const LevelError& error) {
    check.warnings.push_back(fmt::format("a server will refuse this level: {}", error.what()));
  }
  return check;
}

}  // namespace wary
