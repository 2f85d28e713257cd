// Where a walker would come down from a spot in the air.
#pragma once

#include "geometry/walk/swim.h"

namespace wary {

// The first solid surface under `spot`, if there is one.
inline std::optional<Vec3> surface_under(Tracer& tracer, Vec3 spot) {
  constexpr float kSunk = 0.05F;   // Metres. A spot on a floor finds that floor.
  constexpr float kDeepest = 500;  // Metres.
  const Vec3 start = spot + kUp * kSunk;
  const Hit hit = tracer.raycast({start, start - kUp * kDeepest}, Channel::kSolid);
  return hit ? std::optional(start - kUp * hit.distance) : std::nullopt;
}

// Where it would stand or float, at about `spot` or anywhere under it. Over a void, that is `spot`.
inline Vec3 ground_under(Tracer& tracer, const Walker& walker, Vec3 spot) {
  if (const auto near = nearest_ground(tracer, walker, spot)) return *near;
  Vec3 feet = surface_under(tracer, spot).value_or(spot);
  feet.y = float_height(tracer.scene().waters(), walker, feet).value_or(feet.y);
  return feet;
}

}  // namespace wary
