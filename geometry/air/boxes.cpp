// Each box starts as a free run over a square of columns, the widest squares first, and then
// grows sideways as far as it can.
#include <algorithm>
#include <bit>

#include "geometry/air/bake.h"

namespace wary {
namespace {

using Column = AirMask::Column;

constexpr int kSize = AirMask::kSize;
constexpr Effort kColumnsAnEffort = 80;

// The heights that are free in all of these columns.
Column free_over(const AirMask& mask, const AirSpan& span) {
  Column free = ~Column{0};
  for (int z = span.min.z; z <= span.max.z && free != 0; ++z) {
    for (int x = span.min.x; x <= span.max.x; ++x) free &= mask.at(x, z);
  }
  return free;
}

// By one step along `axis`, if it can.
bool widen(const AirMask& mask, AirSpan& span, int axis, bool upward) {
  const int next = upward ? span.max[axis] + 1 : span.min[axis] - 1;
  if (next < 0 || next == kSize) return false;
  AirSpan strip = span;
  strip.min[axis] = strip.max[axis] = next;
  if ((AirMask::run(span.min.y, span.max.y) & ~free_over(mask, strip)) != 0) return false;
  (upward ? span.max : span.min)[axis] = next;
  return true;
}

AirSpan grown(const AirMask& mask, AirSpan span) {
  for (unsigned open_sides = 0b1111; open_sides != 0;) {
    for (unsigned side = 0; side < 4; ++side) {
      if ((open_sides >> side & 1U) != 0 && !widen(mask, span, side < 2 ? 0 : 2, side % 2 == 0))
        open_sides &= ~(1U << side);
    }
  }
  return span;
}

// Returns what that and its growth cost.
Effort take_out(AirMask& mask, const AirSpan& span) {
  const Column kept = ~AirMask::run(span.min.y, span.max.y);
  for (int z = span.min.z; z <= span.max.z; ++z) {
    for (int x = span.min.x; x <= span.max.x; ++x) mask.at(x, z) &= kept;
  }
  const Int3 size = span.max - span.min + 1;
  return 1 + Effort{2} * (size.x + 1) * (size.z + 1) / kColumnsAnEffort;
}

Effort cover_from_square(AirMask& mask, int x, int z, int width, std::vector<AirBox>& boxes) {
  AirSpan seed{{x, 0, z}, {x + width - 1, 0, z + width - 1}};
  Effort effort = 0;
  for (Column free = free_over(mask, seed); free != 0;) {
    seed.min.y = std::countr_zero(free);
    const int height = std::countr_one(free >> seed.min.y);
    seed.max.y = seed.min.y + height - 1;
    free &= ~AirMask::run(seed.min.y, seed.max.y);
    if (4 * height < width) continue;  // It would cut a flat slice off the air round it.
    const AirSpan box = grown(mask, seed);
    effort += take_out(mask, box);
    boxes.push_back({box.min, box.max});
  }
  return effort;
}

}  // namespace

Chore cover_with_boxes(AirMask& mask, std::vector<AirBox>& boxes) {
  for (int width = kSize / 2; width > 0; width /= 2) {
    for (int z = 0; z < kSize; z += width) {
      Effort effort = 1 + Effort{kSize} * width / kColumnsAnEffort;
      for (int x = 0; x < kSize; x += width) effort += cover_from_square(mask, x, z, width, boxes);
      co_yield effort;
    }
  }
}

}  // namespace wary
