#include "service/cli/level_checks.h"

#include <algorithm>

#include "service/cli/console.h"
#include "service/sim/surveyed_level.h"

namespace wary {
namespace {

// In metres.
constexpr float kSmallestLevel = 4;
constexpr float kWidestWithOnlyTallWalls = 200;
constexpr float kTallWall = 7.5F;
constexpr float kFarFromOrigin = 100'000;

// What the placed triangles are like, in Wary's frame.
struct Census {
  std::uint64_t degenerate = 0;
  glm::dvec3 area_facing{0};  // Of the triangles that face along each axis.
  std::vector<float> wall_heights;

  void add(const Triangle& corners) {
    const Vec3 doubled = glm::abs(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    const float length = glm::length(doubled);
    if (!(length > 0)) {
      ++degenerate;
      return;
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (doubled[axis] > 0.9F * length) area_facing[axis] += length / 2;
    }
    if (doubled.y < 0.5F * length) {
      const auto [low, high] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
      wall_heights.push_back(high - low);
    }
  }
};

Census take_census(const LevelData& level) {
  Census census;
  for_each_placed(level, [&](const Mesh& mesh, const Part* part) {
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      Triangle corners = mesh.triangle(i);
      if (part != nullptr)
        std::transform(corners.begin(), corners.end(), corners.begin(), part->transform);
      census.add(corners);
    }
  });
  return census;
}

// Levels are wide and low, with more floor than wall. Y and Z swapped makes them neither.
bool stands_on_end(const Census& census, Vec3 size) {
  const bool upright_slab = std::min(size.x, size.y) > 3 * size.z;
  const bool mostly_wall = census.area_facing.z > 1.5 * census.area_facing.y;
  return upright_slab || (size.y > 1.5F * size.z && mostly_wall);
}

// Levels for people have steps, rails and doors, however large they are.
std::optional<std::string> scale_doubt(Census& census, Vec3 size) {
  const float across = std::max({size.x, size.y, size.z});
  if (across < kSmallestLevel) {
    return fmt::format("the level is only {:.3g} m across", across);
  }
  if (across < kWidestWithOnlyTallWalls || census.wall_heights.empty()) return std::nullopt;
  const auto median = census.wall_heights.begin() + census.wall_heights.size() / 2;
  std::nth_element(census.wall_heights.begin(), median, census.wall_heights.end());
  if (*median < kTallWall) return std::nullopt;
  return fmt::format("the level is {} m across and a typical piece of wall is {:.0f} m high",
                     grouped(std::llround(across)), *median);
}

}  // namespace

LevelCheck check_level(LevelData level) {
  level = converted(std::move(level), kWaryFrame);
  const Extent extent = measure(level);
  if (extent.triangles == 0) return {.warnings = {"nothing stands in the level"}};

  Census census = take_census(level);
  LevelCheck check{.degenerate_triangles = census.degenerate};
  const auto warn = [&](std::string warning) { check.warnings.push_back(std::move(warning)); };
  const Vec3 size = extent.bounds.size();
  if (const auto doubt = scale_doubt(census, size)) {
    warn(*doubt + ": if the scale is wrong, set --file-units-per-meter");
  }
  if (stands_on_end(census, size)) {
    warn(
        fmt::format("the level seems to stand on end, {:.0f} m high and {:.0f} m deep: if the up "
                    "axis is wrong, "
                    "set --file-up",
                    size.y, size.z));
  }
  if (!Box{Vec3{-kFarFromOrigin}, Vec3{kFarFromOrigin}}.contains(extent.bounds)) {
    warn("the level reaches over 100 km from the origin, past a server's default --max-coordinate");
  }
  // A few are in nearly every level.
  if (census.degenerate * 100 >= extent.triangles) {
    warn(fmt::format("degenerate triangles, which have no area and block nothing: {} of {}",
                     grouped(census.degenerate), grouped(extent.triangles)));
  }
  try {
    check.floor_area = SurveyedLevel(std::move(level)).floor.area();
    if (check.floor_area == 0) {
      warn("no walkable floor: a walker needs ground under 45 degrees, with 1.75 m of headroom");
    }
  } catch (const LevelError& error) {
    warn(fmt::format("a server will refuse this level: {}", error.what()));
  }
  return check;
}

}  // namespace wary
