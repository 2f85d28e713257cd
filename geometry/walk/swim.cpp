#include "geometry/walk/swim.h"

#include "geometry/trace/sweep.h"
#include "geometry/walk/gait.h"

namespace wary {
namespace {

constexpr float kLongestDive = 2;  // Metres over the water from which a fish falls into it.

}  // namespace

std::optional<float> float_height(const Waters& waters, const Walker& walker, Vec3 feet) {
  const std::optional<float> surface = waters.surface_over(feet + kUp * kSkin);
  if (!surface) return std::nullopt;
  const float height = *surface - draught_of(walker.capsule);
  return height > feet.y + kSkin ? std::optional(height) : std::nullopt;
}

bool is_stranded(Tracer& tracer, const Walker& walker, Vec3 feet) {
  const Gait gait(walker);
  const Waters& waters = tracer.scene().waters();
  if (gait.is_barred(kDeepWater) && float_height(waters, walker, feet)) return true;
  const auto faces = tracer.faces_near(gait.surroundings({feet, feet}));
  const auto footing = gait.surface(faces, feet, 2 * kSkin, 2 * kSkin);
  return footing && gait.is_barred(footing->area) &&
         !gait.ground(faces, feet, 2 * kSkin, 2 * kSkin);
}

Vec3 into_its_element(Tracer& tracer, const Capsule& capsule, bool is_a_fish, Vec3 feet) {
  const Waters& waters = tracer.scene().waters();
  if (waters.empty() || is_under_water(waters, capsule, feet) == is_a_fish) return feet;
  std::optional<float> height;
  if (is_a_fish) {
    const Vec3 middle = feet + kUp * (capsule.height / 2);
    std::vector<Face> tops;
    waters.gather_tops({middle - kUp * kLongestDive, middle}, tops);
    for (const Face& top : tops) {
      const auto surface = height_on(top.corners, middle, 0, kLongestDive);
      if (surface)
        height = std::max(height.value_or(-kInfinity), *surface - capsule.height - kSkin);
    }
  } else {
    height = *waters.surface_over(feet + kUp * (capsule.height / 2)) + kSkin;
  }
  if (!height) return feet;
  const Segment path{feet, at_height(flat(feet), *height)};
  const Vec3 end = stop_short(path, tracer.sweep(capsule, path));
  return is_under_water(waters, capsule, end) == is_a_fish ? end : feet;
}

}  // namespace wary
