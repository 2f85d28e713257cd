#include "jobs/steering/look_ahead.h"

namespace wary {

std::optional<ClearHeading> find_clear_heading(const Locomotion& legs, Vec3 feet, Vec3 wanted,
                                               float distance, const Avoidance& avoidance,
                                               Flank kept) {
  const auto attempt = [&](int slice, Flank side) -> std::optional<ClearHeading> {
    const float angle = 2 * kPi * slice / avoidance.slices;
    const Vec3 heading = turned_left(wanted, side == Flank::kRight ? -angle : angle);
    if (!legs.foresee(feet, heading * distance).complete) return std::nullopt;
    return ClearHeading{heading, side};
  };
  if (auto clear = attempt(0, Flank::kNone)) return clear;

  const Flank first = kept == Flank::kRight ? Flank::kRight : Flank::kLeft;
  const Flank second = kept == Flank::kRight ? Flank::kLeft : Flank::kRight;
  const bool side_by_side = kept == Flank::kNone && !avoidance.first_clear;
  const int each_side = static_cast<int>(avoidance.slices - 1) / 2;
  for (int i = 0; i < 2 * each_side; ++i) {
    const int slice = 1 + (side_by_side ? i / 2 : i % each_side);
    const bool on_first = side_by_side ? i % 2 == 0 : i < each_side;
    if (auto clear = attempt(slice, on_first ? first : second)) return clear;
  }
  if (avoidance.slices % 2 != 0) return std::nullopt;
  return attempt(each_side + 1, first);  // Straight back.
}

}  // namespace wary
