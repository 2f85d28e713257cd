// What a mover remembers of the crowd from tick to tick. Times are in seconds.
#pragma once

#include <array>

#include "jobs/steering/crowd.h"

namespace wary {

inline constexpr std::size_t kMostNeighbours = 12;

struct Manners {
  // For so long after a push or a dodge it may be off its line; and a rank is lent for so long.
  static constexpr float kAfterEffect = 0.5F;

  std::span<const Slot> neighbours() const { return std::span(near).first(near_count); }

  // Who is near is looked up a few times a second.
  std::array<Slot, kMostNeighbours> near{};
  std::uint8_t near_count = 0;
  bool looked_far = false;
  bool is_hiding = false;
  bool is_travelling = false;
  bool has_arrived = false;    // At this goal, at any time.
  bool waits_in_line = false;  // Only to report. It goes on trying.
  Rest rest = Rest::kNone;
  Errand errand = Errand::kASpot;
  float until_look = 0;

  Vec3 way{0};
  Vec3 goal{0};
  float left = kInfinity;        // Metres of its way.
  float least_left = kInfinity;  // When it last made headway.
  float stuck_for = 0;           // Since then,
  float leads_for = 0;           // of that, as the first in a jam,
  float sidles_for = 0;          // and of that, along the edge of a gathering.
  float astray_for = 0;          // Since it was last at rest.

  Vec3 dodge{0};          // Added to the unit way that it wants to go.
  float keeps_right = 0;  // Part of that.
  float circles_by = 0;   // 1 or -1 while it goes round a gathering, by its right or its left.
  Slot held_up_by = kNoSlot;
  float backs_by = 0;  // Radians from the way that it wants to go.

  // These count down.
  float jostled_for = 0;
  float scrapes_for = 0;  // From when a wall last took most of its step.
  float held_for = 0;     // From when it last had to give way.
  float lent_for = 0;
  float yields_for = 0;  // From when it gave up being first in a jam,
  float backs_for = 0;   // and of that, while it steps back.

  float lent_rank = 0;
  EntityId lent_by = 0;
};

}  // namespace wary
