// A walker's obstacle avoidance: seeing that the way is blocked before it gets there.
#pragma once

#include <optional>

#include "jobs/steering/locomotion.h"

namespace wary {

// The side on which a body is going round something. Keeping to it stops it dithering.
enum class Flank : std::uint8_t { kLeft, kRight, kOver, kUnder, kNone };

struct ClearHeading {
  Vec3 heading;
  Flank side;  // Of the wanted heading; kNone when it is that one.
};

// `wanted` if it is clear for `distance`. Otherwise one of the other `slices` headings around the
// body: the least turn, left before right; or with `first_clear`, the first of all those on the
// left and then all those on the right. All of `kept`'s side are tried before the other's.
std::optional<ClearHeading> find_clear_heading(const Locomotion& legs, Vec3 feet, Vec3 wanted,
                                               float distance, const Avoidance& avoidance,
                                               Flank kept = Flank::kNone);

}  // namespace wary
