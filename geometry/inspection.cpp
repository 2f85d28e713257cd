#include "geometry/inspection.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

namespace wary {
namespace {

// In metres.
constexpr float kSmallestLevel = 4;
constexpr float kLargestLevel = 50'000;
constexpr float kWidestWithOnlyTallWalls = 200;
constexpr float kTallWall = 7.5F;
constexpr float kNearestStray = 500;

constexpr double kStrayShare = 0.01;  // Of the level's area, at each end of an axis.
constexpr int kSlices = 1024;

float longest_side(Vec3 size) { return std::max({size.x, size.y, size.z}); }

Box bounds_in_meters(const Frame& frame, const Box& bounds) {
  Box box;
  if (bounds.empty()) return box;
  box.add(frame.point_in(bounds.min));
  box.add(frame.point_in(bounds.max));
  return box;
}

// How many slices, from `first` on, hold no more than `area` between them.
template <typename Iterator>
int slices_within(const Iterator& first, int axis, double area) {
  int count = 0;
  while (count < kSlices - 1 && (area -= first[count][axis]) >= 0) ++count;
  return count;
}

// The part of `whole` that holds nearly all of the level's area, to the nearest slice.
Box bulk_of(const LevelData& level, const Box& whole) {
  const Vec3 slice = glm::max(whole.size() / float{kSlices}, 1e-3F);
  const auto slices_of = [&](Vec3 point) {
    return glm::ivec3(glm::clamp((point - whole.min) / slice, 0.0F, kSlices - 1.0F));
  };
  // The area of the triangles that start and end in each slice of each axis.
  std::vector<glm::dvec3> starts(kSlices, glm::dvec3(0));
  std::vector<glm::dvec3> ends = starts;
  double total = 0;
  for_each_triangle(level, [&](const Triangle& t) {
    const double area = glm::length(glm::cross(glm::dvec3(t[1] - t[0]), glm::dvec3(t[2] - t[0])));
    if (!std::isfinite(area)) return;
    const Box box = bounds_of(t);
    const glm::ivec3 start = slices_of(box.min);
    const glm::ivec3 end = slices_of(box.max);
    for (int axis = 0; axis < 3; ++axis) {
      starts[start[axis]][axis] += area;
      ends[end[axis]][axis] += area;
    }
    total += area;
  });
  if (total == 0) return whole;
  Box bulk = whole;
  for (int axis = 0; axis < 3; ++axis) {
    const int first = slices_within(starts.begin(), axis, total * kStrayShare);
    const int end = kSlices - slices_within(ends.rbegin(), axis, total * kStrayShare);
    bulk.min[axis] = whole.min[axis] + slice[axis] * first;
    bulk.max[axis] = whole.min[axis] + slice[axis] * end;
  }
  return bulk;
}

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

// Levels are wide and low, with more floor than wall. Y and Z swapped makes them neither.
bool stands_on_end(const Census& census, Vec3 size) {
  const bool upright_slab = std::min(size.x, size.y) > 3 * size.z;
  const bool mostly_wall = census.area_facing.z > 1.5 * census.area_facing.y;
  return upright_slab || (size.y > 1.5F * size.z && mostly_wall);
}

// Levels for people have steps, rails and doors, however large they are.
std::optional<std::string> scale_doubt(Census& census, Vec3 size) {
  const float across = longest_side(size);
  if (across < kSmallestLevel) {
    return fmt::format("the level is only {:.3g} m across", across);
  }
  if (across > kLargestLevel) return fmt::format("the level is {:.3g} km across", across / 1000);
  if (across < kWidestWithOnlyTallWalls || census.wall_heights.empty()) return std::nullopt;
  const auto median = census.wall_heights.begin() + census.wall_heights.size() / 2;
  std::nth_element(census.wall_heights.begin(), median, census.wall_heights.end());
  if (*median < kTallWall) return std::nullopt;
  return fmt::format("the level is {:.0f} m across and a typical piece of wall is {:.0f} m high",
                     across, *median);
}

}  // namespace

std::vector<Triangle> stand_in_for(const Terrain& terrain, const Frame& frame) {
  const auto [low, high] = bounds_in_meters(frame, measure(terrain, frame.up).bounds);
  if (low.x > high.x) return {};
  return {{low, Vec3(low.x, low.y, high.z), high}, {low, high, Vec3(high.x, high.y, low.z)}};
}

Box bounds_without_strays(const LevelData& level, const Extent& extent) {
  const Box whole = bounds_in_meters(level.frame, extent.bounds);
  if (!is_finite(whole.size()) || longest_side(whole.size()) < kNearestStray) return whole;
  const Box bulk = bulk_of(level, whole);
  const float across = longest_side(bulk.size());
  if (across * 10 > longest_side(whole.size())) return whole;

  const Box neighbourhood = bulk.grown(Vec3(across));
  Box kept;
  for_each_triangle(level, [&](const Triangle& corners) {
    if (const Box box = bounds_of(corners); neighbourhood.contains(box)) kept.add(box);
  });
  return kept.empty() ? whole : kept;
}

Inspection inspect(const LevelData& level, const Extent& extent) {
  if (extent.triangles == 0) {
    return {.warnings = {"the level has no triangles, so walkers have no ground"}};
  }
  Census census;
  for_each_triangle(level, [&](const Triangle& corners) { census.add(corners); });
  Inspection found{.degenerate_triangles = census.degenerate};
  const auto warn = [&](std::string warning) { found.warnings.push_back(std::move(warning)); };

  const Box whole = bounds_in_meters(level.frame, extent.bounds);
  const Box bounds = bounds_without_strays(level, extent);
  const Vec3 size = bounds.size();
  if (!bounds.contains(whole)) {
    warn(
        fmt::format("stray triangles lie up to {:.0f} m outside the rest, which is {:.0f} m across",
                    longest_side(glm::max(whole.max - bounds.max, bounds.min - whole.min)),
                    longest_side(size)));
  }
  // Open country is wide whatever its walls are like, and a terrain cannot stand on end.
  if (!level.terrains.empty()) census.wall_heights.clear();
  if (const auto doubt = scale_doubt(census, size)) {
    warn(*doubt +
         ": if the scale is wrong, set --file-units-per-meter (frame.units_per_meter in the API)");
  }
  if (level.terrains.empty() && stands_on_end(census, size)) {
    warn(
        fmt::format("the level seems to stand on end, {:.0f} m high and {:.0f} m deep: if the up "
                    "axis is wrong, set --file-up (frame.up in the API)",
                    size.y, size.z));
  }
  // A few are in nearly every level.
  if (census.degenerate * 100 >= extent.triangles) {
    warn(fmt::format("degenerate triangles, which have no area and block nothing: {} of {}",
                     census.degenerate, extent.triangles));
  }
  return found;
}

}  // namespace wary
